import pytest

from replay.parsers.file_ops import Runs
from replay.parsers.shell.argv import Options, Pattern, Unknown
from tests.support.shell import CWD, effects, lines, script


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a | b | c\nrm -rf src 2>&1 && ls", ["a", "b", "c", "rm -rf src", "ls"]),
        ("a | b | c # note\nrm -rf src 2>&1 && ls", ["a", "b", "c", "rm -rf src", "ls"]),
        ("a \\\n  -x\nb", ["a -x", "b"]),
        ("cat <<E 2>&1 | tail\nrm x\nE\nls", ["cat", "tail", "ls"]),
        ("cat <<E; rm a\nrm x\nE", ["cat", "rm a"]),
        ("cat <<A <<B\nrm x\nA\nrm y\nB\nls", ["cat", "ls"]),
        ("cat <<E\n$(rm a)\nE", ["rm a", "cat"]),
        ("cat <<'E'\n$(rm a)\nE", ["cat"]),
        ("echo '<<E'\nrm a", ["echo <<E", "rm a"]),
        ("echo $((1 << 2))\nrm a", ["echo $((1 << 2))", "rm a"]),
        ("ls # <<E\nrm a", ["ls", "rm a"]),
        ("rm 2>/dev/null -r a", ["rm -r a"]),
        ("r''m -r\\f \"a b\"", ["rm -rf a b"]),
        ('X="-r -f"; rm $X "$X"', ["rm -r -f -r -f"]),
        ("echo `rm a` $(rm b) <(rm c)", ["rm a", "rm b", "rm c", "echo <(rm c)"]),
        ("echo ${X:-$(rm a)}", ["rm a", "echo ${X:-$(rm a)}"]),
        ('T=$(mktemp -d); rm -r "$T"', ["mktemp -d", "rm -r $(mktemp -d)"]),
        ("if a; then b; elif c; then d; else e; fi", ["a", "b", "c", "d", "e"]),
        ("case $1 in x) a;; *) b;; esac", ["a", "b"]),
        ("while a; do b; done", ["a", "b"]),
        ('f() { rm "$1"; }; f a; f b', ["rm a", "rm b"]),
        ("f() { rm a; }", []),
        ("f() { f; }; f", ["f"]),
        ("for f in *.log; do rm $f; done", ["rm *.log"]),
        ('A=(x "y z"); for f in "${A[@]}"; do rm "$f"; done', ["rm x", "rm y z"]),
        ("git commit -m \"$(cat <<'E'\nIt's (done)\nE\n)\"", ["cat", "git commit -m It's (done)"]),
    ],
)
def test_commands_in_the_order_they_run(text, expected):
    assert lines(text) == expected
    assert script(text).understood


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd a && rm x; cd ..; rm y", "delete a/x, delete y"),
        ("(cd a; rm x); rm y", "delete a/x, delete y"),
        ("cd a | cat; rm y", "delete y"),
        ("pushd a; rm x; popd; rm y", "delete a/x, delete y"),
        ("cd $DIR; rm x /etc/y", "delete /etc/y, opaque"),
        ("if t; then cd a; fi; rm x", "opaque"),
        ("F=a; if true; then F=b; fi; rm $F", "opaque"),
        ("F=a; test -f a || F=b; rm $F", "opaque"),
        ("F=a; read F; rm $F", "opaque"),
        ("F=a/b.txt; mv $F ${F%.txt}.md; rm ${F##*/}", "move a/b.txt to a/b.md, delete b.txt"),
        ("rm ~/a $HOME/b $(pwd)/c", "delete /home/dev/a, delete /home/dev/b, delete c"),
        ("rm a{1..3}", "delete a1, delete a2, delete a3"),
        ("rm '{a,b}' '*'", "delete {a,b}, delete *"),
        ("rm *.log a", "delete a, opaque"),
        ("ls && cat a > b | cat", "copy a to b"),
        ("{ cat a; cat b; } > c", "write c"),
        ("X=$(cat a)", ""),
        ("cat a | wc -l", ""),
        ("cat a > /dev/null", ""),
        ("diff <(sort a) <(sort b)", "read a, read b"),
        ("echo $(< a)", "read a"),
        ("> a", "write a"),
        ("ls &> a", "write a"),
        ('while read f; do rm "$f"; done < list', "opaque"),
    ],
)
def test_folders_variables_and_redirections(text, expected):
    assert effects(text) == expected


@pytest.mark.parametrize(
    ("text", "runs"),
    [
        ("rm a", Runs.ON_SUCCESS),
        ("rm a && make", Runs.ALWAYS),
        ("mkdir d && rm a; make", Runs.ALWAYS),
        ("make; rm a", Runs.ON_SUCCESS),
        ("make && rm a", Runs.ON_SUCCESS),
        ("cd d && rm a && make", Runs.ON_SUCCESS),
        ("set -e\nmake && rm a\nls", Runs.MAYBE),
        ("make && rm a; ls", Runs.MAYBE),
        ("make && rm a || true", Runs.MAYBE),
        ("make || rm a", Runs.MAYBE),
        ("if t; then rm a; fi", Runs.MAYBE),
        ("test -f b && exit 0; rm a", Runs.MAYBE),
        ("for f in a; do t || continue; rm $f; done", Runs.MAYBE),
        ("cp -n b a", Runs.MAYBE),
    ],
)
def test_what_it_takes_for_an_operation_to_have_happened(text, runs):
    assert [op.runs for op in script(text).ops] == [runs]


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("pytest", False),
        ("pytest && echo ok", False),
        ("pytest | tail", True),
        ("set -o pipefail; pytest | tail", False),
        ("pytest; echo $?", True),
        ("set -e; pytest; echo ok", False),
        ("pytest || true", True),
        ("pytest &", True),
        ("bash -c pytest | tail", True),
        ("echo $(pytest)", True),
    ],
)
def test_whether_a_failure_reaches_the_exit_code(text, hidden):
    assert [command.status_hidden for command in script(text).commands if command.program == "pytest"] == [hidden]


@pytest.mark.parametrize(
    "text", ["rm a; echo 'open", "rm a; if x; then", "rm a; " + "b | " * 5000, "rm a;" + "b;" * 4000]
)
def test_what_cannot_be_parsed_is_never_safe(text):
    found = script(text)
    assert not found.understood
    assert found.opaque
    assert ("rm", "a") in [command.argv for command in found.commands]
    assert {op.runs for op in found.ops} == {Runs.MAYBE}


def test_a_long_document_is_no_reason_to_give_up():
    body = "x" * 1_000_000 + "\n"
    found = script(f"cat > a <<'E'\n{body}E")
    assert found.understood
    assert found.ops[0].content == body


def test_a_command_keeps_its_text_input_and_settings():
    echo, psql = script("echo 'select 1' | PGHOST=db psql <<< 'select 2' 2>err").commands
    assert psql.text == "PGHOST=db psql <<< 'select 2' 2>err"
    assert (psql.environment, psql.stdin, psql.redirects) == (("PGHOST=db",), "select 2\n", (("2>", "err"),))
    assert (echo.text, echo.cwd) == ("echo 'select 1'", CWD)
    echo, psql = script("echo 'select 1' | psql").commands
    assert (psql.stdin, psql.fed_by) == ("select 1\n", echo)


def test_words_say_how_well_they_are_known():
    assert [type(word) for word in script("rm $X/a *.c '*'").commands[0].argv] == [str, Unknown, Pattern, str]


def test_options():
    options = Options(["-vn5", "a", "--sep=,", "-o", "out", "--", "-b"], "-n -o")
    assert options.given == [("-v", ""), ("-n", "5"), ("--sep", ","), ("-o", "out")]
    assert options.operands == ["a", "-b"]
    assert Options(["-v", "run", "-x"], in_order=True).operands == ["run", "-x"]
