"""`verify`: needs the repository and nothing else."""

from enum import StrEnum

from msgspec import Struct

from replay.audit.audit import Audit
from replay.audit.target import Target
from replay.parsers.errors import ReplayError
from replay.policy.policy import SignOff
from replay.review.records.succession import Attestation, in_order, lifted_objections, replacements
from replay.review.verifying.coverage import FileStatus, coverage
from replay.review.verifying.folder import inspect, is_in_folder
from replay.review.verifying.logs import LogStatus, check_logs
from replay.text.wording import listing
from replay.worktree.bookkeeping import with_lf
from replay.worktree.branch import Branch


class RecordState(StrEnum):
    IN_FORCE = "in-force"
    REPLACED = "replaced"
    NOT_COUNTED = "not-counted"


class RecordStatus(Struct, frozen=True):
    attestation: Attestation
    state: RecordState
    detail: str = ""


class Verification(Struct):
    target: Target
    branch: Branch
    policy: SignOff
    files: list[FileStatus] = []
    # Oldest first.
    records: list[RecordStatus] = []
    logs: list[LogStatus] = []
    # Reasons to fail other than a file or a log.
    problems: list[str] = []
    notices: list[str] = []

    @property
    def passed(self) -> bool:
        return not self.problems and all(f.covered for f in self.files) and all(log.sound for log in self.logs)


def verify(target: Target, logs: Audit | None = None) -> Verification:
    result = Verification(target, _branch(target), target.policy().signoff)
    folder = inspect(target, result.branch)
    result.problems += folder.problems
    result.notices += (f"{name} has been on {target.name} already, so it covers nothing." for name in folder.merged)
    result.notices += target.pending_rules
    if not result.branch.head:
        result.notices.append("The audit folder has uncommitted changes, so this is the work tree. CI sees commits.")

    by_record = {each.record: each for each in folder.attestations}
    records, replaced = in_order(list(by_record)), replacements(folder.attestations, result.policy)
    result.records = [_status(by_record[record], replaced, result.policy) for record in records]
    in_force = [each.attestation for each in result.records if each.state is RecordState.IN_FORCE]
    result.problems += (_refusal(each) for each in in_force if not each.approves)
    result.notices += lifted_objections(folder.attestations, result.policy)
    approvals = [each for each in in_force if each.approves]
    result.files = coverage(result.branch, target.commit or "", approvals, result.policy)
    if logs:
        vouching = [each.attestation.record for each in result.records if each.state is RecordState.IN_FORCE]
        result.logs = list(check_logs(logs, [record for record in records if record not in vouching] + vouching))
    return result


def _branch(target: Target) -> Branch:
    if not target.commit:
        raise ReplayError("This repository has no commits, so there is no branch to verify.")
    uncommitted = not target.head_given and _has_uncommitted_records(target)
    branch = Branch(target.repository, target.fork_point, None if uncommitted else target.commit)
    # With a guessed target, an empty diff is more often a wrong guess than a branch that changes nothing.
    if target.fork_point == target.commit and not target.base_given and not branch.files:
        problem = (
            "There is no main or master branch" if target.name == "HEAD" else f"It is all on {target.name} already"
        )
        raise ReplayError(f"{problem}, so there is no diff to verify. Name what to compare with: --base REV.")
    return branch


def _has_uncommitted_records(target: Target) -> bool:
    """A CRLF checkout is no change."""
    repository, work = target.repository, Branch(target.repository, target.commit, None)
    return any(
        not file.old or with_lf(repository.blob(file.old.blob) or b"") != with_lf(work.data(path))
        for path, file in work.every_file.items()
        if is_in_folder(path)
    )


def _status(attestation: Attestation, replaced: dict[str, str], policy: SignOff) -> RecordStatus:
    if later := replaced.get(attestation.record.name):
        return RecordStatus(attestation, RecordState.REPLACED, f"by {later}")
    if objection := attestation.objection(policy):
        return RecordStatus(attestation, RecordState.NOT_COUNTED, objection)
    return RecordStatus(attestation, RecordState.IN_FORCE)


def _refusal(attestation: Attestation) -> str:
    record = attestation.record
    remedy = "Only its signer can replace it." if attestation.signer else "A later approval has to replace it."
    return f"{record.verdict.label.capitalize()} by {listing(record.reviewers)} in {record.name}. {remedy}"
