"""The record that stands in for a branch's logs."""

from replay.audit.no_session import NoSession
from replay.audit.request import Request
from replay.review.records.files import differences_from
from replay.review.records.reopening import RecordedAudit
from replay.review.records.succession import in_order
from replay.review.verifying.folder import inspect
from replay.text.wording import count_of, listing


def record_of_branch(failure: NoSession, request: Request) -> RecordedAudit | None:
    """Opens the last one that the branch adds. Its notices say that it is a record, and what has changed since."""
    target = failure.target
    branch = target.whole_diff().without_strays(lambda path: False)
    records = in_order([each.record for each in inspect(target, branch).attestations])
    if not records:
        return None
    record = records[-1]
    audit = RecordedAudit(record, target, request)
    audit.outdated = differences_from(branch, record)
    if audit.outdated:
        what = f"{count_of(len(audit.outdated), 'file')} changed after this record: {listing(audit.outdated)}"
        audit.timeline.warn("missing", f"{audit.mask(what)}. It shows the earlier diff, and --no-log shows today's.")
    if record.has_log:
        audit.timeline.warn("record", " ".join(["No log was found, so this is the branch's record.", *failure.advice]))
    return audit
