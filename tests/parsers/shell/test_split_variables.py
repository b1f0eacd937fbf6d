import pytest

from replay.parsers.shell import analyse


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("$a/$b.txt", "x/y.txt"),
        ("$a/$b-$a.log", "x/y-x.log"),
        ("'$a/$b.txt'", "$a/$b.txt"),
        (r"$a/\$b.txt", "x/$b.txt"),
    ],
)
def test_a_second_variable_in_a_word_stays_in_it(word, expected):
    assert analyse(f"a=x; b=y; rm {word} z", "/w", "/h").commands[-1].argv == ("rm", expected, "z")
