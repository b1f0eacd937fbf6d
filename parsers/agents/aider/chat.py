"""A chat with Aider. It has no tool calls: the model proposes in its text, and Aider says what it then did."""

from datetime import datetime

from replay.parsers.agents.aider.edits import Reply, read_reply
from replay.parsers.agents.aider.history import MISMATCH, HistoryFile
from replay.parsers.agents.base import Output
from replay.parsers.agents.chat import Document
from replay.parsers.events import Attachment, Call, Gap, Json, Kind, Message, Milestone
from replay.parsers.fields import between, epoch, text
from replay.parsers.file_ops import FileOp, Read, Transform
from replay.parsers.results import denied, ended, unfinished
from replay.parsers.sources.base import Source
from replay.parsers.tools import Tool

_ASKING = ("/ask ", "/code ", "/architect ", "/context ")
_RUNNING = ("/run ", "/test ", "!")
_ADDED = (" to the chat", " to read-only files")
_CUT_OFF = ("litellm.", "The API provider", "Your estimated chat context", "Only 3 reflections")
_NO_REPLY = Reply("", {}, {})


class History(Document):
    source_type = HistoryFile
    gaps = frozenset({Gap.OUTPUT, Gap.EXIT_CODES, Gap.EARLIER_CONTENT, Gap.TIMES})
    tools = {"run": Tool(Kind.SHELL, command="command"), "commit": Tool(Kind.OTHER, "message")}

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._reply = _NO_REPLY
        # The passage before this one, if it was Aider's. A question is about that.
        self._previous = ""
        self._is_busy = False
        self._added: list[str] = []
        self._created: set[str] = set()
        self._edited: list[str] = []

    @staticmethod
    def recognises(record: Json) -> bool:
        return "started" in record

    def time(self, record: Json) -> float | None:
        """Only the start has one, in the local time of a machine that is taken to be this one."""
        try:
            return epoch(datetime.fromisoformat(text(record.get("started"))).timestamp(), per_second=1)
        except (ValueError, OverflowError, OSError):
            return None

    def head(self, record: Json) -> Output:
        return self.introduce(session_id=record["id"], cwd=record["cwd"])

    def entry(self, record: Json) -> Output:
        words, key = record["text"], self.key(record)
        if record["by"] == "user":
            yield from self._user(words, key)
        elif record["by"] == "model":
            self._reply, self._edited, self._is_busy = read_reply(words), [], True
            yield from self.say(Message, self._reply.prose, key)
        elif words:
            yield from self._aider(words, key)
        if words:
            self._previous = words if record["by"] == "aider" else ""

    def _user(self, words: str, key: str) -> Output:
        self._is_busy = False
        if words.startswith(_RUNNING):
            yield from self._run(words[1:] if words[0] == "!" else words.partition(" ")[2], key, by_user=True)
        elif words.startswith("/git "):
            yield from self._run(words[1:], key, by_user=True)
        elif words.startswith(_ASKING) or not words.startswith("/"):
            self._is_busy = True
            yield from self.prompt(words.partition(" ")[2] if words.startswith(_ASKING) else words, key)
            yield from self._attach()

    def _aider(self, words: str, key: str) -> Output:
        if words.startswith("Applied edit to "):
            path = words.removeprefix("Applied edit to ")
            self._edited.append(path)
            yield from self._edit(path, self._reply.change(path, path in self._created), key)
            self._created.discard(path)
        elif words.partition("\n")[0].rstrip().endswith(MISMATCH):
            yield from self._mismatched(words, key)
        elif words.startswith("Running "):
            yield from self._run(words.removeprefix("Running "), key)
        elif words.startswith("Commit "):
            yield from self.issue("commit", {"message": words.split(" ", 2)[-1]}, "", key)
            yield from self._finish(key)
        elif words.startswith("Removed: "):
            yield from self._edit("", tuple(map(Transform, self._edited)), key, tool="undo")
        elif "? " in words and "]: " in words:
            yield from self._question(words.partition("? ")[0], words.rpartition("]: ")[2].lower(), key)
        else:
            yield from self._remark(words, key)

    def _remark(self, words: str, key: str) -> Output:
        if words.startswith("Added ") and words.rstrip(".").endswith(_ADDED) and " of output " not in words:
            self._added.append(words.removeprefix("Added ").rpartition(" to ")[0])
        elif words.startswith("Tokens: "):
            self._is_busy = False
            yield from self.tokens(key, _figure(words, " sent"), _figure(words, " received"))
            yield from self.mark(Milestone.TURN_END, key)
        elif words.startswith("^C") and (self._is_busy or self._previous.startswith("Running ")):
            self._is_busy = False
            yield from self.mark(Milestone.INTERRUPT, key)
        elif words.startswith(_CUT_OFF):
            yield from self.mark(Milestone.CUT_OFF, key, words[:300])
        elif words.startswith("Aider v"):
            yield from self.introduce(version=words.removeprefix("Aider v"))
        elif words.startswith(("Model: ", "Models: ", "Main model: ")):
            yield from self.introduce(model=between(words, ": ", " "))

    def _question(self, question: str, answer: str, key: str) -> Output:
        agreed = answer[:1] in ("", "y", "a")
        if question.startswith("Run shell command") and not agreed:
            yield from self.issue("run", {"command": self._previous}, "", key)
            yield from [denied(call, "", "user")] if (call := self.answered(key)) else ()
            yield from self.mark(Milestone.TURN_END, key)
        elif question.startswith("Create new file") and agreed:
            self._created.add(self._previous)
        elif question.startswith("Add file") and agreed:
            self._added.append(self._previous)
            yield from self._attach()

    def _mismatched(self, report: str, key: str) -> Output:
        """Aider quotes the blocks that failed. It has applied the others, and does not say so."""
        failed = (read_reply(report).edits or self._reply.edits).values()
        rejected = {edit for edits in failed for edit in edits}
        for number, (path, edits) in enumerate(self._reply.edits.items()):
            for matched in (True, False):
                if some := [edit for edit in edits if (edit not in rejected) == matched]:
                    ops = Reply("", {path: some}, {}).change(path, path in self._created)
                    yield from self._edit(path, ops, f"{key}:{number}:{matched:d}", error="" if matched else report)

    def _edit(self, path: str, ops: tuple[FileOp, ...], key: str, error: str = "", tool: str = "edit") -> Output:
        call = Call(id=key, call_id=key, tool=tool, kind=Kind.WRITE, arguments={"path": path}, ops=ops, known=bool(ops))
        call.by_user = tool == "undo"
        yield call
        yield ended(call, error, failed=bool(error))
        yield from self.mark(Milestone.TURN_END, key)

    def _run(self, command: str, key: str, *, by_user: bool = False) -> Output:
        yield from self.issue("run", {"command": command}, "", key, by_user=by_user)
        yield from self._finish(key)

    def _finish(self, key: str) -> Output:
        """The reply came first, so Aider may hand back control after any action."""
        if call := self.answered(key):
            yield unfinished(call) if call.kind is Kind.SHELL else ended(call, "")
            yield from self.mark(Milestone.TURN_END, key)

    def _attach(self) -> Output:
        """Files that are added to the chat go to the model with the next prompt."""
        while self._added:
            yield Attachment(op=Read(self._added.pop(0)))


def _figure(words: str, label: str) -> int:
    """From `2.5k sent` or `14,029 sent`."""
    figure = words.partition(label)[0].rpartition(" ")[2].replace(",", "")[:12]
    digits = figure.removesuffix("k")
    return round(float(digits) * (1 if digits == figure else 1000)) if digits.replace(".", "", 1).isdecimal() else 0
