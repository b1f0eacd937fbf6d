"""Choosing what is shown."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from replay.facts.tiers import Tier
from replay.parsers.events import Status
from replay.reports.brief.sections import EVERY_SECTION
from replay.session.steps import Step
from replay.standing.grounds import Standing
from replay.tui.commands import reading, searching
from replay.tui.commands.replies import Ask, Option, Reply, Sheet, menu
from replay.tui.drawing.code import Text
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.query import FIELDS, kind_of, term
from replay.tui.state.review_state import ReviewState, Scope, Stop, Tab
from replay.tui.views.step_detail import raw_blocks


def scope(state: ReviewState) -> Reply:
    if not state.has_step:
        return reading.choose_diff(state) if state.ready else None
    scopes = list(Scope)
    state.scope = scopes[(scopes.index(state.scope) + 1) % len(scopes)]
    return None


def split(state: ReviewState) -> Reply:
    state.split = not state.split
    state.revise()
    if state.is_reading:
        state.reading.go_to(state.reading.at)
    if not state.split:
        return "Diffs are unified."
    return f"Diffs are side by side. {state.keys['zoom']} gives them the whole width."


def other_pane(state: ReviewState) -> Reply:
    state.in_detail = not state.in_detail
    return None


def zoom(state: ReviewState) -> Reply:
    state.zoomed = state.in_detail = not state.zoomed
    return None


def raw(state: ReviewState) -> Reply:
    if isinstance(state.pointed, DiffLine) and (line := state.pointed.line):
        return Sheet(f"{state.pointed.path}:{line.new or line.old or ''}", [Text(line.text, state.mask)])
    step = state.pointed if isinstance(state.pointed, Step) else state.step if state.has_step else None
    return Sheet(f"Step {step.number} as logged", raw_blocks(state, step)) if step else None


def fold(state: ReviewState) -> Reply:
    if state.is_on_code:
        return reading.fold_file(state)
    if state.tab is Tab.BRIEF:
        return fold_all(state)
    if state.query:
        return "Folds are set aside during a search. Esc ends it."
    if state.step:
        state.tab, state.step = Tab.STEPS, state.outline.toggle(state.step)
        state.revise()
    return None


def fold_all(state: ReviewState) -> Reply:
    if state.is_reading:
        return reading.fold_files(state)
    if state.tab is Tab.BRIEF:
        state.unfolded = set() if state.unfolded else set(EVERY_SECTION)
        state.revise()
        return None
    outline, turns = state.outline, list(state.audit.timeline.turns)
    if all(turn.steps[0] in outline.folded for turn in turns if turn.steps):
        outline.folded.clear()
        outline.folded_runs.clear()
        outline.rebuild()
    elif state.step:
        outline.fold(turns)
        state.step = state.step.turn.steps[0]
    state.tab = Tab.STEPS
    state.search("")
    return None


def uncounted(state: ReviewState) -> Reply:
    if all(finding.counts for finding in state.audit.findings):
        return "There are no other findings: none is suppressed, for information or on another branch."
    state.uncounted = not state.uncounted
    state.revise()
    return f"Findings that do not count are {'listed' if state.uncounted else 'hidden'}."


def ask_search(state: ReviewState) -> Reply:
    if state.is_reading:
        return searching.ask_search(state)
    hint = f'words, "a phrase", {" ".join(f"{field}:" for field in FIELDS)}'
    return Ask("Search the steps", partial(_search, state), state.query.text, hint)


def choose_filter(state: ReviewState) -> Reply:
    def submenu(key: str, label: str, field: str) -> Option:
        return Option(key, label, partial(_values_menu, state, label, field))

    def only(key: str, label: str, text: str) -> Option:
        return Option(key, label, partial(_search, state, text), text)

    options = [
        submenu("t", "By kind…", "kind"),
        submenu("f", "By file…", "file"),
        submenu("s", "By what was said of it…", "standing"),
        submenu("r", "By finding…", "finding"),
        submenu("p", "By access needed…", "tier"),
        only("!", "Flagged steps", "finding:any"),
        only("x", "Failed or denied", f"status:{Status.FAILED} status:{Status.DENIED}"),
        only("a", "With notes", "is:noted"),
    ]
    if state.review.latest:
        options.append(only("n", "New since the last sign-off", "is:new"))
    if state.query:
        options.append(only("o", "Everything again", ""))
    return menu("Show only", options)


def present(state: ReviewState) -> Reply:
    state.presenting = state.mask.anonymous = not state.presenting
    state.mask.lifted = state.playing = False
    state.revise()
    if state.presenting:
        return tour(state)
    if state.tab is Tab.TOUR:
        state.open_tab(Tab.BRIEF)
    return None


def tour(state: ReviewState) -> Reply:
    state.switch_to(state.reading.whole)
    state.open_tab(Tab.TOUR)
    state.select(state.subject if state.subject in state.stops else Stop.BRIEF)
    return None


def reveal(state: ReviewState) -> Reply:
    def lift(lifted: bool) -> Reply:
        state.mask.lifted = lifted
        state.revise()
        return f"Secrets are shown. {state.keys['reveal']} hides them again." if lifted else "Secrets are masked."

    if state.mask.lifted:
        return lift(False)
    options = [Option("n", "Keep them masked", lambda: None), Option("!", "Reveal them", partial(lift, True))]
    return menu(
        "Reveal secrets?", options, "Anyone who sees this screen will see them. Exports and records stay masked."
    )


def _search(state: ReviewState, text: str) -> Reply:
    state.tab, state.in_detail = Tab.STEPS, False
    state.search(text)
    return None


def _values_menu(state: ReviewState, label: str, field: str) -> Reply:
    options = [
        Option("", state.mask.line(value), partial(_search, state, term(field, value)))
        for value in dict.fromkeys(_values(state, field))
    ]
    return menu(label.rstrip("…"), options) if options else "This session has none."


def _values(state: ReviewState, field: str) -> Iterable[str]:
    """Those that occur."""
    audit, timeline = state.audit, state.audit.timeline
    if field == "file":
        return [*state.shipped, *(file.path for files in state.other_files.values() for file in files)]
    if field == "finding":
        return (finding.rule for finding in state.marks.findings if finding.steps)
    if field == "standing":
        return sorted(
            {audit.report.actions[action].grounds.standing for action in timeline.actions}, key=list(Standing).index
        )
    if field == "tier":
        return sorted({audit.report.actions[action].tier for action in timeline.actions}, key=list(Tier).index)
    return (kind for kind, _ in Counter(map(kind_of, timeline.steps)).most_common())
