"""Getting around the session."""

from bisect import bisect_left, bisect_right

from replay.parsers.errors import ReplayError
from replay.session.steps import Step
from replay.tui.commands import reading, searching
from replay.tui.commands.following import follow
from replay.tui.commands.replies import Ask, Reply
from replay.tui.state.review_state import ReviewState, Tab

_SPEEDS = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)


def step(state: ReviewState, direction: int) -> Reply:
    if state.tab is Tab.TOUR and state.ready:
        stops = state.stops
        index = stops.index(state.subject) + direction if state.subject in stops else 0
        state.select(stops[max(0, min(index, len(stops) - 1))])
        return f"That is the end of the tour. {state.keys['sign-off']} signs off." if index >= len(stops) else None
    if state.is_reading:
        return reading.next_hunk(state, direction)
    if state.step and (beside := state.outline.beside(state.step, direction)):
        state.show_step(beside)
    return None


def section(state: ReviewState, direction: int) -> Reply:
    """Goes to the next turn, or in the guided diff to the next file."""
    if state.is_reading:
        return reading.next_file(state, direction)
    starts = [turn.steps[0] for turn in list(state.audit.timeline.turns) if turn.steps]
    return _along(state, starts, direction, "turn")


def flagged(state: ReviewState, direction: int) -> Reply:
    return _along(state, sorted(state.marks.flagged, key=lambda step: step.number), direction, "flagged step")


def finding(state: ReviewState, direction: int) -> Reply:
    """Worst first, and round again. Going forwards passes over what is decided, while anything is not."""
    if state.is_reading and state.reading.searched:
        return searching.next_match(state, direction)
    findings, here = state.marks.findings, state.finding_in_hand or state.finding
    if not findings:
        return "There are no findings."
    if state.tab in (Tab.BRIEF, Tab.CHANGES):
        state.leave_trail()
        here = None
    start = findings.index(here) if here in findings else -(direction > 0)
    onward = [findings[(start + direction * count) % len(findings)] for count in range(1, len(findings) + 1)]
    waiting = (each for each in onward if direction > 0 and each is not here and not state.marks.decisions[each])
    state.show_finding(chosen := next(waiting, onward[0]))
    return f"Finding {findings.index(chosen) + 1} of {len(findings)}." if state.tab is Tab.STEPS else None


def ask_step(state: ReviewState) -> Reply:
    total = len(state.audit.timeline.steps)
    if not state.audit.has_log:
        return "No log was seen, so there are no steps."

    def go(text: str) -> Reply:
        if not text.strip().isdecimal() or not 1 <= int(text.strip()[:12]) <= total:
            raise ReplayError(f"There is no step {text.strip()}. They run from 1 to {total}.")
        return follow(state, state.audit.timeline.step(int(text)))

    return Ask("Go to step", go, hint=f"1 to {total}")


def play(state: ReviewState) -> Reply:
    if state.tab is Tab.TOUR:
        return step(state, 1)
    if state.is_reading:
        return reading.replay_hunk(state)
    state.playing = not state.playing
    if state.playing and state.step and state.outline.rows:
        state.show_step(state.step if state.outline.beside(state.step, 1) else state.outline.rows[0])
    return None


def play_on(state: ReviewState) -> Reply:
    """Pauses at a step that has to be decided."""
    before = state.step
    step(state, 1)
    if state.step is before:
        state.playing = False
        return "That is the last step."
    if any(state.review.needs_decision(f) and not state.marks.decisions[f] for f in state.marks.on(state.step)):
        state.playing = False
        return f"Paused at a finding. Press {state.keys['play']} to play on."
    return None


def more(state: ReviewState, direction: int) -> Reply:
    """Plays faster, or in the guided diff shows more context."""
    if state.is_on_code:
        return reading.change_context(state, direction)
    state.speed = _SPEEDS[max(0, min(_SPEEDS.index(state.speed) + direction, len(_SPEEDS) - 1))]
    return None if state.playing else f"Playing speed: {state.speed:g} steps a second."


def back(state: ReviewState) -> Reply:
    return None if state.go_back() else "There is nowhere to go back to."


def escape(state: ReviewState) -> Reply:
    """Undoes one thing at a time, from the most recent kind."""
    if state.playing:
        state.playing = False
    elif state.ready and state.reading.anchor:
        state.reading.anchor = None
        state.revise()
    elif state.is_reading and state.reading.searched:
        state.reading.searched = ""
        state.revise()
    elif state.tab is Tab.CHANGES and state.can_go_back:
        state.go_back()
    elif state.in_detail:
        state.in_detail = False
    elif state.zoomed:
        state.zoomed = False
    elif state.query and not state.is_replaying:
        state.search("")
    else:
        state.go_back()
    return None


def _along(state: ReviewState, steps: list[Step], direction: int, noun: str) -> Reply:
    numbers, here = [step.number for step in steps], state.step.number if state.step else 0
    index = bisect_right(numbers, here) if direction > 0 else bisect_left(numbers, here) - 1
    if not 0 <= index < len(steps):
        return f"There is no {'later' if direction > 0 else 'earlier'} {noun}."
    state.show_step(steps[index])
    return None
