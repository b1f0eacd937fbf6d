"""What goes over each hunk of the guided diff: the request behind it, the agent's reason, and what to watch for."""

from replay.audit.origins import Origin
from replay.parsers.patterns import regex
from replay.prose.reasons import gives_a_reason
from replay.text.wording import count_of
from replay.tui.drawing.markdown import styled_line
from replay.tui.drawing.spans import (
    Row,
    Span,
    clip,
    first_that_fits,
    hang,
    joined,
    ruled,
    under,
    when,
    width_of,
    wrap_within,
)
from replay.tui.state.review_state import ReviewState
from replay.worktree.rewrites import MANY_REWRITES

_LABEL_WIDTH = 11
_LISTED_FILE = regex(r"`?([\w./@-]+)`?(?: [—–-]|:) (?=\S)")


class HunkHeadings:
    """Of one file. A request or a reason that the hunk before has too is not repeated."""

    def __init__(self, state: ReviewState, path: str) -> None:
        self._state, self._path = state, path

    def rows(self, number: int, width: int) -> list[Row]:
        reading = self._state.reading
        origin = reading.origin_of(self._path, number)
        before = reading.origin_of(self._path, number - 1) if number else None
        rows = self._title(number, origin, width)
        request = origin.chapter.request if origin.chapter else None
        if origin.chapter and request and not (before and before.chapter is origin.chapter):
            words = f"“{request.text}” with {request.label}" if request.label else f"“{request.text}”"
            rows += self._labelled(f"asked {origin.chapter.number}", words, "", width, 1)
        if origin.remark and not (before and before.remark == origin.remark):
            label = "why" if gives_a_reason(origin.remark) else "said"
            rows += self._labelled(label, f"“{self._without_path(origin.remark)}”", "muted", width, 2)
        return rows

    def _without_path(self, remark: str) -> str:
        """A summary often lists the files, each with a few words."""
        listed = _LISTED_FILE.match(remark)
        return remark[listed.end() :] if listed and self._path.endswith(listed[1]) else remark

    def _title(self, number: int, origin: Origin, width: int) -> list[Row]:
        reading = self._state.reading
        is_viewed, total = reading.is_hunk_viewed(self._path, number), len(reading.shown(self._path).hunks)
        name = [Span("✓" if is_viewed else "○", "good" if is_viewed else "muted")]
        name.append(Span(f" hunk {number + 1} of {total}", "muted"))
        steps = sorted(author.number for author in origin.authors)
        choices = [[Span(f"{_steps(steps, most)} ", "link")] for most in (4, 1)] if steps else [[]]
        signs = joined(_signs(origin))
        left = joined([name, signs])
        right = first_that_fits(choices, width - width_of(left) - 4)
        if width_of([*left, *right]) < width:
            return [ruled(left, right, width)]
        return [ruled(name, right, width), *hang([Span("  ")], signs, width)]

    def _labelled(self, label: str, text: str, role: str, width: int, most_rows: int) -> list[Row]:
        lead = f"  {label} ".ljust(_LABEL_WIDTH)
        rows = wrap_within(
            under(styled_line(self._state.mask.line(text)), f"{role} quiet"), width - len(lead), most_rows
        )
        return [clip([Span(" " * len(lead) if at else lead, "muted"), *row], width) for at, row in enumerate(rows)]


def _signs(origin: Origin) -> list[Row]:
    in_no_log = f"{count_of(origin.unexplained, 'line')} in no log" if origin.authors else "in no log"
    return [
        when(origin.unexplained, Span(in_no_log, "bad")),
        when(origin.rewrites >= MANY_REWRITES, Span(f"rewritten {origin.rewrites} times", "medium")),
        when(origin.is_untested, Span("no test ran after", "medium")),
        when(origin.fails_tests, Span("the last tests failed", "bad")),
    ]


def _steps(numbers: list[int], most: int) -> str:
    if len(numbers) == 1:
        return f"step {numbers[0]}"
    return f"steps {', '.join(map(str, numbers))}" if len(numbers) <= most else count_of(len(numbers), "step")
