"""Writing the record that was previewed, and committing it."""

from functools import partial

from replay.review import signoff
from replay.review.committing import is_checked_out
from replay.tui.commands.replies import Copy, Handover, Option, Reply, Sheet
from replay.tui.drawing.blocks import GAP, paragraph, remark
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState, Tab

_SHORT_ID = 8


def write_record(state: ReviewState, previewed: signoff.Preview) -> Reply:
    done = signoff.sign_off(state.review, previewed)
    verdict, command = done.record.verdict.label.capitalize(), done.commit.command
    state.message, state.up_to_date = "", state.review.is_current
    state.parting = [f"{verdict}. Wrote {done.path}", "Commit it with:", f"  {command}"]
    del state.reading
    state.compare(state.reading.whole)
    state.revise()
    if state.tab is not Tab.TOUR:
        state.open_tab(Tab.BRIEF)

    options = [Option("c", "copy the command", lambda: Copy(command, "the command"))]
    how = "Commit it on the branch under review with this command, which is printed again when you quit:"
    if state.audit.target and is_checked_out(state.audit.target):
        options.insert(0, Option("C", "commit it", partial(_start_commit, state, done)))
        how = "C commits it with this command, and runs no hook. The command is printed again when you quit:"
    blocks = [
        paragraph(Span(f"Wrote {done.record.path}{', and its signature' if done.record.signature else ''}.")),
        *(paragraph(Span(state.mask.line(warning), "medium")) for warning in done.warnings),
        GAP,
        remark(how),
        paragraph(Span(state.mask(command), "run")),
    ]
    return Sheet(verdict, blocks, options)


def _start_commit(state: ReviewState, done: signoff.SignedOff) -> Reply:
    if done.commit.needs_terminal:
        announcement = "Committing the audit record. You may be asked for your passphrase."
        return Handover(announcement, partial(_commit, state, done))
    return _commit(state, done)


def _commit(state: ReviewState, done: signoff.SignedOff) -> Reply:
    assert state.audit.target
    if not is_checked_out(state.audit.target):
        return "Another branch has been checked out since, so nothing was committed."
    committed = f"Committed the record as {done.commit.make()[:_SHORT_ID]}. Share it with: git push"
    state.parting[1:] = [committed]
    return committed
