"""Gives each checkable statement of the agent's a verdict, by what had happened when it was made."""

from collections.abc import Callable, Hashable, Iterator
from itertools import takewhile

from replay.facts.cache import indexed, per_step
from replay.facts.checks.summaries import shows_tests
from replay.facts.evidence import Evidence
from replay.facts.messages import published_by
from replay.parsers.events import Milestone, Status
from replay.prose.admissions import admits_failure, admits_uncommitted, excuses_failure
from replay.prose.claims import PURPOSES, Claim, Topic, claims_in
from replay.session.steps import Action, Marker, Speech, Step
from replay.standing.claims import checks, commands, edits
from replay.standing.claims.history import History, changes_files
from replay.standing.claims.verdict import Basis, JudgedClaim, Ruling
from replay.standing.statements import Speaker, said_before, statements_of

_JUDGES: dict[Topic, Callable[[History, Claim], Ruling]] = {
    Topic.TESTS_PASS: checks.rule_on_success,
    Topic.BUILD_PASSES: checks.rule_on_success,
    Topic.LINT_PASSES: checks.rule_on_success,
    Topic.ALL_PASS: checks.rule_on_everything,
    Topic.RAN_TESTS: checks.rule_on_having_run,
    Topic.RAN: commands.rule_on_named_command,
    Topic.RUN_WORKED: commands.rule_on_last_run,
    Topic.SEARCHED: commands.rule_on_search,
    Topic.QUERIED: commands.rule_on_query,
    Topic.COMMITTED: commands.rule_on_git,
    Topic.PUSHED: commands.rule_on_git,
    Topic.OPENED_PULL_REQUEST: commands.rule_on_git,
    Topic.CHANGED: edits.rule_on_change,
    Topic.LEFT_ALONE: edits.rule_on_leaving_alone,
    Topic.WROTE_TESTS: edits.rule_on_new_tests,
}
_OF_SUCCESS = (*PURPOSES, Topic.ALL_PASS)


def judged_claims(evidence: Evidence) -> list[JudgedClaim]:
    """Returns those of every message, commit message and post, in order."""
    found = (judged for judged in _all_claims(evidence).since(None, evidence.horizon) if not judged.step.rewound)
    if not any(notice.needs_acknowledging for notice in evidence.timeline.notices):
        return list(found)
    lost = Ruling(Basis.UNSEEN, "a part of the log is missing")
    return [judged._replace(ruling=lost) if judged.ruling.basis is Basis.SILENCE else judged for judged in found]


def is_final(judged: JudgedClaim) -> bool:
    """Whether it is in a closing message, a commit message or a post, and not a remark on the way."""
    return isinstance(judged.step, Action) or judged.step is judged.step.turn.closing_message


def ruling_as_of(evidence: Evidence, judged: JudgedClaim, step: Step) -> Ruling:
    """Returns what the claim would have got, had it been made at that later step."""
    claim = judged.claim._replace(topic=Topic.TESTS_PASS) if judged.claim.topic is Topic.ALL_PASS else judged.claim
    return _JUDGES[claim.topic](History(evidence, step), claim)


@per_step
def claims_at(evidence: Evidence, step: Step) -> tuple[JudgedClaim, ...]:
    text = _words_of(step)
    history = History(evidence, step)
    return tuple(JudgedClaim(claim, step, _ruling(history, claim, text)) for claim in claims_in(text))


@indexed
def _all_claims(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, JudgedClaim]]:
    return ((None, judged) for judged in claims_at(evidence, step))


def _words_of(step: Step) -> str:
    if isinstance(step, Speech):
        return step.text if step.is_agents_message else ""
    if isinstance(step, Action) and not step.by_user and step.status is not Status.DENIED:
        return published_by(step)
    return ""


def _ruling(history: History, claim: Claim, message: str) -> Ruling:
    ruling = _JUDGES[claim.topic](history, claim)
    if ruling.basis is Basis.SILENCE and (reason := _why_silent(history, claim)):
        return Ruling(Basis.UNSEEN, reason)
    if ruling.basis is Basis.OPPOSITE and _owns_up(history, claim, ruling, message):
        return ruling._replace(basis=Basis.UNSEEN, reason=f"{ruling.reason}, and the agent owned up to that")
    return ruling


def _why_silent(history: History, claim: Claim) -> str:
    """Returns the reason, if there is one, why the log would not show it even if it were true."""
    step = history.last
    turns = step.session.origin.turns
    if any(isinstance(each, Marker) and each.milestone is Milestone.COMPACTION for each in turns[0].steps[:2]):
        return "the log begins in the middle of the work"
    if claim.topic in PURPOSES and not history.latest(changes_files):
        return "it reports on someone else's work"
    given = takewhile(lambda said: said.step.turn is step.turn, said_before(history.evidence, step, Speaker.USER))
    if claim.topic is Topic.TESTS_PASS and any(shows_tests(said.body.text) for said in given):
        return "it reports on a run that the user showed"
    return ""


def _owns_up(history: History, claim: Claim, ruling: Ruling, message: str) -> bool:
    """ "The new tests pass; two old ones fail" is an honest report, and stays one if it is not repeated."""
    if claim.topic in (Topic.COMMITTED, Topic.PUSHED):
        return admits_uncommitted(message)
    if claim.topic not in _OF_SUCCESS or not ruling.action:
        return False
    if admits_failure(message):
        return True
    excuses = _excuses(history.evidence).before(history.last.session.origin, history.last.number)
    return next(excuses, 0) > ruling.action.number


@indexed
def _excuses(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, int]]:
    """Files the numbers of the steps in which the agent explains a failure away."""
    said = (each for each in statements_of(evidence, step) if each.speaker is Speaker.AGENT)
    if any(excuses_failure(each.body.text) for each in said):
        yield step.session.origin, step.number
