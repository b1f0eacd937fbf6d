"""Runs every rule, and applies policy to what they find."""

from collections.abc import Callable, Iterable
from importlib import import_module

from msgspec.structs import replace

from replay.facts.evidence import Evidence
from replay.policy.loading import RULE_NAMES
from replay.policy.matching import path_matches
from replay.policy.policy import Policy
from replay.policy.severity import Severity
from replay.rules.finding import Finding, worst_first
from replay.rules.overlaps import without_overlaps
from replay.standing.request_in_force import request_at

Rule = Callable[[Evidence], Iterable[Finding]]


def rule(name: str) -> Rule:
    check: Rule = import_module(f"replay.rules.{name.replace('-', '_')}").check
    return check


def run_rules(evidence: Evidence, names: Iterable[str] = RULE_NAMES) -> list[Finding]:
    """Worst first, then in the order they happened."""
    found = (_in_context(finding, evidence) for name in names for finding in rule(name)(evidence))
    graded = [_under_policy(finding, evidence.policy) for finding in found]
    findings = [_with_request(finding, evidence) for finding in without_overlaps(graded, evidence.policy)]
    return sorted(findings, key=worst_first)


def _with_request(finding: Finding, evidence: Evidence) -> Finding:
    request = request_at(evidence, finding.first_step) if finding.first_step else None
    if not request or any(quote.step is request.step for quote in finding.quotes):
        return finding
    return replace(finding, quotes=(*finding.quotes, request))


def _in_context(finding: Finding, evidence: Evidence) -> Finding:
    contexts = [evidence.context.get(step) for step in finding.steps or finding.related]
    # A secret that is in the repository, or was sent away, stays exposed whichever work did that.
    is_exposed = finding.rule == "secret" and finding.severity is Severity.HIGH
    if not contexts or None in contexts or is_exposed or finding.rule == "unexplained":
        return finding
    return replace(finding, context=contexts[-1])


def _under_policy(finding: Finding, policy: Policy) -> Finding:
    if finding.severity is not Severity.INFO and finding.rule in policy.severity:
        finding = replace(finding, severity=policy.severity[finding.rule])
    for suppression in policy.suppress:
        covered = bool(finding.paths) and all(path_matches(path, suppression.paths) for path in finding.paths)
        if suppression.rule == finding.rule and (covered or not suppression.paths):
            return replace(finding, suppressed=suppression.reason or "no reason given")
    return finding
