"""Folds one log's events into the timeline."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import Any, Protocol

from replay.parsers import events, paths
from replay.parsers.events import Event, Gap, Kind, Milestone
from replay.parsers.file_ops import FileOp, Read
from replay.parsers.shell import analyse_all
from replay.parsers.shell.script import Script
from replay.session.calls import take_call, take_result
from replay.session.spool import encode
from replay.session.steps import Action, Extent, Handed, Marker, Session, Speech, Step, Subagent, Tokens, Turn, Voice
from replay.session.task_files import TaskFiles, shows_only_file, without_line_numbers
from replay.session.timeline import Timeline

# Ids this short, such as "item_3", are only unique within their session. Longer ones recur only in a copied history.
_GLOBAL_ID_LENGTH = 16


class FileTracker(Protocol):
    def intend(self, action: Action, ops: Sequence[FileOp]) -> None: ...

    def apply(self, action: Action, ops: Sequence[FileOp]) -> None: ...

    def attach(self, step: Step, op: FileOp) -> None: ...


class Recorder:
    def __init__(self, timeline: Timeline, session: Session, files: FileTracker) -> None:
        self.timeline, self.session, self.places, self._files = timeline, session, session.places, files
        self._cwd = session.cwd
        self._branch: str | None = None
        self._permission_mode = ""
        self._subagents: dict[str, Subagent] = {}
        self._task_files = TaskFiles()
        self._usage: dict[str, tuple[int, int, int]] = {}
        # Actions whose file operations are still to be applied, once it is known how they ended.
        self._running: dict[Action, list[FileOp]] = {}
        # Of the batch in hand, by the `id()` of their calls.
        self._scripts: dict[int, Script] = {}
        self._handlers: dict[type[Event], Callable[[Any], object]] = {
            events.Setting: self._on_setting,
            events.Prompt: self._on_prompt,
            events.Handover: partial(self._hand_over, Extent.COMMAND),
            events.Message: partial(self._say, Voice.AGENT),
            events.Reasoning: partial(self._say, Voice.REASONING),
            events.Instructions: lambda event: session.instructions.update({event.name: event.text}),
            events.Attachment: self._on_attachment,
            events.Call: self._on_call,
            events.Result: self._on_result,
            events.Spawn: self._on_spawn,
            events.Mark: self._on_mark,
            events.Usage: self._on_usage,
            events.Notice: lambda event: timeline.warn(event.kind, event.message),
        }

    def record(self, batch: Sequence[Event]) -> None:
        self._analyse_commands(batch)
        session, timeline, handlers = self.session, self.timeline, self._handlers
        for event in batch:
            if event.time is not None:
                session.started = session.started or event.time
                session.ended = event.time
            handlers[type(event)](event)
            timeline.revision += 1

    def issue(self, call: events.Call) -> Action:
        self.record([call])
        action = self._find(call.id)
        assert isinstance(action, Action)
        return action

    def end(self) -> None:
        """Take the log as ended: calls without a result may still have had effects."""
        self._settle_unanswered(subagents_too=True)
        if self.session.turns:
            self.session.turns[-1].closed = True
        self.timeline.revision += 1

    def _analyse_commands(self, batch: Sequence[Event]) -> None:
        """Ahead of their calls, as many in a row take much less time each."""
        cwd, wanted = self._cwd, {}
        for event in batch:
            if type(event) is events.Setting:
                cwd = self._folder_after(event, cwd)
            elif type(event) is events.Call and event.command is not None and self._is_open(event):
                wanted[id(event)] = event.command, self._folder_of(event, cwd)
        scripts = analyse_all(list(wanted.values()), self.places.home, self.places.root)
        self._scripts = dict(zip(wanted, scripts, strict=True))

    def _is_open(self, call: events.Call) -> bool:
        """Not so if the log only repeats a call that has ended."""
        known = self.timeline.by_id.get(self._step_id(call.id))
        return known is None or known in self._running

    def _folder_after(self, setting: events.Setting, cwd: str) -> str:
        if setting.thread or not setting.cwd:
            return cwd
        return paths.resolve(setting.cwd, cwd or setting.cwd, self.session.home)

    def _folder_of(self, call: events.Call, cwd: str) -> str:
        return paths.resolve(call.cwd, cwd, self.places.home) if call.cwd else cwd

    def _on_setting(self, event: events.Setting) -> None:
        session = self.session
        if event.model and event.model not in session.models:
            session.models.append(event.model)
        if event.thread:
            return
        session.id = session.id or event.session_id or ""
        session.version = session.version or event.version or ""
        session.start_commit = session.start_commit or event.start_commit
        session.options.update(event.options or {})
        self._permission_mode = event.permission_mode or self._permission_mode
        self._branch = event.branch or self._branch
        self._cwd = self._folder_after(event, self._cwd)

    def _on_prompt(self, event: events.Prompt) -> None:
        if event.thread:
            self._say(Voice.BRIEF, event)
        elif self._find(event.id) is None:
            self._settle_unanswered(subagents_too=False)
            running = self.session.turns[-1] if event.mid_turn and self.session.turns else None
            turn = self._begin_turn()
            turn.joins = running and (running.joins or running)
            turn.prompt = self._say(Voice.USER, event)
            if turn.prompt and event.files:
                turn.prompt.attached = tuple(self.places.locate(path, self._cwd) for path in event.files)
            self._task_files = TaskFiles(event.text, event.files)

    def _hand_over(self, extent: Extent, event: events.Handover) -> None:
        if self._find(event.id) is None:
            body = self.timeline.spool.put(_plainly_spaced(event.text))
            place = self._position(event)
            self.timeline.append(Handed(voice=Voice.BRIEF, body=body, name=event.name, extent=extent, **place))

    def _on_shown(self, path: str, text: str, after: Step, event: Event) -> None:
        """A task file's text becomes the user's words when the agent is shown it."""
        if (extent := self._task_files.extent_of(path)) and self._task_files.is_news(text):
            handover = events.Handover(id=f"{after.id}:task-file", name=path, text=text, time=event.time, raw=event.raw)
            self._hand_over(extent, handover)

    def _say(self, voice: Voice, event: events.Prompt | events.Message | events.Reasoning) -> Speech | None:
        known, text = self._find(event.id), _plainly_spaced(event.text)
        if isinstance(known, Speech) and known.session is self.session:
            known.body = self.timeline.spool.put(text)
            known.revise()
        if known is not None:
            return None
        speech = Speech(voice=voice, body=self.timeline.spool.put(text), **self._position(event))
        self.timeline.append(speech)
        return speech

    def _on_call(self, event: events.Call) -> None:
        action = self._find(event.id)
        is_new = action is None
        if action is None:
            place = self._position(event, wakes_agent=not event.by_user)
            action = Action(permission_mode="" if event.by_user else self._permission_mode, **place)
        elif not isinstance(action, Action) or action not in self._running:
            return
        cwd, script = self._folder_of(event, self._cwd), self._scripts.get(id(event))
        ops = self._running[action] = take_call(action, event, cwd, script, self.places, self.timeline.spool)
        self._files.intend(action, ops)
        if is_new:
            self.timeline.append(action)
        else:
            action.revise()
        if Gap.RESULTS in self.session.gaps:
            self._settle([action])

    def _on_result(self, event: events.Result) -> None:
        action = self._find(event.id)
        if not isinstance(action, Action) or (action.answered and action.session is not self.session):
            return
        planned = self._running.pop(action, None)
        ops = take_result(action, event, planned or [], self.places, self.timeline.spool)
        if planned is not None:
            if self._running:
                self._settle(other for other in self._running if _was_overtaken(other, action))
            self._files.apply(action, ops)
        action.revise()
        reads_task = any(map(self._task_files.extent_of, action.reads))
        if reads_task and action.turn is self.session.turns[-1] and shows_only_file(action):
            content = next((op.content for op in ops if isinstance(op, Read)), None)
            self._on_shown(action.reads[0], content or without_line_numbers(event.output), action, event)

    def _on_attachment(self, event: events.Attachment) -> None:
        if not (self.session.turns and self.session.turns[-1].steps):
            return
        step, [op] = self.session.turns[-1].steps[-1], self.places.locate_ops([event.op], self._cwd)
        self._files.attach(step, op)
        if isinstance(op, Read):
            self._on_shown(op.path, op.content or without_line_numbers(event.shown), step, event)

    def _on_spawn(self, event: events.Spawn) -> None:
        subagent = self._subagent(event.thread)
        if isinstance(parent := self._find(event.action_id), Action):
            subagent.started_by = parent
            subagent.label = event.label or subagent.label or parent.subject
            parent.revise()

    def _on_mark(self, event: events.Mark) -> None:
        if event.milestone is Milestone.TURN_END:
            if self.session.turns and not event.thread:
                self.session.turns[-1].closed = self.session.turns[-1].handed_back = True
            return
        if self._find(event.id) is not None:
            return
        for abandoned in filter(None, map(self._find, event.abandoned)):
            abandoned.rewound = True
        self.timeline.append(Marker(milestone=event.milestone, text=event.text, **self._position(event)))

    def _on_usage(self, event: events.Usage) -> None:
        if not (event.input or event.output or event.cached):
            return  # No reply is free, so the counts were not recorded.
        total = self.session.tokens = self.session.tokens or Tokens()
        earlier = self._usage.get(event.id, (0, 0, 0))
        self._usage[event.id] = event.input, event.output, event.cached
        total.input += event.input - earlier[0]
        total.output += event.output - earlier[1]
        total.cached += event.cached - earlier[2]

    def _settle_unanswered(self, *, subagents_too: bool) -> None:
        self._settle(action for action in self._running if subagents_too or not (action.subagent or action.background))

    def _settle(self, actions: Iterable[Action]) -> None:
        """Stop waiting for results that the log seems to have lost."""
        for action in list(actions):
            self._files.apply(action, self._running.pop(action))
            action.revise()

    def _begin_turn(self) -> Turn:
        if self.session.turns:
            self.session.turns[-1].closed = True
        turn = Turn(len(self.timeline.turns) + 1, self.session, self._branch)
        self.session.turns.append(turn)
        self.timeline.turns.append(turn)
        return turn

    def _position(self, event: Event, *, wakes_agent: bool = True) -> dict[str, Any]:
        """The fields that place a new step."""
        turn = self.session.turns[-1] if self.session.turns else self._begin_turn()
        turn.branch = self._branch
        # A background task's report can wake an agent that had finished.
        if wakes_agent:
            turn.closed = turn.handed_back = False
        number = len(self.timeline.steps) + 1
        return {
            "number": number,
            "id": self._step_id(event.id or f"turn{len(self.session.turns)}.{len(turn.steps)}"),
            "turn": turn,
            "session": self.session,
            "subagent": self._subagent(event.thread) if event.thread else None,
            "time": event.time,
            "branch": self._branch,
            "raw": event.raw,
        }

    def _subagent(self, thread: str) -> Subagent:
        if thread not in self._subagents:
            self._subagents[thread] = Subagent(len(self.timeline.subagents) + 1)
            self.timeline.subagents.append(self._subagents[thread])
        return self._subagents[thread]

    def _step_id(self, event_id: str) -> str:
        if len(event_id) >= _GLOBAL_ID_LENGTH and not self.session.has_namesake:
            return event_id
        return f"{_digest(self.session.id)}:{event_id}"

    def _find(self, event_id: str) -> Step | None:
        step = self.timeline.by_id.get(self._step_id(event_id)) if event_id else None
        if step and step.session is not self.session and step.session.origin is not self.session.origin:
            self.session.origin.continues = step.session
        return step


def _was_overtaken(running: Action, answered: Action) -> bool:
    """Calls on one file end in order when one of them writes it, so the earlier one's result was lost."""
    if running.kind not in (Kind.READ, Kind.WRITE) or running.number > answered.number:
        return False
    shared = {*running.reads, *running.writes}.intersection((*answered.reads, *answered.writes))
    return bool(shared and (running.writes or answered.writes)) and running.subagent is answered.subagent


def _plainly_spaced(text: str) -> str:
    """Pasted text and some models use no-break spaces and hyphens, which look like those that the rules match."""
    return text if text.isascii() else text.replace("\xa0", " ").replace("\u202f", " ").replace("\u2011", "-")


@lru_cache(maxsize=64)
def _digest(session_id: str) -> str:
    return hashlib.sha256(encode(session_id)).hexdigest()[:12]
