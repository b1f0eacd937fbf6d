"""Text from a log can be anything. None of it is run."""

import random

import pytest

from replay.parsers.file_ops import Transform
from replay.parsers.paths import is_absolute
from replay.parsers.shell import analyse
from tests.support.shell import lines, script

PIECES = [
    *"""cat sed rm mv cp git echo printf cd find xargs sudo ssh docker kubectl python node perl bash npm uv head tail
    awk
    tar curl tee export set eval for in do done if then fi case esac while -i -n -c -e -m -I -pi -exec -- - exec run
    checkout show apply_patch patch cmd /c Get-Content Remove-Item Copy-Item -Path a b.py 1 1,2p s/a/b/ s/(/ /a/d $X
    ${X%a} ${X[@]} $@ X=1 X=( $( $(( ( ) { } {} {a,b} {1..9} [ [[ ]] ' " ` $' \\ ; ;; & && | || < > >> 2>&1 <<E <<-E
    <<< E # * ~ = @' é \x00 \ud800 \ue000 \ue001 \ue002 \ue005 <\ue0009 ²""".split(),
    *("\n", "\nE\n", "\r\n", "''", '\'open("a","w").write(1)\'', "'f() { f; }'"),
]
HARMLESS = [
    *("ls -la", "a | b | c", "make 2>&1 | tail -5", "echo 'it; is'", 'echo "$(date)" > /dev/null', "X=1", "(cd /)"),
    *("cat <<E | wc\n' \" (\nE\n:", "if t; then u; fi", "for n in 1; do t; done", "t # it's\n:", "[ -f a ]", "t <<< x"),
]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_a_sound_result(seed):
    chance = random.Random(seed)
    for _ in range(1500):
        text = "".join(chance.choice(PIECES) + chance.choice((" ", " ", "")) for _ in range(chance.randint(1, 12)))
        found = script(text)
        assert found.understood or found.opaque, text
        for op in found.ops:
            assert is_absolute(op.path), text
            if isinstance(op, Transform) and op.apply:
                assert isinstance(op.apply("a b\n"), str | None), text


def test_no_command_is_lost_among_others():
    chance = random.Random(7)
    for _ in range(1500):
        parts = [*chance.choices(HARMLESS, k=4), "rm -rf src" + chance.choice(("", " 2>&1", " > /dev/null"))]
        chance.shuffle(parts)
        text = "".join(part + chance.choice(("\n", "\n\n", " && ", "; ", " || ", " &&\n")) for part in parts) + "ls"
        assert "rm -rf src" in lines(text), text


@pytest.mark.parametrize(
    "text",
    [
        "X=aaaaaaaa;" + "X=$X$X;" * 60 + "echo $X > f",
        "X=(a a);" + 'X=("${X[@]}" "${X[@]}");' * 60,
        "echo " + "{a,b}" * 60 + " > f",
        "echo " + "$(echo " * 2000 + ")" * 2000,
        "echo " + "${a:-" * 2000 + "}" * 2000,
        "sudo " * 5000 + "ls",
        "for a in {1..60}; do " * 8 + "ls;" + " done;" * 8,
        'python -c \'x="aa"\n' + "x=x+x\n" * 60 + 'open("f","w").write(x)\'',
    ],
    ids=range(8),
)
def test_text_that_would_grow_without_end_is_cut_off(text):
    assert all(op.content is None for op in script(text).ops)


def test_a_pattern_that_would_backtrack_does_not():
    line = "a" * 5000 + "\n"
    assert script("sed -Ei 's/(a+)+b/x/' f").ops[0].apply(line) == line
    assert script(f"sed -i 's/{'[' * 100_000}/x/' f").ops[0].apply(line) is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('tar -C "$d" -cf - 2>/dev/null .', ("tar", "-C", "$d", "-cf", "-", ".")),
        ("cat $a >out - 2>&1", ("cat", "$a", "-")),
        ('echo "$a - 2>b"', ("echo", "$a - 2>b")),
    ],
)
def test_a_dash_before_a_numbered_redirection_is_kept(text, words):
    assert analyse(text, "/shop").commands[0].argv == words
