"""Records in the user's name that are not tool results: prompts, `!` commands, bodies and harness text."""

from collections.abc import Callable, Iterator

from replay.parsers.agents.claude_code.commands import Invocations, has_body
from replay.parsers.agents.claude_code.queue import Queue
from replay.parsers.agents.claude_code.shared import Shared
from replay.parsers.agents.claude_code.user_text import is_human, memory_files, shell_result, user_words
from replay.parsers.agents.user_words import NO_WORDS, UserWords, unwrap
from replay.parsers.events import Event, Handover, Json, Mark, Milestone, Prompt
from replay.parsers.fields import tables, tagged, text, texts
from replay.parsers.tools import user_command


class UserRecords:
    def __init__(self, shared: Shared, key: Callable[[Json], str]) -> None:
        self._shared, self._key = shared, key
        self.queue, self.invocations = Queue(), Invocations()
        # The user's `!` command, until its output comes.
        self._user_command = ""

    def said(self, content: object, record: Json, thread: str, mid_turn: bool) -> Iterator[Event]:
        """Text in the user's name. Said `mid_turn`, it cannot be the start of a rewind."""
        parts = texts(content)
        if not thread:
            # A record of its own also shows whether a queued message came from the user at all.
            self.queue.logged("\n".join(parts))
        for part in parts:
            yield from self._signals(part, record, thread)
        if record.get("isMeta") or record.get("isCompactSummary") or record.get("isSynthetic"):
            if record.get("isMeta") and not thread and not mid_turn:
                yield from self._body(parts, record)
        elif thread:
            yield from self._brief(parts, record, thread)
        elif is_human(record):
            # Older versions log a command that the agent invokes just as they do the user's.
            words = user_words(parts, with_commands=not self.invocations.agent_is_loading)
            if not parts and not mid_turn and tables(content):
                words = UserWords(NO_WORDS)
            if words.text:
                expands = any(map(has_body, parts))
                yield from self._prompt(words, record, mid_turn=mid_turn, expands=expands)

    def _signals(self, part: str, record: Json, thread: str) -> Iterator[Event]:
        """What a block tells of, other than a request."""
        if part.startswith("[Request interrupted"):
            self.invocations.moved_on()
            yield Mark(milestone=Milestone.INTERRUPT, thread=thread)
        elif part.startswith("<task-notification>"):
            yield from self._shared.calls.notified(part)
        elif part.startswith("<system-reminder>"):
            yield from memory_files(part)
        elif part.startswith("<bash-input>") and not thread and is_human(record):
            self._user_command = self._key(record)
            self._shared.timeline.add(self._user_command)
            self.queue.logged(tagged(part, "bash-input"))
            yield user_command(tagged(part, "bash-input"), self._user_command, text(record.get("cwd")))
        elif part.startswith(("<bash-stdout>", "<bash-stderr>")) and self._user_command:
            yield shell_result(self._user_command, part)
            self._user_command = ""

    def _prompt(self, words: UserWords, record: Json, *, mid_turn: bool, expands: bool) -> Iterator[Event]:
        if not mid_turn:
            yield from self.queued_messages(record)
            # Parallel calls fork the chain of records too, so only two prompts under one parent are a rewind.
            yield from self._shared.timeline.start_turn(text(record.get("parentUuid")))
        self.invocations.prompted(words.text, expands=expands)
        self._shared.timeline.add(self._key(record))
        yield from words.events(self._key(record), mid_turn=mid_turn)

    def queued_messages(self, record: Json) -> Iterator[Event]:
        for event in self.queue.delivered(by=text(record.get("timestamp"))):
            self._shared.timeline.add(event.id)
            yield event

    def _body(self, parts: list[str], record: Json) -> Iterator[Handover]:
        body = "\n".join(filter(None, (unwrap(part).typed for part in parts if not part.startswith("[Image"))))
        if body and (name := self.invocations.claim(body, record)):
            self._shared.timeline.add(self._key(record))
            yield Handover(id=self._key(record), name=name, text=body)

    def _brief(self, parts: list[str], record: Json, thread: str) -> Iterator[Event]:
        words = user_words(parts).text
        if thread not in self._shared.tasked and parts:
            self._shared.tasked.add(thread)
            yield from self._shared.subagents.link_by_task(thread, parts[-1])
            yield Prompt(id=f"{thread}:task", text=words or "\n".join(parts), thread=thread)
        elif words:
            self._shared.timeline.add(self._key(record))
            yield Prompt(id=self._key(record), text=words, thread=thread)
