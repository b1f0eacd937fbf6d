"""Sets each file of a branch's diff against the approvals in force."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from replay.policy.matching import path_matches
from replay.policy.policy import SignOff
from replay.review.records.files import FileChange, Match, changes_in, dropped_from, entry_of
from replay.review.records.succession import Attestation
from replay.review.signatures import Signer
from replay.review.verifying.folder import is_in_folder
from replay.worktree.branch import Branch

EXEMPT = "exempt"
UNTRACKED = "untracked"
# Policy and the allowed signers live here, so no pattern exempts it.
_OWN_FOLDER = ".replay/"


class FileStatus(Struct, frozen=True):
    path: str
    # A `Match`, or EXEMPT.
    status: str
    covered: bool
    detail: str = ""
    # The approvals that cover it.
    records: tuple[str, ...] = ()


def coverage(branch: Branch, approvals: Sequence[Attestation], policy: SignOff) -> list[FileStatus]:
    changes = (change for path, change in changes_in(branch).items() if not is_in_folder(path))
    statuses = [*(_status(change, approvals, policy) for change in changes), *_dropped(branch, approvals, policy)]
    return sorted(statuses, key=lambda status: status.path)


def _status(change: FileChange, approvals: Sequence[Attestation], policy: SignOff) -> FileStatus:
    path = change.file.path
    if _is_exempt(path, policy):
        return FileStatus(path, EXEMPT, covered=True)
    matches = {approval: change.compare(approval.record) for approval in approvals}
    if holding := [approval for approval, match in matches.items() if match.holds]:
        names, people = tuple(approval.record.name for approval in holding), _people(holding)
        if people < policy.reviewers:
            detail = f"signed by {people} of the {policy.reviewers} reviewers that policy wants"
            return FileStatus(path, Match.NOT_COVERED, False, detail, names)
        identical = _people([approval for approval in holding if matches[approval] is Match.IDENTICAL])
        return FileStatus(path, Match.IDENTICAL if identical >= policy.reviewers else Match.REBASED, True, "", names)
    if reviewed := next((a.record.files[path] for a in reversed(approvals) if matches[a] is Match.CHANGED), None):
        return FileStatus(path, Match.CHANGED, False, _difference(change, reviewed))
    return FileStatus(path, Match.NOT_COVERED, False, UNTRACKED if change.file.untracked else "")


def _difference(change: FileChange, reviewed: dict[str, dict[str, str] | None]) -> str:
    was, now = entry_of(reviewed["after"]), change.file.new
    if not (was and now):
        return "deleted" if was else "brought back" if now else "it had changed on the base before it was deleted"
    if was.mode != now.mode:
        return f"mode {was.mode} became {now.mode}"
    if reviewed.get("secret"):
        return "a record holds no hash of a secret file, so it only passes against the commit that was reviewed"
    return ""


def _dropped(branch: Branch, approvals: Sequence[Attestation], policy: SignOff) -> Iterator[FileStatus]:
    """An approval is of a whole change: leaving part of it out needs approving too."""
    paths = set()
    for approval in approvals:
        later = [each for each in approvals if approval.record.name in each.record.predecessors]
        for path in dropped_from(branch, approval.record):
            if _people([each for each in later if path not in each.record.files]) < policy.reviewers:
                paths.add(path)
    for path in paths:
        if not _is_exempt(path, policy):
            yield FileStatus(path, Match.CHANGED, False, "its reviewed change is not in the branch")


def _people(approvals: Sequence[Attestation]) -> int:
    """Only signatures tell people apart, so approvals with no listed signer count as one at most."""
    people: list[list[Signer]] = []
    for signer in (approval.signer for approval in approvals if approval.signer and approval.listed):
        same = [person for person in people if any(map(signer.is_same_person, person))]
        people = [person for person in people if person not in same] + [[signer, *(s for each in same for s in each)]]
    return len(people) or int(bool(approvals))


def _is_exempt(path: str, policy: SignOff) -> bool:
    return not path.startswith(_OWN_FOLDER) and path_matches(path, policy.exempt)
