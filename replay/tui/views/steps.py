"""The list of steps."""

from functools import partial

from replay.facts.checks import Outcome
from replay.facts.context import Context
from replay.parsers.events import Gap, Kind, Status
from replay.session.steps import Action, Speech, Step, Voice
from replay.text.wording import count_of, listing
from replay.tui.drawing.blocks import Each, Place, remark
from replay.tui.drawing.markdown import styled_line
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, clip, clip_start, fill, joined, spread, under, when, width_of
from replay.tui.state.review_state import ReviewState
from replay.tui.state.runs import Run, RunKind
from replay.tui.views import words
from replay.worktree.changes import ReadState

# From this width, a row has room for its standing.
_ROOMY = 76
_KIND_WIDTH = 7
_DEEPEST = 4
_FOLDER_WIDTH = 16
# How many steps back to look for the plan as it was.
_PLAN_REACH = 500
_RUNS = {Context.EARLIER: "Work before this change", Context.ELSEWHERE: "Other work"}
# Worst first.
OUTCOME_ROLES = {Outcome.FAILED: "bad", Outcome.UNKNOWN: "medium", Outcome.PASSED: "good"}


def steps_page(state: ReviewState) -> Page:
    if state.query and not state.outline.rows and not state.outline.searching:
        return Page([remark("No step matches. Esc shows them all again.")])
    place = Place(0, state.outline.index(state.step)) if state.step else None
    return Page([Each(state.outline.rows, partial(_listed_row, state))], place)


def _listed_row(state: ReviewState, step: Step, width: int) -> list[Row]:
    if not (run := state.outline.folded_run(step)):
        return step_row(state, step, width)
    flagged = [finding for each in run.steps for finding in state.marks.on(each)]
    number = Span(f"{step.number:>{_digits(state)}} ", "muted")
    left = [number, words.flag(flagged, state.marks), Span(" "), *_nesting(state, step), *_gist_of_run(state, run)]
    is_noted = any(each in state.marks.notes for each in run.steps)
    size = count_of(len(run.steps), "step") if run.kind is RunKind.OTHER_WORK else f"×{len(run.actions)}"
    result = outcome(state, run.actions[-1]) if run.kind is RunKind.POLLING else []
    doubted = when(any(map(state.marks.has_open_concern, run.steps)), words.CONCERN)
    return [spread(left, joined([doubted, when(is_noted, words.NOTE), result, [Span(size, "muted")]], " "), width)]


def _gist_of_run(state: ReviewState, run: Run) -> Row:
    first, mask = run.steps[0], state.mask
    if run.kind is RunKind.POLLING:
        return [Span("poll▸".ljust(_KIND_WIDTH), "muted"), words.gist(run.actions[-1], mask)]
    if run.kind is RunKind.READING:
        names = dict.fromkeys(path.rpartition("/")[2] for action in run.actions for path in action.reads)
        searches = sum(not action.reads for action in run.actions)
        parts = [*names, count_of(searches, "search", "searches")] if searches else names
        return [Span("read▸".ljust(_KIND_WIDTH), "muted"), Span(mask.line(", ".join(parts)), "muted")]
    context = state.audit.report.context[first]
    branches = dict.fromkeys(each.turn.branch for each in run.steps if each.turn.branch)
    where = f" on {mask.line(listing(list(branches), 2))}" if branches and context is Context.ELSEWHERE else ""
    return [Span(f"▸ {_RUNS[context]}{where}", "muted")]


def _digits(state: ReviewState) -> int:
    return max(3, len(str(len(state.audit.timeline.steps))))


def step_row(state: ReviewState, step: Step, width: int, *, brief: bool = False) -> list[Row]:
    kind = words.kind(step)
    lead = [
        Span(f"{step.number:>{_digits(state)}} ", "strong" if state.presenting else "muted"),
        words.flag(state.marks.on(step), state.marks),
        Span(" "),
        *_nesting(state, step),
        kind._replace(text=f"{kind.text}{'▸' if step in state.outline.folded else ''} ".ljust(_KIND_WIDTH)),
    ]
    right = joined(_remarks(state, step), " ")
    # A followed log's latest actions show before they are judged.
    if width >= _ROOMY and state.ready and isinstance(step, Action) and step in state.audit.report.actions:
        standing = words.standing(state.audit.report.actions[step].grounds.standing)
        right.append(standing._replace(text=f"  {standing.text:<10}"))
    gist = [] if brief else _gist(state, step, width - width_of([*lead, *right]) - bool(right))
    row = spread([*lead, *gist], right, width)
    return [fill(row, width, "card") if step is step.turn.prompt and not brief else row]


def _gist(state: ReviewState, step: Step, width: int) -> Row:
    gist = words.gist(step, state.mask)
    if isinstance(step, Speech) and step.voice in (Voice.AGENT, Voice.REASONING) and state.ready:
        return under(styled_line(gist.text), gist.role)
    if not isinstance(step, Action):
        return [gist]
    if step.is_question and step.exchanges:
        return _exchange(state, step, width)
    if step.plan and (news := _news_in_plan(state, step)) not in step.target:
        return [gist._replace(text=f"{gist.text} · {state.mask.line(news)}")]
    return [gist._replace(text=clip_start(gist.text, width))] if step.kind in (Kind.READ, Kind.WRITE) else [gist]


def _exchange(state: ReviewState, action: Action, width: int) -> Row:
    """The question gives way to its answer."""
    labels = "; ".join(answer.partition(": ")[0] for _, answer in action.exchanges)
    answer = clip([Span(f" → {state.mask.line(labels)}", "user")], width * 2 // 3)
    return [*clip([Span(state.mask.line(action.proposal))], width - width_of(answer)), *answer]


def outcome(state: ReviewState, action: Action) -> Row:
    """Empty when it simply worked."""
    if action.status is Status.DENIED:
        return [Span("denied", "medium")]
    report = state.audit.report
    if state.ready and action in report.actions and (runs := report.actions[action].runs):
        run = min(runs, key=lambda run: list(OUTCOME_ROLES).index(run.outcome))
        if run.outcome is Outcome.FAILED or (run.outcome is Outcome.PASSED and action.status is Status.OK):
            return [Span(run.label, OUTCOME_ROLES[run.outcome])]
    if action.status is Status.FAILED:
        return [Span(f"exit {action.exit_code}" if action.exit_code else "failed", "bad")]
    if action.status is Status.UNKNOWN and not action.session.gaps.isdisjoint((Gap.RESULTS, Gap.EXIT_CODES)):
        return [Span("not recorded", "muted")]
    if not action.answered and state.ready:
        return [Span("no result", "medium") if report.ended or action.turn.closed else Span("running", "link")]
    return [Span("outcome unknown", "medium")] if action.answered and action.status is Status.UNKNOWN else []


def _news_in_plan(state: ReviewState, action: Action) -> str:
    """The item that this call added or moved on, as a count alone says little."""
    recent = state.audit.timeline.steps[max(0, action.number - _PLAN_REACH) : action.number - 1]
    before = next((step.plan for step in reversed(recent) if isinstance(step, Action) and step.plan), ())
    return next((item.text for item in action.plan or () if item not in before), "")


def _nesting(state: ReviewState, step: Step) -> Row:
    if not (subagent := step.subagent):
        return []
    number = f"{subagent.number} " if len(state.audit.timeline.subagents) > 1 else " "
    return [Span("│" * min(subagent.depth, _DEEPEST), "link"), Span(number, "muted")]


def _remarks(state: ReviewState, step: Step) -> list[Row]:
    remarks = [
        when(state.marks.has_open_concern(step), words.CONCERN),
        when(step in state.marks.notes, words.NOTE),
        when(step.rewound, Span("rewound", "muted")),
    ]
    if (step in state.outline.runs or step is step.turn.prompt) and (context := state.audit.report.context.get(step)):
        remarks.append([Span(context.label, "muted")])
    if step in state.outline.folded and step is step.turn.steps[0]:
        hidden = [finding for each in step.turn.steps for finding in state.marks.on(each)]
        remarks.append([*when(hidden, words.flag(hidden, state.marks)), Span(f" +{len(step.turn.steps) - 1}", "muted")])
    if isinstance(step, Action):
        states = [change.read_state for change in state.audit.worktree.changes_by(step) if change.read_state]
        folder = words.other_folder(step)
        remarks += [
            when(folder, Span(f"in {clip_start(state.mask.line(folder), _FOLDER_WIDTH)}", "muted")),
            when(state.ready and state.review.is_new(step), words.NEW),
            when(step.unreadable, Span("not analysed", "medium")),
            outcome(state, step) or [words.READ_STATES[max(states, key=list(ReadState).index)] for _ in states[:1]],
        ]
    return remarks
