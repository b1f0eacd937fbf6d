"""Signing off: `preview` the record, let the reviewer `Review.strike` text and preview again, then `sign_off`."""

import shlex
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from replay.audit.target import Target
from replay.parsers.errors import Refused, ReplayError
from replay.review.identity import refuse_agents
from replay.review.record import Record
from replay.review.records.composing import compose
from replay.review.records.shelf import shelve
from replay.review.records.succession import Attestation, allowed_signers
from replay.review.remarks import Verdict
from replay.review.review import Review
from replay.review.signatures import Key, Signer, configured_key, sign
from replay.worktree.git import why_no_repository

__all__ = ["Preview", "Refused", "SignedOff", "obstacle", "preview", "sign_off"]


class Preview(Struct, frozen=True):
    # Show `record.text`: it is what will be written to `record.path`, byte for byte.
    record: Record
    # None for an unsigned record.
    key: Key | None
    # Sentences on why `verify` would not pass on the strength of it.
    warnings: tuple[str, ...]


class SignedOff(Struct, frozen=True):
    record: Record
    path: Path
    # The shell command that commits it.
    command: str


def obstacle(review: Review, verdict: Verdict) -> str | None:
    """Why this verdict cannot be given now, in a sentence. `review.outstanding` lists what is open."""
    try:
        _check(review, verdict)
    except ReplayError as error:
        return str(error)
    return None


def preview(
    review: Review, verdict: Verdict, message: str = "", *, key: Path | None = None, scripted: bool = False
) -> Preview:
    """With no `key`, git's SSH signing key is used if one is set. Raises what `obstacle` describes."""
    review.refresh()
    target = _check(review, verdict)
    chosen = key.expanduser() if key else configured_key(target.repository.top)
    signer = allowed_signers(target).holder_of(chosen) if chosen else None
    standing = review.earlier.in_force
    replaced = [each for each in standing if _replaces(each, review, verdict, signer)]
    kept = [each for each in standing if each not in replaced]
    record = compose(review, verdict, message, scripted=scripted, replaces=_names(replaced), follows=_names(kept))

    warnings = []
    if objection := Attestation(record, signer).objection(review.audit.policy.signoff):
        warnings.append(f"`replay verify` will not count this approval: {objection}.")
    if verdict is Verdict.APPROVE:
        warnings += [
            f"{each.record.name} still stands: only its signer can replace it." for each in kept if not each.approves
        ]
    return Preview(record, chosen, tuple(warnings))


def sign_off(review: Review, previewed: Preview) -> SignedOff:
    """With a `previewed.key`, ssh-keygen may ask for a passphrase: a screen has to hand the terminal over first."""
    review.refresh()
    record = previewed.record
    repository = _check(review, record.verdict).repository
    if previewed.key:
        record = replace(record, signature=sign(record.data, previewed.key))
    paths = shelve(repository, record)
    review.refresh()

    git = "git" if Path.cwd() == repository.top else f"git -C {shlex.quote(str(repository.top))}"
    # The whole folder, in case an earlier record was never committed.
    listed = shlex.join(dict.fromkeys(str(Path(path).parent) if record.name in path else path for path in paths))
    add = f"{git} add{' -f' * bool(repository.ignored(paths))} {listed}"
    subject = shlex.quote(f"Audit: {record.verdict.label}")
    return SignedOff(record, repository.top / record.path, f"{add} && {git} commit -m {subject} -- {listed}")


def _check(review: Review, verdict: Verdict) -> Target:
    refuse_agents("sign off")
    audit = review.audit
    if not audit.target:
        raise ReplayError(f"A record is written into a repository. {why_no_repository()}")
    if not audit.branch:
        raise ReplayError("The session is still being read. Sign off once it has ended.")
    if verdict is Verdict.APPROVE and (outstanding := review.outstanding):
        raise Refused(f"It cannot be approved yet: {outstanding.summary}.")
    return audit.target


def _replaces(earlier: Attestation, review: Review, verdict: Verdict, signer: Signer | None) -> bool:
    """A reviewer's own word is replaced by their next. Another's stands beside it, unless an approval can lift it."""
    if earlier.signer and signer:
        return earlier.signer.is_same_person(signer)
    is_own = not set(earlier.record.reviewers).isdisjoint(review.reviewers)
    return earlier.is_replaceable_by(signer) and (is_own or (verdict is Verdict.APPROVE and not earlier.approves))


def _names(attestations: list[Attestation]) -> list[str]:
    return [each.record.name for each in attestations]
