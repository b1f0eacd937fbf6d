"""Getting around the session."""

from bisect import bisect_left, bisect_right

from replay.parsers.errors import ReplayError
from replay.review.remarks import Note
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.tui.commands.replies import Ask, Reply
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.desk import Desk, File, Tab
from replay.tui.state.query import Query

_SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)


def step(desk: Desk, direction: int) -> Reply:
    if desk.tab is Tab.TOUR:
        stops = desk.stops
        index = stops.index(desk.subject) + direction if desk.subject in stops else 0
        desk.select(stops[max(0, min(index, len(stops) - 1))])
        return "That is the end of the tour. S signs off." if index >= len(stops) else None
    if desk.step and (beside := desk.outline.beside(desk.step, direction)):
        desk.show_step(beside)
    return None


def turn(desk: Desk, direction: int) -> Reply:
    starts = [turn.steps[0] for turn in list(desk.audit.timeline.turns) if turn.steps]
    return _along(desk, starts, direction, "turn")


def flagged(desk: Desk, direction: int) -> Reply:
    return _along(desk, sorted(desk.marks.flagged, key=lambda step: step.number), direction, "flagged step")


def finding(desk: Desk, direction: int) -> Reply:
    """Worst first, and round again. Going forwards passes over what is decided, while anything is not."""
    findings, here = desk.marks.findings, desk.finding_in_hand or desk.finding
    if not findings:
        return "There are no findings."
    start = findings.index(here) if here in findings else -(direction > 0)
    onward = [findings[(start + direction * count) % len(findings)] for count in range(1, len(findings) + 1)]
    waiting = (each for each in onward if direction > 0 and each is not here and not desk.marks.decisions[each])
    desk.show_finding(chosen := next(waiting, onward[0]))
    return f"Finding {findings.index(chosen) + 1} of {len(findings)}." if desk.tab is Tab.STEPS else None


def ask_step(desk: Desk) -> Reply:
    total = len(desk.audit.timeline.steps)

    def go(text: str) -> Reply:
        if not text.strip().isdecimal() or not 1 <= int(text.strip()[:12]) <= total:
            raise ReplayError(f"There is no step {text.strip()}. They run from 1 to {total}.")
        return follow(desk, desk.audit.timeline.step(int(text)))

    return Ask("Go to step", go, hint=f"1 to {total}")


def play(desk: Desk) -> Reply:
    if desk.tab is Tab.TOUR:
        return step(desk, 1)
    desk.playing = not desk.playing
    if desk.playing and desk.step and desk.outline.rows:
        desk.show_step(desk.step if desk.outline.beside(desk.step, 1) else desk.outline.rows[0])
    return None


def play_on(desk: Desk) -> Reply:
    """Pauses at a step that has to be decided."""
    before = desk.step
    step(desk, 1)
    if desk.step is before:
        desk.playing = False
        return "That is the last step."
    if any(desk.review.needs_decision(f) and not desk.marks.decisions[f] for f in desk.marks.on(desk.step)):
        desk.playing = False
        return "Paused at a finding. Space plays on."
    return None


def speed(desk: Desk, direction: int) -> Reply:
    desk.speed = _SPEEDS[max(0, min(_SPEEDS.index(desk.speed) + direction, len(_SPEEDS) - 1))]
    return None if desk.playing else f"Playing speed: {desk.speed:g} steps a second."


def follow(desk: Desk, target: object) -> Reply:
    """Goes where a link leads."""
    if isinstance(target, DiffLine):
        return _follow_line(desk, target)
    if isinstance(target, Note):
        target = File(target.path) if target.path else desk.review.finding_of(target) or desk.review.step_of(target)
    if not isinstance(target, Step | Finding | File | Tab | Query) or target is desk.subject:
        return None
    desk.leave_trail()
    desk.open_tab(target if isinstance(target, Tab) else Tab.STEPS)
    if isinstance(target, Step):
        desk.show_step(target)
    elif isinstance(target, Query):
        desk.search(target.text)
    elif not isinstance(target, Tab):
        desk.open_tab(Tab.FILES if isinstance(target, File) else Tab.FINDINGS)
        desk.select(target)
    return None


def back(desk: Desk) -> Reply:
    return None if desk.go_back() else "There is nowhere to go back to."


def escape(desk: Desk) -> Reply:
    """Undoes one thing at a time, from the most recent kind."""
    if desk.playing:
        desk.playing = False
    elif desk.in_detail:
        desk.in_detail = False
    elif desk.zoomed:
        desk.zoomed = False
    elif desk.query:
        desk.search("")
    else:
        desk.go_back()
    return None


def _follow_line(desk: Desk, line: DiffLine) -> Reply:
    if line.author:
        return follow(desk, line.author)
    if line.line and line.line.sign != " " and line.final:
        return "No action in the log accounts for this line."
    return None if line.line else follow(desk, File(line.path))


def _along(desk: Desk, steps: list[Step], direction: int, noun: str) -> Reply:
    numbers, here = [step.number for step in steps], desk.step.number if desk.step else 0
    index = bisect_right(numbers, here) if direction > 0 else bisect_left(numbers, here) - 1
    if not 0 <= index < len(steps):
        return f"There is no {'later' if direction > 0 else 'earlier'} {noun}."
    desk.show_step(steps[index])
    return None
