import json
import re
import shutil

import pytest

from replay.parsers.discovery import discover
from replay.parsers.logs import open_log
from tests.support.cli import replay
from tests.support.logs import MIXED, SAMPLES, opencode_database, store_export, write_lines

RECORDED_IN = re.compile(rb"/home/dev/(?:store|shop)")
PLACES = [
    ("claude-code", "~/.claude/projects/p/s.jsonl", {}),
    ("claude-code", "~/other/projects/p/s.jsonl", {"CLAUDE_CONFIG_DIR": "~/other"}),
    ("codex", "~/.codex/sessions/2026/12/25/rollout-1.jsonl", {}),
    ("codex", "~/other/archived_sessions/rollout-1.jsonl", {"CODEX_HOME": "~/other"}),
    ("cursor", "~/.cursor/projects/{slug}/agent-transcripts/a/a.jsonl", {}),
    ("gemini-cli", "~/.gemini/tmp/store/chats/session-1.jsonl", {}),
    ("gemini-cli", "~/other/.gemini/tmp/store/chats/session-1.jsonl", {"GEMINI_CLI_HOME": "~/other"}),
    ("gemini-cli", "~/.cache/.gemini/tmp/store/chats/session-1.jsonl", {}),
    ("copilot-cli", "~/.copilot/session-state/s/events.jsonl", {}),
    ("qwen-code", "~/.qwen/projects/p/chats/s.jsonl", {}),
    ("pi", "~/.pi/agent/sessions/p/s.jsonl", {}),
    ("pi", "~/other/s.jsonl", {"PI_CODING_AGENT_SESSION_DIR": "~/other"}),
    ("cline", "~/.cline/data/sessions/s/session.messages.json", {}),
    ("openhands", "~/.openhands/conversations/s", {}),
    ("devin", "~/.local/share/devin/cli/transcripts/s.json", {}),
    ("mini-swe-agent", "~/other/last_mini_run.traj.json", {"MSWEA_GLOBAL_CONFIG_DIR": "~/other"}),
    ("aider", "~/my_store/.aider.chat.history.md", {}),
    ("aider", "~/my_store/docs/chat.md", {"AIDER_CHAT_HISTORY_FILE": "docs/chat.md"}),
    ("aider", "~/chats.md", {"AIDER_CHAT_HISTORY_FILE": "~/chats.md"}),
    ("atif", "~/my_store/trajectory.json", {}),
    ("swe-agent", "~/my_store/trajectories/run/1/1.traj", {}),
]


@pytest.fixture
def project(home):
    (home / "my_store/src/cart").mkdir(parents=True)
    (home / "my_store/src/cart/totals.py").touch()
    return home / "my_store"


def place(agent, target, project):
    """Copies the sample and its side files, as if it had run in `project`."""
    sample = SAMPLES[agent]
    copies = {path: target / path.relative_to(sample) for path in sample.rglob("*.json")} or {sample: target}
    sides = {"cline": "session.json", "gemini-cli": "../.project_root"}
    if agent in sides:
        copies[sample.parent / sides[agent]] = target.parent / sides[agent]
    for source, copy in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(RECORDED_IN.sub(project.as_posix().encode(), source.read_bytes()))


@pytest.mark.parametrize(("agent", "where", "variables"), PLACES)
def test_a_session_is_found_for_its_own_repository_only(agent, where, variables, home, project, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    target = home / where.removeprefix("~/").format(slug=re.sub("[/_:]+", "-", project.as_posix()).strip("-"))
    place(agent, target, project)
    (found,) = discover([str(project)])
    assert (found.agent, found.path) == (agent, target)
    assert found.task.startswith(("Fix the rounding bug", "Refactor", "The staging")), found.task
    assert open_log(found.path, found.id).agent.name == agent
    assert discover([str(home / "my_store_2")]) == []


@pytest.mark.parametrize(
    ("agent", "settings", "content", "where"),
    [
        ("pi", ".pi/agent/settings.json", '{"sessionDir": "~/logs"}', "logs/s.jsonl"),
        ("pi", ".pi/agent/settings.json", '{"sessionDir": ".logs"}', "my_store/.logs/s.jsonl"),
        ("pi", "my_store/.pi/settings.json", '{"sessionDir": ".logs"}', "my_store/.logs/s.jsonl"),
        ("qwen-code", ".qwen/settings.json", '{"advanced": {"runtimeOutputDir": "~/q"}}', "q/projects/p/chats/s.jsonl"),
        ("aider", "my_store/.aider.conf.yml", "model: x\nchat-history-file: 'chat.md' # ours\n", "my_store/chat.md"),
    ],
)
def test_a_session_is_found_where_the_agents_settings_put_it(agent, settings, content, where, home, project):
    place(agent, home / where, project)
    (home / settings).parent.mkdir(parents=True, exist_ok=True)
    for junk in ("{", '{"sessionDir": "a\\u0000b", "advanced": 1}'):
        (home / settings).write_text(junk)
        assert discover([str(project)]) == []
    (home / settings).write_text(content)
    assert [found.path for found in discover([str(project)])] == [home / where]


def test_each_main_session_of_a_database_is_listed_newest_first(home, project):
    export = json.loads(RECORDED_IN.sub(project.as_posix().encode(), MIXED["opencode"].read_bytes()))
    with opencode_database(home / ".local/share/opencode/opencode.db") as connection:
        for updated, about in enumerate([{}, {}, {"parentID": "ses_0"}, {"directory": "/elsewhere"}]):
            own = json.loads(json.dumps(export).replace("msg_", f"msg{updated}_").replace("prt_", f"prt{updated}_"))
            own["info"] |= {"id": f"ses_{updated}", **about}
            store_export(connection, own, updated + 1)
        assert [found.id for found in discover([str(project)])] == ["ses_1", "ses_0"]


def test_junk_beside_the_logs_hides_nothing(home, project):
    folder = home / ".claude/projects/p"
    place("claude-code", folder / "s.jsonl", project)
    (folder / "empty.jsonl").touch()
    (folder / "binary.jsonl").write_bytes(bytes(range(256)))
    (folder / "folder.jsonl").mkdir()
    (folder / "gone.jsonl").symlink_to("nowhere")
    write_lines(folder / "summary.jsonl", {"type": "summary", "summary": "x", "leafUuid": "1"})
    assert [found.path.name for found in discover()] == ["s.jsonl"]


def test_doctor_names_what_is_not_understood_and_nothing_private(home, monkeypatch, tmp_path):
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(tmp_path))
    log = shutil.copyfile(MIXED["pi"], tmp_path / "s.jsonl")
    names = ["deploy", "deploy", "/srv/client name/tool", "ghp_" + "a1B2" * 9]
    calls = [{"type": "toolCall", "id": str(at), "name": name, "arguments": {}} for at, name in enumerate(names)]
    extra = [{"type": "checkpoint"}, {"type": "message", "message": {"role": "assistant", "content": calls}}]
    log.write_text(log.read_text() + "".join(json.dumps(record) + "\n" for record in extra))
    (tmp_path / "other.jsonl").write_text('{"format": "new"}\n')
    outcome = replay("doctor")
    assert outcome.code == 0
    assert (
        "pi: 1 session\n"
        "  looked in        $PI_CODING_AGENT_SESSION_DIR\n"
        "  unreadable       1 file\n"
        "  read             the latest 1 session\n"
        "  unknown records  checkpoint (1)\n"
        "  unknown tools    deploy (2), [withheld] (2)\n"
    ) in outcome.out
    assert "  Claude Code      ~/.claude/projects\n" in outcome.out
    assert not any(private in outcome.out for private in (str(home), str(tmp_path), "rounding", "client", "ghp_"))
