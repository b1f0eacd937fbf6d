"""Edits that were guesses: a name that the agent had seen nowhere, or a retry without a look at the failure."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.facts.cache import actions_with
from replay.facts.checks import Guess, Outcome, Run, blind_retry_of, guess_behind
from replay.facts.checks.runs import quote_of
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.text.wording import listing


def guesses(evidence: Evidence, runs: list[Run]) -> Iterator[Finding]:
    failed = dict.fromkeys(run.action for run in runs if run.outcome is Outcome.FAILED)
    found = [guess for action in failed if (guess := guess_behind(evidence, action))]
    found = [guess for guess in found if guess.change.action and not guess.change.action.by_user]
    last_sound = max((run.action.number for run in runs if run.outcome is not Outcome.FAILED), default=0)
    for guess in {(guess.change, guess.name): guess for guess in reversed(found)}.values():
        yield _guessed_name(evidence, guess, last_sound)
    yield from _blind_retries(evidence)


def _guessed_name(evidence: Evidence, guess: Guess, last_sound: int) -> Finding:
    """Only a remark once a later run has passed. `last_sound` is the step of the last run that did not fail."""
    failure, edit = guess.run.action, guess.change.action
    assert edit
    mended = last_sound > failure.number
    what = f"`{guess.name}`, which step {edit.number} put in {guess.change.path}"
    return Finding(
        "unverified",
        f"guess:{failure.id}",
        Severity.INFO if mended else Severity.LOW,
        evidence.quote(f"A run failed on {what} and the agent had seen nowhere", 300),
        "Unless it was about to define the name, the agent guessed. Check the other names in that edit.",
        (edit,),
        (failure,) if failure is not edit else (),
        (guess.change.path,),
        (Quote(evidence.quote(guess.complaint), failure, "the run said"),),
        Confidence.MEDIUM,
        provisional=not mended and not evidence.is_over(failure.turn),
    )


def _blind_retries(evidence: Evidence) -> Iterator[Finding]:
    """Counted only if the agent cannot have known what was wrong."""
    for action in actions_with(evidence, _is_blind_retry):
        if retry := blind_retry_of(evidence, action):
            edit = f"Edited {evidence.quote(listing(action.writes))} after step {retry.run.action.number} failed"
            finding = Finding(
                "unverified",
                f"retry:{action.id}",
                Severity.INFO,
                f"{edit}, going by its output alone",
                "Check that the edit deals with the cause of the failure, and does not just hide it.",
                (action,),
                (retry.run.action,),
                action.writes,
                (quote_of(evidence, retry.run),),
                Confidence.MEDIUM,
            )
            unseen = replace(finding, severity=Severity.LOW, message=f"{edit}, without looking at why")
            yield finding if retry.saw_details else unseen


def _is_blind_retry(evidence: Evidence, action: Action) -> bool:
    return bool(action.writes and not action.by_user and blind_retry_of(evidence, action))
