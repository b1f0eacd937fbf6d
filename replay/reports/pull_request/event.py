"""Whether a review on GitHub may approve or request changes, in the name of whoever posts it."""

from typing import NamedTuple

from replay.review.identity import git_identity
from replay.review.record import Record
from replay.review.records.files import differences_from
from replay.review.remarks import Verdict
from replay.review.review import Review
from replay.worktree.branch import Branch

COMMENT = "COMMENT"


class Event(NamedTuple):
    name: str
    # Why a sign-off gives only a comment.
    reason: str = ""


def event_of(review: Review, pull_request: Branch | None) -> Event:
    record = review.latest
    if not record:
        return Event(COMMENT)
    if reason := _why_only_a_comment(review, record, pull_request):
        return Event(COMMENT, reason)
    return Event("APPROVE" if record.verdict is Verdict.APPROVE else "REQUEST_CHANGES")


def _why_only_a_comment(review: Review, record: Record, pull_request: Branch | None) -> str:
    earlier = review.earlier
    if earlier.why_set_aside or all(each.record.name != record.name for each in earlier.in_force):
        return "the sign-off is not in force on this branch"
    if earlier.objections:
        return "an objection to the approval still stands"
    if not review.is_current:
        return "work has gone on since the sign-off"
    # A record that is opened alone, or was made on the work tree, knows nothing of the branch's last commit.
    if not pull_request or differences_from(pull_request, record):
        return "the branch's commits do not hold the change that was signed off"
    if record.verdict is Verdict.APPROVE and review.outstanding:
        return f"something is open again ({review.outstanding.summary})"
    was_made_here = record.predicate["git_identity"] == git_identity(pull_request.repository.top)
    if not was_made_here and review.author not in record.reviewers:
        return "the sign-off is somebody else's"
    return ""
