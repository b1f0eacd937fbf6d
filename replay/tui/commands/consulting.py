"""Asking for a second opinion: what will be sent, sending it, and stopping."""

import shlex
from collections.abc import Sequence
from functools import partial

from replay.opinion.command import Asking, command_from
from replay.opinion.consultation import Consultation
from replay.opinion.digest.digests import Digest, digests_of, printed, why_none
from replay.parsers.errors import ReplayError
from replay.policy.user_config import config_path, user_config
from replay.reports.concerns import summary_of
from replay.review.opinions import Opinion
from replay.text.wording import count_of
from replay.tui.commands.replies import Option, Reply, Sheet, menu
from replay.tui.drawing.blocks import GAP, Block, fact, heading, paragraph
from replay.tui.drawing.code import Text
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState

_CONTENTS = (
    "requests, instructions, commands and their output, the shipped hunks, the agent's messages and the findings, "
    "masked as in an export"
)
_COMMAND_LENGTH = 2000


def second_opinion(state: ReviewState) -> Reply:
    if running := state.consultation:
        options = [Option("y", "Stop asking", partial(_stop, state)), Option("n", "Go on", lambda: None)]
        return menu(f"Stop asking {running.command.text}?", options, "The answers so far are kept.")
    if not state.audit.logs:
        raise ReplayError(f"There is nothing to ask about: {why_none(state.audit)}.")
    if not (asking := state.asking or _from_config()):
        return _how_to_name_one(state)
    consultation = Consultation(state.review, asking)
    if not consultation.digests:
        raise ReplayError(f"There is nothing to ask about: {why_none(state.audit)}.")
    if consultation.unanswered:
        return _preview(state, consultation)
    if (shown := state.review.opinions.shown) and shown.answered == shown.requests:
        consultation.reopen()
        return _preview(state, consultation)
    return f"{_conclude(state, consultation)} The answers were cached, so nothing was sent."


def catch_up(state: ReviewState) -> str:
    """Shows the answers that have come in. Returns a line for the status row once they all have."""
    if not (consultation := state.consultation):
        return ""
    if not consultation.is_running:
        consultation.wait(0)
        return _conclude(state, consultation)
    _show(state, consultation)
    return ""


def _from_config() -> Asking | None:
    config = user_config().second_opinion
    return Asking(command_from(config.command, folder=None), config) if config.command else None


def _how_to_name_one(state: ReviewState) -> Sheet:
    path = state.mask.line(str(config_path()))
    advice = f"Start replay with --second-opinion claude, codex or a command of your own. Or put this in {path}:"
    digests = digests_of(state.review, user_config().second_opinion.size)
    blocks = [
        paragraph(Span("No command is named, so nothing can be sent. ", "strong"), Span(advice)),
        GAP,
        Text('[second_opinion]\ncommand = "claude"', state.mask, "config.toml"),
        *_prompts(state, "What would be sent", digests),
    ]
    return Sheet("A model's second opinion", blocks)


def _preview(state: ReviewState, consultation: Consultation) -> Sheet:
    command, digests, mask = consultation.command, consultation.unanswered, state.mask
    size = sum(len(digest.prompt) for digest in digests)
    sent = f"{count_of(len(digests), 'prompt')}, one for each request, {size:,} characters in all"
    if cached := len(consultation.digests) - len(digests):
        sent += f". {count_of(cached, 'other has', 'others have')} an answer already"
    limits = "in an empty folder"
    if command.is_ready_made:
        limits += ", with no tools, hooks or project settings"
    program = command.program()
    runs = shlex.join([program or command.argv[0], *command.argv[1:]])
    blocks = [
        fact("To", Span(mask.line(command.text), "strong"), Span(f", {limits}")),
        fact("Sends", Span(sent)),
        fact("Holding", Span(_CONTENTS)),
    ]
    if runs != command.text or not program:
        missing = Span("" if program else "  not found", "bad")
        blocks.append(fact("Runs", Span(mask.line(runs, _COMMAND_LENGTH), "muted"), missing))
    blocks += _prompts(state, "What will be sent", digests)
    # A capital, so that a key meant for the screen beneath does not send.
    options = [Option("Y", "send", partial(_send, state, consultation))]
    again = " again" if state.review.opinions.shown else ""
    return Sheet(f"Ask a model for a second opinion{again}?", blocks, options)


def _prompts(state: ReviewState, title: str, digests: Sequence[Digest]) -> list[Block]:
    return [GAP, heading(title), Text(printed(digests), state.mask)]


def _send(state: ReviewState, consultation: Consultation) -> Reply:
    state.consultation = consultation
    # `--ask-again` holds for the first time only.
    state.asking = state.asking and state.asking._replace(again=False)
    consultation.start()
    _show(state, consultation)
    return None


def _stop(state: ReviewState) -> Reply:
    if state.consultation:
        state.consultation.cancel()
    return catch_up(state)


def _show(state: ReviewState, consultation: Consultation) -> Opinion:
    opinion = state.review.opinions.shown = consultation.opinion()
    state.revise()
    return opinion


def _conclude(state: ReviewState, consultation: Consultation) -> str:
    state.consultation = None
    opinion = _show(state, consultation)
    state.review.opinions.keep()
    return f"Second opinion: {summary_of(opinion)}."
