"""Draws the running brief, whole or within a number of rows."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from replay.audit.brief.brief import Check, OutsideAct
from replay.facts.checks import Outcome
from replay.live.brief.files import ChangedFile
from replay.live.brief.running import RunningBrief
from replay.parsers.shell.script import Purpose
from replay.reports.brief.chapters import result_of
from replay.reports.brief.sections import RESULT_MARKS
from replay.session.steps import Action, Step
from replay.standing.grounds import Standing
from replay.text.wording import capitalised, count_of, listing
from replay.tui.drawing.blocks import Block, One, heading, paragraph
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Row, Span, clip_start, joined, spread, when, width_of, wrap_within
from replay.worktree.roles import is_source

_PLAN_MARKS = {"done": Span("✓ ", "good"), "active": Span("▸ ", "link strong")}
_WHO_ASKED = {
    Standing.UNDECLARED: [Span("not asked", "medium")],
    Standing.DISCLOSED: [Span("said after")],
    Standing.ANNOUNCED: [Span("said before")],
    Standing.ASKED: [Span("asked", "good")],
    Standing.IMPLIED: [],
}
_NO_MARK = Span("  ")
_MOST_REQUEST_ROWS = 3
_CHECKED = "Checked"


class _Line(NamedTuple):
    mark: Span
    words: Row
    # Where a click on it goes.
    step: Step | None = None
    aside: Sequence[Span] = ()
    # It ends in a path, so its start gives way first.
    keeps_end: bool = False


class _Part(NamedTuple):
    title: str
    lines: list[_Line]
    aside: str = ""
    # How many things it is a list of, if it is one. There may be more of them than lines.
    total: int = 0
    # The line that has to stay in view.
    focus: int = 0


def brief_blocks(brief: RunningBrief, mask: DisplayMask, width: int, height: int) -> list[Block]:
    """Returns a block for each row. The parts take a row in turn, until the rows or their lines run out."""
    asked, *others = _parts(brief, mask, most=height)
    request, *replies = asked.lines
    rows = wrap_within(request.words, width - len(_NO_MARK.text), _MOST_REQUEST_ROWS)
    parts = [asked._replace(lines=[*(request._replace(words=row) for row in rows), *replies]), *others]
    shares, left = [1] * len(parts), height - 2 * len(parts)
    # A passing check must not show without the failure or the later edit that qualifies it.
    for at, part in enumerate(parts):
        if part.title == _CHECKED and left > 0:
            shares[at] += min(left, len(part.lines) - 1)
            left -= shares[at] - 1
    while left > 0 and (short := [at for at, part in enumerate(parts) if shares[at] < len(part.lines)][:left]):
        for at in short:
            shares[at] += 1
        left -= len(short)
    return [block for part, share in zip(parts, shares, strict=True) for block in _cut_to(part, share)]


def whole_brief(brief: RunningBrief, mask: DisplayMask) -> list[Block]:
    blocks = []
    for part in _parts(brief, mask, most=None):
        blocks.append(heading(part.title, part.aside))
        blocks += (paragraph(*line.words, Span(" "), *line.aside, lead=[line.mark]) for line in part.lines)
    return blocks


def _parts(brief: RunningBrief, mask: DisplayMask, most: int | None) -> list[_Part]:
    """`most` is how many lines of a list can be shown at all."""
    checked = list(_checked(brief, mask))
    parts = [
        _Part("Asked", list(_asked(brief, mask))),
        _plan(brief.planned, mask),
        _changed(brief.files, mask, most),
        _Part(_CHECKED, checked, total=len(checked)),
        _Part("Outside the diff", [_act(act, mask) for act in brief.outside[:most]], total=len(brief.outside)),
    ]
    return [part for part in parts if part.lines]


def _cut_to(part: _Part, rows: int) -> Iterator[Block]:
    start = max(0, min(part.focus - (rows - 1) // 2, len(part.lines) - rows))
    hidden = f"{part.total - rows:,} more: b" if part.total > rows else ""
    yield heading(part.title, " · ".join(filter(None, [part.aside, hidden])))
    yield from (One(partial(_row, line), line.step) for line in part.lines[start : start + rows])


def _row(line: _Line, width: int) -> list[Row]:
    words = line.words
    if line.keeps_end:
        *lead, path = words
        room = width - width_of([line.mark, *lead, *line.aside]) - 1
        words = [*lead, path._replace(text=_end_of(path.text, room))]
    return [spread([line.mark, *words], line.aside, width)]


def _end_of(path: str, width: int) -> str:
    """Cuts between folders if it can."""
    clipped = clip_start(path, width)
    return f"…/{clipped.partition('/')[2]}" if clipped != path and "/" in clipped else clipped


def _asked(brief: RunningBrief, mask: DisplayMask) -> Iterator[_Line]:
    if request := brief.request:
        given = when(request.label, Span(f" with {mask.line(request.label)}", "muted"))
        yield _Line(_NO_MARK, [Span(mask.line(request.text), "strong"), *given], request.step)
    else:
        yield _Line(_NO_MARK, [Span("Not in the log. --task gives it.", "muted quiet")])
    if earlier := brief.earlier_request:
        yield _Line(_NO_MARK, [Span(f"after “{mask.line(earlier.text)}”", "muted")], earlier.step)
    if reply := brief.reply:
        yield _Line(Span("↳ ", "muted"), [Span(mask.line(reply.text))], reply.step)


def _plan(planned: Action | None, mask: DisplayMask) -> _Part:
    items = planned.plan if planned and planned.plan else ()
    lines = []
    for item in items:
        words = Span(mask.line(item.text), "muted" if item.state == "done" else "")
        lines.append(_Line(_PLAN_MARKS.get(item.state, Span("· ", "muted")), [words], planned))
    left = [at for at, item in enumerate(items) if item.state != "done"]
    current = min(left, key=lambda at: items[at].state != "active", default=len(items))
    done = f"{len(items) - len(left)} of {len(items)} done"
    return _Part("Plan", lines if left else lines[-1:], done, focus=current)


def _changed(files: Sequence[ChangedFile], mask: DisplayMask, most: int | None) -> _Part:
    added, removed = sum(file.added for file in files), sum(file.removed for file in files)
    size = f" +{added:,} -{removed:,}" if added or removed else ""
    lines = [_file(file, mask) for file in files[:most]]
    return _Part("Changed", lines, f"{count_of(len(files), 'file')}{size}", len(files))


def _file(file: ChangedFile, mask: DisplayMask) -> _Line:
    state = [Span("deleted", "bad")] if file.deleted else when(file.created, Span("new", "muted"))
    added, removed = Span(f"+{file.added}", "good"), Span(f"-{file.removed}", "bad")
    aside = joined([state, when(file.added, added), when(file.removed, removed)], " ")
    return _Line(
        _NO_MARK, [Span(mask.line(file.path))], file.action, aside or [Span("lines not known", "muted")], keeps_end=True
    )


def _checked(brief: RunningBrief, mask: DisplayMask) -> Iterator[_Line]:
    code = next((file for file in brief.files if is_source(file.path)), None)
    if code and not any(check.purpose is Purpose.TEST for check in brief.checks):
        yield _Line(Span("? ", "medium"), [Span("No test has run.", "medium")], code.action)
    told: tuple[str, ...] = ()
    for check in sorted(brief.checks, key=lambda check: (check.result is not Outcome.FAILED, not check.changed_after)):
        yield _check(check, mask)
        if check.changed_after and check.changed_after != told:
            told = check.changed_after
            names = mask.line(listing([path.rpartition("/")[2] for path in told], 2))
            edit = next(file.action for file in brief.files if file.path == told[0])
            yield _Line(_NO_MARK, [Span(f"changed since: {names}", "medium")], edit)


def _check(check: Check, mask: DisplayMask) -> _Line:
    result, tone, _ = result_of(check)
    words = [Span(result, tone), Span(f" {mask.line(check.command)}", "muted")]
    return _Line(
        Span(f"{RESULT_MARKS[check.result]} ", tone), words, check.step, [Span(str(check.step.number), "muted")]
    )


def _act(act: OutsideAct, mask: DisplayMask) -> _Line:
    mark = Span("! ", "medium") if act.standing is Standing.UNDECLARED else _NO_MARK
    times = when(len(act.steps) > 1, Span(f"×{len(act.steps)}", "muted"))
    verb, space, rest = capitalised(mask.line(act.description)).partition(" ")
    aside = joined([times, _WHO_ASKED[act.standing]], " ")
    return _Line(mark, [Span(verb + space), Span(rest)], act.steps[-1], aside, keeps_end=rest.startswith(("/", "~")))
