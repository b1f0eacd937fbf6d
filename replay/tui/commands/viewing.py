"""Choosing what is shown."""

from collections import Counter
from collections.abc import Iterable
from functools import partial

from replay.parsers.events import Status
from replay.rules.standing import Standing
from replay.rules.tiers import Tier, tier_of
from replay.tui.commands.replies import Ask, Option, Reply, Sheet, menu
from replay.tui.drawing.code import Text
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.desk import Desk, Scope, Stop, Tab
from replay.tui.state.query import FIELDS, kind_of, term
from replay.tui.views.step_detail import raw_blocks


def scope(desk: Desk) -> Reply:
    scopes = list(Scope)
    desk.scope = scopes[(scopes.index(desk.scope) + 1) % len(scopes)]
    return None


def split(desk: Desk) -> Reply:
    desk.split = not desk.split
    desk.revise()
    return "Diffs are side by side. z gives them the whole width." if desk.split else "Diffs are unified."


def other_pane(desk: Desk) -> Reply:
    desk.in_detail = not desk.in_detail
    return None


def zoom(desk: Desk) -> Reply:
    desk.zoomed = desk.in_detail = not desk.zoomed
    return None


def raw(desk: Desk) -> Reply:
    if isinstance(desk.pointed, DiffLine) and (line := desk.pointed.line):
        return Sheet(f"{desk.pointed.path}:{line.new or line.old or ''}", [Text(line.text, desk.veil)])
    return Sheet(f"Step {desk.step.number} as logged", raw_blocks(desk, desk.step)) if desk.step else None


def fold(desk: Desk) -> Reply:
    if desk.query:
        return "Folds are set aside during a search. Esc ends it."
    if desk.step:
        desk.tab, desk.step = Tab.STEPS, desk.outline.toggle(desk.step)
        desk.revise()
    return None


def fold_all(desk: Desk) -> Reply:
    outline, turns = desk.outline, list(desk.audit.timeline.turns)
    if all(turn.steps[0] in outline.folded for turn in turns if turn.steps):
        outline.folded.clear()
        outline.folded_runs.clear()
        outline.rebuild()
    elif desk.step:
        outline.fold(turns)
        desk.step = desk.step.turn.steps[0]
    desk.tab = Tab.STEPS
    desk.search("")
    return None


def uncounted(desk: Desk) -> Reply:
    if all(finding.counts for finding in desk.audit.findings):
        return "There are no other findings: none is suppressed, for information or on another branch."
    desk.uncounted = not desk.uncounted
    desk.revise()
    return f"Findings that do not count are {'listed' if desk.uncounted else 'hidden'}."


def ask_search(desk: Desk) -> Reply:
    hint = f'words, "a phrase", {" ".join(f"{field}:" for field in FIELDS)}'
    return Ask("Search the steps", partial(_search, desk), desk.query.text, hint)


def choose_filter(desk: Desk) -> Reply:
    def submenu(key: str, label: str, field: str) -> Option:
        return Option(key, label, partial(_values_menu, desk, label, field))

    def only(key: str, label: str, text: str) -> Option:
        return Option(key, label, partial(_search, desk, text), text)

    options = [
        submenu("t", "By kind…", "kind"),
        submenu("f", "By file…", "file"),
        submenu("s", "By standing…", "standing"),
        submenu("r", "By finding…", "finding"),
        submenu("p", "By permission tier…", "tier"),
        only("!", "Flagged steps", "finding:any"),
        only("x", "Failed or denied", f"status:{Status.FAILED} status:{Status.DENIED}"),
        only("a", "With notes", "is:noted"),
        *[only("n", "New since the last sign-off", "is:new")] * bool(desk.review.latest),
        *[only("o", "Everything again", "")] * bool(desk.query),
    ]
    return menu("Show only", options)


def present(desk: Desk) -> Reply:
    desk.presenting = desk.veil.anonymous = not desk.presenting
    desk.veil.lifted = desk.playing = False
    desk.revise()
    if desk.presenting:
        return tour(desk)
    if desk.tab is Tab.TOUR:
        desk.open_tab(Tab.STEPS)
    return None


def tour(desk: Desk) -> Reply:
    desk.open_tab(Tab.TOUR)
    desk.select(desk.subject if desk.subject in desk.stops else Stop.TASK)
    return None


def reveal(desk: Desk) -> Reply:
    def lift(lifted: bool) -> Reply:
        desk.veil.lifted = lifted
        desk.revise()
        return "Secrets are shown. R hides them again." if lifted else "Secrets are masked."

    if desk.veil.lifted:
        return lift(False)
    options = [Option("n", "Keep them masked", lambda: None), Option("!", "Reveal them", partial(lift, True))]
    return menu(
        "Reveal secrets?", options, "Anyone who sees this screen will see them. Exports and records stay masked."
    )


def _search(desk: Desk, text: str) -> Reply:
    desk.tab, desk.in_detail = Tab.STEPS, False
    desk.search(text)
    return None


def _values_menu(desk: Desk, label: str, field: str) -> Reply:
    options = [
        Option("", desk.veil.line(value), partial(_search, desk, term(field, value)))
        for value in dict.fromkeys(_values(desk, field))
    ]
    return menu(label.rstrip("…"), options) if options else "This session has none."


def _values(desk: Desk, field: str) -> Iterable[str]:
    """Those that occur."""
    audit, timeline = desk.audit, desk.audit.timeline
    if field == "file":
        return (file.path for files in desk.files.values() for file in files)
    if field == "finding":
        return (finding.rule for finding in desk.marks.findings if finding.steps)
    if field == "standing":
        return sorted({audit.standing(action).standing for action in timeline.actions}, key=list(Standing).index)
    if field == "tier":
        return sorted({tier_of(audit.evidence, action) for action in timeline.actions}, key=list(Tier).index)
    return (kind for kind, _ in Counter(map(kind_of, timeline.steps)).most_common())
