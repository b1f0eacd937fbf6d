"""The list of steps."""

from functools import partial

from replay.parsers.events import Gap, Kind, Status
from replay.rules.checks import Outcome, runs_of
from replay.rules.finding import Context
from replay.session.steps import Action, Step
from replay.text.wording import count_of, listing
from replay.tui.drawing.blocks import Each, Place, remark
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Row, Span, clip_start, fill, joined, spread, width_of
from replay.tui.state.desk import Desk
from replay.tui.views import words
from replay.worktree.changes import ReadState

# From this width, a row has room for its standing.
_ROOMY = 76
_KIND_WIDTH = 7
_DEEPEST = 4
# How many steps back to look for the plan as it was.
_PLAN_REACH = 500
_RUNS = {Context.EARLIER: "Work before this change", Context.ELSEWHERE: "Other work"}
# Worst first.
OUTCOME_ROLES = {Outcome.FAILED: "bad", Outcome.UNKNOWN: "medium", Outcome.PASSED: "good"}


def steps_page(desk: Desk) -> Page:
    if desk.query and not desk.outline.rows and not desk.outline.searching:
        return Page([remark("No step matches. Esc shows them all again.")])
    place = Place(0, desk.outline.index(desk.step)) if desk.step else None
    return Page([Each(desk.outline.rows, partial(_listed_row, desk))], place)


def _listed_row(desk: Desk, step: Step, width: int) -> list[Row]:
    if desk.query or step not in desk.outline.folded_runs:
        return step_row(desk, step, width)
    run, context = desk.outline.runs[step], desk.audit.evidence.context[step]
    branches = dict.fromkeys(each.turn.branch for each in run if each.turn.branch)
    where = f" on {desk.veil.line(listing(list(branches), 2))}" if branches and context is Context.ELSEWHERE else ""
    flagged = [finding for each in run for finding in desk.marks.on(each)]
    left = [
        Span(f"{step.number:>{_digits(desk)}} ", "muted"),
        words.flag(flagged, desk.marks),
        Span(f" ▸ {_RUNS[context]}{where}", "muted"),
    ]
    return [spread(left, [Span(count_of(len(run), "step"), "muted")], width)]


def _digits(desk: Desk) -> int:
    return max(3, len(str(len(desk.audit.timeline.steps))))


def step_row(desk: Desk, step: Step, width: int, *, brief: bool = False) -> list[Row]:
    kind = words.kind(step)
    lead = [
        Span(f"{step.number:>{_digits(desk)}} ", "strong" if desk.presenting else "muted"),
        words.flag(desk.marks.on(step), desk.marks),
        Span(" "),
        *_nesting(desk, step),
        kind._replace(text=f"{kind.text}{'▸' * (step in desk.outline.folded)} ".ljust(_KIND_WIDTH)),
    ]
    right = joined(_remarks(desk, step), " ")
    if width >= _ROOMY and desk.ready and isinstance(step, Action):
        standing = words.standing(desk.audit.standing(step).standing)
        right.append(standing._replace(text=f"  {standing.text:<10}"))
    gist = Span("") if brief else words.gist(step, desk.veil)
    if isinstance(step, Action) and step.plan and (news := _news_in_plan(desk, step)) not in step.target:
        gist = gist._replace(text=f"{gist.text} · {desk.veil.line(news)}")
    if isinstance(step, Action) and step.kind in (Kind.READ, Kind.WRITE):
        gist = gist._replace(text=clip_start(gist.text, width - width_of([*lead, *right]) - bool(right)))
    row = spread([*lead, gist], right, width)
    return [fill(row, width, "card") if step is step.turn.prompt and not brief else row]


def outcome(desk: Desk, action: Action) -> Row:
    """Empty when it simply worked."""
    if action.status is Status.DENIED:
        return [Span("denied", "medium")]
    if runs := runs_of(desk.audit.evidence, action) if desk.ready else ():
        run = min(runs, key=lambda run: list(OUTCOME_ROLES).index(run.outcome))
        if run.outcome is Outcome.FAILED or (run.outcome is Outcome.PASSED and action.status is Status.OK):
            return [Span(run.label, OUTCOME_ROLES[run.outcome])]
    if action.status is Status.FAILED:
        return [Span(f"exit {action.exit_code}" if action.exit_code else "failed", "bad")]
    if action.status is Status.UNKNOWN and not action.session.gaps.isdisjoint((Gap.RESULTS, Gap.EXIT_CODES)):
        return [Span("not recorded", "muted")]
    if not action.answered and desk.ready:
        return [Span("no result", "medium") if desk.audit.evidence.is_over(action.turn) else Span("running", "link")]
    return [Span("outcome unknown", "medium")] if action.answered and action.status is Status.UNKNOWN else []


def _news_in_plan(desk: Desk, action: Action) -> str:
    """The item that this call added or moved on, as a count alone says little."""
    recent = desk.audit.timeline.steps[max(0, action.number - _PLAN_REACH) : action.number - 1]
    before = next((step.plan for step in reversed(recent) if isinstance(step, Action) and step.plan), ())
    return next((item.text for item in action.plan or () if item not in before), "")


def _nesting(desk: Desk, step: Step) -> Row:
    if not (subagent := step.subagent):
        return []
    number = f"{subagent.number} " if len(desk.audit.timeline.subagents) > 1 else " "
    return [Span("│" * min(subagent.depth, _DEEPEST), "link"), Span(number, "muted")]


def _remarks(desk: Desk, step: Step) -> list[Row]:
    remarks = [[words.NOTE] * (step in desk.marks.notes), [Span("rewound", "muted")] * step.rewound]
    if step in desk.outline.runs or (step is step.turn.prompt and step in desk.audit.evidence.context):
        remarks.append([Span(desk.audit.evidence.context[step].label, "muted")])
    if step in desk.outline.folded and step is step.turn.steps[0]:
        hidden = [finding for each in step.turn.steps for finding in desk.marks.on(each)]
        remarks.append(
            [words.flag(hidden, desk.marks)] * bool(hidden) + [Span(f" +{len(step.turn.steps) - 1}", "muted")]
        )
    if isinstance(step, Action):
        states = [change.read_state for change in desk.audit.worktree.changes_by(step) if change.read_state]
        remarks += [
            [words.NEW] * (desk.ready and desk.review.is_new(step)),
            [Span("not analysed", "medium")] * step.unreadable,
            outcome(desk, step) or [words.READ_STATES[max(states, key=list(ReadState).index)] for _ in states[:1]],
        ]
    return remarks
