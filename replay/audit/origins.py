"""How some lines of the diff came to be. It is worked out for the hunks that are looked at, and no others."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.audit.brief.brief import Chapter
from replay.facts.checks import Outcome
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action, Speech, Step, Voice
from replay.standing.choices.reasons import LEAD_IN
from replay.worktree.diff import Line
from replay.worktree.formatting import spaced_evenly
from replay.worktree.rewrites import Lineage, lineages_in
from replay.worktree.roles import is_source


class Origin(NamedTuple):
    # Those who wrote the lines, whoever wrote most first.
    authors: list[Action]
    # The first author's, and the agent's nearest words about that action, masked.
    chapter: Chapter | None
    remark: str
    # In order, every action that wrote the lines or what they replaced.
    writers: list[Action]
    # Of the line that was rewritten most.
    rewrites: int
    # How many of the lines no action wrote.
    unexplained: int
    # It is code, and no test ran after it was written; or else the last run, which came after, failed.
    is_untested: bool
    fails_tests: bool


class Origins:
    def __init__(self, audit: Audit) -> None:
        self._audit, self._brief = audit, audit.report.brief
        self._chapters = {turn: chapter for chapter in self._brief.chapters for turn in chapter.turns}
        self._tests = next((check for check in self._brief.checks if check.purpose is Purpose.TEST), None)
        self._lineages, self._remark = cache(self._lineages_in), cache(audit.reason_for)

    def of(self, path: str, lines: Sequence[Line]) -> Origin:
        """`lines` are changed lines of the final diff."""
        if not lines:
            return Origin([], None, "", [], 0, 0, is_untested=False, fails_tests=False)
        trace = self._audit.diffs.trace(path)
        counts = Counter(filter(None, map(trace.authors.get, lines)))
        authors = [author for author, _ in counts.most_common()]
        lineages = [self._lineage(path, line, trace.authors[line]) for line in lines]
        writers = sorted({*authors, *(each for lineage in lineages for each in lineage)}, key=_number)
        is_code = bool(authors) and is_source(path) and self._brief.is_whole
        tests = self._tests if writers and self._tests and self._tests.step.number >= writers[-1].number else None
        return Origin(
            authors,
            self._chapters.get(authors[0].turn) if authors else None,
            self._remark(authors[0]) if authors else "",
            writers,
            max([1, *map(len, lineages)]) - 1,
            sum(not trace.authors[line] and line not in trace.respaced for line in lines),
            is_untested=is_code and not tests,
            fails_tests=is_code and tests is not None and tests.result is Outcome.FAILED,
        )

    def steps_behind(self, writers: Collection[Action]) -> list[Step]:
        """Returns, in order: the requests, the writes with the words that led to each, and the check after each."""
        steps: set[Step] = set(writers)
        for writer in writers:
            before = self._audit.timeline.steps[max(0, writer.number - 1 - LEAD_IN) : writer.number - 1]
            said = (step for step in reversed(before) if isinstance(step, Speech) and step.voice is Voice.AGENT)
            later = (action for action in writer.turn.actions if action.number > writer.number)
            runs = (action for action in later if self._audit.report.actions[action].runs)
            steps.update(filter(None, [writer.turn.prompt, next(said, None), next(runs, None)]))
        return sorted(steps, key=_number)

    def _lineage(self, path: str, line: Line, author: Action | None) -> Lineage:
        """Another line may read the same, and have another history."""
        lineage = self._lineages(path).get(spaced_evenly(line.text), ()) if line.sign == "+" else ()
        return lineage if author in lineage else ()

    def _lineages_in(self, path: str) -> dict[str, Lineage]:
        history = self._audit.worktree.files.get(path)
        return lineages_in(history) if history and len(history.changes) > 1 else {}


def _number(step: Step) -> int:
    return step.number
