import pytest

from replay.parsers.events import Call, Result
from tests.support.logs import events, outline, write_lines


@pytest.fixture
def log_of(tmp_path):
    def write(name, given, *later, **result):
        asked = {"role": "assistant", "content": [{"type": "toolCall", "id": "c", "name": name, "arguments": given}]}
        answer = [{"role": "toolResult", "toolCallId": "c", **result}] if result else []
        entries = ({"type": "message", "id": f"e{n}", "message": each} for n, each in enumerate([asked, *answer]))
        head = {"type": "session", "version": 3, "id": "s", "cwd": "/shop", "timestamp": "2026-06-01T09:00:00Z"}
        return write_lines(tmp_path / "pi.jsonl", head, *entries, *later)

    return write


def test_powershell_is_a_shell_and_a_context_edit_changes_no_step(log_of):
    edit = {"type": "context_edit", "id": "x", "parentId": "e1", "targetId": "e0", "replacement": None}
    assert outline(log_of("powershell", {"command": "dir"}, edit, isError=False)) == ["shell dir: ok"]


@pytest.mark.parametrize("path", ["@/shop/a b.py", "file:///shop/a%20b.py"])
def test_a_path_is_read_as_pi_reads_it(log_of, path):
    assert events(log_of("write", {"path": path, "content": ""}), Call)[0].ops[0].path == "/shop/a b.py"


@pytest.mark.parametrize(
    "given",
    [
        {"edits": '[{"oldText": "1", "newText": "2"}]'},
        {"edits": {"oldText": "1", "newText": "2"}},
        {"edits": [], "oldText": "1", "newText": "2"},
    ],
)
def test_every_spelling_of_an_edit(log_of, given):
    assert events(log_of("edit", {"path": "a.py"} | given), Call)[0].ops[0].edits == (("1", "2", False),)


def test_the_calls_of_a_script_are_actions_with_no_output(log_of):
    calls = [
        {"id": "n1", "name": "bash", "arguments": {"command": "rm -rf docs"}, "status": "ok"},
        {"id": "n2", "name": "read", "arguments": {"path": "a.py"}, "status": "error"},
        {"id": "n3", "name": "write", "argumentsBytes": 90000, "status": "unfinished"},
    ]
    log = log_of("codemode", {"code": "…"}, nestedCalls={"complete": False, "calls": calls})
    steps = ["other codemode: ok", "shell rm -rf docs: ok", "read a.py: failed", "unknown write: unknown", "[missing]"]
    assert outline(log) == steps
    assert events(log, Result)[0].truncated


def test_a_script_that_never_ended_is_a_command_that_could_not_be_read(log_of):
    assert outline(log_of("codemode", {"code": "…"})) == ["shell codemode: no result"]
