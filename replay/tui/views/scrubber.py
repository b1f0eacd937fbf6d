"""The whole session in one row: taller for more intrusive steps, and `!` at open findings."""

from collections import Counter

from replay.parsers.events import Kind
from replay.policy.severity import Severity
from replay.session.steps import Action, Speech, Step, Voice
from replay.tui.drawing.spans import Row, Span
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words

_TALK, _PROMPT = Span("▁", "faint"), Span("▏", "user")
_READ, _RUN, _WRITE = Span("▂", "faint"), Span("▃", "faded-run"), Span("▅", "faded-edit")
_BY_KIND = {Kind.READ: _READ, Kind.SEARCH: _READ, Kind.PLAN: _TALK, Kind.WRITE: _WRITE}
# A cell of a long session goes by this many of its steps. Findings are never left out.
_SAMPLE = 12
_WIDEST_STEP = 8


class Scrubber:
    def __init__(self, state: ReviewState) -> None:
        self._state = state
        self._cells: Row = []
        self._drawn_for: object = None

    def row(self, width: int) -> Row:
        state, total = self._state, len(self._state.audit.timeline.steps)
        width = min(width, total * _WIDEST_STEP)
        if width < 1:
            return []
        if (drawn := (width, total, state.marks)) != self._drawn_for:
            self._cells, self._drawn_for = self._draw(width, total), drawn
        cells = list(self._cells)
        if state.step and state.step.number <= total:
            at = (state.step.number - 1) * width // total
            cells[at] = Span("!" if cells[at].text == "!" else " ", "badge", cells[at].action)
        return cells

    def _draw(self, width: int, total: int) -> Row:
        steps, marks = self._state.audit.timeline.steps, self._state.marks
        cells: Row = []
        for at in range(width):
            start, end = _ceiling(at * total, width), _ceiling((at + 1) * total, width)
            own = steps[start : end : max(1, (end - start) // _SAMPLE)]
            # A cell with no step of its own widens the one before.
            cell = _typical(own) if own else _TALK if cells[-1].text == _PROMPT.text else cells[-1]
            cells.append(cell._replace(action=f"go_to({start + bool(own)})"))
        # The worst that is open is drawn last.
        for finding in sorted(marks.findings, key=lambda f: (not marks.decisions[f], f.severity.rank)):
            sign = words.flag([finding], marks)
            text = "!" if sign.text.startswith("!") else sign.text[0]
            role = f"{sign.role} alarm" if finding.severity is Severity.HIGH and text == "!" else sign.role
            for action in finding.steps:
                cells[(action.number - 1) * width // total] = Span(text, role, f"go_to({action.number})")
        return cells


def _ceiling(dividend: int, divisor: int) -> int:
    return -(-dividend // divisor)


def _typical(steps: list[Step]) -> Span:
    if actions := Counter(_BY_KIND.get(step.kind, _RUN) for step in steps if isinstance(step, Action)):
        return actions.most_common(1)[0][0]
    return _PROMPT if any(isinstance(step, Speech) and step.voice is Voice.USER for step in steps) else _TALK
