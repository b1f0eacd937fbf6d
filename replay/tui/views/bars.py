"""The rows around the panes: the header, the position and the tabs."""

from collections.abc import Sequence

from replay.review.remarks import Choice
from replay.rules.finding import Finding
from replay.session.steps import Action, Step
from replay.standing.ledger import Row as LedgerRow
from replay.text.wording import count_of, duration
from replay.tui.drawing.spans import Row, Span, first_that_fits, joined, ruled, spread, width_of
from replay.tui.state.review_state import File, ReviewState, Scope, Stop, Tab
from replay.tui.views import words
from replay.tui.views.scrubber import Scrubber
from replay.tui.views.steps import outcome

TABS = [tab for tab in Tab if tab is not Tab.TOUR]
_OWN = {
    Tab.STEPS: "This step",
    Tab.FINDINGS: "Finding",
    Tab.FILES: "File",
    Tab.LEDGER: "Row",
    Tab.DECISIONS: "Decision",
}
_TAB_KEYS = "¹²³⁴⁵⁶"
_SHORTEST_TASK = 24
_PROGRESS_WIDTH = 12


class Header:
    def __init__(self, state: ReviewState) -> None:
        self._state = state
        self._choices: list[Row] = []
        self._task: Row = []
        self._drawn_for: object = None

    def row(self, width: int) -> Row:
        state = self._state
        if (drawn := (state.revision, len(state.audit.timeline.steps))) != self._drawn_for:
            self._choices, self._drawn_for = _tallies(state), drawn
            task = state.mask.line(state.audit.task) if state.ready or not state.presenting else ""
            task = task or ("(the log holds no prompt)" if state.ready else "replay")
            self._task = [Span(f" {task}", "strong", _open(Tab.SUMMARY))]
        right = first_that_fits(self._choices, width - max(_SHORTEST_TASK, width // 4))
        return spread(self._task, [Span(" "), *right, Span(" ")], width)


def _tallies(state: ReviewState) -> list[Row]:
    """From the fullest to the shortest."""
    timeline = state.audit.timeline
    sessions = list(timeline.sessions)
    agent = [Span(" + ".join(dict.fromkeys(session.agent for session in sessions)), "muted")]
    seconds = sum(session.seconds or 0 for session in sessions)
    length = [Span(duration(seconds), "muted")] * bool(seconds)
    actions = [Span(count_of(len(timeline.actions), "action"), "", _open(Tab.LEDGER))]
    if not state.ready:
        return [joined([agent, actions]), actions]
    count = state.undeclared
    undeclared = [Span(f"{count} undeclared", "medium", _open(Tab.LEDGER))] * bool(count)
    both = [*actions, Span(", " * bool(count)), *undeclared]
    notices = [Span(count_of(len(state.audit.report.notices), "notice"), "medium", _open(Tab.SUMMARY))] * bool(
        state.audit.report.notices
    )
    badges = [[Span(" secrets shown ", "bad badge")] * state.mask.lifted, notices, _progress(state)]
    badges.insert(0, [Span(" record ", "link badge", _open(Tab.SUMMARY))] * bool(state.record))
    return [joined([*parts, *badges]) for parts in ([agent, length, both], [both], [undeclared], [])]


def _progress(state: ReviewState) -> Row:
    review, click = state.review, _open(Tab.FINDINGS)
    decided, needed = state.marks.decided, state.marks.needed
    if review.latest and (state.up_to_date or state.record):
        if review.earlier.why_set_aside and not review.earlier.objections:
            return [Span("sign-off not in force", "medium strong", _open(Tab.SUMMARY))]
        verdict = next(iter(review.earlier.objections), review.latest).verdict
        return [Span(verdict.label, f"{words.VERDICT_ROLES[verdict]} strong", click)]
    if needed:
        row = [Span(f"decided {decided} of {needed}", "good strong" if decided == needed else "strong", click)]
    else:
        counted = sum(finding.counts for finding in state.marks.findings)
        row = [Span("nothing to decide" if counted else "no findings", "good", click)]
    if fixes := sum(decision.choice is Choice.FIX for decision in filter(None, state.marks.decisions.values())):
        row = joined([row * bool(needed), [Span(f"{fixes} to fix", "bad", click)]])
    return joined([[Span("new since sign-off", "link", _open(Tab.SUMMARY))] * bool(review.latest), row])


def position_row(state: ReviewState, scrubber: Scrubber, loading: float | None, width: int) -> Row:
    """`loading` is the share of the log that has been read."""
    total = len(state.audit.timeline.steps)
    right = [
        Span(f" {state.step.number if state.step else 0:>{len(str(total))}}", "strong"),
        Span(f"/{total} ", "muted"),
    ]
    if loading is not None:
        done = round(loading * _PROGRESS_WIDTH)
        label = f" reading {loading:4.0%} " if loading < 1 else " checking     "
        right = [Span(label, "link"), Span("━" * done, "link"), Span("─" * (_PROGRESS_WIDTH - done) + " ", "faint")]
    return spread([Span(" "), *scrubber.row(width - width_of(right) - 2)], right, width)


def tabs_row(state: ReviewState, width: int) -> Row:
    counted = sum(finding.counts for finding in state.marks.findings)

    def tabs(keys: Sequence[str], gap: str) -> Row:
        row = [Span(" ")]
        for key, tab in zip(keys, TABS, strict=True):
            label = f"{tab} {counted}" if tab is Tab.FINDINGS and counted and gap == "  " else tab
            row += [Span(key, "muted", _open(tab)), _tab(label, tab is state.tab, _open(tab)), Span(gap)]
        return row[:-1]

    return first_that_fits([tabs(_TAB_KEYS, "  "), tabs(_TAB_KEYS, " "), tabs([""] * len(TABS), " ")], width)


def detail_row(state: ReviewState, width: int) -> Row:
    if state.tab is Tab.TOUR:
        return _tour_row(state, width)
    labels = {scope: _OWN.get(state.tab, state.tab) if scope is Scope.OWN else scope for scope in Scope}
    scopes = [[_tab(label, scope is state.scope, f"scope('{scope}')")] for scope, label in labels.items()]
    right = [*joined(scopes, "  "), Span(" ")]
    step = state.step if state.tab is Tab.STEPS or state.scope is Scope.SO_FAR else None
    titles = _titles(state, step) if step else [[Span(_name(state), "strong")]]
    return ruled([Span(" "), *first_that_fits(titles, width - width_of(right) - 2)], right, width)


def _name(state: ReviewState) -> str:
    subject, findings = state.subject, state.marks.findings
    if state.scope is Scope.FINAL:
        return "The diff under review"
    if isinstance(subject, Finding) and subject in findings:
        return f"Finding {findings.index(subject) + 1} of {len(findings)}"
    if isinstance(subject, File | LedgerRow):
        return state.mask.line(subject.path if isinstance(subject, File) else subject.subject)
    return subject if isinstance(subject, Stop) else ""


def _titles(state: ReviewState, step: Step) -> list[Row]:
    name = [Span(f"Step {step.number}", "strong")]
    result = outcome(state, step) if isinstance(step, Action) else []
    time = words.clock(step.time, "%H:%M:%S")
    when = [[Span(text, "muted")] for text in (f"turn {step.turn.number}", time) if text]
    return [joined([name, *when, result]), joined([name, result]), name]


def _tour_row(state: ReviewState, width: int) -> Row:
    subject = state.subject
    dots = [
        Span("●" if stop is subject else _dot(state, stop), "strong" if stop is subject else "") for stop in state.stops
    ]
    right = [*joined([[dot] for dot in dots], " "), Span(" ")]
    return ruled([Span(f" {_name(state)}", "strong")], right * (width_of(right) < width // 2), width)


def _dot(state: ReviewState, stop: object) -> str:
    decision = state.marks.decisions[stop] if isinstance(stop, Finding) else None
    return words.CHOICES[decision.choice].text if decision else "○"


def _tab(label: str, active: bool, action: str) -> Span:
    return Span(label, "link strong underlined" if active else "muted", action)


def _open(tab: Tab) -> str:
    return f"tab('{tab}')"
