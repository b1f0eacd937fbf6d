"""A store in a layout later than any that is known is refused by name, wherever sessions are looked for."""

import json
import os

import pytest

from replay.parsers.discovery import discover
from tests.support.cli import replay, report
from tests.support.logs import MIXED, opencode_database, store_export
from tests.support.repos import Repo
from tests.support.stories import Story

REFUSAL = "is in a newer OpenCode layout than replay reads (the table session_v3). Upgrade replay."
LATER = {
    "pi": ('"version":3', '"version":4', "pi layout than replay reads (version 4)"),
    "copilot-cli": ('"version":1', '"version":2', "Copilot CLI layout than replay reads (version 2)"),
    "cline": ('"version":1', '"version":2', "Cline CLI layout than replay reads (version 2)"),
    "atif": ("ATIF-v1", "ATIF-v2", "ATIF layout than replay reads (version 2)"),
    "devin": ("ATIF-v1", "ATIF-v2", "Devin CLI layout than replay reads (version 2)"),
    "mini-swe-agent": ("mini-swe-agent-1.", "mini-swe-agent-2.", "mini-swe-agent layout than replay reads (version 2)"),
}


def later_copy(agent, path):
    now, later, _ = LATER[agent]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(MIXED[agent].read_text().replace('"version": ', '"version":').replace(now, later, 1))
    return path


def upgrade(home, change="CREATE TABLE session_v3 (id)"):
    path = home / ".local/share/opencode/opencode.db"
    with opencode_database(path) as connection:
        store_export(connection, json.loads(MIXED["opencode"].read_bytes()))
        connection.executescript(change)
    return path


@pytest.fixture
def repo(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "shop", {"a.py": "x\n"}).branch().commit({"a.py": "mended = True\n"})
    monkeypatch.chdir(repo.path)
    return repo


@pytest.mark.parametrize("agent", LATER)
def test_a_log_that_states_a_later_version(agent, tmp_path):
    outcome = replay("audit", later_copy(agent, tmp_path / MIXED[agent].name))
    assert (outcome.code, LATER[agent][2] in outcome.err) == (2, True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("CREATE TABLE session_v3 (id)", REFUSAL),
        ("CREATE TABLE session_message_v2 (id)", "(the table session_message_v2)"),
        ("CREATE TABLE session_v2 (id)", "(no table session_message)"),
        ("DROP TABLE message", "(no table session_message)"),
        ("ALTER TABLE session RENAME directory TO place", "no such column: directory"),
    ],
)
def test_a_database_is_not_read_from_the_tables_that_are_left(change, cause, home):
    store = upgrade(home, change)
    for outcome in (replay("audit", store), replay("audit", store.parent)):
        assert (outcome.code, cause in outcome.err) == (2, True)
    assert cause in replay("list", "--all").err


def test_list_drops_the_sessions_that_it_knew_and_says_why_each_time(home):
    store = upgrade(home, "")
    assert "ses_" in replay("list", "--all").out
    store.unlink()
    upgrade(home)
    for outcome in (replay("list", "--all"), replay("list", "--all")):
        assert (outcome.code, outcome.out, REFUSAL in outcome.err) == (0, "", True)


def test_doctor_names_the_layout(home):
    upgrade(home)
    assert "newer layout     the table session_v3. Upgrade replay." in replay("doctor").out


def test_a_search_for_a_branch_or_an_id_that_finds_nothing_names_it(home, repo):
    upgrade(home)
    assert REFUSAL in replay("audit").err
    assert REFUSAL in replay("audit", "ses_d5323a20").err


def test_an_audit_of_a_branch_owns_up_to_it_unless_it_is_older_than_the_branch(home, repo):
    Story(cwd=str(repo.path), branch="feature").write("a.py", "mended = True\n", before="x\n").save()
    store = upgrade(home)
    assert [notice["kind"] for notice in report()["notices"] if REFUSAL in notice["message"]] == ["missing"]
    os.utime(store, (1e9, 1e9))
    assert not any(REFUSAL in notice["message"] for notice in report()["notices"])


@pytest.mark.parametrize(("folder", "refusals"), [("/home/dev/store", 1), ("/home/dev/other", 0)])
def test_a_log_from_another_repository_is_not_mentioned(folder, refusals, home):
    later_copy("pi", home / ".pi/agent/sessions/p/s.jsonl")
    refused = []
    assert (discover([folder], refused=refused), len(refused)) == ([], refusals)
