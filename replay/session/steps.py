"""The units of a replay. A session is a series of turns; a turn is a prompt and the steps that answer it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from enum import StrEnum
from operator import attrgetter

import orjson
from msgspec import Struct, field

from replay.parsers.events import Gap, Json, Kind, Milestone, PlanItem, Raw, Status
from replay.parsers.file_ops import Copy
from replay.parsers.shell.script import Command, Script
from replay.parsers.tools import offered
from replay.session.places import Places
from replay.session.spool import EMPTY, Body

_MOST_UNFINISHED = 4


class Tokens(Struct):
    input: int = 0
    output: int = 0
    cached: int = 0


class Session(Struct, eq=False):
    agent: str
    gaps: frozenset[Gap] = frozenset()
    id: str = ""
    version: str = ""
    # In order of first use.
    models: list[str] = []
    options: dict[str, str] = {}
    # Resolved, and on the machine that wrote the log: where it started, its home folder, and its repository's top.
    cwd: str = ""
    home: str = "~"
    root: str = ""
    # Where its paths are in the repository.
    places: Places = field(default_factory=Places)
    start_commit: str | None = None
    started: float | None = None
    ended: float | None = None
    turns: list["Turn"] = []
    # Standing instructions by name, as far as the log holds them.
    instructions: dict[str, str] = {}
    # None if the log records none.
    tokens: Tokens | None = None
    # Another run in this audit had the same id, so their steps' ids cannot be trusted to differ either.
    has_namesake: bool = False
    # The session whose history this one repeats, after a fork or a resume.
    continues: "Session | None" = None
    # A step for each time that one was revised, so that what follows a growing log need not go through all of it.
    revised: list["Step"] = []

    @property
    def origin(self) -> "Session":
        """Sessions with one origin are one conversation: what was said or read in the earlier holds in the later."""
        return self.continues.origin if self.continues else self

    @property
    def seconds(self) -> int | None:
        """From start to end, by the whole seconds that a record keeps."""
        return int(self.ended) - int(self.started) if self.started and self.ended else None

    @property
    def prompts(self) -> list["Speech"]:
        return [turn.prompt for turn in self.turns if turn.prompt]


class Turn(Struct, eq=False):
    number: int
    session: Session
    # The branch it ended on.
    branch: str | None = None
    prompt: "Speech | None" = None
    # The prompt included.
    steps: list["Step"] = []
    actions: list["Action"] = []
    # The agent handed control back, or a later turn began.
    closed: bool = False
    # The log itself says that the agent finished. Not every format does.
    handed_back: bool = False
    # Grows whenever one of its steps is revised.
    revision: int = 0
    # If its prompt was typed mid-turn: the turn in which that work began.
    joins: "Turn | None" = None

    @property
    def before_work(self) -> int:
        """The number of the step before its `work` began."""
        return (self.joins or self).steps[0].number - 1

    @property
    def work(self) -> list["Action"]:
        """Its actions, after those of the turns that it joins."""
        return [action for turn in self._joined() if turn.number <= self.number for action in turn.actions]

    @property
    def closing_message(self) -> "Speech | None":
        """What the agent ended it with. None if it was stopped in the middle of its work."""
        for step in reversed(self.steps):
            if isinstance(step, Speech) and step.is_agents_message:
                return step
            if isinstance(step, Action) and step.plan is None and not (step.subagent or step.by_user):
                break
        return None

    @property
    def until_finished(self) -> list["Turn"]:
        """This turn, and if the agent was stopped in it, the next few up to one that has a closing message."""
        turns = self.session.turns
        first = last = bisect_left(turns, self.number, key=attrgetter("number"))
        while last + 1 < len(turns) and last - first < _MOST_UNFINISHED and not turns[last].closing_message:
            last += 1
        return turns[first : last + 1]

    @property
    def unfinished_before(self) -> list["Turn"]:
        """The turns whose `until_finished` holds this one, in order."""
        turns = self.session.turns
        first = last = bisect_left(turns, self.number, key=attrgetter("number"))
        while first and last - first < _MOST_UNFINISHED and not turns[first - 1].closing_message:
            first -= 1
        return turns[first : last + 1]

    def _joined(self) -> list["Turn"]:
        first, turns = self.joins or self, self.session.turns
        start = end = bisect_right(turns, first.number, key=attrgetter("number"))
        while end < len(turns) and turns[end].joins is first:
            end += 1
        return [first, *turns[start:end]]


class Subagent(Struct, eq=False):
    # 1-based, in order of appearance: short enough to label its steps when several run at once.
    number: int
    label: str = ""
    started_by: "Action | None" = None

    @property
    def depth(self) -> int:
        parent = self.started_by.subagent if self.started_by else None
        return parent.depth + 1 if parent and parent.number < self.number else 1


class Step(Struct, eq=False, kw_only=True):
    # 1-based position in the timeline: the number that the screen shows.
    number: int
    # Stable as logs grow and are combined.
    id: str
    turn: Turn
    session: Session
    subagent: Subagent | None = None
    time: float | None = None
    # As the log gives it at this step.
    branch: str | None = None
    raw: Raw | None = None
    rewound: bool = False

    @property
    def leaves_agent_busy(self) -> bool:
        """Whether the agent has more to do after it, as it has after a request or an action."""
        return isinstance(self, Action | Handed) or self is self.turn.prompt

    def revise(self) -> None:
        """Say that what is known of it has changed."""
        self.turn.revision += 1
        self.session.revised.append(self)


class Voice(StrEnum):
    USER = "user"
    AGENT = "agent"
    REASONING = "reasoning"
    # A task in writing: what an agent gave its subagent, or what the user handed over.
    BRIEF = "brief"


class Speech(Step, kw_only=True):
    voice: Voice
    body: Body
    # On a prompt: the files that came with it by path, as `Action.reads` spells them.
    attached: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.body.text

    @property
    def is_agents_message(self) -> bool:
        """Whether the main agent said it to the user."""
        return self.voice is Voice.AGENT and not self.subagent


class Extent(StrEnum):
    """What handed-over text is."""

    # The body of a command or a skill.
    COMMAND = "command"
    FILE = "file"
    # A task file of which the prompt asks for one part, such as a phase.
    PART = "part"


class Handed(Speech, kw_only=True):
    """Words that the user did not type, but made their own by invoking a command or naming a file as the task."""

    name: str
    extent: Extent

    @property
    def label(self) -> str:
        """Stands for the text in a list of steps. Unmasked."""
        return f"{self.name}, handed over by the user"


class Marker(Step, kw_only=True):
    milestone: Milestone
    text: str = ""


class Action(Step, kw_only=True):
    """One thing that the agent did or tried, or the user ran. The fields mean what they do on `Call` and `Result`."""

    call_id: str = ""
    tool: str = ""
    kind: Kind = Kind.OTHER
    known: bool = True
    by_user: bool = False
    subject: str = ""
    command_body: Body | None = None
    # None unless this is a shell command that could be read. Without its `ops`, which go to the worktree.
    script: Script | None = None
    # What the command's text sets out to move, and to write whole. Paths are absolute.
    moves: tuple[Copy, ...] = ()
    typed: tuple[tuple[str, Body], ...] = ()
    # The script's.
    commands: tuple[Command, ...] = ()
    cwd: str = ""
    permission_mode: str = ""
    background: bool = False
    plan: tuple[PlanItem, ...] | None = None
    proposal: str = ""
    arguments_json: Body = EMPTY

    # Relative to the repository when inside it, otherwise absolute. Attempts count: see `status`.
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    deletes: tuple[str, ...] = ()
    # May also change files that it does not name.
    opaque: bool = False

    # False while it runs, and for good if the log holds no result.
    answered: bool = False
    answered_at: float | None = None
    status: Status = Status.UNKNOWN
    exit_code: int | None = None
    output: Body = EMPTY
    truncated: bool = False
    answer: str = ""
    decided_by: str = ""
    result_raw: Raw | None = None

    def earlier_actions(self) -> Iterator["Action"]:
        """Yields its session's, the latest first."""
        turns, by_number = self.session.turns, attrgetter("number")
        for at in reversed(range(bisect_right(turns, self.turn.number, key=by_number))):
            actions = turns[at].actions
            yield from map(actions.__getitem__, reversed(range(bisect_left(actions, self.number, key=by_number))))

    @property
    def command(self) -> str | None:
        return self.command_body.text if self.command_body else None

    @property
    def arguments(self) -> Json:
        loaded: Json = orjson.loads(self.arguments_json.text or "{}")
        return loaded

    @property
    def through_mcp(self) -> bool:
        return self.tool.startswith("mcp__")

    @property
    def is_question(self) -> bool:
        """As against a plan put up for approval."""
        return bool(self.proposal) and "plan" not in self.tool.lower()

    @property
    def is_approved_plan(self) -> bool:
        return bool(self.proposal) and not self.is_question and self.status is Status.OK

    def passed_over(self, question: str, answer: str) -> list[str]:
        """Returns the options of one of its `exchanges` that the user did not choose."""
        return [label for label in offered(self.arguments).get(question, ()) if label not in answer]

    @property
    def exchanges(self) -> list[tuple[str, str]]:
        """Each question with its answer. They are one pair if it is not clear which answers which."""
        questions, answers = self.proposal.splitlines(), self.answer.splitlines()
        if len(questions) == len(answers):
            return list(zip(questions, answers, strict=True))
        return [(self.proposal, self.answer)] if self.answer else []

    @property
    def misfired(self) -> bool:
        """A read or an edit that its tool rejected: it did nothing, and nobody refused it."""
        return self.status is Status.FAILED and self.kind in (Kind.WRITE, Kind.READ)

    @property
    def unreadable(self) -> bool:
        """A shell command that was not, or not wholly, analysed."""
        return not self.script.understood if self.script else self.kind is Kind.SHELL

    @property
    def verb(self) -> str:
        if self.kind is Kind.WRITE:
            return "delete" if self.deletes and not self.writes else "edit"
        return _VERBS.get(self.kind, self.kind.value)

    @property
    def target(self) -> str:
        """What `verb` applies to. Log text: unmasked, and of any length."""
        if self.kind is Kind.SHELL:
            return self.command or "(a command that could not be read)"
        if self.kind in (Kind.READ, Kind.WRITE) and (paths := self.reads + self.writes + self.deletes):
            return ", ".join(dict.fromkeys(paths))
        if self.plan:
            active = next((item.text for item in self.plan if item.state == "active"), "")
            return f"{sum(item.state == 'done' for item in self.plan)} of {len(self.plan)} done  {active}".rstrip()
        if self.kind is Kind.OTHER:
            return f"{self.tool} {self.subject}".rstrip()
        return self.subject or self.proposal or self.tool


_VERBS = {Kind.SHELL: "run", Kind.SUBAGENT: "agent", Kind.OTHER: "tool"}
