"""The sample logs, and ways to write and read small ones."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from replay.parsers.events import Call, Mark, Message, Milestone, Notice, Prompt, Result, Usage
from replay.parsers.logs import open_log

FIXTURES = Path(__file__).parents[1] / "parsers/fixtures"
AGENTS = Path(__file__).parents[2] / "sample_sessions/agents"
# One story, as each agent logs it.
MIXED = {
    "aider": AGENTS / "aider/chat.history.md",
    "atif": AGENTS / "atif/trajectory.json",
    "cline": AGENTS / "cline/session.messages.json",
    "copilot-cli": AGENTS / "copilot-cli/events.jsonl",
    "cursor": AGENTS / "cursor/transcript.jsonl",
    "cursor/stream": AGENTS / "cursor/stream.jsonl",
    "devin": AGENTS / "devin/export.json",
    "gemini-cli": AGENTS / "gemini-cli/chats/session.jsonl",
    "mini-swe-agent": AGENTS / "mini-swe-agent/run.traj.json",
    "opencode": AGENTS / "opencode/export.json",
    "openhands": AGENTS / "openhands/conversation",
    "pi": AGENTS / "pi/session.jsonl",
    "qwen-code": AGENTS / "qwen-code/session.jsonl",
    "swe-agent": AGENTS / "swe-agent/run.traj",
}
SAMPLES = MIXED | {
    "claude-code": AGENTS.parent / "token-and-wipe/session.jsonl",
    "claude-code/1.0": FIXTURES / "claude-code-1.0.110/subagent/session.jsonl",
    "claude-code/stream": FIXTURES / "claude-code-2.1.358/stream.jsonl",
    "codex": AGENTS / "codex/rollout.jsonl",
    "codex/0.47": FIXTURES / "codex-0.47.0/tools/session.jsonl",
    "codex/direct": FIXTURES / "codex-0.177.3-direct/sigint/session.jsonl",
    "codex/stream": FIXTURES / "codex-0.177.3/stream.jsonl",
    "opencode/2": FIXTURES / "opencode-2.2.5/export.json",
}
FILES = {name: path for name, path in SAMPLES.items() if path.is_file()}


def write_lines(path, *records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def write_json(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, indent=1))
    return path


def clone(bundle, folder):
    """The options that audit against a sample's repository."""
    subprocess.run(["git", "clone", "-q", "-b", "after", bundle, folder], check=True, capture_output=True)
    return "--repo", folder, "--base", "before", "--head", "after"


def events(path, kind=object, session=None):
    return [event for event in open_log(path, session).poll() if isinstance(event, kind)]


def tokens(path):
    last = {usage.id: usage for usage in events(path, Usage)}.values()
    return sum(each.input for each in last), sum(each.output for each in last), sum(each.cached for each in last)


def outline(source, session=None, *, words=False):
    """A line for each step, as its last revision has it. A subagent's start with `>`. `source` is a path or events."""
    steps, endings = {}, {}
    for event in events(source, session=session) if isinstance(source, Path) else source:
        if isinstance(event, Result):
            facts = event.status, event.exit_code, event.decided_by and f"by {event.decided_by}"
            endings[event.id] = " ".join(str(fact) for fact in facts if fact)
        elif line := _line(event, words):
            steps[event.id] = (event, "> " * bool(event.thread) + line)
    return [
        f"{line}: {endings.get(id_, 'no result')}" if isinstance(event, Call) else line
        for id_, (event, line) in steps.items()
    ]


def _line(event, words):
    match event:
        case Call():
            target = event.command or ", ".join(op.path.rpartition("/")[2] for op in event.ops) or event.subject
            return f"{event.kind if event.known else 'unknown'} {target or event.tool}"
        case Prompt():
            return f"user: {event.text}"
        case Message() if words:
            return f"agent: {event.text}"
        case Mark() if event.milestone is not Milestone.TURN_END:
            return f"({event.milestone})"
        case Notice():
            return f"[{event.kind}]"
    return ""


def opencode_database(path):
    """An open connection to an empty store, as OpenCode holds one while it runs."""
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path, isolation_level=None)
    connection.executescript("""
        PRAGMA journal_mode = WAL;
        PRAGMA synchronous = OFF;
        CREATE TABLE session (id PRIMARY KEY, parent_id, directory, version, time_updated);
        CREATE TABLE message (id PRIMARY KEY, session_id, time_created, data);
        CREATE TABLE part (id PRIMARY KEY, message_id, session_id, data);
        CREATE TABLE credential (value);
        INSERT INTO credential VALUES ('not for replay');
    """)
    return closing(connection)


def store_export(connection, export, updated=1):
    about = export["info"]
    row = about["id"], about.get("parentID"), about["directory"], about["version"], updated * 1000
    connection.execute("REPLACE INTO session VALUES (?, ?, ?, ?, ?)", row)
    for message in export["messages"]:
        info = message["info"]
        row = info["id"], about["id"], info["time"]["created"], json.dumps(info)
        connection.execute("REPLACE INTO message VALUES (?, ?, ?, ?)", row)
        for part in message["parts"]:
            row = part["id"], info["id"], about["id"], json.dumps(part)
            connection.execute("REPLACE INTO part VALUES (?, ?, ?, ?)", row)


def store_v2(connection, export, updated=2):
    """Adds OpenCode 2's tables, as an upgrade does, and a session in them."""
    connection.executescript("""
        CREATE TABLE IF NOT EXISTS session_v2 (id PRIMARY KEY, parent_id, directory, version, time_updated);
        CREATE TABLE IF NOT EXISTS session_message (id PRIMARY KEY, session_id, type, seq, time_created, data);
    """)
    about = export["info"]
    row = about["id"], about.get("parentID"), about["location"]["directory"], "2.2.5", updated * 1000
    connection.execute("REPLACE INTO session_v2 VALUES (?, ?, ?, ?, ?)", row)
    for seq, message in enumerate(export["messages"]):
        data = json.dumps({name: value for name, value in message.items() if name not in ("id", "type")})
        row = message["id"], about["id"], message["type"], seq, message["time"]["created"], data
        connection.execute("REPLACE INTO session_message VALUES (?, ?, ?, ?, ?, ?)", row)
