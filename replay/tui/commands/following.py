"""Where each kind of link leads."""

from replay.audit.brief.brief import Chapter, OutsideAct
from replay.reports.brief.lines import More
from replay.review.lines import rewording_of
from replay.review.remarks import Concern, Note
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.tui.commands import reading
from replay.tui.commands.replies import Reply
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.query import Query, only_steps
from replay.tui.state.reading import Comparison
from replay.tui.state.review_state import ReviewState, Tab
from replay.worktree.diff import Line


def follow(state: ReviewState, target: object) -> Reply:
    if isinstance(target, More):
        state.unfolded ^= {target.title}
        state.revise()
        return None
    if isinstance(target, DiffLine):
        return _follow_line(state, target)
    if isinstance(target, Concern):
        state.concern = target
    _jump(state, _destination(state, target))
    return None


def _destination(state: ReviewState, target: object) -> object:
    """Returns a step, a finding, a place in the diff, a diff, a search or a view."""
    match target:
        case Note() if target.path:
            return _place_of(state, target)
        case Note():
            return state.review.finding_of(target) or state.review.step_of(target)
        case Concern():
            return state.audit.timeline.by_id[target.step_id]
        case OutsideAct():
            return only_steps(target.steps) if len(target.steps) > 1 else target.steps[0]
        case Chapter():
            own = (path for path, placement in state.reading.order.items() if placement.chapter is target)
            return DiffLine(next(own, target.paths[0]))
        case str() if not isinstance(target, Tab):
            return DiffLine(target)
    return target


def _jump(state: ReviewState, destination: object) -> None:
    if not _leads_elsewhere(state, destination):
        return
    state.leave_trail()
    match destination:
        case Step():
            state.open_tab(Tab.STEPS)
            state.show_step(destination, itself=True)
        case Finding():
            state.open_tab(Tab.FINDINGS)
            state.select(destination)
        case DiffLine():
            if destination.final:
                state.switch_to(state.reading.whole)
            state.show_code(destination)
        case Comparison():
            reading.compare(state, destination)
        case Query():
            state.open_tab(Tab.STEPS)
            state.search(destination.text)
        case Tab():
            state.open_tab(destination)


def _leads_elsewhere(state: ReviewState, destination: object) -> bool:
    match destination:
        case DiffLine():
            return state.knows_file(destination.path)
        case Step() if state.outline.folded_run(destination):
            return True
    return isinstance(destination, Step | Finding | Comparison | Query | Tab) and destination is not state.subject


def _place_of(state: ReviewState, note: Note) -> DiffLine:
    """In the whole change, an outdated note is under its file's heading. Elsewhere it leads to what took its place."""
    assert note.path
    if note.outdated and state.reading.comparison is state.reading.whole:
        return DiffLine(note.path, final=False)
    number = rewording_of(state.audit, note).line if note.outdated else note.lines[-1]
    line = Line("-", "", number, None) if note.removed else Line("+", "", None, number)
    return DiffLine(note.path, line if number else None, final=not note.outdated)


def _follow_line(state: ReviewState, line: DiffLine) -> Reply:
    if line.author:
        return follow(state, line.author)
    if line.line:
        return "No action in the log accounts for this line." if line.line.sign != " " and line.final else None
    if not state.path_in_view:
        return follow(state, line.path)
    return reading.fold_file(state) if line.hunk is None else reading.replay_hunk(state)
