"""What most formats have in common: words, calls from a table of tools, and results that find their call by id."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

import orjson

from replay.parsers import paths
from replay.parsers.agents.base import Output, Translator
from replay.parsers.agents.timeline import Timeline
from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.decoding import loads
from replay.parsers.events import Call, Event, Json, Mark, Message, Milestone, Reasoning, Usage
from replay.parsers.fields import count, text
from replay.parsers.limits import check_nesting
from replay.parsers.sources.base import Source
from replay.parsers.sources.document import DocumentSource
from replay.parsers.sources.snapshots import HEAD, PLACE, TAIL
from replay.parsers.tools import Tool, make_call

# A call id this long is random, so it recurs only in a copied history. Shorter ones, like `bash:0`, get reused.
_RANDOM_ID_LENGTH = 20


class Chat(Translator):
    """A `slot` is the place of something in the log. A slot that comes again is a revision, and gives only news."""

    tools: Mapping[str, Tool]

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.timeline = Timeline()
        self._said: dict[str, int] = {}
        self._waiting: dict[str, Call] = {}
        self._issued: set[str] = set()
        self._latest_slot: dict[str, str] = {}

    @property
    def scope(self) -> str:
        """What sets this source's made-up ids apart."""
        return self.thread or text(self.facts.get("session_id"))

    def key(self, record: Json) -> str:
        return f"{self.scope}:{text(record.get('id')) or text(record.get(PLACE)) or self.records_read}"

    def introduce(self, **facts: object) -> Iterator[Event]:
        """Facts as the log gives them. A subagent's say nothing of the session."""
        if not self.thread:
            yield from self.settle(**{name: text(value) for name, value in facts.items()})

    def say(self, voice: type[Message | Reasoning], words: str, slot: str) -> Iterator[Event]:
        if (words := words.strip()) and self._said.get(slot) != hash(words):
            self._said[slot] = hash(words)
            self.timeline.add(slot)
            yield voice(id=slot, text=words)

    def prompt(self, words: str | UserWords, slot: str) -> Iterator[Event]:
        """Text is a whole message in the user's name, which may hold few of their words or none."""
        found = unwrap(words) if isinstance(words, str) else words
        if found.text and self._said.get(slot) != hash(found):
            self._said[slot] = hash(found)
            for event in found.events(slot, self.thread):
                self.timeline.add(event.id)
                yield event

    def once(self, events: Iterable[Event], slot: str) -> Iterator[Event]:
        """For a step that is logged whole, such as the user's own command with its result."""
        if slot not in self._issued:
            self._issued.add(slot)
            self.timeline.add(slot)
            yield from events

    def mark(self, milestone: Milestone, slot: str, words: object = "") -> Iterator[Event]:
        if (slot := f"{slot}:{milestone}") not in self._said:
            self._said[slot] = 0
            yield Mark(id=slot, milestone=milestone, text=text(words))

    def tokens(self, slot: str, fresh: object, output: object, cached: object = 0) -> Iterator[Event]:
        if count(fresh) or count(output) or count(cached):
            yield Usage(id=f"{slot}:usage", input=count(fresh), output=count(output), cached=count(cached))

    def gross_tokens(self, slot: str, prompt: object, output: object, cached: object = 0) -> Iterator[Event]:
        """For formats that count the cached tokens within the prompt's."""
        return self.tokens(slot, count(prompt) - count(cached), output, cached)

    def issue(
        self, name: object, given: object, call_id: object, slot: str, *, by_user: bool = False
    ) -> Iterator[Event]:
        """`given` is the arguments: an object, an object as JSON text, or free text."""
        earlier = self._waiting.get(slot)
        if slot in self._issued and earlier is None:
            return
        arguments, model_id = as_arguments(given), text(call_id)
        is_unique = len(model_id) >= _RANDOM_ID_LENGTH and model_id not in self._latest_slot
        call = self.make(text(name), arguments, earlier.id if earlier else model_id if is_unique else slot)
        call.call_id = model_id or slot
        call.by_user = by_user or bool(earlier and earlier.by_user)
        if earlier and (earlier.tool, earlier.arguments) == (call.tool, call.arguments):
            return
        self._issued.add(slot)
        self._waiting[slot], self._latest_slot[call.call_id] = call, slot
        self.timeline.add(call.id)
        yield from self._locate(call)
        yield call

    def make(self, name: str, arguments: Json, action_id: str) -> Call:
        return make_call(self.tools, name, arguments, action_id)

    def slot_of(self, call_id_or_slot: object) -> str:
        key = text(call_id_or_slot)
        return key if key in self._issued else self._latest_slot.get(key, "")

    def waiting(self, call_id_or_slot: object) -> Call | None:
        return self._waiting.get(self.slot_of(call_id_or_slot))

    def answered(self, call_id_or_slot: object) -> Call | None:
        """The call that a result is for, unless it has had one."""
        return self._waiting.pop(self.slot_of(call_id_or_slot), None)

    def _locate(self, call: Call) -> Iterator[Event]:
        if "cwd" not in self.facts:
            named = [path for path in (call.cwd, *(op.path for op in call.ops)) if path and paths.is_absolute(path)]
            folders = (folder for path in named for folder in paths.lineage(paths.resolve(path, "")))
            yield from self.introduce(cwd=next(filter(self.ran_in, folders), ""))


class Document(Chat):
    """A format whose source gives a head, entries and a tail."""

    source_type: ClassVar[type[Source]] = DocumentSource

    def translate(self, record: Json) -> Output:
        place = record[PLACE]
        return self.head(record) if place == HEAD else self.tail(record) if place == TAIL else self.entry(record)

    def head(self, record: Json) -> Output:
        return ()

    def entry(self, record: Json) -> Output:
        return ()

    def tail(self, record: Json) -> Output:
        return ()


def as_arguments(given: object) -> Json:
    decoded = loads(given) if type(given) is str and given.startswith("{") else given
    return decoded if isinstance(decoded, dict) else {"input": given} if given else {}


def made_up_id(opening: object) -> str:
    """An id for a session that has none, from records that stay the same as it grows."""
    check_nesting(opening)
    return hashlib.sha256(orjson.dumps(opening)).hexdigest()[:16]
