"""Everything that the review screen shows follows from a ReviewState."""

from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from replay.facts.checks import PriorReading
from replay.facts.file_outcomes import FileOutcome
from replay.review.records.reopening import RecordedAudit
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Action, Step
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.ledger import Row as LedgerRow
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.state.marks import Marks
from replay.tui.state.outline import Outline
from replay.tui.state.query import Query
from replay.worktree.changes import Change

# How many of one step's files get a line of their own.
FILES_NAMED = 8


class Tab(StrEnum):
    STEPS = "Steps"
    FINDINGS = "Findings"
    FILES = "Files"
    LEDGER = "Ledger"
    DECISIONS = "Decisions"
    SUMMARY = "Summary"
    TOUR = "Tour"


class Scope(StrEnum):
    """What the detail pane shows: the selected thing, or one of two diffs."""

    OWN = "own"
    SO_FAR = "So far"
    FINAL = "Final"


class Stop(StrEnum):
    """The ends of the tour. Findings come between."""

    TASK = "The task"
    VERDICT = "The verdict"


class File(Struct, frozen=True):
    path: str


class _Whereabouts(NamedTuple):
    tab: Tab
    scope: Scope
    step: Step | None
    subject: object
    in_detail: bool
    query: Query


class ReviewState:
    def __init__(self, review: Review, key: Path | None = None, *, presenting: bool = False) -> None:
        self.review, self.audit, self.key = review, review.audit, key
        self.mask = DisplayMask(self.audit.mask, anonymous=presenting, loading=True)
        self.presenting = presenting
        # Set when a record was opened in place of a log.
        self.record = self.audit.record if isinstance(self.audit, RecordedAudit) else None
        # Until the audit has loaded, only its timeline and diffs may be looked at.
        self.ready = False
        self.marks = Marks()
        self.undeclared = 0
        # There is a sign-off, and nothing is new since.
        self.up_to_date = False
        self.outline = Outline(self.audit.timeline)
        self.query = Query()
        self.tab, self.scope = Tab.TOUR if presenting else Tab.STEPS, Scope.OWN
        self.step: Step | None = None
        # The last finding visited, from which the next is counted.
        self.finding: Finding | None = None
        # What the cursor is on in the detail pane, while that has the focus.
        self.pointed: object = None
        self.in_detail = self.zoomed = self.split = self.uncounted = self.playing = False
        # The list is above the detail, and has few rows.
        self.stacked = False
        # Steps a second.
        self.speed = 2.0
        # Goes up whenever the same things have to be drawn anew.
        self.revision = 0
        # Filled in when the cursor rests, as each one searches the repository.
        self.contexts: dict[Change, PriorReading] = {}
        # The sign-off's message, kept in case the reviewer backs out of the preview.
        self.message = ""
        # Lines to print once the screen has closed.
        self.parting: list[str] = []
        self._selected: dict[Tab, object] = {}
        self._trail: list[_Whereabouts] = []

    @cached_property
    def shipped(self) -> dict[str, int]:
        """The final diff's paths, with their places in it."""
        return {path: index for index, path in enumerate(self.audit.diffs.final_paths())}

    @cached_property
    def files(self) -> dict[str, list[File]]:
        """Under their headings."""
        shipped = self.shipped
        others = [self.audit.worktree.files[path] for path in sorted(self.audit.worktree.files.keys() - shipped)]
        outcomes = self.audit.report.file_outcomes
        apart = [file for file in others if outcomes.get(file.path) in (FileOutcome.EARLIER, FileOutcome.OTHER_BRANCH)]
        others = [file for file in others if file not in apart]
        return {
            "In the diff" if self.audit.branch else "Changed": [File(path) for path in shipped],
            "Changed, not in the diff": [File(file.path) for file in others if file.changes],
            "Only read": [File(file.path) for file in others if file.reads and not file.changes],
            "Changed for other work": [File(file.path) for file in apart],
        }

    @property
    def stops(self) -> list[object]:
        return [Stop.TASK, *self.marks.findings, Stop.VERDICT]

    @property
    def subject(self) -> object:
        """What is selected in the list."""
        return self.step if self.tab is Tab.STEPS else self._selected.get(self.tab)

    @property
    def has_list(self) -> bool:
        return self.tab not in (Tab.SUMMARY, Tab.TOUR)

    @property
    def finding_in_hand(self) -> Finding | None:
        """The one that a decision would be on."""
        for candidate in (self.pointed, self.subject):
            if isinstance(candidate, Finding):
                return candidate
        findings = self.findings_on(self.subject)
        return self.finding if self.finding in findings else self.marks.foremost(findings)

    @property
    def note_subject(self) -> Step | Finding | None:
        """What a note would be on, unless it is on a shipped line."""
        if isinstance(self.pointed, Finding):
            return self.pointed
        if isinstance(self.subject, Step | Finding):
            return self.subject
        return self.step if self.tab in (Tab.LEDGER, Tab.DECISIONS) and self.subject else None

    def findings_on(self, subject: object) -> list[Finding]:
        if isinstance(subject, File):
            return self.marks.by_path.get(subject.path, [])
        if isinstance(subject, LedgerRow) and subject.is_file:
            return self.marks.by_path.get(subject.subject, [])
        steps = subject.steps if isinstance(subject, ChosenDoor | LedgerRow) else [subject]
        return list(dict.fromkeys(f for step in steps if isinstance(step, Step) for f in self.marks.on(step)))

    def revise(self) -> None:
        self.marks = Marks(self.review if self.ready else None, uncounted=self.uncounted)
        self.revision += 1

    def select(self, subject: object, *, by_default: bool = False) -> None:
        """The cursor has moved in the list. Merely opening a list does not lose the reviewer's place in the steps."""
        self._selected[self.tab] = subject
        if isinstance(subject, Step) and self.tab is Tab.STEPS:
            self.step = subject
        elif by_default:
            return
        elif isinstance(subject, Finding):
            self.finding, self.step = subject, subject.first_step or self.step
        elif isinstance(subject, ChosenDoor | LedgerRow) and subject.steps:
            self.step = subject.steps[0]

    def open_tab(self, tab: Tab) -> None:
        if tab is Tab.FINDINGS and (finding := self.finding_in_hand):
            self._selected[tab] = finding
        if tab is Tab.STEPS and self.step:
            self.outline.unfold_to(self.step)
        self.tab, self.scope, self.in_detail = tab, Scope.OWN, False

    def show_step(self, step: Step) -> None:
        if self.query and not self.outline.lists(step):
            self.search("")
        self.outline.unfold_to(step)
        self.tab, self.step = Tab.STEPS, step

    def show_finding(self, finding: Finding) -> None:
        """At its first step when among the steps, if it has one."""
        if self.tab is Tab.STEPS and finding.steps:
            self.show_step(finding.steps[0])
        elif self.tab is not Tab.TOUR:
            self.tab = Tab.FINDINGS
        self.select(finding)
        self.scope = Scope.OWN

    def search(self, text: str) -> None:
        query = self.query = Query(text)
        # Terms need the findings, so they wait for the audit to load.
        usable = query and (self.ready or not query.terms)
        self.outline.search((lambda step: query.matches(step, self.review, self.marks)) if usable else None)
        self.revision += 1

    def look_into(self, step: Step) -> None:
        """Slow, so not for the screen's thread."""
        changes = self.audit.worktree.changes_by(step) if isinstance(step, Action) and not self.record else ()
        self.contexts |= {c: self.audit.prior_reading(c) for c in changes[:FILES_NAMED] if c not in self.contexts}

    def leave_trail(self) -> None:
        """Before a jump, so that `go_back` can undo it."""
        self._trail.append(_Whereabouts(self.tab, self.scope, self.step, self.subject, self.in_detail, self.query))

    def go_back(self) -> bool:
        if not self._trail:
            return False
        self.tab, self.scope, self.step, subject, self.in_detail, query = self._trail.pop()
        self._selected[self.tab] = subject
        if query.text != self.query.text:
            self.search(query.text)
        if self.step:
            self.outline.unfold_to(self.step)
        return True
