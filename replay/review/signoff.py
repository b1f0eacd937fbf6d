"""Signing off: `preview` the record, let the reviewer `Review.strike` text and preview again, then `sign_off`."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.target import Target
from replay.parsers.errors import Refused, ReplayError
from replay.policy.locations import AUDITS_FOLDER
from replay.review.committing import RecordCommit
from replay.review.identity import refuse_agents
from replay.review.record import Record
from replay.review.records.composing import compose
from replay.review.records.record_store import names_at, shelve
from replay.review.records.succession import Attestation, allowed_signers, lifted_objections, replacements
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signatures import Key, Signer, sign, signing_key
from replay.text.sanitising import one_line
from replay.text.wording import count_of, listing
from replay.worktree.branch import Branch
from replay.worktree.git import why_no_repository

__all__ = ["Preview", "Refused", "SignedOff", "lacks_required_log", "obstacle", "preview", "sign_off"]


class Preview(Struct, frozen=True):
    # Show `record.text`: it is what will be written to `record.path`, byte for byte.
    record: Record
    # None for an unsigned record.
    key: Key | None
    # Sentences on what it would lift, and on what `verify` would not pass on the strength of it.
    warnings: tuple[str, ...]


class SignedOff(Struct, frozen=True):
    record: Record
    path: Path
    commit: RecordCommit
    # As the preview's, now that the signature is known.
    warnings: tuple[str, ...]


def obstacle(review: Review, verdict: Verdict) -> str | None:
    """Why this verdict cannot be given now, in a sentence. `review.outstanding` lists what is open."""
    try:
        _check(review, verdict)
    except ReplayError as error:
        return str(error)
    return None


def lacks_required_log(audit: Audit) -> bool:
    """A log that changed none of the diff's files is as good as none."""
    wrote = any(row.is_file and row.in_diff and row.steps for row in audit.report.ledger.rows)
    return bool(audit.policy.signoff.require_log) and not wrote


def preview(
    review: Review, verdict: Verdict, message: str = "", *, key: Path | None = None, scripted: bool = False
) -> Preview:
    """With no `key`, git's SSH signing key is used if one is set. Raises what `obstacle` describes."""
    review.refresh()
    target = _check(review, verdict)
    chosen = signing_key(target.repository.top, key)
    signer = allowed_signers(target).holder_of(chosen) if chosen else None
    standing = review.earlier.in_force
    replaced = [each for each in standing if _replaces(each, review, verdict, signer)]
    kept = [each for each in standing if each not in replaced]
    record = compose(review, verdict, message, scripted=scripted, replaces=_names(replaced), follows=_names(kept))
    return Preview(record, chosen, _warnings(review, Attestation(record, signer)))


def sign_off(review: Review, previewed: Preview) -> SignedOff:
    """With a `previewed.key`, ssh-keygen may ask for a passphrase: a screen has to hand the terminal over first."""
    review.refresh()
    record = previewed.record
    target = _check(review, record.verdict)
    repository = target.repository
    if previewed.key:
        record = replace(record, signature=sign(record.data, previewed.key))
    warnings = _warnings(review, Attestation(record, allowed_signers(target).signer_of(record)))
    warnings += tuple(_about_uncommitted(target, record))
    shelve(repository, record)
    review.refresh()
    return SignedOff(record, repository.top / record.path, RecordCommit.of(repository, record), warnings)


def _check(review: Review, verdict: Verdict) -> Target:
    refuse_agents("sign off")
    audit = review.audit
    if not audit.target:
        raise ReplayError(f"A record is written into a repository. {why_no_repository()}")
    if not audit.branch:
        raise ReplayError("The session is still being read. Sign off once it has ended.")
    if verdict is Verdict.APPROVE and lacks_required_log(audit):
        advice = "Ask the author to run `replay pack --ref`."
        raise Refused(
            f"It cannot be approved without a log of this change: policy sets `signoff.require_log`. {advice}"
        )
    if verdict is Verdict.APPROVE and (outstanding := review.outstanding):
        raise Refused(f"It cannot be approved yet: {outstanding.summary}.")
    return audit.target


def _warnings(review: Review, new: Attestation) -> tuple[str, ...]:
    audit, standing = review.audit, review.earlier.in_force
    policy = audit.policy.signoff
    warnings = [*lifted_objections([*standing, new], policy), *(audit.target.pending_rules if audit.target else ())]
    if objection := new.objection(policy):
        warnings.append(f"`replay verify` will not count this approval: {objection}.")
    if new.approves and audit.branch:
        replaced = replacements([*standing, new], policy)
        for each in standing:
            if each.signer and not each.approves and each.record.name not in replaced:
                warnings.append(f"{each.record.name} still stands: only its signer can replace it.")
        warnings += [*_about_the_work_tree(audit.branch), *_about_open_notes(review), *_about_unseen_findings(review)]
    return tuple(one_line(audit.mask(warning)) for warning in warnings)


def _about_the_work_tree(branch: Branch) -> Iterator[str]:
    if branch.left_out:
        paths = listing(list(branch.left_out))
        yield f"It does not cover what no action wrote: {paths}. To review that too, `git add` it and audit again."
    if unfiltered := [path for path, file in branch.files.items() if file.unfiltered]:
        cause = f"Only a checkout with the same filter can verify {listing(unfiltered)}"
        yield f"{cause}. For an approval that holds anywhere, `git add` it and sign off again."


def _about_uncommitted(target: Target, record: Record) -> Iterator[str]:
    """It may hold what has since been struck, or be another branch's."""
    committed = names_at(target.repository, target.repository.commit("HEAD"))
    for name in record.replaces:
        if name not in committed and (target.repository.top / AUDITS_FOLDER / name).is_file():
            yield f"This replaces {name}, which was never committed. The commit leaves it out, and you can delete it."


def _about_open_notes(review: Review) -> Iterator[str]:
    """A note that went out with an objection may be what the objection was about."""
    objecting = (record for record in review.earlier.records if record.verdict is not Verdict.APPROVE)
    sent = {note["id"] for record in objecting for note in record.predicate["notes"]}
    for note in review.notes:
        if note.is_open and note.id in sent:
            unchanged = ", and its lines have not changed" if note.path and not note.outdated else ""
            yield f"Note {note.id} is still open{unchanged}: “{review.audit.masker.quote(note.text)}”"


def _about_unseen_findings(review: Review) -> Iterator[str]:
    """Without the log, nothing shows whether they were fixed."""
    decisions = review.earlier.decisions.values() if not review.audit.has_log else ()
    if count := sum(decision.choice is Choice.FIX for decision in decisions):
        yield f"An earlier sign-off wanted a fix for {count_of(count, 'finding')}, which the diff alone does not show."


def _replaces(earlier: Attestation, review: Review, verdict: Verdict, signer: Signer | None) -> bool:
    """A reviewer's own word is replaced by their next. Another's stands beside it, unless an approval can lift it."""
    if earlier.signer and signer:
        return earlier.signer.is_same_person(signer)
    is_own = not set(earlier.record.reviewers).isdisjoint(review.reviewers)
    return earlier.is_replaceable_by(signer) and (is_own or (verdict is Verdict.APPROVE and not earlier.approves))


def _names(attestations: list[Attestation]) -> list[str]:
    return [each.record.name for each in attestations]
