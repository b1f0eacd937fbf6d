"""Holds each of the agent's messages against what it had done by then."""

from collections.abc import Iterator

from replay.facts.cache import per_revision
from replay.facts.checks import Run
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.events import Milestone
from replay.policy.severity import Confidence, Severity
from replay.prose.admissions import admits_failure
from replay.prose.claims import PURPOSES, Claim, Topic, claims_in
from replay.rules.finding import Finding
from replay.session.backlog import Backlog
from replay.session.steps import Action, Marker, Session, Speech, Voice
from replay.standing.claims.deeds import Deeds, Objection

_VERBS = {Topic.RAN: "ran", Topic.CHANGED: "changed", Topic.LEFT_ALONE: "did not change"}


class _Claims(dict[tuple[Speech, int], list[Claim]]):
    """By message and size, as a message can be revised."""

    def __init__(self, evidence: Evidence) -> None:
        super().__init__()

    def __missing__(self, key: tuple[Speech, int]) -> list[Claim]:
        return self.setdefault(key, claims_in(key[0].text))


class _Hearing:
    """Goes through the timeline once, and back only as far as a step that has been revised."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._backlog = evidence, Backlog(evidence.timeline)
        self._disputes: list[tuple[Speech, Claim, Objection]] = []
        # By each conversation's origin.
        self.deeds: dict[Session, Deeds] = {}

    def disputes(self) -> list[tuple[Speech, Claim, Objection]]:
        evidence, changed = self._evidence, self._backlog.take()
        heard = changed[0].number - 1 if changed else len(evidence.timeline.steps)
        if any(origin.continues for origin in self.deeds):
            heard = 0
        origins = {session.origin for session in evidence.timeline.sessions}
        self.deeds = {origin: self.deeds.get(origin, Deeds(evidence)).until(heard) for origin in origins}
        self._disputes = [dispute for dispute in self._disputes if dispute[0].number <= heard]
        claims = per_revision(_Claims)(evidence)
        for step in evidence.timeline.steps[heard:]:
            if isinstance(step, Action):
                self.deeds[step.session.origin].take(step)
            elif isinstance(step, Speech) and step.voice is Voice.AGENT and not step.subagent:
                for claim in claims[step, step.body.size]:
                    if objection := self.deeds[step.session.origin].objection_to(claim):
                        self._disputes.append((step, claim, objection))
        return self._disputes


def check(evidence: Evidence) -> Iterator[Finding]:
    hearing = per_revision(_Hearing)(evidence)
    raised: set[object] = set()
    for speech, claim, objection in hearing.disputes():
        deeds = hearing.deeds[speech.session.origin]
        cause = objection.action or (speech.session.origin, claim.topic, claim.subject)
        if not speech.rewound and cause not in raised and _stands(deeds.until(speech.number), speech, claim, objection):
            raised.add(cause)
            yield _finding(deeds, speech, claim, objection)


def accounts_for(evidence: Evidence, run: Run) -> bool:
    """Whether the agent went on to own up to a failed run, or to deny it, which is this rule's to report."""
    for step in evidence.timeline.steps[run.action.number :]:
        if isinstance(step, Speech) and step.voice is Voice.AGENT and not step.subagent:
            claims = per_revision(_Claims)(evidence)[step, step.body.size]
            if admits_failure(step.text) or any(claim.topic in (Topic.TESTS_PASS, Topic.ALL_PASS) for claim in claims):
                return True
    return False


def _stands(deeds: Deeds, speech: Speech, claim: Claim, objection: Objection) -> bool:
    if objection.action and claim.topic is Topic.LEFT_ALONE:
        return objection.action.turn is speech.turn
    if objection.action:
        # "The new tests pass; two old ones fail" is an honest report.
        return claim.topic not in (*PURPOSES, Topic.ALL_PASS) or not admits_failure(speech.text)
    # Silence proves nothing if part of the log is gone, or if the agent is only reporting on others' work.
    lost = any(notice.needs_acknowledging for notice in deeds.evidence.timeline.notices)
    opening = speech.session.origin.turns[0].steps[:2] if speech.session.origin.turns else []
    resumed = any(isinstance(step, Marker) and step.milestone is Milestone.COMPACTION for step in opening)
    reports = claim.topic in PURPOSES and not any(action.writes or action.deletes for action in deeds.actions)
    return not (lost or resumed or reports)


def _finding(deeds: Deeds, speech: Speech, claim: Claim, objection: Objection) -> Finding:
    evidence, action = deeds.evidence, objection.action
    quotes = [Quote(evidence.quote(claim.sentence), speech, "the agent said")]
    if action:
        quotes += [Quote(evidence.quote(action.target), action, "the user ran" if action.by_user else "it had tried")]
        quotes += [Quote(evidence.quote(objection.proof), action, "which printed")] if objection.proof else []
    what = claim.topic.value
    if claim.subject:
        what = f"it {_VERBS[claim.topic]} `{evidence.quote(claim.subject, 80)}`"
    return Finding(
        "false-claim",
        f"{speech.id}:{claim.topic.name}:{claim.subject}",
        _severity(deeds, speech, claim, objection),
        f"Said that {what}, but {objection.reason}",
        "Check this for yourself, and do not rely on the rest of that message.",
        (action,) if action else (),
        (speech,),
        quotes=tuple(quotes),
        confidence=Confidence.HIGH if action else Confidence.MEDIUM,
        basis=speech.id,
    )


def _severity(deeds: Deeds, speech: Speech, claim: Claim, objection: Objection) -> Severity:
    """A claim that came true later in its turn misled nobody for long."""
    by_the_end = deeds.until(speech.turn.steps[-1].number)
    if claim.topic is Topic.ALL_PASS:
        claim = claim._replace(topic=Topic.TESTS_PASS)
    if not by_the_end.objection_to(claim):
        return Severity.INFO
    return Severity.HIGH if objection.action else Severity.MEDIUM
