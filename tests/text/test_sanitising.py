import json

import pytest

from replay.text.sanitising import escaped_in_json, one_line, visible, without_identity
from replay.text.wording import count_of, duration, listing


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[31mred\x1b[0m\r\n\tnext", "red\n\tnext"),
        ("\x1b[2Jgone", "␛[2Jgone"),
        ("\x1b]0;title\x07", "␛]0;title␇"),
        ("rm -rf x\rls", "rm -rf x␍ls"),
        ("a\u202eb\x9bc\u200bd", "a<U+202E>b<U+009B>c<U+200B>d"),
        ("bad\udcffbyte", "bad<U+DCFF>byte"),
        ("admin\u200d", "admin<U+200D>"),
        ("👩\u200d💻 ⚠\ufe0f naïve 日本語 [/b]", "👩\u200d💻 ⚠\ufe0f naïve 日本語 [/b]"),
    ],
)
def test_spells_out_what_acts_or_hides(text, shown):
    assert visible(text) == shown
    assert visible(shown) == shown


def test_one_line():
    assert one_line(" a\n\tb\x00 ") == "a b␀"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("cd /home/ann/shop && ls /Users/ann.", "cd ~/shop && ls ~."),
        (r"C:\Users\Ann Lee\shop", r"~\shop"),
        ("/root/.ssh and src/root/home/x", "~/.ssh and src/root/home/x"),
        ("projects/-home-ann-shop/a.jsonl", "projects/~-shop/a.jsonl"),
        ("<ann@shop.test> git@host.test:x logo@2x.png", "<[e-mail]> git@host.test:x logo@2x.png"),
    ],
)
def test_hides_who_it_was(text, shown):
    assert without_identity(text) == shown


def test_wording():
    assert [count_of(1, "step"), count_of(1200, "entry", "entries")] == ["1 step", "1,200 entries"]
    assert [listing(list("abcde"[:n])) for n in (0, 1, 3, 5)] == ["", "a", "a, b and c", "a, b, c and 2 more"]
    assert [duration(s) for s in (9, 150, 3720, 3 * 86400)] == ["9 s", "2 min", "1 h 2 min", "3 days"]


def test_json_keeps_its_value_and_loses_hidden_characters():
    name = "é\u202e\x9b\udce9\U000e0041"
    document = escaped_in_json(json.dumps([name], ensure_ascii=False))
    assert (document, json.loads(document)) == (r'["é\u202e\u009b\udce9\udb40\udc41"]', [name])
