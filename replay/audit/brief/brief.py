"""The parts of a brief. All their text is short and masked."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from replay.facts.checks import Outcome
from replay.facts.quote import Quote
from replay.parsers.shell.script import Purpose
from replay.session.steps import Step, Turn
from replay.standing.choices.chosen_door import Chooser
from replay.standing.claims.verdict import Verdict
from replay.standing.grounds import Standing


class Check(NamedTuple):
    """The last test, lint or build run of some work."""

    purpose: Purpose
    result: Outcome
    command: str
    # The line of output that shows the result, if one does.
    proof: str
    step: Step
    # Code in the diff that the same work went on to change.
    changed_after: tuple[str, ...]


class Chapter(Struct, frozen=True, eq=False):
    """A request, with the turns that carry it on."""

    number: int
    turns: tuple[Turn, ...]
    # None if the log holds no prompt.
    request: Quote | None
    # What the user typed while the agent worked.
    additions: tuple[Quote, ...]
    # The start of the closing message. None if the work ended without one.
    outcome: Quote | None
    # What the agent owned up to further down, and what its plan left undone.
    caveats: tuple[Quote, ...]
    # The files of the diff that it changed: code first, and those with most of its lines.
    paths: tuple[str, ...]
    # Its lines of the diff.
    added: int
    removed: int
    checks: tuple[Check, ...]

    @property
    def steps(self) -> list[Step]:
        return [step for turn in self.turns for step in turn.steps]


A_QUESTION, A_PLAN = "a question", "a plan"


class Intervening(StrEnum):
    INTERRUPTED = "interrupted"
    REFUSED = "refused"
    CORRECTED = "corrected"
    REWOUND = "rewound"


class Intervention(NamedTuple):
    """A place where the user stepped in."""

    kind: Intervening
    step: Step
    # The action that was refused or cut short, if any.
    action: str
    # What the user said with it, or next.
    words: str

    @property
    def is_of_proposal(self) -> bool:
        return self.action in (A_QUESTION, A_PLAN)


class RatedClaim(NamedTuple):
    """A claim, and what the log makes of it."""

    text: str
    about: str
    step: Step
    verdict: Verdict
    reason: str
    # The action that settles it, its test, lint and build commands, and a line of its output.
    shown_at: Step | None
    command: str
    proof: str


class Pick(NamedTuple):
    """A choice between ways of doing the work."""

    summary: str
    chosen_by: Chooser
    step: Step
    # The words with which a person chose.
    quotation: str = ""
    # The agent's.
    reason: str = ""
    alternatives: tuple[str, ...] = ()
    # The path of the decision record that covers it.
    record: str = ""


class OutsideAct(NamedTuple):
    """Something that was done, and that the diff does not show."""

    # Starts with a verb: "pushes", "writes /tmp/notes.md (outside the repository)".
    description: str
    steps: tuple[Step, ...]
    standing: Standing
    # The words that earned the standing.
    quotation: str


class Authorship(NamedTuple):
    """How many of the diff's changed lines each wrote."""

    agent: int = 0
    # Formatters, generators and package managers that it ran.
    tools: int = 0
    # With a command that is in the log.
    user: int = 0
    # No action wrote them, but only their spacing changed.
    respaced: int = 0
    nobody: int = 0


class Brief(Struct, frozen=True, eq=False):
    """It covers the work under review, and no other that the logs hold."""

    title: str = ""
    chapters: tuple[Chapter, ...] = ()
    interventions: tuple[Intervention, ...] = ()
    claims: tuple[RatedClaim, ...] = ()
    checks: tuple[Check, ...] = ()
    choices: tuple[Pick, ...] = ()
    outside: tuple[OutsideAct, ...] = ()
    written: Authorship = Authorship()
    # False for a record that holds no brief: only its requests, files and costly choices are known.
    is_whole: bool = True
