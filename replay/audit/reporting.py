"""Works out an audit's `Report` from its evidence."""

import hashlib
from collections.abc import Iterable

from msgspec.structs import replace

from replay.audit.brief.briefing import brief_of
from replay.audit.brief.reading_order import reading_order
from replay.audit.limits import unchecked
from replay.audit.profile.measuring import findings_by_session, profile_of, stops_among
from replay.audit.report import ActionReport, Report
from replay.audit.target import Target
from replay.facts.cache import in_hindsight, per_step
from replay.facts.checks import runs_of
from replay.facts.credentials.sightings import sent_by
from replay.facts.evidence import Evidence
from replay.facts.facets import facets_of
from replay.facts.file_outcomes import file_outcomes
from replay.facts.risks import risks_of
from replay.facts.tiers import tier_of
from replay.policy.loading import RULE_NAMES
from replay.rules import interrupted
from replay.rules.finding import Finding, digest_of
from replay.rules.registry import run_rules
from replay.session.spool import encode
from replay.session.steps import Action
from replay.session.timeline import Notice
from replay.standing.choices.listing import chosen_doors
from replay.standing.grounds import Source
from replay.standing.ledger import ledger_of
from replay.standing.overall import standing_of


def report_of(evidence: Evidence, left_out: Iterable[Notice], target: Target | None) -> Report:
    timeline, findings = evidence.timeline, findings_of(evidence)
    actions = {action: _report_on(evidence, action) for action in evidence.actions_since()}
    notices = (*timeline.notices, *left_out, *unchecked(evidence, has_repository=target is not None))
    report = Report(findings, actions, notices, evidence.scope)
    if not evidence.ended:
        return report
    stops = stops_among(interrupted.check(evidence))
    by_session = findings_by_session(findings, timeline)
    ledger, doors = ledger_of(evidence), tuple(chosen_doors(evidence))
    brief = brief_of(evidence, ledger, doors)
    return replace(
        report,
        ended=True,
        context=evidence.context,
        ledger=ledger,
        brief=brief,
        reading_order=reading_order(evidence, brief.chapters, findings, target),
        doors=doors,
        file_outcomes=file_outcomes(evidence),
        profiles={each: profile_of(evidence, each, by_session[each], stops.get(each)) for each in timeline.sessions},
        stops=stops,
    )


def findings_of(evidence: Evidence, rules: Iterable[str] = RULE_NAMES) -> tuple[Finding, ...]:
    return tuple(_identified(evidence, finding) for finding in run_rules(evidence, rules))


def _report_on(evidence: Evidence, action: Action) -> ActionReport:
    """Only an undeclared action can change once its turn is over: a later commit message may disclose it."""
    report = _first_report_on(evidence, action)
    return replace(report, grounds=standing_of(evidence, action)) if _may_change(report) else report


def _may_change(report: ActionReport) -> bool:
    return report.grounds.is_undeclared or report.grounds.source is Source.COMMIT


@in_hindsight
def _first_report_on(evidence: Evidence, action: Action) -> ActionReport:
    return ActionReport(
        standing_of(evidence, action),
        tier_of(evidence, action),
        runs_of(evidence, action),
        tuple(facet.description for facet in facets_of(evidence, action)),
        tuple(risk.description for risk in risks_of(evidence, action)),
    )


def _identified(evidence: Evidence, finding: Finding) -> Finding:
    """The digest covers what the calls did, as two runs can give their steps the same ids."""
    calls = sorted(_digest_of_call(evidence, action) for action in finding.actions_behind)
    digest = _digest(finding.extent_digest, *calls) if calls else finding.extent_digest
    return replace(finding, id=f"{finding.rule}-{digest_of(finding.rule, finding.key)[:8]}", evidence_digest=digest)


@per_step
def _digest_of_call(evidence: Evidence, action: Action) -> str:
    """Masked, as a record publishes the digest and a short secret could be guessed from it."""
    return _digest(action.tool, evidence.sightings.masker.mask(sent_by(action)), *action.writes, *action.deletes)


def _digest(*parts: str) -> str:
    return hashlib.sha256(encode("\0".join(parts))).hexdigest()
