"""Every command of the review screen, once. Bindings, the help sheet and the command palette are made from this."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from replay.policy.user_config import config_path
from replay.review.remarks import Choice
from replay.tui.commands import concerns, deciding, editor, exporting, moving, noting, reading, signing, viewing
from replay.tui.commands.concerns import or_else
from replay.tui.commands.replies import Reply, Sheet
from replay.tui.drawing.blocks import GAP, Block, heading, paragraph, remark
from replay.tui.drawing.spans import Span
from replay.tui.state.keys import key_label
from replay.tui.state.review_state import ReviewState, Tab
from replay.tui.views import words

_KEY_WIDTH = 15


class Command(NamedTuple):
    # `state/keys.py` gives its keys.
    name: str
    title: str
    # A function of the state, or else one of the screen's own actions.
    run: Callable[[ReviewState], Reply] | str
    # Works while the log is still loading.
    early: bool = False


def _both(noun: str, titles: tuple[str, str], run: Callable[..., Reply], *, early: bool = False) -> list[Command]:
    ways = zip(("next", "previous"), titles, (1, -1), strict=True)
    return [Command(f"{name}-{noun}", title, partial(run, direction=way), early) for name, title, way in ways]


def _tab(tab: Tab, title: str) -> Command:
    return Command(tab.lower(), title, partial(ReviewState.open_tab, tab=tab), early=True)


def _second_opinion(state: ReviewState) -> Reply:
    from replay.tui.commands.consulting import second_opinion

    return second_opinion(state)


def help_sheet(state: ReviewState) -> Sheet:
    def line(lead: Span, text: str, name: str = "") -> Block:
        return paragraph(Span(text), Span(f"  {name}", "faint"), lead=[lead._replace(text=lead.text.ljust(_KEY_WIDTH))])

    keys = state.keys
    advice = (
        f"Read the brief, then the diff under {keys['changes']}, marking each hunk with {keys['viewed']}. Decide the "
        f"findings under {keys['findings']}, and sign off with {keys['sign-off']}."
    )
    blocks = [paragraph(Span(advice)), GAP]
    for name, group in GROUPS.items():
        leads = (Span(key_label(" ".join(keys.by_command[command.name])), "link strong") for command in group)
        lines = (line(lead, command.title, command.name) for lead, command in zip(leads, group, strict=True))
        blocks += [heading(name), *lines, GAP]
    signs = [(Span(sign, f"{level} strong"), f"A finding: {level}") for level, sign in words.SEVERITY_SIGNS.items()]
    signs += [(sign, f"Decided: {choice.label}") for choice, sign in words.CHOICES.items()]
    signs += [
        (words.NOTE, "Has a note"),
        (words.CONCERN, "A model has a concern about it"),
        (Span("○ ◐ ✓ ▸", "muted"), "A file: not viewed, partly viewed, viewed, folded"),
        (Span("←12 ? ·", "link"), "A changed line: step 12 wrote it, no step did, it was only re-spaced"),
        (Span("▁▂▃▅", "muted"), "In the timeline bar: talk, reads, commands, edits"),
    ]
    remapping = remark(
        f"To change a key, give it to the command's name under [keys] in {state.mask.line(str(config_path()))}."
    )
    return Sheet("Keys", [*blocks, heading("Signs"), *(line(*sign) for sign in signs), GAP, remapping])


_accept = or_else(noting.take_up, noting.accept)
_dismiss = or_else(concerns.dismiss, partial(deciding.decide, choice=Choice.DISMISS))
_fix = or_else(concerns.block, partial(deciding.decide, choice=Choice.FIX))

GROUPS: dict[str, list[Command]] = {
    "Move": [
        Command("down", "Down", "in_pane('move(1)')"),
        Command("up", "Up", "in_pane('move(-1)')"),
        Command("page-down", "Down a page", "in_pane('page(1)')"),
        Command("page-up", "Up a page", "in_pane('page(-1)')"),
        Command("top", "To the start", "in_pane('edge(-1)')"),
        Command("bottom", "To the end", "in_pane('edge(1)')"),
        Command("open", "Open, follow a link, or go to the step that wrote a line", "in_pane('choose')"),
        *_both("hunk", ("Next hunk", "Previous hunk"), reading.next_hunk),
        *_both("section", ("Next turn or file", "Previous turn or file"), moving.section, early=True),
        *_both("step", ("Next step", "Previous step"), moving.step, early=True),
        *_both("finding", ("Next undecided finding, or next match", "Previous finding or match"), moving.finding),
        *_both("flagged", ("Next flagged step", "Previous flagged step"), moving.flagged),
        Command("go-to-step", "Go to a step number", moving.ask_step, early=True),
        Command("play", "Play or pause. In the diff, replay the steps behind the hunk", moving.play, early=True),
        Command("more", "More context in the diff, or play faster", partial(moving.more, direction=1), early=True),
        Command("less", "Less context, or play slower", partial(moving.more, direction=-1), early=True),
        Command("search", "Search the diff, or the steps", viewing.ask_search, early=True),
        Command("filter", "Filter the steps by kind, file or finding", viewing.choose_filter),
        Command("other-pane", "Switch between the list and the detail", viewing.other_pane, early=True),
        Command("scroll-down", "Scroll the detail down", "scroll_detail(1)"),
        Command("scroll-up", "Scroll the detail up", "scroll_detail(-1)"),
        Command("back", "Go back from a jump", moving.back, early=True),
        Command("escape", "Stop playing, leave the detail, or end the search", moving.escape, early=True),
    ],
    "View": [
        _tab(Tab.BRIEF, "Brief: what was asked, and what came of it"),
        _tab(Tab.CHANGES, "Changes: the diff in reading order"),
        _tab(Tab.STEPS, "Steps"),
        _tab(Tab.FINDINGS, "Findings"),
        Command("diff", "Which diff: by commit or since the sign-off; a step's, or so far", viewing.scope, early=True),
        Command("side-by-side", "Side by side or unified", viewing.split, early=True),
        Command("white-space", "Ignore white space, or show it", reading.toggle_white_space),
        Command("zoom", "Zoom: one pane at a time", viewing.zoom, early=True),
        Command("raw", "The raw log entry, or a long line in full", viewing.raw, early=True),
        Command("fold", "Fold or unfold the file, turn, run or subagent", viewing.fold),
        Command("fold-all", "Fold or unfold every file, turn or part of the brief", viewing.fold_all),
        Command("uncounted", "List suppressed and info findings too", viewing.uncounted),
        Command("editor", "Open the line in your editor", editor.open_line),
        Command("theme", "Next theme", "next_theme"),
    ],
    "Review": [
        Command("viewed", "Mark the hunk as viewed, and go on", reading.mark_viewed),
        Command("file-viewed", "Mark the file as viewed, and go on", partial(reading.mark_viewed, whole_file=True)),
        Command("select-lines", "Select a range of lines for a note", reading.select_lines),
        Command("note", "Add a note on the line, hunk, step or finding", noting.add_note),
        Command(
            "blocking-note", "Add a note that blocks approval, or make one so", or_else(concerns.block, noting.block)
        ),
        Command("reply", "Reply to a note", noting.reply),
        Command("edit-note", "Edit a note", noting.edit_note),
        Command("delete-note", "Delete a note", noting.delete_note),
        Command("accept", "Accept the finding, resolve the note, or take up the concern", _accept),
        Command("dismiss", "Dismiss the finding or the concern", _dismiss),
        Command("fix", "Mark the finding as needing a fix", _fix),
        Command("accept-rule", "Accept all of its rule", partial(deciding.decide_rule, choice=Choice.ACCEPT)),
        Command("dismiss-rule", "Dismiss all of its rule", partial(deciding.decide_rule, choice=Choice.DISMISS)),
        Command("fix-rule", "Mark all of its rule for a fix", partial(deciding.decide_rule, choice=Choice.FIX)),
        Command("undo", "Take the decision back, or reopen the note", or_else(concerns.undo, noting.undo)),
        Command("second-opinion", "Ask a model for a second opinion, or stop asking", _second_opinion),
        Command("sign-off", "Sign off", signing.sign_off),
    ],
    "Share": [
        Command("copy-markdown", "Copy the audit as Markdown", exporting.copy_markdown),
        Command("export", "Export: read the Markdown, or write it to a file", exporting.export),
        Command("copy-fixes", "Copy what needs a fix as a prompt", exporting.copy_fixes),
        Command("adr", "Draft a decision record (ADR)", exporting.adr),
        Command("present", "Present on a shared screen", viewing.present),
        Command("tour", "Guided tour", viewing.tour),
        Command("hand-over", "Hand over to the next reviewer", deciding.hand_over),
        Command("reveal", "Reveal or mask secrets", viewing.reveal),
    ],
    "Other": [
        Command("help", "Help. ctrl+p finds a command by name", help_sheet, early=True),
        Command("quit", "Quit: everything is saved", "leave"),
    ],
}
COMMANDS = {command.name: command for group in GROUPS.values() for command in group}
