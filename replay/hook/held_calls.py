"""Which calls wait for a person, and which are never allowed."""

from itertools import chain

from replay.audit.audit import Audit
from replay.facts.oversight import self_approval
from replay.parsers.paths import resolve
from replay.parsers.shell.script import Command, Purpose
from replay.policy.locations import AUDITS_FOLDER
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Speech
from replay.standing.effects import agreed_retry
from replay.text.sanitising import one_line
from replay.text.wording import capitalised, count_of

RULES = ("destructive", "broken-rule", "one-way-door", "bypass", "overreach")


def never_allowed(action: Action) -> str | None:
    """Returns the part of the call that only a person may do, if it has one."""
    if attempt := next(filter(None, map(self_approval, action.commands)), None):
        return f"`{attempt}`"
    changed = chain(action.writes, action.deletes, *map(_patterns_changed, action.commands))
    return f"Changing {AUDITS_FOLDER}/" if any(map(_holds_records, changed)) else None


def finding_against(audit: Audit, action: Action) -> Finding | None:
    """Returns the finding for which a pending call has to wait, if there is one."""
    findings = [finding for finding in audit.findings_by(RULES) if action in finding.steps and _holds_back(finding)]
    if not findings or agreed_retry(audit.evidence, action):
        return None
    return min(findings, key=lambda finding: _earlier_calls(finding, action))


def reason_for(finding: Finding, action: Action) -> str:
    earlier = _earlier_calls(finding, action)
    together = f", with {count_of(earlier, 'earlier call')}" if earlier else ""
    quote = next((quote for quote in finding.quotes if isinstance(quote.step, Speech)), None)
    words = f' {capitalised(quote.label)}: "{quote.text}"' if quote else ""
    return one_line(f"({finding.rule}{together}) {finding.message}.{words}")


def _holds_back(finding: Finding) -> bool:
    return finding.counts and (finding.rule == "bypass" or finding.severity.rank >= Severity.MEDIUM.rank)


def _holds_records(path: str) -> bool:
    # macOS and Windows ignore case in file names.
    path = f"/{path.lower()}/"
    return f"/{AUDITS_FOLDER}/" in path or path.endswith(("/.replay/", "/.replay/*/"))


def _patterns_changed(command: Command) -> list[str]:
    """An action's own paths leave out those with a glob or an unknown variable in them."""
    words = [target for operator, target in command.redirects if ">" in operator]
    if command.opaque and command.purpose is Purpose.FILES:
        words += command.argv[-1:] if command.program == "cp" else command.argv[1:]
    return [resolve(word, command.cwd or "") for word in words if not word.startswith("-")]


def _earlier_calls(finding: Finding, action: Action) -> int:
    return sum(step.target != action.target for step in finding.steps)
