"""Everything that the review screen shows follows from a ReviewState."""

from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from replay.audit.brief.brief import Chapter
from replay.facts.checks import PriorReading
from replay.facts.file_outcomes import FileOutcome
from replay.reports.brief.chapters import foremost
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import Concern
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Action, Step
from replay.standing.grounds import Grounds
from replay.tui.drawing.diffs import DiffLine
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.state.keys import Keys
from replay.tui.state.marks import Marks
from replay.tui.state.outline import Outline
from replay.tui.state.query import Query
from replay.tui.state.reading import Comparison, Reading
from replay.tui.state.runs import Run, runs_in
from replay.worktree.changes import Change

if TYPE_CHECKING:
    from replay.opinion.command import Asking
    from replay.opinion.consultation import Consultation

# How many of one step's files get a line of their own.
FILES_NAMED = 8


class Tab(StrEnum):
    BRIEF = "Brief"
    CHANGES = "Changes"
    STEPS = "Steps"
    FINDINGS = "Findings"
    TOUR = "Tour"


class Scope(StrEnum):
    """What the detail pane shows: the selected thing, or one of two diffs."""

    OWN = "own"
    SO_FAR = "So far"
    FINAL = "Final"


class Stop(StrEnum):
    """The ends of the tour. Findings, chapters and their files come between."""

    BRIEF = "The brief"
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
    # The diff that was being read, and the place in it. None while the log loads.
    reading: tuple[Comparison, DiffLine | None] | None


class ReviewState:
    def __init__(
        self, review: Review, key: Path | None = None, *, presenting: bool = False, keys: Keys | None = None
    ) -> None:
        self.review, self.audit, self.key = review, review.audit, key
        self.keys = keys or Keys()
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
        self.tab, self.scope = Tab.TOUR if presenting else Tab.BRIEF, Scope.OWN
        # The titles of the brief's sections that show in full.
        self.unfolded: set[str] = set()
        self.step: Step | None = None
        # The last finding visited, from which the next is counted.
        self.finding: Finding | None = None
        # The last concern that was visited or dismissed. At its step, the keys are for it.
        self.concern: Concern | None = None
        # What the cursor is on in the detail pane, while that has the focus.
        self.pointed: object = None
        self.in_detail = self.zoomed = self.split = self.uncounted = self.playing = False
        # The list is above the detail, and has few rows.
        self.stacked = False
        # The screen's columns and rows.
        self.size = (0, 0)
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
        # What `--second-opinion` named, and the calls that are running.
        self.asking: Asking | None = None
        self.consultation: Consultation | None = None
        self._selected: dict[Tab, object] = {}
        self._trail: list[_Whereabouts] = []

    @cached_property
    def reading(self) -> Reading:
        return Reading(self.review)

    @cached_property
    def runs(self) -> list[Run]:
        return runs_in(self.audit)

    @cached_property
    def shipped(self) -> dict[str, int]:
        """The final diff's paths, with their places in the reading order."""
        paths = self.audit.report.reading_order or self.audit.diffs.final_paths()
        return {path: index for index, path in enumerate(paths)}

    @cached_property
    def other_files(self) -> dict[str, list[File]]:
        """Those that are not in the diff, under their headings."""
        files, outcomes = self.audit.worktree.files, self.audit.report.file_outcomes
        groups: dict[str, list[File]] = {"Changed, not in the diff": [], "Only read": [], "Changed for other work": []}
        left_out, read, apart = groups.values()
        for path in sorted(files.keys() - self.shipped):
            if outcomes.get(path) in (FileOutcome.EARLIER, FileOutcome.OTHER_BRANCH):
                apart.append(File(path))
            elif files[path].changes or files[path].reads:
                (left_out if files[path].changes else read).append(File(path))
        return groups

    @cached_property
    def unasked_files(self) -> dict[str, Grounds]:
        """Those that an action changed, and that nobody asked for or mentioned."""
        rows = (row for row in self.audit.report.ledger.rows if row.is_file and row.steps)
        return {row.subject: row.grounds for row in rows if row.grounds.is_undeclared}

    @property
    def stops(self) -> list[object]:
        """The tour's. Of a long session's chapters, it leaves out those that the brief folds and that have no code."""
        chapters = self.audit.report.brief.chapters
        files: dict[Chapter | None, list[File]] = {chapter: [] for chapter in (*chapters, None)}
        for path, placement in self.audit.report.reading_order.items():
            if not placement.folded:
                files[placement.chapter].append(File(path))
        told = foremost(chapters)
        walked = [stop for each in chapters if files[each] or each in told for stop in (each, *files[each])]
        return [Stop.BRIEF, *self.marks.findings, *walked, *files[None], Stop.VERDICT]

    @property
    def subject(self) -> object:
        """What is selected in the list."""
        return self.step if self.tab is Tab.STEPS else self._selected.get(self.tab)

    @property
    def has_list(self) -> bool:
        return self.tab not in (Tab.BRIEF, Tab.TOUR)

    @property
    def has_step(self) -> bool:
        """Whether the view is about a step, and so has a place in the timeline."""
        return self.tab in (Tab.STEPS, Tab.FINDINGS)

    @property
    def path_in_view(self) -> str | None:
        """The file that the guided diff is at. None if something else is shown."""
        subject = self.subject
        return subject.path if isinstance(subject, File) and subject.path in self.reading.places else None

    @property
    def is_reading(self) -> bool:
        """Whether the detail pane shows the guided diff, all of it."""
        return self.ready and self.tab is Tab.CHANGES and (self.subject is None or self.path_in_view is not None)

    @property
    def is_on_code(self) -> bool:
        """Whether it shows the guided diff, or in the tour one file of it."""
        return self.is_reading or self.path_in_view is not None

    @property
    def finding_in_hand(self) -> Finding | None:
        """The one that a decision would be on."""
        for candidate in (self.pointed, self.subject):
            if isinstance(candidate, Finding):
                return candidate
        # Further down in a file's diff, its findings are out of sight.
        findings = [] if isinstance(self.subject, File) and self.pointed else self.findings_on(self.subject)
        return self.finding if self.finding in findings else self.marks.foremost(findings)

    @property
    def concern_in_hand(self) -> Concern | None:
        """The one under the cursor, or else that of a step with no finding. Once it is a note, it is not in hand."""
        if isinstance(self.pointed, Concern):
            return None if self.review.note_from(self.pointed) else self.pointed
        if self.pointed or self.finding_in_hand or not isinstance(self.subject, Step):
            return None
        listed = [each for each in self.marks.concerns.get(self.subject, ()) if not each.note]
        first = min(listed, key=lambda each: (each.concern != self.concern, not each.is_open), default=None)
        return first.concern if first else None

    @property
    def note_subject(self) -> Step | Finding | None:
        """What a note would be on, unless it is on a shipped line."""
        if isinstance(self.pointed, Finding) or (self.tab is Tab.BRIEF and isinstance(self.pointed, Step)):
            return self.pointed
        return self.subject if isinstance(self.subject, Step | Finding) else None

    def knows_file(self, path: str) -> bool:
        """Whether Changes has a page for it."""
        return path in self.reading.places or path in self.shipped or path in self.audit.worktree.files

    def findings_on(self, subject: object) -> list[Finding]:
        if isinstance(subject, File):
            return self.marks.by_path.get(subject.path, [])
        return list(self.marks.on(subject)) if isinstance(subject, Step) else []

    def revise(self) -> None:
        self.marks = Marks(self.review if self.ready else None, uncounted=self.uncounted)
        self.revision += 1
        if self.ready:
            self.reading.count_viewed()

    def select(self, subject: object, *, by_default: bool = False) -> None:
        """The cursor has moved in the list. Merely opening a list does not lose the reviewer's place in the steps."""
        self._selected[self.tab] = subject
        if isinstance(subject, Step) and self.tab is Tab.STEPS:
            self.step = subject
        elif by_default:
            return
        elif isinstance(subject, Finding):
            self.finding, self.step = subject, subject.first_step or self.step
        elif isinstance(subject, File):
            self.reading.go_to(DiffLine(subject.path))

    def open_tab(self, tab: Tab) -> None:
        if tab is Tab.FINDINGS and (finding := self.finding_in_hand):
            self._selected[tab] = finding
        if tab is Tab.STEPS and self.step:
            self.outline.unfold_to(self.step)
        self.tab, self.scope, self.in_detail = tab, Scope.OWN, tab is Tab.CHANGES

    def show_code(self, place: DiffLine) -> None:
        """In the whole change, if the diff that was being read lacks the file."""
        reading = self.reading
        if place.path not in reading.places:
            self.switch_to(reading.whole)
        if self.tab is not Tab.CHANGES and (self.tab is not Tab.TOUR or File(place.path) != self.subject):
            self.open_tab(Tab.CHANGES)
        self.select(File(place.path), by_default=True)
        was_folded = place.path in reading.places and reading.is_folded(place.path)
        reading.go_to(place)
        if was_folded and not reading.is_folded(place.path):
            self.revision += 1

    def compare(self, comparison: Comparison) -> None:
        self.reading.compare(comparison)
        self._selected.pop(Tab.CHANGES, None)
        self.revision += 1

    def switch_to(self, comparison: Comparison) -> None:
        """Keeps the reviewer's place if that is being read already."""
        if comparison is not self.reading.comparison:
            self.compare(comparison)

    def show_step(self, step: Step, *, itself: bool = False) -> None:
        """With `itself`, a folded run that it begins is unfolded."""
        if self.query and not self.outline.lists(step):
            self.search("")
        self.outline.unfold_to(step, itself=itself)
        self.tab, self.step = Tab.STEPS, step

    def show_finding(self, finding: Finding) -> None:
        """At its first step when among the steps, if it has one."""
        if self.tab is Tab.STEPS and finding.steps:
            self.show_step(finding.steps[0])
        elif self.tab not in (Tab.TOUR, Tab.FINDINGS):
            self.tab, self.in_detail = Tab.FINDINGS, False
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

    @property
    def can_go_back(self) -> bool:
        return bool(self._trail)

    @property
    def is_replaying(self) -> bool:
        """Whether a link has listed some steps alone, such as those behind a hunk."""
        return self.can_go_back and "step" in self.query.terms

    def leave_trail(self) -> None:
        """Before a jump, so that `go_back` can undo it."""
        reading = (self.reading.comparison, self.reading.at) if self.ready else None
        self._trail.append(
            _Whereabouts(self.tab, self.scope, self.step, self.subject, self.in_detail, self.query, reading)
        )

    def go_back(self) -> bool:
        if not self._trail:
            return False
        self.tab, self.scope, self.step, subject, self.in_detail, query, reading = self._trail.pop()
        if reading and self.tab in (Tab.CHANGES, Tab.TOUR):
            self._return_to(*reading)
        self._selected[self.tab] = subject
        if query.text != self.query.text:
            self.search(query.text)
        if self.step:
            self.outline.unfold_to(self.step)
        return True

    def _return_to(self, comparison: Comparison, place: DiffLine | None) -> None:
        self.switch_to(comparison)
        if place != self.reading.at:
            self.reading.go_to(place)
