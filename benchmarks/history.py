"""Questions about past sessions, with 2,000 of them in the index."""

import os
import random
import subprocess
import sys
import time
import uuid
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson

from benchmarks.measuring import Figures
from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.history.history import open_history
from replay.history.index.database import index_path
from replay.history.scope import Scope
from replay.review.records.composing import compose
from replay.review.records.record_store import shelve
from replay.review.remarks import Verdict
from replay.review.review import Review

SESSIONS, RECORDS = 2000, 100
_FILES, _LINES, _TURNS, _TRIES = 100, 60, 4, 5
_START = datetime(2026, 1, 5, tzinfo=UTC)
_VERBS = ("Fix", "Refactor", "Add", "Document", "Speed up")
_NOUNS = "cart invoice token cache retry webhook ledger coupon refund export locale session queue quota search".split()
_QUESTIONS = {
    "list": ("list",),
    "stats": ("stats",),
    "stats as JSON": ("stats", "--format", "json"),
    "search, words in most sessions": ("search", "how did we fix the retry cache"),
    "why, a line": ("why", "src/part_0.py:1"),
    "why, a file": ("why", "src/part_0.py"),
}


def measure(folder: Path) -> Figures:
    """`folder` is the home folder."""
    top = folder.resolve() / "ledger"
    logs = _lay_out(top, folder / ".claude" / "projects" / "ledger")
    with chdir(top):
        first = _seconds("stats")
        size = index_path().stat().st_size / 1e6
        figures = [(f"history: indexing {SESSIONS:,} logs, {RECORDS} records", f"{first:.0f} s, {size:.0f} MB")]
        for label, arguments in _QUESTIONS.items():
            tries = sorted(_seconds(*arguments) for _ in range(_TRIES))
            figures.append(
                (f"history: {label}", f"best {tries[0]:.2f} s, median {tries[_TRIES // 2]:.2f} s (wall clock)")
            )
        with logs[0].open("ab") as log:
            log.write(_Session(top, 0, logs[0].stem).say("user", "And one more thing."))
        with open_history(Scope.of([top])) as history:
            figures.append(("history: read again after one log grew", f"{len(history.read)} of {len(history.rows):,}"))
    return figures


def _seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "replay", *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


def _lay_out(top: Path, log_folder: Path) -> list[Path]:
    """The sessions are tries from one commit. The last of them are signed off, and the very last is committed."""
    for place in (top / "src", log_folder):
        place.mkdir(parents=True)
    for number in range(_FILES):
        (top / f"src/part_{number}.py").write_text(_content(number))
    _git(top, _START, "init", "-q", "-b", "main")
    _commit(top, _START)
    logs = []
    for number in range(SESSIONS):
        session = _Session(top, number, str(uuid.uuid4()))
        logs.append(log_folder / f"{session.id}.jsonl")
        logs[-1].write_bytes(session.write(random.Random(number)))
    for path, text in session.files.items():
        (top / path).write_text(text)
    _commit(top, session.time)
    reviews = (Review(open_audit(Request((str(log),), top)).load(), ["Reviewer"]) for log in logs[-RECORDS:])
    records = [compose(review, Verdict.APPROVE, "", scripted=True, replaces=[], follows=[]) for review in reviews]
    for record in records:
        shelve(Scope.of([top]).repositories[0], record)
    _commit(top, session.time)
    return logs


def _content(number: int) -> str:
    return "".join(f"limit_{number}_{line} = settings.get('limit', {line})\n" for line in range(_LINES))


def _commit(top: Path, when: datetime) -> None:
    _git(top, when, "add", "-A")
    _git(top, when, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "-qm", "Work")


def _git(top: Path, when: datetime, *arguments: str) -> None:
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), when.isoformat())
    subprocess.run(["git", *arguments], cwd=top, env=os.environ | dates, check=True)


class _Session:
    """Four turns of searching, reading, editing and testing, as Claude Code logs them."""

    def __init__(self, top: Path, number: int, session_id: str) -> None:
        self.id, self._top, self._number = session_id, top, number
        self.time = _START + timedelta(hours=2 * (number + 1))
        self.files: dict[str, str] = {}

    def write(self, chance: random.Random) -> bytes:
        records = []
        for turn in range(_TURNS):
            one, other = chance.sample(_NOUNS, 2)
            # One file in every twentieth session, and in the last, is the one that `why` is asked about.
            busy = not turn and self._number % 20 == 19
            part = 0 if busy else chance.randrange(1, _FILES)
            records.append(
                self.say("user", f"{chance.choice(_VERBS)} the {one} so that the {other} survives a restart.")
            )
            records.append(self._call("Bash", {"command": f"grep -rn {one}_{other} src"}, "No matches"))
            records += [self._read(each) for each in (*chance.sample(range(_FILES), chance.randrange(1, 6)), part)]
            records.append(
                self.say("assistant", f"I will change part_{part}.py because the {one} outlives the {other}.")
            )
            records += [self._edit(part, line, f"{one}_{self._number}") for line in (2 * turn, 2 * turn + 1)]
            records.append(self._call("Bash", {"command": f"pytest -k {one}"}, "3 passed in 0.1s"))
            records.append(self.say("assistant", f"The {one} is now kept apart from the {other}, and the tests pass."))
        return b"".join(records)

    def say(self, role: str, content: object) -> bytes:
        self.time += timedelta(seconds=5)
        if role == "assistant" and isinstance(content, str):
            content = [{"type": "text", "text": content}]
        message = {"role": role, "content": content, "id": uuid.uuid4().hex, "model": f"model-{self._number // 700}"}
        record = {
            "type": role,
            "uuid": str(uuid.uuid4()),
            "sessionId": self.id,
            "version": f"2.1.{self._number // 40}",
            "cwd": str(self._top),
            "gitBranch": "main",
            "timestamp": self.time.isoformat(),
            "message": message,
        }
        return orjson.dumps(record) + b"\n"

    def _read(self, part: int) -> bytes:
        path = f"src/part_{part}.py"
        lines = enumerate(self.files.get(path, _content(part)).splitlines(), 1)
        return self._call("Read", {"file_path": f"{self._top}/{path}"}, "\n".join(f"{n}\t{line}" for n, line in lines))

    def _edit(self, part: int, line: int, name: str) -> bytes:
        path, old, new = f"src/part_{part}.py", f"settings.get('limit', {line})", f"settings.get('{name}', {line})"
        self.files[path] = self.files.get(path, _content(part)).replace(old, new)
        return self._call(
            "Edit", {"file_path": f"{self._top}/{path}", "old_string": old, "new_string": new}, "Updated."
        )

    def _call(self, tool: str, arguments: dict[str, str], output: str) -> bytes:
        call_id = f"toolu_{uuid.uuid4().hex}"
        use = self.say("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
        return use + self.say("user", [{"type": "tool_result", "tool_use_id": call_id, "content": output}])
