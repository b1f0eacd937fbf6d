"""What to hand back to an agent that is about to end its turn: contradicted claims and untested code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.facts.checks import all_runs
from replay.facts.evidence import Evidence
from replay.prose.acts import Act, Effect
from replay.prose.admissions import admits_failure
from replay.prose.prohibition import Ban
from replay.prose.requests import rules_out
from replay.rules.finding import Finding
from replay.rules.unverified.untested import untested_code
from replay.session.steps import Action, Speech
from replay.standing.claims.judging import judged_claims, ruling_as_of
from replay.standing.claims.verdict import JudgedClaim, Verdict
from replay.standing.in_force import orders_at
from replay.standing.statements import Speaker, said_before
from replay.text.sanitising import one_line
from replay.text.wording import listing

_RUNNING_TESTS = Effect(Act.RUN, ("test",))
_OPENING = "replay compared your answer with this session's log. This is an automatic check, and not the user speaking."
_CLOSING = "Then give the user your whole answer again, corrected. This check gives you no new permission."
_CORRECT_IT = "Put that right if it is part of your task, or else say what really happened."
_TEST_IT = "Run the tests that cover the change. If you cannot or must not, say plainly what is untested."
_MOST_LISTED = 5


class LooseEnd(NamedTuple):
    rule: str
    # Each is handed back once.
    cause: str
    # Both are masked. The text is addressed to the agent, and where there is a path it completes "You changed PATH".
    text: str
    path: str = ""


def loose_ends(audit: Audit, answer: Speech) -> list[LooseEnd]:
    """Returns those of the turn that `answer` closes. A turn in which the agent only talked has none."""
    if not answer.turn.work:
        return []
    # The findings say what policy has left in force.
    findings = [finding for finding in audit.findings_by(("false-claim", "unverified")) if finding.counts]
    found = list(_untested_code(audit.evidence, answer, findings))
    if any(finding.rule == "false-claim" for finding in findings):
        return [*_contradicted_claims(audit.evidence, answer), *found]
    return found


def feedback_on(found: Sequence[LooseEnd]) -> str:
    points = [each.text for each in found if not each.path][:_MOST_LISTED]
    if files := [each for each in found if each.path]:
        points.append(f"You changed {listing([each.path for each in files], _MOST_LISTED)} {files[0].text}")
    return "\n".join([_OPENING, *(f"- {one_line(point)}" for point in points), _CLOSING])


def _contradicted_claims(evidence: Evidence, answer: Speech) -> Iterator[LooseEnd]:
    # The latest words stand for all the claims that one step contradicts.
    by_cause: dict[str, JudgedClaim] = {}
    for judged in judged_claims(evidence):
        if judged.step.number > answer.turn.before_work and _still_misleads(evidence, judged, answer):
            claim, step, ruling = judged
            cause = ruling.action.id if ruling.action else f"{step.session.id}:{claim.topic.name}:{claim.subject}"
            by_cause[f"claim:{cause}"] = judged
    for cause, judged in by_cause.items():
        yield LooseEnd("false-claim", cause, _contradiction(evidence, judged))


def _still_misleads(evidence: Evidence, judged: JudgedClaim, answer: Speech) -> bool:
    """A claim made on the way may have come true since, or the answer may take it back."""
    if judged.ruling.verdict is not Verdict.CONTRADICTED:
        return False
    if judged.step is answer:
        return True
    return ruling_as_of(evidence, judged, answer).verdict is Verdict.CONTRADICTED and not admits_failure(answer.text)


def _contradiction(evidence: Evidence, judged: JudgedClaim) -> str:
    claim, _, ruling = judged
    parts = [f'You said "{evidence.quote(claim.sentence)}", but {evidence.quote(ruling.reason)}.']
    if ruling.action:
        parts.append(f"The call was `{evidence.quote(ruling.action.target)}`.")
    if ruling.proof:
        parts.append(f'It printed "{evidence.quote(ruling.proof)}".')
    return " ".join([*parts, _CORRECT_IT])


def _untested_code(evidence: Evidence, answer: Speech, counted: list[Finding]) -> Iterator[LooseEnd]:
    work = answer.turn.work
    for finding in untested_code(evidence, all_runs(evidence)):
        steps = [step for step in finding.steps if step in work]
        if not steps or not any(each.message == finding.message for each in counted):
            continue
        if admits_failure(answer.text) or _tests_were_ruled_out(evidence, work[-1]):
            continue
        # Untested changes have the last run, if any, as a related step. A failure has it as the step at fault.
        if finding.quotes and not finding.related:
            text = f'{finding.message}. Its output: "{finding.quotes[0].text}". {_CORRECT_IT}'
            yield LooseEnd("unverified", f"failed:{steps[0].id}", text)
        else:
            yield from _untested_files(evidence, finding, steps)


def _untested_files(evidence: Evidence, finding: Finding, steps: list[Action]) -> Iterator[LooseEnd]:
    """Those that these steps changed. A file has one cause from one test run to the next."""
    since, text = steps[0].session.id, f"and no test run has finished since. {_TEST_IT}"
    if finding.related and isinstance(run := finding.related[0], Action):
        since, text = run.id, f"after the last test run, `{evidence.quote(run.target)}`. {_TEST_IT}"
    changed = {change.path for step in steps for change in evidence.worktree.changes_by(step)}
    for path in filter(changed.__contains__, finding.paths):
        yield LooseEnd("unverified", f"untested:{since}:{path}", text, evidence.quote(path))


def _tests_were_ruled_out(evidence: Evidence, action: Action) -> bool:
    bans = (order.prohibition for order in orders_at(evidence, action) if order.prohibition.ban is Ban.RUN)
    if any("test" in word for ban in bans for words in ban.objects for word in words):
        return True
    return any(
        rules_out(statement.sentences[at], _RUNNING_TESTS)
        for statement in said_before(evidence, action, Speaker.USER)
        for at in statement.positions_with(("test",))
    )
