"""The choices that shaped the work: the user's answers, approved plans, and what the agent settled alone."""

from collections.abc import Iterable, Iterator, Sequence

from replay.audit.brief.brief import Pick
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.parsers.titles import title_of
from replay.prose.reasons import stated_choices
from replay.session.steps import Action, Speech, Turn
from replay.standing.choices.chosen_door import Chooser, ChosenDoor

_LENGTH = 240


def picks_in(evidence: Evidence, turns: Sequence[Turn], doors: Iterable[ChosenDoor]) -> tuple[Pick, ...]:
    picks = [_from_door(door) for door in doors]
    for turn in turns:
        picks += (pick for action in turn.actions for pick in _put_to_the_user(evidence, action))
        if turn.closing_message:
            picks += _by_the_agent(evidence, turn.closing_message)
    in_review = (pick for pick in picks if pick.step not in evidence.context and not pick.step.rewound)
    return tuple(sorted(in_review, key=lambda pick: pick.step.number))


def approved_plan(actions: Sequence[Action]) -> str:
    """Returns the heading of the last, unmasked. Empty if there is none."""
    plans = (each for each in reversed(actions) if each.is_approved_plan)
    return next((title_of(plan.proposal).strip("# \n").partition("\n")[0] for plan in plans), "")


def _from_door(door: ChosenDoor) -> Pick:
    return Pick(
        door.summary, door.chosen_by, door.steps[0], door.quotation, door.reason, door.alternatives, door.record
    )


def _put_to_the_user(evidence: Evidence, action: Action) -> Iterator[Pick]:
    if not action.proposal or action.status is not Status.OK:
        return
    if not action.is_question:
        yield Pick(evidence.quote(approved_plan([action]), _LENGTH), Chooser.PLAN, action)
        return
    for question, answer in action.exchanges:
        others = action.passed_over(question, answer)
        summary, quotation = evidence.quote(question, _LENGTH), evidence.quote(answer, _LENGTH)
        yield Pick(summary, Chooser.USER, action, quotation, alternatives=tuple(map(evidence.quote, others)))


def _by_the_agent(evidence: Evidence, closing: Speech) -> Iterator[Pick]:
    """Its sentence holds the reason and the alternative, as far as it gave them."""
    if any(action.writes for action in closing.turn.work):
        for sentence in stated_choices(closing.text):
            yield Pick(evidence.quote(sentence, _LENGTH), Chooser.AGENT, closing)
