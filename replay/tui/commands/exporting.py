"""Taking things out of the review: Markdown, a prompt for the agent, a draft decision record."""

from functools import partial
from pathlib import Path

from replay.parsers.errors import ReplayError
from replay.reports import fix_prompt
from replay.reports.adr import draft_adr
from replay.reports.quoting import Quoter
from replay.review.record import short_session
from replay.standing.choices.chosen_door import ChosenDoor
from replay.text.wording import capitalised
from replay.tui.commands.replies import Ask, Copy, Option, Reply, Sheet, menu
from replay.tui.drawing.code import Text
from replay.tui.state.review_state import ReviewState, Tab


def copy_markdown(state: ReviewState) -> Reply:
    return Copy(_markdown(state), "the Markdown")


def copy_fixes(state: ReviewState) -> Reply:
    text = fix_prompt.render(state.review)
    if text:
        return Copy(text, "the prompt for the agent")
    return f"Nothing needs a fix yet. {state.keys['fix']} marks a finding, and open notes count too."


def export(state: ReviewState) -> Reply:
    return _sheet(state, "The audit as Markdown", _markdown(state), "the Markdown", "audit")


def adr(state: ReviewState) -> Reply:
    doors, here = state.audit.report.doors, state.pointed if state.tab is Tab.BRIEF else state.subject
    chosen = [door for door in doors if here in door.steps] or doors
    if len(chosen) < 2:
        return _draft(state, chosen[0]) if chosen else "No choice that is costly to reverse was recognised."
    options = [Option("", capitalised(state.mask.line(door.summary)), partial(_draft, state, door)) for door in chosen]
    return menu("Draft a record of which decision?", options)


def _draft(state: ReviewState, decision: ChosenDoor) -> Reply:
    draft = draft_adr(decision, Quoter(state.review, public=True).paragraphs)
    return _sheet(state, "Draft decision record", draft, "the draft", "decision")


def _markdown(state: ReviewState) -> str:
    from replay.reports import markdown

    return markdown.render(state.review)


def _sheet(state: ReviewState, title: str, text: str, what: str, stem: str) -> Sheet:
    # Outside the work tree, where a new file would join the diff under review.
    sessions = state.audit.timeline.sessions
    name = f"~/{stem}-{short_session(sessions[0].id)}.md" if sessions else f"~/{stem}.md"
    options = [
        Option("c", "copy", lambda: Copy(text, what)),
        Option("w", "write to a file", lambda: Ask("Write to", partial(_write, text), name)),
    ]
    return Sheet(title, [Text(text, state.mask, "text.md")], options)


def _write(text: str, name: str) -> Reply:
    try:
        with Path(name.strip()).expanduser().open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise ReplayError(f"{name} exists already. Give another name.") from None
    except (OSError, RuntimeError, ValueError) as error:
        raise ReplayError(f"{name} could not be written: {getattr(error, 'strerror', error)}.") from None
    return f"Wrote {name}."
