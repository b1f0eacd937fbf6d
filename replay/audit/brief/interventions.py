"""Where the user stepped in."""

from collections.abc import Iterator

from replay.audit.brief.brief import A_PLAN, A_QUESTION, Intervening, Intervention
from replay.facts.evidence import Evidence
from replay.parsers.events import Milestone, Status
from replay.prose.corrections import is_correction
from replay.session.steps import Action, Marker, Speech, Step, Turn
from replay.standing.request_in_force import leans_on_earlier_words
from replay.standing.statements import answered_by, previous_turn

_BY_MILESTONE = {Milestone.INTERRUPT: Intervening.INTERRUPTED, Milestone.REWIND: Intervening.REWOUND}
_ACTION_LENGTH = 80
_WORDS_LENGTH = 240


def interventions_in(evidence: Evidence) -> Iterator[Intervention]:
    """In order. A refusal, the interruption that it causes and the words that follow are one."""
    turns = evidence.timeline.turns
    next_prompts = {previous_turn(turn): turn.prompt for turn in turns}
    for turn in turns:
        if turn.prompt and turn.prompt not in evidence.context and _corrects(turn):
            yield Intervention(Intervening.CORRECTED, turn.prompt, "", evidence.quote(turn.prompt.text, _WORDS_LENGTH))
        for kind, step in _stops_in(turn):
            if step not in evidence.context:
                yield _intervention(evidence, kind, step, next_prompts.get(turn) if _is_last_word(step) else None)


def _corrects(turn: Turn) -> bool:
    """Words that follow a stop are shown with that."""
    previous, question = previous_turn(turn), answered_by(turn)
    if not (turn.prompt and previous) or any(_is_last_word(step) for _, step in _stops_in(previous)):
        return False
    return is_correction(turn.prompt.text, question.text if question else "")


def _stops_in(turn: Turn) -> Iterator[tuple[Intervening, Step]]:
    just_refused = False
    for step in turn.steps:
        if isinstance(step, Action):
            is_refused = step.status is Status.DENIED and step.decided_by == "user"
            # Calls that were made together are turned down together.
            if is_refused and not just_refused:
                yield Intervening.REFUSED, step
            just_refused = is_refused
        elif isinstance(step, Marker) and step.milestone in _BY_MILESTONE and not (just_refused or step.subagent):
            yield _BY_MILESTONE[step.milestone], step


def _is_last_word(stop: Step) -> bool:
    """Whether the agent did nothing more in that turn."""
    return all(action.number <= stop.number or action.status is Status.DENIED for action in stop.turn.actions)


def _intervention(evidence: Evidence, kind: Intervening, step: Step, next_prompt: Speech | None) -> Intervention:
    words = next_prompt.text if next_prompt and not leans_on_earlier_words(next_prompt.text) else ""
    if not isinstance(step, Action):
        return Intervention(kind, step, "", evidence.quote(words, _WORDS_LENGTH))
    if step.proposal:
        action = A_QUESTION if step.is_question else A_PLAN
    else:
        action = evidence.quote(step.target if step.command else f"{step.verb} {step.target}", _ACTION_LENGTH)
    return Intervention(kind, step, action, evidence.quote(step.answer or words, _WORDS_LENGTH))
