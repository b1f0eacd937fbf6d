"""The short cut for plain lines gives what the syntax tree would."""

import random

import pytest

from replay.parsers.shell import walking
from replay.parsers.shell.plain import plain_line
from tests.support.shell import script

PROGRAMS = "cat rm mv cp git echo cd grep head tee sudo xargs touch sed ./run.sh".split()
WORDS = [
    *"-rf -n 5 a.py src/b.py .. *.log a?.txt k=v 50% a,b @x add commit s/a/b/ é 2>&1 >out >>out 2>/dev/null".split(),
    *("> out", "< a.py", "'a b'", "''", "'$X'", "'*'", '"a b"', '"it\'s"', '"a\\"b"', '"a\\nb"', "a'b'\"c\""),
]
JOINTS = (" && ", " || ", " | ", "; ", ";", "\n", " |\n ", "&&")


def described(text):
    found = script(text)
    commands = [(c.argv, [*map(type, c.argv)], c.redirects, c.cwd, c.stdin, c.status_hidden) for c in found.commands]
    return commands, [(type(op), op.path, op.runs) for op in found.ops], found.opaque, found.understood


@pytest.mark.parametrize("seed", range(3))
def test_both_readers_agree(seed, monkeypatch):
    chance = random.Random(seed)

    def command():
        return " ".join([chance.choice(PROGRAMS), *chance.choices(WORDS, k=chance.randint(0, 4))])

    texts = [
        "".join(command() + chance.choice(JOINTS) for _ in range(chance.randint(0, 3))) + command() for _ in range(500)
    ]
    assert all(map(plain_line, texts))
    quick = [described(text) for text in texts]
    monkeypatch.setattr(walking, "plain_line", lambda _: None)
    monkeypatch.setattr(walking, "plain_command", lambda _: None)
    for text, result in zip(texts, quick, strict=True):
        assert described(text) == result, text


@pytest.mark.parametrize("text", ["a $X", 'a "$X"', "a `b`", "a ~", "a {b,c}", "X=1 a", "a # b", "a &", "a &&", "fi"])
def test_anything_to_expand_or_nest_is_left_to_the_tree(text):
    assert plain_line(text) is None
