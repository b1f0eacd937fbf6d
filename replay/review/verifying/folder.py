"""Checks what a branch has done to the audit folder, which must not be a hiding place."""

from collections.abc import Iterator

from msgspec import Struct

from replay.audit.target import Target
from replay.policy.locations import AUDITS_FOLDER
from replay.review.record import BadRecord, Record
from replay.review.records.succession import Attestation, allowed_signers, replacements
from replay.review.verifying.reverts import reverted_records
from replay.worktree.bookkeeping import SIGNATURE_SUFFIX, record_name, with_lf
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.git import Repository

_REGULAR_MODES = ("100644", "100755")


class Folder(Struct):
    # The valid records that the branch adds.
    attestations: list[Attestation] = []
    # Records that it adds and the target branch has, or once had.
    merged: list[str] = []
    problems: list[str] = []


def is_in_folder(path: str) -> bool:
    return path == AUDITS_FOLDER or path.startswith(f"{AUDITS_FOLDER}/")


def inspect(target: Target, branch: Branch) -> Folder:
    folder, signers = Folder(), allowed_signers(target)
    tampered = dict(_tampering(target, branch))
    for path, file in branch.every_file.items():
        name = record_name(path)
        if not is_in_folder(path) or (file.old and name) or not file.new:
            continue
        if not name or file.new.mode not in _REGULAR_MODES:
            folder.problems.append(f"{path} is not an audit record or a signature, and nothing else belongs there.")
        elif path.endswith(SIGNATURE_SUFFIX):
            if not _is_added(branch.every_file.get(path.removesuffix(SIGNATURE_SUFFIX))):
                folder.problems.append(f"{path} is the signature of no record that this branch adds.")
        else:
            signed = _is_added(branch.every_file.get(path + SIGNATURE_SUFFIX))
            try:
                record = Record.parse(name, branch.data(path), branch.data(path + SIGNATURE_SUFFIX) if signed else None)
                attestation = Attestation(record, signers.signer_of(record))
            except BadRecord as error:
                folder.problems.append(str(error))
                continue
            if _was_ever_on(target, path):
                folder.merged.append(name)
            else:
                folder.attestations.append(attestation)
    advice = "Keep every record, and sign off again to replace one."
    folder.problems += (f"{path} was {how}. {advice}" for path, how in tampered.items())
    return folder


def _is_added(file: ShippedFile | None) -> bool:
    return bool(file and file.new and not file.old)


def _was_ever_on(target: Target, path: str) -> bool:
    """A change that was reverted needs a new approval to come back."""
    return bool(target.tip and target.repository.ask("rev-list", "-1", "--first-parent", target.tip, "--", path))


def _tampering(target: Target, branch: Branch) -> Iterator[tuple[str, str]]:
    """Records and signatures that were edited or deleted. Of several accounts of one path, the last says most."""
    repository = target.repository
    reverted = {record.name for record in reverted_records(branch)}
    for path, file in branch.every_file.items():
        if file.old and (name := record_name(path)) and name not in reverted:
            if not file.new:
                yield path, "deleted"
            elif _text(repository, file.old.blob, path) != with_lf(branch.data(path)):
                yield path, "edited"
    # What became of a record of the base's shows in the diff. One that the branch added could vanish without trace.
    on_base = repository.tree(branch.base) if branch.base else {}
    history = [change for change in _history(target) if change[1] not in on_base]
    for commit in dict.fromkeys(commit for commit, _, _, after in history if not after):
        reverted |= _settled_and_reverted(target, commit)
    for commit, path, before, after in history:
        if record_name(path) in reverted:
            continue
        earlier = {_text(repository, blob, path) for blob in before if blob}
        if not after:
            yield path, f"deleted by commit {commit[:8]}"
        elif earlier and _text(repository, after, path) not in earlier:
            yield path, f"edited by commit {commit[:8]}"
        elif not earlier and _text(repository, after, path) != with_lf(branch.data(path)):
            # As a merge that takes one side whole would do it, with no commit that shows the change.
            yield path, f"added by commit {commit[:8]}, then {'edited' if branch.data(path) else 'deleted'}"


def _settled_and_reverted(target: Target, commit: str) -> set[str]:
    """The records that a commit reverts, but for a rejection that still stood: undoing and redoing must not lift it."""
    repository, signers = target.repository, allowed_signers(target)
    try:
        records = reverted_records(Branch(repository, repository.commit(f"{commit}^"), commit))
        attestations = [Attestation(record, signers.signer_of(record)) for record in records]
    except BadRecord:
        return set()
    replaced = replacements(attestations, target.policy().signoff)
    return {each.record.name for each in attestations if each.approves or each.record.name in replaced}


def _history(target: Target) -> Iterator[tuple[str, str, list[str | None], str | None]]:
    """Oldest first, each change to a record: commit, path, and blobs before and after. A merge has its own only."""
    if not (target.tip and target.commit):
        return
    commits = target.repository.run("rev-list", "--reverse", "--topo-order", f"{target.tip}..{target.commit}")
    options = ("--stdin", "-z", "-r", "-c", "--root", "--raw", "--no-abbrev", "--no-renames")
    fields = iter(target.repository.fields("diff-tree", *options, "--", AUDITS_FOLDER, stdin=commits))
    commit = ""
    for header in fields:
        if not header.startswith(":"):
            commit = header
        elif record_name(path := next(fields)):
            words = header.split()
            *before, after = (blob if blob.strip("0") else None for blob in words[len(words) // 2 : -1])
            yield commit, path, before, after


def _text(repository: Repository, blob: str, path: str) -> bytes:
    return with_lf(repository.require_blob(blob, path))
