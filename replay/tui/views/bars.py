"""The rows around the panes: the header, the position and the tabs."""

from replay.audit.brief.brief import Chapter
from replay.audit.diff_alone import NO_LOG
from replay.rules.finding import Finding
from replay.session.steps import Action, Step
from replay.text.wording import count_of
from replay.tui.drawing.spans import Row, Span, clip_start, first_that_fits, joined, ruled, spread, when, width_of
from replay.tui.state.reading import WHOLE_FILE
from replay.tui.state.review_state import File, ReviewState, Scope, Stop, Tab
from replay.tui.views import words
from replay.tui.views.scrubber import Scrubber
from replay.tui.views.steps import outcome
from replay.worktree.diff import CONTEXT_LINES

TABS = [tab for tab in Tab if tab is not Tab.TOUR]
_OWN = {Tab.STEPS: "This step", Tab.FINDINGS: "Finding"}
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
            title = state.audit.report.brief.title if state.ready else "" if state.presenting else state.audit.task
            task = state.mask.line(title) or ("(the log holds no prompt)" if state.ready else "replay")
            self._task = [Span(f" {task}", "strong", _open(Tab.BRIEF))]
        right = first_that_fits(self._choices, width - max(_SHORTEST_TASK, width // 4))
        return spread(self._task, [Span(" "), *right, Span(" ")], width)


def _tallies(state: ReviewState) -> list[Row]:
    """From the fullest to the shortest."""
    timeline = state.audit.timeline
    agents = " + ".join(dict.fromkeys(session.agent for session in list(timeline.sessions)))
    agent = when(agents, Span(agents, "muted"))
    if not state.ready:
        actions = [Span(count_of(len(timeline.actions), "action"), "", _open(Tab.STEPS))]
        return [joined([agent, actions]), actions]
    done, total = state.reading.progress
    files = [Span(count_of(len(state.shipped), "file"), "muted", _open(Tab.CHANGES))]
    viewed = when(total, Span(f"viewed {done} of {total}", "good" if done == total else "", _open(Tab.CHANGES)))
    undeclared = when(state.undeclared, Span(f"{state.undeclared} undeclared", "medium", _open(Tab.BRIEF)))
    notices = [notice for notice in state.audit.report.notices if notice != NO_LOG]
    badges = [
        when(state.record, Span(" record ", "link badge", _open(Tab.BRIEF))),
        when(not state.audit.has_log, Span(" no log ", "medium badge", _open(Tab.BRIEF))),
        when(state.mask.lifted, Span(" secrets shown ", "bad badge")),
        when(notices, Span(count_of(len(notices), "notice"), "medium", _open(Tab.BRIEF))),
        _progress(state),
    ]
    choices: list[list[Row]] = [[agent, files, viewed, undeclared], [viewed, undeclared], [viewed], []]
    return [joined([*parts, *badges]) for parts in choices]


def _progress(state: ReviewState) -> Row:
    review, click = state.review, _open(Tab.FINDINGS)
    decided, needed = state.marks.decided, state.marks.needed
    if review.latest and (state.up_to_date or state.record):
        if review.earlier.why_set_aside and not review.earlier.objections:
            return [Span("sign-off not in force", "medium strong", _open(Tab.BRIEF))]
        verdict = next(iter(review.earlier.objections), review.latest).verdict
        return [Span(verdict.label, f"{words.VERDICT_ROLES[verdict]} strong", click)]
    if needed:
        row = [Span(f"decided {decided} of {needed}", "good strong" if decided == needed else "strong", click)]
    elif not state.audit.has_log:
        row = []
    else:
        counted = sum(finding.counts for finding in state.marks.findings)
        row = [Span("nothing to decide" if counted else "no findings", "good", click)]
    outstanding = review.outstanding
    if fixes := len(outstanding.to_fix) + len(outstanding.blocking):
        row = joined([when(needed, *row), [Span(f"{fixes} to fix", "bad", click)]])
    return joined([when(review.latest, Span("new since sign-off", "link", _open(Tab.BRIEF))), row])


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

    def tabs(gap: str, *, with_keys: bool) -> Row:
        row = [Span(" ")]
        for tab in TABS:
            label = f"{tab} ({counted})" if tab is Tab.FINDINGS and counted and len(gap) > 1 else tab
            key = when(with_keys, Span(f"{state.keys[tab.lower()]} ", "muted", _open(tab)))
            row += [*key, _tab(label, tab is state.tab, _open(tab)), Span(gap)]
        return row[:-1]

    return first_that_fits([tabs("  ", with_keys=True), tabs(" ", with_keys=True), tabs(" ", with_keys=False)], width)


def detail_row(state: ReviewState, width: int) -> Row:
    if state.tab is Tab.TOUR:
        return _tour_row(state, width)
    if state.tab is Tab.CHANGES:
        return _reading_row(state, width) if state.ready else []
    labels = {scope: _OWN.get(state.tab, state.tab) if scope is Scope.OWN else scope for scope in Scope}
    scopes = [[_tab(label, scope is state.scope, f"scope('{scope}')")] for scope, label in labels.items()]
    right = [*joined(scopes, "  "), Span(" ")]
    step = state.step if state.tab is Tab.STEPS or state.scope is Scope.SO_FAR else None
    titles = _titles(state, step) if step else [[Span(_name(state), "strong")]]
    return ruled([Span(" "), *first_that_fits(titles, width - width_of(right) - 2)], right, width)


def _reading_row(state: ReviewState, width: int) -> Row:
    """It names the file, whose heading may be out of view."""
    reading, path = state.reading, state.path_in_view
    context = "whole files" if reading.context == WHOLE_FILE else f"context {reading.context}"
    place = f"file {reading.places[path] + 1} of {len(reading.places)}" if path else ""
    title = state.mask.line(reading.comparison.title, width // 3)
    parts = [
        when(reading.ignores_space, Span("white space ignored", "medium", "command('white-space')")),
        when(reading.context != CONTEXT_LINES, Span(context, "muted")),
        when(reading.comparison is not reading.whole, Span(title, "link strong", "command('diff')")),
        when(place, Span(place, "muted")),
    ]
    right = [*first_that_fits([joined(parts), joined(parts[:-1])], width * 2 // 3), Span(" ")]
    return ruled([Span(f" {clip_start(_name(state), width - width_of(right) - 2)}", "strong")], right, width)


def _name(state: ReviewState) -> str:
    subject, findings = state.subject, state.marks.findings
    if state.scope is Scope.FINAL:
        return "The diff under review"
    if isinstance(subject, Finding) and subject in findings:
        return f"Finding {findings.index(subject) + 1} of {len(findings)}"
    if isinstance(subject, Chapter):
        return f"Request {subject.number} of {len(state.audit.report.brief.chapters)}"
    if isinstance(subject, File):
        return state.mask.line(subject.path)
    return subject if isinstance(subject, Stop) else ""


def _titles(state: ReviewState, step: Step) -> list[Row]:
    name = [Span(f"Step {step.number}", "strong")]
    result = outcome(state, step) if isinstance(step, Action) else []
    time = words.clock(step.time, "%H:%M:%S")
    when = [[Span(text, "muted")] for text in (f"turn {step.turn.number}", time) if text]
    return [joined([name, *when, result]), joined([name, result]), name]


def _tour_row(state: ReviewState, width: int) -> Row:
    stops = state.stops if state.ready else []
    if state.subject not in stops:
        return []
    here = stops.index(state.subject)
    right = [Span(f"{here + 1} of {len(stops)}", "muted")]
    if 2 * len(stops) < width // 2:
        dots = (Span("●", "strong") if at == here else Span(_dot(state, stop)) for at, stop in enumerate(stops))
        right = joined(([dot] for dot in dots), " ")
    return ruled(
        [Span(f" {clip_start(_name(state), width - width_of(right) - 3)}", "strong")], [*right, Span(" ")], width
    )


def _dot(state: ReviewState, stop: object) -> str:
    if isinstance(stop, File):
        return "✓" if state.reading.is_viewed(stop.path) else "·"
    decision = state.marks.decisions[stop] if isinstance(stop, Finding) else None
    return words.CHOICES[decision.choice].text if decision else "○"


def _tab(label: str, active: bool, action: str) -> Span:
    return Span(label, "link strong underlined" if active else "muted", action)


def _open(tab: Tab) -> str:
    return f"tab('{tab}')"
