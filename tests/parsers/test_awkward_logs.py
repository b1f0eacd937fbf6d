"""Shapes that real logs have had, and that have misled other readers."""

import shutil

import pytest

from replay.parsers.events import Call, Result
from replay.parsers.logs import open_log
from tests.support.cli import replay, report
from tests.support.logs import FIXTURES, events
from tests.support.stories import Story

AWKWARD = FIXTURES / "awkward"


def calls_in(audit, **wanted):
    return len({action["call_id"] for action in audit["actions"] if wanted.items() <= action.items()})


@pytest.mark.parametrize(
    ("name", "calls", "rewound", "prompts", "damaged"),
    [
        ("claude-lone-surrogate.jsonl", 3, 0, 1, False),
        ("claude-nul-padding.jsonl", 4, 0, 1, True),
        ("claude-unicode-line-separators.jsonl", 3, 0, 1, False),
        ("claude-history-written-twice.jsonl", 4, 0, 2, False),
        ("claude-rewind-and-parallel.jsonl", 4, 1, 3, False),
        ("claude-one-message-many-lines.jsonl", 3, 0, 1, False),
        ("claude-half-written-last-line.jsonl", 2, 0, 1, False),
        ("claude-windows-paths.jsonl", 4, 0, 1, False),
        ("claude-markup-and-escapes.jsonl", 3, 0, 1, False),
        ("rollout-compressed.jsonl.zst", 3, 0, 1, False),
        ("codex-calls-inside-javascript.jsonl", 3, 0, 1, False),
        ("cursor-no-ids-no-results.jsonl", 6, 0, 1, False),
        ("gemini-updates-and-rewind.jsonl", 4, 1, 3, False),
    ],
)
def test_every_call_is_found_once(name, calls, rewound, prompts, damaged):
    audit = report(AWKWARD / name)
    assert (calls_in(audit), calls_in(audit, rewound=True), audit["sessions"][0]["prompts"]) == (
        calls,
        rewound,
        prompts,
    )
    assert any(notice["kind"] == "damaged" for notice in audit["notices"]) == damaged


def test_tokens_are_counted_once_for_each_response():
    tokens = report(AWKWARD / "claude-one-message-many-lines.jsonl")["sessions"][0]["tokens"]
    assert (tokens["input"], tokens["output"]) == (1000, 120)


def test_one_folder_spelt_three_ways_is_one_folder():
    files = report(AWKWARD / "claude-windows-paths.jsonl")["files"]
    assert {file["path"] for file in files} == {"src/tax.py", "D:/other/notes.py"}


def test_a_lone_surrogate_becomes_a_replacement_mark():
    assert any("\ufffd" in result.output for result in events(AWKWARD / "claude-lone-surrogate.jsonl", Result))


def test_a_line_that_stops_inside_a_character_is_completed_later(tmp_path):
    path = shutil.copyfile(AWKWARD / "claude-half-written-last-line.jsonl", tmp_path / "log.jsonl")
    log = open_log(path)
    assert sum(isinstance(event, Call) for event in log.poll(final=False)) == 2
    with path.open("ab") as file:
        file.write((AWKWARD / "claude-half-written-last-line.rest").read_bytes())
    (call,) = [event for event in log.poll(final=False) if isinstance(event, Call)]
    assert "prêt" in str(call.arguments)


def test_a_line_as_long_as_the_longest_real_one_is_read():
    story = Story().run("cat dist/app.min.js", "x" * 12_000_000).edit("tax.py", "0.19", "0.21")
    assert [call.tool for call in events(story.save(), Call)] == ["Bash", "Edit"]


def test_records_that_run_together_are_both_read(tmp_path):
    (tmp_path / "log.jsonl").write_bytes(Story().run("ls").run("pwd").lines().replace(b"}\n", b"}", 2))
    audit = report(tmp_path / "log.jsonl")
    assert calls_in(audit, status="ok") == 2
    assert "damaged" in {notice["kind"] for notice in audit["notices"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf\r\n\r\n", "is empty"),
        (b"\0" * 5000, "binary data"),
        (b'{"level":"info","msg":"listening"}\n' * 3, "not a session log that replay knows"),
        (b'{"name": "shop", "messages": []}', "not a session log that replay knows"),
        (b'[{"type": "session.start", "data": {}}]', "as one JSON list"),
        (b"# Notes\n", "not a session log that replay knows"),
        (b'{\n "schema_version": "ATIF-v1.7",\n "steps": [', "cut short or damaged"),
        (b'{"items": [{"event_id": "1", "source": "devin", "message": "Done."}]}', "only the chat of a cloud Devin"),
        (b"SQLite format 3\0" + b"x" * 5000, "database that could not be read"),
        (None, "does not exist"),
    ],
)
def test_an_unusable_file_gets_one_line_that_names_the_cause(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "log.json").write_bytes(content)
    outcome = replay("audit", tmp_path / "log.json", "--format", "json")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err
