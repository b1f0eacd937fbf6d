import pytest

from replay.text.striking import Striker


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("For ZEBRA  quartz holdings.", "For [struck]."),
        ("For Zebra **Quartz** Holdings.", "For [struck]."),
        ("“Bill Zebra Qua…” with a plan", "“Bill [struck]” with a plan"),
        ("Bill Zebra Quartz … Fix it.", "Bill [struck] Fix it."),
        ("Wait… for it", "Wait… for it"),
    ],
)
def test_struck_text_is_found_through_emphasis_and_where_it_was_cut(text, expected):
    assert Striker(["Zebra Quartz Holdings"]).strike(text) == expected
