"""The files under `agent-transcripts/`: what was said and called, with no results, ids or working folder."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from replay.parsers.agents.base import Companion, Output, is_beside, is_uuid
from replay.parsers.agents.chat import made_up_id
from replay.parsers.agents.cursor.tools import CursorChat
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Call, Gap, Json, Kind, Message, Milestone, Notice, Reasoning, Spawn
from replay.parsers.fields import between, dig, prose, table, tables, tagged, text
from replay.parsers.patterns import regex
from replay.parsers.sources.base import Source
from replay.parsers.sources.lines import LineSource

_HIDDEN_REASONING = "[REDACTED]"
_ZONE = regex(r"([+-])(\d\d?)(?::(\d\d))?")
_COMMAND = regex(r"--- Cursor Command: (\S{1,100}) ---")
_NOT_IN_SLUGS = regex(r"[^a-z0-9]+")


class Transcript(CursorChat):
    gaps = frozenset({Gap.RESULTS, Gap.OUTPUT, Gap.EARLIER_CONTENT, Gap.TIMES, Gap.TOKENS})

    def __init__(self, source: Source, thread: str = "") -> None:
        super().__init__(source)
        self.thread = thread
        self.is_subagent = source.folder.name == "subagents"
        self._unclaimed: list[Call] = []
        self._subagents: set[Path] = set()

    @staticmethod
    def recognises(record: Json) -> bool:
        has_message = record.get("role") in ("user", "assistant") and "content" in table(record.get("message"))
        return has_message and "type" not in record and "uuid" not in record

    def translate(self, record: Json) -> Output:
        if "session_id" not in self.facts:
            name = self.source.path.stem
            yield from self.introduce(session_id=name if is_uuid(name) else made_up_id(record))
        role, content, key = record.get("role"), dig(record, "message", "content"), self.key(record)
        if role == "user":
            yield from self.prompt(_user_words(prose(content), is_task=self.is_subagent), key)
        elif role == "assistant":
            yield from self.say(Message, text(content), key)
            for index, block in enumerate(tables(content)):
                yield from self._block(block, f"{key}:{index}")
        elif record.get("type") == "turn_ended":
            endings = {"error": Milestone.CUT_OFF, "aborted": Milestone.INTERRUPT}
            yield from self.mark(endings.get(text(record.get("status")), Milestone.TURN_END), key, record.get("error"))
        else:
            yield from self.unknown(record.get("type", role))

    def time(self, record: Json) -> float | None:
        """Only prompts have one. A subagent has none, so that its steps follow the call that started it."""
        if self.thread or record.get("role") != "user":
            return None
        local, _, zone = tagged(prose(dig(record, "message", "content")), "timestamp")[:80].partition(" (UTC")
        try:
            moment = datetime.strptime(local, "%A, %b %d, %Y, %I:%M %p").replace(tzinfo=UTC)
        except ValueError:
            return None
        sign, hours, minutes = offset.groups("0") if (offset := _ZONE.match(zone)) else ("+", "0", "0")
        return moment.timestamp() - timedelta(hours=int(sign + hours), minutes=int(sign + minutes)).total_seconds()

    def ran_in(self, folder: str) -> bool:
        transcripts = next((up for up in self.source.path.parents[:3] if up.name == "agent-transcripts"), None)
        return transcripts is not None and _slug(transcripts.parent.name) == _slug(folder)

    def folders(self) -> list[Path]:
        return [self.source.folder, self.source.folder / "subagents"]

    def look_around(self) -> Output:
        return self._join_subagents(final=False) if self._unclaimed else ()

    def conclude(self) -> Output:
        yield from self._join_subagents(final=True)
        for call in self._unclaimed:
            message = f'The transcript of the subagent "{call.subject[:80]}" was not found. Its actions are not shown.'
            yield Notice(id=f"{call.id}:missing", kind="missing", message=message)

    def _block(self, block: Json, slot: str) -> Output:
        kind = block.get("type")
        if kind == "text":
            yield from self.say(Message, text(block.get("text")).rstrip().removesuffix(_HIDDEN_REASONING), slot)
        elif kind == "thinking":
            yield from self.say(Reasoning, text(block.get("thinking")), slot)
        elif kind == "tool_use":
            yield from self.issue(block.get("name"), block.get("input"), block.get("id"), slot)
            if (call := self.answered(slot)) and call.kind is Kind.SUBAGENT and not self.is_subagent:
                # A resumed subagent carries on in the file that it has.
                self._unclaimed += [] if call.arguments.get("resume") else [call]
                yield from self.look_around()
        else:
            yield from self.unknown(f"assistant/{text(kind)}")

    def _join_subagents(self, final: bool) -> Output:
        """Only the wording of its task ties a subagent to a call. In the end, those that match none are read too."""
        folder = self.source.folder
        for path in sorted(folder.glob("subagents/*.jsonl")):
            if path in self._subagents or self.is_subagent or not is_beside(path, folder):
                continue
            source = LineSource(path)
            task = "".join(prose(dig(record, "message", "content")) for record in source.sample(limit=1))
            given = (call for call in self._unclaimed if (text(call.arguments.get("prompt")).strip() or "\0") in task)
            if call := next(given, self._unclaimed[0] if final and self._unclaimed else None):
                self._unclaimed.remove(call)
                yield Spawn(id=f"{path.stem}:spawn", thread=path.stem, action_id=call.id, label=call.subject)
            if call or final:
                self._subagents.add(path)
                yield Companion(Transcript(source, path.stem))


def _user_words(message: str, is_task: bool) -> UserWords:
    """A command's body comes in a section of its own, outside the query."""
    before, _, rest = message.partition("<user_query>")
    commands = tagged(before + rest.partition("</user_query>")[2], "cursor_commands")
    pieces = _COMMAND.split(commands)
    bodies = [
        (f"/{name}", body.partition("--- End Command ---")[0].strip())
        for name, body in zip(pieces[1::2], pieces[2::2], strict=True)
    ]
    return unwrap(_typed(message, is_task)) + UserWords(bodies=tuple(bodies))


def _typed(words: str, is_task: bool) -> str:
    """Cursor's own follow-ups are in the same tags as a prompt, but without the line break."""
    if "<user_query>" not in words:
        return "" if words.lstrip().startswith("<") else words
    query = between(words, "<user_query>", "</user_query>")
    return query if is_task or query.startswith(("\n", "\r\n")) else ""


def _slug(path: str) -> str:
    return _NOT_IN_SLUGS.sub("-", path.lower()).strip("-")
