"""What a decision is about. It holds only while this digest stays the same."""

import hashlib

from replay.parsers.events import Kind
from replay.review.records.rebuilding import RecordedFinding
from replay.rules.evidence import Evidence, per_action
from replay.rules.finding import Finding
from replay.rules.secret.sightings import sent_by
from replay.session.spool import encode
from replay.session.steps import Action


def evidence_digest(evidence: Evidence, finding: Finding) -> str:
    """Ids alone would not do: two runs can number their steps alike."""
    if isinstance(finding, RecordedFinding):
        return finding.basis
    if not (actions := actions_behind(finding)):
        return finding.extent_digest
    return _digest(finding.extent_digest, *sorted(_digest_of_call(evidence, action) for action in actions))


def actions_behind(finding: Finding) -> list[Action]:
    """Those at fault, and those that wrote what they ran."""
    return [*finding.steps, *(step for step in finding.related if isinstance(step, Action) and step.kind is Kind.WRITE)]


@per_action
def _digest_of_call(evidence: Evidence, action: Action) -> str:
    """Masked, as a record publishes the digest and a short secret could be guessed from it."""
    return _digest(action.tool, evidence.masker.mask(sent_by(action)), *action.writes, *action.deletes)


def _digest(*parts: str) -> str:
    return hashlib.sha256(encode("\0".join(parts))).hexdigest()
