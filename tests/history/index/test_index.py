import shutil
import stat
import subprocess
import sys
import time

import pytest

from replay.history.index import database
from replay.history.index.database import index_path
from tests.support.cli import replay
from tests.support.histories import TOKEN


def read_again(project):
    with project.history() as history:
        return [source.name for source in history.read]


def stored_bytes():
    return b"".join(file.read_bytes() for file in index_path().parent.iterdir())


def test_one_changed_log_is_all_that_is_read_again(project):
    stories = [project.story().say("Done.") for _ in range(3)]
    for story in stories:
        story.save()
    assert len(read_again(project)) == 3
    assert read_again(project) == []
    stories[1].prompt("More.").say("Done.").save()
    project.commit({"other.txt": "A commit changes no log.\n"})
    assert read_again(project) == [stories[1].id]
    replay("note", stories[2].id, "--step", "2", "-m", "Terse.")
    assert read_again(project) == [stories[2].id]


def test_many_logs_are_shared_between_processes_with_the_same_result(project):
    for number in range(30):
        project.story(f"Task {number}.").say("Done.").save()
    with project.history() as history:
        assert [session.task for session in history.sessions] == [f"Task {number}." for number in range(30)]


def test_it_is_private_and_holds_no_secret(project):
    story = project.story(f"Deploy with {TOKEN}.").read(".env", "DB_PASSWORD=plum-orchard-88412\n")
    story.run("psql -h db --pw plum-orchard-88412").write("a.py", f"KEY = '{TOKEN}'\n").say(
        "Used plum-orchard-88412."
    ).save()
    replay("note", story.id, "--step", "3", "-m", "It leaked plum-orchard-88412.")
    assert "[masked]" in replay("search", "leaked").out
    assert stat.S_IMODE(index_path().stat().st_mode) == 0o600
    assert stat.S_IMODE(index_path().parent.stat().st_mode) == 0o700
    assert not any(secret in stored_bytes().lower() for secret in (TOKEN[4:].lower().encode(), b"orchard", b"88412"))


def test_a_deleted_log_leaves_the_index(project):
    log = project.story("Rename the aardvark.").say("Done.").save()
    assert "aardvark" in replay("search", "aardvark").out
    log.unlink()
    assert replay("search", "aardvark").out == ""
    assert b"Rename the aardvark" not in stored_bytes()


@pytest.mark.parametrize("mishap", ["deleted", "overwritten", "from another version", "unwritable"])
def test_whatever_happens_to_it_the_answer_is_the_same(project, monkeypatch, mishap):
    project.story().say("Done.").save()
    expected = replay("stats", "--format", "json").json
    if mishap == "overwritten":
        index_path().write_bytes(b"not a database" * 100)
    elif mishap == "from another version":
        monkeypatch.setattr(database, "_version", lambda: 7)
    else:
        shutil.rmtree(index_path().parent)
    if mishap == "unwritable":
        index_path().parent.write_text("a file where the folder should be")
    assert len(read_again(project)) == 1
    assert replay("stats", "--format", "json").json == expected


def test_an_edited_record_is_left_out_and_named(project):
    story = project.change(project.story(), "cart.py", "_1 = 1\n", "_1 = 0\n").say("Fixed cart.py.")
    replay("sign", story.save(), "--verdict", "reject")
    assert replay("stats", "--format", "json").json["total"]["rejected"] == 1
    (record,) = (project.path / ".replay/audits").glob("*.json")
    record.write_text(record.read_text().replace('"reject"', '"approve"'))
    assert replay("stats", "--format", "json").json["total"]["reviewed"] == 0
    assert f"left out: {record.name} was edited after sign-off" in replay("stats").err


@pytest.mark.parametrize("command", [["list"], ["stats"], ["search", "price"], ["why", "cart.py:1"]])
def test_an_answer_from_the_index_loads_no_rule(project, command):
    project.change(project.story(), "cart.py", "_1 = 1\n", "_1 = 0\n").save()
    replay(*command)
    slow = "{'replay.rules', 'textual', 'rich.console'}"
    code = f"import sys; from replay.cli.main import main; print(main({command}), {slow} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.endswith("0 set()\n")


def test_a_log_that_failed_for_another_reason_is_tried_again(project, monkeypatch):
    project.commit({".replay/config.toml": "not toml"}).story().say("Done.").save()
    assert "config.toml" in replay("stats").err
    project.commit({".replay/config.toml": None})
    later = time.time() + 600
    monkeypatch.setattr(time, "time", lambda: later)
    assert replay("stats").out.startswith("1 session in shop")


def test_two_first_runs_at_once_agree(project):
    for _ in range(4):
        project.story().say("Done.").save()
    command = [sys.executable, "-m", "replay", "stats", "--format", "csv"]
    outputs = [run.communicate()[0] for run in [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]]
    assert [output.count(b"\n") for output in outputs] == [5, 5]


def test_its_version_follows_the_code(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_LAYOUT", tmp_path / "history" / "index" / "layout.sql")
    (tmp_path / "rule.py").write_text("old")
    before = database._version.__wrapped__()
    (tmp_path / "rule.py").write_text("newer")
    assert database._version.__wrapped__() != before


@pytest.mark.parametrize("command", [("search", "price"), ("list",), ("list", "--all")])
@pytest.mark.parametrize("is_deleted", [True, False])
def test_words_that_have_left_a_log_leave_the_index_file(project, command, is_deleted):
    story = project.story("Plan the zebracorn merger.").say("Done.")
    log = story.save()
    project.story().say("Done.").save()
    replay("search", "merger")
    assert b"zebracorn" in stored_bytes()
    if is_deleted:
        log.unlink()
    else:
        log.write_bytes(story.lines().replace(b"zebracorn", b"other"))
        replay("search", "merger")
    replay(*command)
    assert b"zebracorn" not in stored_bytes()
