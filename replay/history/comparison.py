"""Two runs set side by side."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.audit.profile.figures import FIGURES, Figure, Unit
from replay.audit.profile.profile import Profile
from replay.history.results import is_whole, results_of
from replay.parsers.events import Kind
from replay.parsers.file_ops import Hunk
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.worktree.diff import FileDiff, changed_blocks, hunks_between

# Smaller differences between two runs are chance.
_SHARE_MARGIN, _FACTOR = 0.1, 1.5


class Move(NamedTuple):
    """One or more steps in a row that do the same thing. Log text: unmasked."""

    step: int
    words: str


class Run:
    def __init__(self, name: str, audit: Audit) -> None:
        self.name, self.audit = name, audit
        self.profile: Profile = Profile.total(list(audit.report.profiles.values()))
        self.findings: list[Finding] = [finding for finding in audit.findings if finding.counts]
        self.results = results_of(audit)
        runs = groupby(filter(_is_a_move, audit.timeline.actions), key=_words)
        self.moves = [Move(next(actions).number, words) for words, actions in runs]

    def count(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)


class Stretch(NamedTuple):
    """Moves that both runs made, or that each made instead of the other's."""

    shared: bool
    a: list[Move]
    b: list[Move]


class FileResult(NamedTuple):
    path: str
    a: FileDiff | None
    b: FileDiff | None
    # From A's version to B's. None if one of them is not known.
    hunks: tuple[Hunk, ...] | None

    @property
    def status(self) -> str:
        if not (self.a and self.b):
            return "only-a" if self.a else "only-b"
        same = self.a.deleted == self.b.deleted and self.a.after == self.b.after
        return (
            "unknown"
            if self.hunks is None and not (self.a.binary or self.b.binary)
            else "same"
            if same
            else "different"
        )


class Comparison(NamedTuple):
    a: Run
    b: Run

    @property
    def stretches(self) -> list[Stretch]:
        a, b = self.a.moves, self.b.moves
        stretches, done_a, done_b = [], 0, 0
        for old, new in changed_blocks([move.words for move in a], [move.words for move in b]):
            stretches.append(Stretch(True, a[done_a : old.start], b[done_b : new.start]))
            stretches.append(Stretch(False, a[old.start : old.stop], b[new.start : new.stop]))
            done_a, done_b = old.stop, new.stop
        return [each for each in (*stretches, Stretch(True, a[done_a:], b[done_b:])) if each.a or each.b]

    @property
    def files(self) -> list[FileResult]:
        paths = sorted(self.a.results.keys() | self.b.results.keys())
        sides = ((path, self.a.results.get(path), self.b.results.get(path)) for path in paths)
        return [FileResult(path, a, b, _between(a, b)) for path, a, b in sides]

    def ahead_on(self, figure: Figure) -> Run | None:
        """The run that is clearly better by this figure, if either is."""
        if figure.key == "findings_per_100":
            counts = [[run.count(severity) for severity in reversed(Severity)] for run in self]
            return None if counts[0] == counts[1] else self[counts.index(min(counts))]
        a, b = figure.of(self.a.profile), figure.of(self.b.profile)
        # Over many sessions more reading is care; between two runs it may as well be wandering.
        if a is None or b is None or not figure.better or figure.unit is Unit.RATIO:
            return None
        clear = abs(a - b) >= _SHARE_MARGIN if figure.unit is Unit.SHARE else max(a, b) > _FACTOR * min(a, b)
        return (self.a if (a - b) * figure.better > 0 else self.b) if clear else None

    def changed_only_by(self, run: Run) -> list[str]:
        other = self.b if run is self.a else self.a
        return [path for path in run.results if path not in other.results]

    def strengths_of(self, run: Run) -> Iterator[tuple[str, str, str]]:
        """Where it is clearly better: what, its own value and the other's. The weightiest come first."""
        other = self.b if run is self.a else self.a
        for severity in (Severity.HIGH, Severity.MEDIUM, Severity.LOW):
            if run.count(severity) < other.count(severity):
                yield f"{severity} findings", str(run.count(severity)), str(other.count(severity))
        for figure in FIGURES.values():
            own, others = figure.of(run.profile), figure.of(other.profile)
            if (
                figure.key != "findings_per_100"
                and self.ahead_on(figure) is run
                and own is not None
                and others is not None
            ):
                yield figure.label.lower(), figure.format_one(own), figure.format_one(others)


def _is_a_move(action: Action) -> bool:
    return action.kind is not Kind.PLAN


def _words(action: Action) -> str:
    """The same for two agents that do one thing with different tools."""
    if action.writes or action.deletes:
        return f"{'edit' if action.writes else 'delete'} {', '.join(sorted(action.writes or action.deletes))}"
    working = [command for command in action.commands if command.purpose is not Purpose.LOOK and command.argv]
    if working:
        return "run " + "; ".join(" ".join(command.argv) for command in working)
    if action.reads:
        return f"read {', '.join(sorted(action.reads))}"
    return "look around" if action.kind is Kind.SEARCH or action.commands else f"{action.verb} {action.target}"


def _between(a: FileDiff | None, b: FileDiff | None) -> tuple[Hunk, ...] | None:
    """A run that left the file alone left it as the other found it."""
    diffs = [diff for diff in (a, b) if diff]
    if not all(map(is_whole, diffs)) or any(diff.binary for diff in diffs):
        return None
    old, new = (diff.after if diff else diffs[0].before for diff in (a, b))
    return None if old is None or new is None else hunks_between(old, new)
