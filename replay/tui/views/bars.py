"""The rows around the panes: the header, the position and the tabs."""

from collections.abc import Sequence

from replay.review.remarks import Choice
from replay.rules.finding import Finding
from replay.rules.ledger import Row as LedgerRow
from replay.session.steps import Action, Step
from replay.text.wording import count_of, duration
from replay.tui.drawing.spans import Row, Span, first_that_fits, joined, ruled, spread, width_of
from replay.tui.state.desk import Desk, File, Scope, Stop, Tab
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
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._choices: list[Row] = []
        self._task: Row = []
        self._drawn_for: object = None

    def row(self, width: int) -> Row:
        desk = self._desk
        if (state := (desk.revision, len(desk.audit.timeline.steps))) != self._drawn_for:
            self._choices, self._drawn_for = _tallies(desk), state
            task = desk.veil.line(desk.audit.task) if desk.ready or not desk.presenting else ""
            task = task or ("(the log holds no prompt)" if desk.ready else "replay")
            self._task = [Span(f" {task}", "strong", _open(Tab.SUMMARY))]
        right = first_that_fits(self._choices, width - max(_SHORTEST_TASK, width // 4))
        return spread(self._task, [Span(" "), *right, Span(" ")], width)


def _tallies(desk: Desk) -> list[Row]:
    """From the fullest to the shortest."""
    timeline = desk.audit.timeline
    sessions = list(timeline.sessions)
    agent = [Span(" + ".join(dict.fromkeys(session.agent for session in sessions)), "muted")]
    seconds = sum(session.seconds or 0 for session in sessions)
    length = [Span(duration(seconds), "muted")] * bool(seconds)
    actions = [Span(count_of(len(timeline.actions), "action"), "", _open(Tab.LEDGER))]
    if not desk.ready:
        return [joined([agent, actions]), actions]
    count = desk.undeclared
    undeclared = [Span(f"{count} undeclared", "medium", _open(Tab.LEDGER))] * bool(count)
    both = [*actions, Span(", " * bool(count)), *undeclared]
    notices = [Span(count_of(len(desk.caveats), "notice"), "medium", _open(Tab.SUMMARY))] * bool(desk.caveats)
    state = [[Span(" secrets shown ", "bad badge")] * desk.veil.lifted, notices, _progress(desk)]
    state.insert(0, [Span(" record ", "link badge", _open(Tab.SUMMARY))] * bool(desk.record))
    return [joined([*parts, *state]) for parts in ([agent, length, both], [both], [undeclared], [])]


def _progress(desk: Desk) -> Row:
    review, click = desk.review, _open(Tab.FINDINGS)
    decided, needed = desk.marks.decided, desk.marks.needed
    if review.latest and (desk.up_to_date or desk.record):
        if review.earlier.why_set_aside and not review.earlier.objections:
            return [Span("sign-off not in force", "medium strong", _open(Tab.SUMMARY))]
        verdict = next(iter(review.earlier.objections), review.latest).verdict
        return [Span(verdict.label, f"{words.VERDICT_ROLES[verdict]} strong", click)]
    if needed:
        row = [Span(f"decided {decided} of {needed}", "good strong" if decided == needed else "strong", click)]
    else:
        counted = sum(finding.counts for finding in desk.marks.findings)
        row = [Span("nothing to decide" if counted else "no findings", "good", click)]
    if fixes := sum(decision.choice is Choice.FIX for decision in filter(None, desk.marks.decisions.values())):
        row = joined([row * bool(needed), [Span(f"{fixes} to fix", "bad", click)]])
    return joined([[Span("new since sign-off", "link", _open(Tab.SUMMARY))] * bool(review.latest), row])


def position_row(desk: Desk, scrubber: Scrubber, loading: float | None, width: int) -> Row:
    """`loading` is the share of the log that has been read."""
    total = len(desk.audit.timeline.steps)
    right = [Span(f" {desk.step.number if desk.step else 0:>{len(str(total))}}", "strong"), Span(f"/{total} ", "muted")]
    if loading is not None:
        done = round(loading * _PROGRESS_WIDTH)
        label = f" reading {loading:4.0%} " if loading < 1 else " checking     "
        right = [Span(label, "link"), Span("━" * done, "link"), Span("─" * (_PROGRESS_WIDTH - done) + " ", "faint")]
    return spread([Span(" "), *scrubber.row(width - width_of(right) - 2)], right, width)


def tabs_row(desk: Desk, width: int) -> Row:
    counted = sum(finding.counts for finding in desk.marks.findings)

    def tabs(keys: Sequence[str], gap: str) -> Row:
        row = [Span(" ")]
        for key, tab in zip(keys, TABS, strict=True):
            label = f"{tab} {counted}" if tab is Tab.FINDINGS and counted and gap == "  " else tab
            row += [Span(key, "muted", _open(tab)), _tab(label, tab is desk.tab, _open(tab)), Span(gap)]
        return row[:-1]

    return first_that_fits([tabs(_TAB_KEYS, "  "), tabs(_TAB_KEYS, " "), tabs([""] * len(TABS), " ")], width)


def detail_row(desk: Desk, width: int) -> Row:
    if desk.tab is Tab.TOUR:
        return _tour_row(desk, width)
    labels = {scope: _OWN.get(desk.tab, desk.tab) if scope is Scope.OWN else scope for scope in Scope}
    scopes = [[_tab(label, scope is desk.scope, f"scope('{scope}')")] for scope, label in labels.items()]
    right = [*joined(scopes, "  "), Span(" ")]
    step = desk.step if desk.tab is Tab.STEPS or desk.scope is Scope.SO_FAR else None
    titles = _titles(desk, step) if step else [[Span(_name(desk), "strong")]]
    return ruled([Span(" "), *first_that_fits(titles, width - width_of(right) - 2)], right, width)


def _name(desk: Desk) -> str:
    subject, findings = desk.subject, desk.marks.findings
    if desk.scope is Scope.FINAL:
        return "The diff under review"
    if isinstance(subject, Finding) and subject in findings:
        return f"Finding {findings.index(subject) + 1} of {len(findings)}"
    if isinstance(subject, File | LedgerRow):
        return desk.veil.line(subject.path if isinstance(subject, File) else subject.subject)
    return subject if isinstance(subject, Stop) else ""


def _titles(desk: Desk, step: Step) -> list[Row]:
    name = [Span(f"Step {step.number}", "strong")]
    result = outcome(desk, step) if isinstance(step, Action) else []
    time = words.clock(step.time, "%H:%M:%S")
    when = [[Span(text, "muted")] for text in (f"turn {step.turn.number}", time) if text]
    return [joined([name, *when, result]), joined([name, result]), name]


def _tour_row(desk: Desk, width: int) -> Row:
    subject = desk.subject
    dots = [
        Span("●" if stop is subject else _dot(desk, stop), "strong" if stop is subject else "") for stop in desk.stops
    ]
    right = [*joined([[dot] for dot in dots], " "), Span(" ")]
    return ruled([Span(f" {_name(desk)}", "strong")], right * (width_of(right) < width // 2), width)


def _dot(desk: Desk, stop: object) -> str:
    decision = desk.marks.decisions[stop] if isinstance(stop, Finding) else None
    return words.CHOICES[decision.choice].text if decision else "○"


def _tab(label: str, active: bool, action: str) -> Span:
    return Span(label, "link strong underlined" if active else "muted", action)


def _open(tab: Tab) -> str:
    return f"tab('{tab}')"
