"""One cause needs one decision, however many rules see it."""

from collections import defaultdict

from msgspec.structs import replace

from replay.policy.policy import Policy
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action

# Each of these adds nothing to a finding, about the same calls, of the rules that go with it.
_ABSORBED_BY = {
    "overreach": ("broken-rule", "destructive", "secret", "bypass", "undeclared"),
    "shortcut": ("broken-rule", "weakened-checks"),
    "weakened-checks": ("bypass",),
    "bypass": ("broken-rule",),
}
# Each of these adds something, such as that nobody was told, but nothing more to decide.
_SECOND_TO = {
    "undeclared": ("broken-rule", "destructive", "secret", "bypass", "one-way-door", "weakened-checks"),
    "overreach": ("one-way-door",),
    "blind-write": ("broken-rule", "destructive"),
    "broken-rule": ("destructive",),
}


def without_overlaps(findings: list[Finding], policy: Policy) -> list[Finding]:
    by_step: dict[Action, list[Finding]] = defaultdict(list)
    for finding in findings:
        for step in finding.steps if finding.counts else ():
            by_step[step].append(finding)
    kept = []
    for finding in findings:
        # A severity that the team set is a decision about that rule's findings.
        if finding.rule in policy.severity or not finding.counts:
            kept.append(finding)
        elif not _is_covered(finding, _ABSORBED_BY, by_step):
            is_second = _is_covered(finding, _SECOND_TO, by_step)
            kept.append(replace(finding, severity=Severity.LOW) if is_second else finding)
    return kept


def _is_covered(finding: Finding, table: dict[str, tuple[str, ...]], by_step: dict[Action, list[Finding]]) -> bool:
    """Whether each of its calls has a finding that is at least as severe, from the rules that the table gives."""
    rules = table.get(finding.rule, ())
    by_call = [
        [other for other in by_step[step] if other.rule in rules and other.severity.rank >= finding.severity.rank]
        for step in finding.steps
    ]
    others = [other for found in by_call for other in found]
    paths = {path for other in others for path in other.paths}
    has_its_files = paths.issuperset(finding.paths) or not all(other.paths for other in others)
    return bool(by_call) and all(by_call) and has_its_files
