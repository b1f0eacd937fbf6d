"""Sets each file of a branch's diff against the approvals in force."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from replay.policy.matching import path_matches
from replay.policy.policy import SignOff
from replay.review.record import Record
from replay.review.records.files import FileChange, Match, changes_in, dropped_from, entry_of
from replay.review.records.succession import Attestation
from replay.review.signatures import Signer
from replay.review.verifying.chains import Chains
from replay.review.verifying.folder import is_in_folder
from replay.worktree.branch import Branch

EXEMPT = "exempt"
UNTRACKED = "untracked"
_DROPPED = "its reviewed change is not in the branch"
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


def coverage(branch: Branch, commit: str, approvals: Sequence[Attestation], policy: SignOff) -> list[FileStatus]:
    """`commit` is the branch's head, or the one that its work tree sits on."""
    chains = Chains(branch, commit, partial(_covering, approvals, policy))
    statuses = []
    for path, change in changes_in(branch).items():
        if not is_in_folder(path):
            status, listing = _status(change, approvals, policy), _listing(path, approvals)
            statuses.append(_among_several(status, change, listing, chains) if len(listing) > 1 else status)
    for path in _dropped(branch, approvals, policy):
        unchanged = branch.repository.tree(branch.base or commit).get(path)
        # Unless a later approved change took it out again.
        if len(_listing(path, approvals)) == 1 or not chains.approvals_behind(path, unchanged):
            statuses.append(FileStatus(path, Match.CHANGED, False, _DROPPED))
    return sorted(statuses, key=lambda status: status.path)


def _listing(path: str, approvals: Sequence[Attestation]) -> list[Attestation]:
    return [approval for approval in approvals if path in approval.record.files]


def _among_several(status: FileStatus, change: FileChange, listing: list[Attestation], chains: Chains) -> FileStatus:
    """Several approvals may make the file between them. An earlier one alone will not do, as it undoes the latest."""
    if status.status == EXEMPT or len(status.records) == len(listing):
        return status
    binding = [each for each in listing if "stray" not in each.record.files[status.path]] or listing
    latest = {each.record.name for each in chains.latest_of(binding)}
    if status.covered and not latest.isdisjoint(status.records):
        return status
    chain = tuple(dict.fromkeys(each.record.name for each in chains.approvals_behind(status.path, change.file.new)))
    if not latest.isdisjoint(chain):
        return FileStatus(status.path, Match.REBASED, True, "approved in several steps", chain)
    return FileStatus(status.path, Match.CHANGED, False, _DROPPED) if status.covered else status


def _covering(approvals: Sequence[Attestation], policy: SignOff, change: FileChange) -> list[Attestation]:
    holding = [approval for approval in approvals if change.compare(approval.record).holds]
    return holding if _people(holding) >= policy.reviewers else []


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
    if record := next((a.record for a in reversed(approvals) if matches[a] is Match.CHANGED), None):
        return FileStatus(path, Match.CHANGED, False, _difference(change, record))
    return FileStatus(path, Match.NOT_COVERED, False, UNTRACKED if change.file.untracked else "")


def _difference(change: FileChange, record: Record) -> str:
    reviewed = record.files[change.file.path]
    before, was, now = entry_of(reviewed["before"]), entry_of(reviewed["after"]), change.file.new
    if not (was and now):
        return "deleted" if was else "brought back" if now else "it had changed on the base before it was deleted"
    if was.mode != now.mode:
        return f"mode {was.mode} became {now.mode}"
    if reviewed.get("secret"):
        return "a secret or filtered file passes only exactly as it was reviewed"
    if change.has_other_line_endings(record):
        return "its line endings differ"
    if before != change.file.old:
        return "on its new base, other lines change, or the same lines in another place"
    return ""


def _dropped(branch: Branch, approvals: Sequence[Attestation], policy: SignOff) -> set[str]:
    """An approval is of a whole change: leaving part of it out needs approving too."""
    paths = set()
    for approval in approvals:
        later = [each for each in approvals if approval.record.name in each.record.predecessors]
        for path in dropped_from(branch, approval.record):
            if _people([each for each in later if path not in each.record.files]) < policy.reviewers:
                paths.add(path)
    return {path for path in paths if not _is_exempt(path, policy)}


def _people(approvals: Sequence[Attestation]) -> int:
    """Only signatures tell people apart, so approvals with no listed signer count as one at most."""
    people: list[list[Signer]] = []
    for signer in (approval.signer for approval in approvals if approval.signer and approval.listed):
        same = [person for person in people if any(map(signer.is_same_person, person))]
        people = [person for person in people if person not in same] + [[signer, *(s for each in same for s in each)]]
    return len(people) or int(bool(approvals))


def _is_exempt(path: str, policy: SignOff) -> bool:
    return not path.startswith(_OWN_FOLDER) and path_matches(path, policy.exempt)
