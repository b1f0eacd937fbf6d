"""Every key of the review screen, once. Bindings, the help sheet and the command palette are made from this."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from replay.review.remarks import Choice
from replay.tui.commands import annotating, exporting, moving, signing, viewing
from replay.tui.commands.replies import Reply, Sheet
from replay.tui.drawing.blocks import GAP, Block, heading, paragraph
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState, Tab
from replay.tui.views import words


class Command(NamedTuple):
    # Separated by spaces, as Textual names them.
    keys: str
    title: str
    # A function of the state, or else one of the screen's own actions.
    run: Callable[[ReviewState], Reply] | str
    # Works while the log is still loading.
    early: bool = False


def _both(
    keys: tuple[str, str], titles: tuple[str, str], run: Callable[..., Reply], *, early: bool = True
) -> list[Command]:
    return [
        Command(key, title, partial(run, direction=way), early)
        for key, title, way in zip(keys, titles, (1, -1), strict=True)
    ]


def _tab(key: str, tab: Tab, title: str) -> Command:
    return Command(key, title, partial(ReviewState.open_tab, tab=tab), early=True)


GROUPS: dict[str, list[Command]] = {
    "Move": [
        *_both(("l right", "h left"), ("Next step", "Previous step"), moving.step),
        *_both(("n", "N"), ("Next undecided finding, worst first", "Previous finding"), moving.finding, early=False),
        *_both((">", "<"), ("Next flagged step", "Previous flagged step"), moving.flagged, early=False),
        *_both(("]", "["), ("Next turn", "Previous turn"), moving.turn),
        Command("g :", "Go to a step number", moving.ask_step, early=True),
        Command("space", "Play or pause", moving.play, early=True),
        *_both(("+ =", "-"), ("Play faster", "Play slower"), moving.speed),
        Command("/", "Search the steps", viewing.ask_search, early=True),
        Command("o", "Filter: show only a kind, file, standing or finding", viewing.choose_filter),
        Command("tab shift+tab", "Switch between the list and the detail", viewing.other_pane, early=True),
        Command("J", "Scroll the detail down", "scroll_detail(1)"),
        Command("K", "Scroll the detail up", "scroll_detail(-1)"),
        Command("b backspace", "Go back from a jump", moving.back, early=True),
        Command("escape", "Stop playing, leave the detail, or end the search", moving.escape, early=True),
    ],
    "View": [
        _tab("1", Tab.STEPS, "Steps"),
        _tab("2", Tab.FINDINGS, "Findings"),
        _tab("3", Tab.FILES, "Files"),
        _tab("4", Tab.LEDGER, "Ledger: said, did, shipped"),
        _tab("5", Tab.DECISIONS, "Decisions that are costly to reverse"),
        _tab("6", Tab.SUMMARY, "Summary: notices, permission tiers, notes"),
        Command("d", "Diff: this step, so far, final", viewing.scope, early=True),
        Command("s", "Side by side or unified", viewing.split, early=True),
        Command("z", "Zoom: one pane at a time", viewing.zoom, early=True),
        Command("r", "Raw record of the step, or a long line in full", viewing.raw, early=True),
        Command("c", "Fold the turn or subagent", viewing.fold),
        Command("C", "Fold every turn", viewing.fold_all),
        Command("i", "List suppressed and info findings too", viewing.uncounted),
        Command("T", "Next theme", "next_theme"),
    ],
    "Review": [
        Command("a", "Add a note on the step, finding or line", annotating.add_note),
        Command("e", "Edit a note", annotating.edit_note),
        Command("D delete", "Delete a note", annotating.delete_note),
        Command("y", "Accept the finding", partial(annotating.decide, choice=Choice.ACCEPT)),
        Command("x", "Dismiss the finding", partial(annotating.decide, choice=Choice.DISMISS)),
        Command("f", "Mark the finding as needing a fix", partial(annotating.decide, choice=Choice.FIX)),
        Command("Y", "Accept the rule's undecided findings", partial(annotating.decide_rule, choice=Choice.ACCEPT)),
        Command("X", "Dismiss the rule's undecided findings", partial(annotating.decide_rule, choice=Choice.DISMISS)),
        Command(
            "F", "Mark the rule's undecided findings for a fix", partial(annotating.decide_rule, choice=Choice.FIX)
        ),
        Command("u", "Take the decision back", annotating.undecide),
        Command("S", "Sign off", signing.sign_off),
    ],
    "Share": [
        Command("m", "Copy the audit as Markdown", exporting.copy_markdown),
        Command("E", "Export: read the Markdown, or write it to a file", exporting.export),
        Command("p", "Copy what needs a fix as a prompt", exporting.copy_fixes),
        Command("A", "Draft a decision record (ADR)", exporting.adr),
        Command("P", "Present on a shared screen", viewing.present),
        Command("t", "Guided tour", viewing.tour),
        Command("w", "Hand over to the next reviewer", annotating.hand_over),
        Command("R", "Reveal or mask secrets", viewing.reveal),
    ],
    "Other": [
        Command("?", "Help", lambda _: help_sheet(), early=True),
        Command("ctrl+p", "Command palette", "app.command_palette"),
        Command("q", "Quit: everything is saved", "leave"),
    ],
}
COMMANDS = [command for group in GROUPS.values() for command in group]

# The panes' own.
PANE_KEYS = {
    "j down": "Down",
    "k up": "Up",
    "pagedown ctrl+d": "Down a page",
    "pageup ctrl+u": "Up a page",
    "home": "To the start",
    "end G": "To the end",
    "enter": "Open, follow a link, or go to the step that wrote a line",
}
_SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc", "pagedown": "pgdn", "pageup": "pgup"}
_KEY_WIDTH = 15


def key_label(keys: str) -> str:
    return " ".join(_SYMBOLS.get(key, key) for key in keys.split())


def help_sheet() -> Sheet:
    def line(lead: Span, text: str) -> Block:
        return paragraph(Span(text), lead=[lead._replace(text=lead.text.ljust(_KEY_WIDTH))])

    sections = {name: {command.keys: command.title for command in group} for name, group in GROUPS.items()}
    sections["Move"] = PANE_KEYS | sections["Move"]
    blocks = [paragraph(Span("Go through the findings with n, decide each with y, x or f, and sign off with S.")), GAP]
    for name, keys in sections.items():
        blocks += [heading(name), *(line(Span(key_label(key), "link strong"), text) for key, text in keys.items()), GAP]
    signs = [(Span(sign, f"{level} strong"), f"A finding: {level}") for level, sign in words.SEVERITY_SIGNS.items()]
    signs += [(sign, f"Decided: {choice.label}") for choice, sign in words.CHOICES.items()]
    signs += [(words.NOTE, "Has a note"), (Span("▁▂▃▅", "muted"), "In the scrubber: talk, reads, commands, edits")]
    return Sheet("Keys", [*blocks, heading("Signs"), *(line(*sign) for sign in signs)])
