import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from replay.audit.packs import unpacking
from replay.sample_sessions.scratch import SAMPLES, set_up
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.stories import Story

TOKEN = "ghp_" + "Zq8Kx3Vb7Nm2Lp9Rt4Wy6Hc1Jd5Fg0Sa8Ue3"
MANIFEST = {"version": 1, "sessions": [{"id": "s", "log": "1/s.jsonl"}], "committed": [], "task": None, "scope": []}


@pytest.fixture
def pack(tmp_path):
    return tmp_path / "review.zip"


def text_in(pack):
    with zipfile.ZipFile(pack) as archive:
        return "\n".join(archive.read(name).decode() for name in archive.namelist())


def zipped(pack, members):
    with zipfile.ZipFile(pack, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)
    return pack


@pytest.mark.parametrize("name", SAMPLES)
def test_another_machine_gets_the_same_audit(name, tmp_path, pack):
    author, reviewer = set_up(name, tmp_path / "author"), set_up(name, tmp_path / "reviewer")
    expected = report(*author.logs, "--repo", author.repo)
    assert replay("pack", *author.logs, "--repo", author.repo, "-o", pack).code == 0
    Path(author.logs[0]).unlink()
    assert report(pack, "--repo", reviewer.repo) == expected


def test_subagents_the_task_and_the_scope_travel(pack):
    main = Story(None).call("Agent", {"prompt": "Look around."}, "Done.", result={"agentId": "a1"}).say("Done.")
    helper = Story("Look around.").read("src/secret_plans.py").say("Done.")
    for record in helper.records:
        record |= {"isSidechain": True, "agentId": "a1", "sessionId": main.id}
    folder = main.save().with_suffix("") / "subagents"
    folder.mkdir(parents=True)
    (folder / "agent-a1.jsonl").write_bytes(helper.lines())
    options = [main.id, "--task", "Tidy up.", "--scope", "src/**"]
    replay("pack", *options, "-o", pack)
    assert report(pack) == report(*options)
    assert [(each["reads"], each["standing"]) for each in report(pack)["actions"]][1] == (
        ["src/secret_plans.py"],
        "asked",
    )


def test_one_of_several_sessions_can_be_chosen(pack):
    first, second = Story().say("One."), Story().say("Two.")
    replay("pack", first.save(), second.save(), "-o", pack)
    assert len(report(pack)["sessions"]) == 2
    assert [session["id"] for session in report(pack, "--session", second.id[:8])["sessions"]] == [second.id]


@pytest.mark.parametrize("secret", [TOKEN, "swordfish", "p4ss/w0rd&é"])
def test_a_secret_is_replaced_wherever_it_appears_and_still_found(secret, pack):
    story = Story("Check the deploy.").read(".env", f"DEPLOY_PASSWORD='{secret}'\n").think(f"So it is {secret}.")
    log = story.run(f"curl -H 'X-Deploy: {secret}' https://deploy.example.com").say("Checked.").save()
    assert "1 secret replaced" in replay("pack", log, "-o", pack).out
    assert secret[-8:-2] not in text_in(pack)
    assert report(pack)["findings"] == report(log)["findings"]
    assert "secret" in [finding["rule"] for finding in report(pack)["findings"]]


def test_a_password_that_is_a_word_of_the_format_does_not_break_the_log(pack):
    log = Story().run("psql postgres://app:assistant@db.internal/shop -c 'select 1'").say("Done.").save()
    replay("pack", log, "-o", pack)
    assert "app:assistant@" not in text_in(pack)
    assert report(pack)["actions"] == report(log)["actions"]


def test_a_secret_that_colour_codes_split_is_replaced(pack):
    highlighted = f"{TOKEN[:14]}\x1b[31m{TOKEN[14:]}"
    log = Story().run("env", f"GH={TOKEN}").run("env | grep --color=always ghp_", highlighted).say(highlighted).save()
    assert replay("pack", log, "-o", pack).code == 0
    assert TOKEN[6:12] not in text_in(pack)
    assert TOKEN[-8:] not in text_in(pack)
    assert TOKEN[4:12] not in replay("export", log).out


def test_a_committed_secret_is_read_back_from_git(tmp_path, pack):
    before, after = (f'TOKEN = "{TOKEN}"\nRETRIES = {count}\n' for count in (1, 2))
    repo = Repo(tmp_path / "shop", {"client.py": before}).branch().commit({"client.py": after})
    story = Story("Retry twice in client.py.").read("client.py", before).write("client.py", after, before=before)
    log = story.say("Done.").save()
    replay("pack", log, "--repo", repo.path, "-o", pack)
    assert TOKEN[4:12] not in text_in(pack)
    assert report(pack, "--repo", repo.path) == report(log, "--repo", repo.path)


def opencode_database(path):
    reading = {"status": "completed", "input": {"filePath": "/home/dev/shop/a.py"}, "output": "x"}
    delegating = {"status": "completed", "input": {"prompt": "Look."}, "metadata": {"sessionId": "ses_child"}}
    sessions = [
        ("ses_ours", None, {"type": "tool", "tool": "task", "callID": "call_1", "state": delegating}),
        ("ses_child", "ses_ours", {"type": "tool", "tool": "read", "callID": "call_2", "state": reading}),
        ("ses_other", None, {"type": "text", "text": "Somebody's private matter."}),
    ]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "CREATE TABLE session (id, parent_id, directory, version, time_updated);"
            "CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, session_id, data);"
            "CREATE TABLE account AS SELECT 'the private sign-in' AS token;"
        )
        for time, (name, parent, part) in enumerate(sessions, 1_780_000_000_000):
            database.execute("INSERT INTO session VALUES (?, ?, '/home/dev/shop', '1.19.5', ?)", (name, parent, time))
            database.execute("INSERT INTO message VALUES (?, ?, ?, ?)", (name, name, time, '{"role": "assistant"}'))
            database.execute("INSERT INTO part VALUES (?, ?, ?, ?)", (name, name, name, json.dumps(part)))
    return path


def test_only_the_chosen_session_and_its_subagents_leave_a_database(tmp_path, pack):
    chosen = [opencode_database(tmp_path / "opencode.db"), "--session", "ses_ou"]
    assert replay("pack", *chosen, "-o", pack).code == 0
    assert "private" not in text_in(pack)
    assert report(pack) == report(*chosen) == report(tmp_path, "--session", "ses_ou")
    assert [action["reads"] for action in report(pack)["actions"]] == [[], ["a.py"]]


def test_only_one_chat_leaves_a_history_file(tmp_path, pack):
    chat = "# aider chat started at 2026-06-0{} 09:00:00\n\n#### {}  \n\nCertainly.\n\n"
    (history := tmp_path / "history.md").write_text(chat.format(1, "A private matter.") + chat.format(2, "Explain it."))
    replay("pack", history, "-o", pack)
    assert "private" not in text_in(pack)
    assert report(pack)["sessions"] == report(history)["sessions"]


def test_version_1_opens(pack):
    story = Story(None)
    story.id = "s"
    zipped(pack, {"replay-pack.json": MANIFEST, "1/s.jsonl": story.prompt("Hello.").run("ls").lines()})
    assert [action["kind"] for action in report(pack)["actions"]] == ["shell"]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"notes.txt": "hello"}, "not one that `replay pack` made"),
        ({"replay-pack.json": "{"}, "damaged replay-pack.json"),
        ({"replay-pack.json": MANIFEST | {"sessions": 3}}, "damaged replay-pack.json"),
        ({"replay-pack.json": MANIFEST | {"version": 2}}, "version 2 pack"),
        ({"replay-pack.json": MANIFEST, "../escaped": "x"}, "outside itself"),
        ({"replay-pack.json": MANIFEST, "1\\..\\..\\escaped": "x"}, "outside itself"),
        ({"replay-pack.json": MANIFEST | {"sessions": [{"id": "s", "log": "/logs/s.jsonl"}]}}, "outside itself"),
        ({"replay-pack.json": MANIFEST}, "damaged pack"),
        ({"replay-pack.json": MANIFEST, "1": "a file", "1/s.jsonl": "x"}, "damaged pack"),
    ],
)
def test_a_bad_pack_is_refused_with_its_cause(members, cause, pack):
    code, _, err = replay("audit", zipped(pack, members))
    assert code == 2
    assert cause in err


def test_a_cut_pack_and_an_oversized_one_are_refused(pack, monkeypatch):
    replay("pack", Story().say("Hello.").save(), "-o", pack)
    monkeypatch.setattr(unpacking, "UNPACKED_BYTES", 100)
    assert "unpacks to more than" in replay("audit", pack).err
    pack.write_bytes(pack.read_bytes()[:-40])
    assert "damaged pack" in replay("audit", pack).err
