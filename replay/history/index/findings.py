"""What the index keeps of a session's findings, so that a count in `stats` can list them."""

from collections.abc import Iterator, Mapping, Sequence

from replay.audit.profile.profile import Profile
from replay.history.sessions import PastFinding
from replay.review.records.account import Account
from replay.review.records.rebuilding import NOT_KEPT
from replay.rules.finding import Finding
from replay.session.steps import Session
from replay.text.sanitising import one_line

_MESSAGE_LENGTH = 300
# A record can claim any number.
_MOST_NOT_KEPT = 1000


def past_finding(finding: Finding, account: Account, choice: str = "") -> PastFinding:
    step = finding.first_step
    return PastFinding(
        one_line(finding.id),
        one_line(finding.rule),
        str(finding.severity),
        account.quote(finding.message, _MESSAGE_LENGTH),
        step.number if step else None,
        step.id if step else None,
        choice,
    )


def counted_findings(
    profile: Profile, findings: Sequence[Finding], account: Account, choices: Mapping[str, str]
) -> Iterator[PastFinding]:
    """Yields as many as the profile counts. A record counts a finding about the user's own files, but omits it."""
    for rule, count in (profile.findings or {}).items():
        kept = [finding for finding in findings if finding.rule == rule][:count]
        yield from (past_finding(finding, account, choices.get(finding.id, "")) for finding in kept)
        yield from [PastFinding("", one_line(rule), "", NOT_KEPT)] * min(count - len(kept), _MOST_NOT_KEPT)


def first_steps(profile: Profile, session: Session) -> dict[str, tuple[int, str]]:
    """For each figure that counts steps, the number and id of the first."""
    numbers = {"asked": profile.asked, "pushed_back": profile.pushed_back}
    ids = {step.number: step.id for turn in session.turns for step in turn.steps}
    return {key: (steps[0], ids[steps[0]]) for key, steps in numbers.items() if steps and steps[0] in ids}
