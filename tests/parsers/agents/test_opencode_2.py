"""OpenCode 2: its export, its tables, and a database that holds both generations' tables."""

import json

import pytest

from replay.parsers.discovery import discover
from replay.parsers.errors import LogRewritten
from replay.parsers.events import Attachment, Call, Handover, Notice, Result, Setting
from replay.parsers.file_ops import Read, Write
from replay.parsers.logs import open_log
from tests.support.logs import MIXED, SAMPLES, events, opencode_database, outline, store_export, store_v2, write_json

EXPORT = SAMPLES["opencode/2"]
STEPS = [
    "user: Set the rate in tax.py to 0.21.",
    "read tax.py: ok",
    "read data: ok",
    "read tax.py: ok",
    "write tax.py: ok",
    "write new.py: ok",
    "write x.csv: ok",
    "write tax.py: failed",
    "shell echo broken; exit 3: failed 3",
    "shell true: ok",
    "shell sleep 5: unknown",
    "shell git push: denied by rule",
    "shell sleep 1; echo late; exit 2: failed 2",
    "subagent tidy: ok",
    "> user: Tidy the notes.",
    "> shell rm notes.md: ok",
    "other return await tools.opencode.session_rename({title: 'Rate'}): ok",
    "other Rate: ok",
    "shell sleep 2; grep RATE tax.py: ok",
    "shell echo mine > own.txt; echo done: ok",
    "user: Tag it.",
    "shell git tag v1: denied by mode",
]
V1 = json.loads(MIXED["opencode"].read_bytes())
LAST_V1 = V1["messages"][-1]["info"]


def session(*messages, id_="ses_new"):
    numbered = [{"id": f"msg_{n}", "time": {"created": 1000 + n}} | each for n, each in enumerate(messages)]
    return {"info": {"id": id_, "projectID": "p", "location": {"directory": "/home/dev/shop"}}, "messages": numbered}


def used(name, given, **state):
    state = {"status": "completed", "input": given} | state
    return {"type": "assistant", "content": [{"type": "tool", "id": name, "name": name, "state": state}]}


def migrated(*later):
    """Version 2's copy of the version 1 sample, cut down to its last message."""
    copied = {"id": LAST_V1["id"], "type": "assistant", "time": LAST_V1["time"], "content": []}
    added = [each | {"time": {"created": LAST_V1["time"]["created"] + 1}} for each in later]
    return session(copied, *added, id_=V1["info"]["id"])


@pytest.fixture
def store(home):
    path = home / ".local/share/opencode/opencode.db"
    with opencode_database(path) as connection:
        store_export(connection, V1)
        yield path, connection


def test_an_export_is_read_with_its_subagent():
    assert outline(EXPORT) == STEPS
    assert [call.command for call in events(EXPORT, Call) if call.by_user] == ["echo mine > own.txt; echo done"]
    assert [(each.op.path, each.shown) for each in events(EXPORT, Attachment)] == [("notes.md", "notes\n")]


def test_results_say_what_was_read_and_what_existed():
    whole, folder, part, edit, new, replaced = (result.ops for result in events(EXPORT, Result)[:6])
    assert (whole, folder, part) == ((Read("tax.py"),), (), (Read("tax.py", (2, 2)),))
    assert edit[0].shown[0].lines[:2] == ("-RATE = 0.2\n", "+RATE = 0.21\n")
    assert new + replaced == (Write("new.py", "X = 1\n", existed=False), Write("data/x.csv", "2\n", existed=True))


def test_the_newest_session_is_taken_from_either_layout(store):
    path, connection = store
    for file in EXPORT.parent.iterdir():
        store_v2(connection, json.loads(file.read_bytes()))
    assert outline(path) == ["[other-sessions]", *STEPS]
    assert outline(path, V1["info"]["id"]) == outline(MIXED["opencode"])
    assert [found.cwd for found in discover()] == ["/home/dev/shop", "/home/dev/store"]


def test_a_database_made_by_version_2_has_no_old_tables(store):
    path, connection = store
    connection.executescript("DROP TABLE session; DROP TABLE message; DROP TABLE part")
    store_v2(connection, session(used("shell", {"command": "ls"})))
    assert outline(path) == ["shell ls: ok"]


def test_a_session_that_was_only_copied_keeps_its_fingerprint(store):
    path, connection = store
    before = open_log(path).sources[0].fingerprint(100)
    store_v2(connection, migrated(), updated=1)
    assert open_log(path).sources[0].fingerprint(100) == before
    assert len(discover()) == 1


def test_a_session_that_went_on_in_version_2_is_not_read_from_the_old_tables(store):
    path, connection = store
    following = open_log(path)
    list(following.poll(final=False))
    store_v2(connection, migrated(used("shell", {"command": "git reset --hard"})), updated=1)
    assert outline(path) == ["shell git reset --hard: ok"]
    with pytest.raises(LogRewritten):
        list(following.poll(final=False))


def test_a_session_that_went_on_in_both_versions_says_what_is_left_out(store):
    path, connection = store
    store_v2(connection, session(used("shell", {"command": "ls"}), id_=V1["info"]["id"]))
    [notice] = events(path, Notice)
    assert (notice.kind, "OpenCode 2 logged are not shown" in notice.message) == ("missing", True)


def test_content_that_is_kept_in_rows_of_its_own(store):
    path, connection = store
    store_v2(connection, session({"type": "assistant", "content": []}))
    connection.execute("CREATE TABLE session_part (message_id, session_id, ordinal, data)")
    for ordinal, command in ((1, "make"), (0, "ls")):
        [part] = used("shell", {"command": command})["content"]
        connection.execute("INSERT INTO session_part VALUES ('msg_0', 'ses_new', ?, ?)", (ordinal, json.dumps(part)))
    assert outline(path, "ses_new") == ["shell ls: ok", "shell make: ok"]


def test_an_extract_reads_as_the_store_does(store, tmp_path):
    path, connection = store
    store_v2(connection, session({"type": "user", "text": "Go."}, used("shell", {"command": "ls"})))
    name, content = open_log(path).sources[0].extract()
    (tmp_path / name).write_bytes(content)
    assert outline(tmp_path / name) == ["user: Go.", "shell ls: ok"]


def test_the_calls_of_a_script_are_actions(tmp_path):
    inner = [
        {"tool": "opencode.worktree_remove", "status": "completed", "input": {"directory": "/w", "force": True}},
        {"tool": "box.run_command", "status": "error", "input": {"command": "make"}},
    ]
    log = write_json(tmp_path / "s.json", session(used("execute", {"code": "fetch(u)"}, metadata={"toolCalls": inner})))
    assert outline(log) == ["web fetch(u): ok", "shell git worktree remove --force /w: ok", "shell make: failed"]


def test_an_interruption_is_marked_once(tmp_path):
    aborted = {"type": "aborted", "message": "Step interrupted"}
    stopped = used("shell", {"command": "make"}, status="error", error=aborted) | {"error": aborted}
    log = write_json(tmp_path / "s.json", session(stopped, {"type": "idle", "outcome": "interrupted"}))
    assert outline(log) == ["shell make: unknown", "(interrupt)"]


def test_skills_attached_files_and_a_move(tmp_path):
    file = {"mime": "text/plain", "data": "YQo=", "source": {"type": "uri", "uri": "file:///C:/my%20shop/a.py?start=1"}}
    asked = {"type": "user", "text": "Review it.", "skills": [{"name": "review", "text": "Be brief."}], "files": [file]}
    moved = {"type": "location-switched", "location": {"directory": "/elsewhere"}}
    log = write_json(tmp_path / "s.json", session(asked, moved, {"type": "hologram"}))
    assert [(each.name, each.text) for each in events(log, Handover)] == [("/review", "Be brief.")]
    assert [(each.op.path, each.shown) for each in events(log, Attachment)] == [("C:/my shop/a.py", "a\n")]
    assert events(log, Setting)[-1].cwd == "/elsewhere"
    assert outline(log)[-1] == "[unknown-record]"
