"""The audit as the body of GitHub's "create a review for a pull request" request."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from replay.audit.audit import Audit
from replay.parsers.events import Json
from replay.reports import markdown
from replay.reports.contents import Contents
from replay.reports.finding_lines import lines_of
from replay.reports.pull_request.agenda import Agenda
from replay.reports.pull_request.anchors import Anchor, PullRequestDiff, Side
from replay.reports.pull_request.blocks import finding_block, thread_block
from replay.reports.pull_request.event import Event, event_of
from replay.reports.pull_request.room import COMMENT_LIMIT, Room
from replay.review.remarks import Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.text.wording import count_of

# Each comment counts against GitHub's limit on how fast content is made. The rest go in the body.
_MOST_COMMENTS = 50


class _Comment(NamedTuple):
    # Of the finding or the note.
    id: str
    anchor: Anchor
    body: str


def render(review: Review) -> str:
    contents = Contents(review, public=True)
    agenda, diff = Agenda(contents), _diff_of(review.audit)
    event = event_of(review, diff.branch if diff else None)
    placed = _comments(review.audit, agenda, diff) if diff else ()
    comments = [comment for comment in placed if len(comment.body) <= COMMENT_LIMIT][:_MOST_COMMENTS]
    inline = {comment.id for comment in comments}
    body = markdown.page(contents, agenda, COMMENT_LIMIT, inline=inline, after_lead=_about(event, len(comments)))
    request: Json = {"commit_id": diff.branch.head} if diff else {}
    request |= {"event": event.name, "body": body, "comments": [*map(_fields, comments)]}
    return orjson.dumps(request, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def _diff_of(audit: Audit) -> PullRequestDiff | None:
    """None unless the branch has a commit of its own, as no other can be a pull request's."""
    target = audit.target
    if not target or not target.fork_point or target.fork_point == target.commit:
        return None
    return PullRequestDiff(target)


def _about(event: Event, comments: int) -> str:
    sentences = []
    if event.reason:
        sentences.append(f"This review is only a comment, because {event.reason}.")
    if comments:
        sentences.append(f"See also {count_of(comments, 'comment')} on the diff.")
    return " ".join(sentences)


def _comments(audit: Audit, agenda: Agenda, diff: PullRequestDiff) -> Iterator[_Comment]:
    """Yields the reviewer's own notes first. None is shortened."""
    room = Room(None)
    for thread in agenda.blocking_notes + agenda.other_notes:
        if anchor := _anchor_of_note(thread.note, diff):
            yield _Comment(thread.note.id, anchor, thread_block(thread, room))
    for entry in agenda.open_findings:
        if anchor := _anchor_of_finding(audit, entry.finding, diff):
            yield _Comment(entry.finding.id, anchor, finding_block(entry, room, with_evidence=True))


def _anchor_of_note(note: Note, diff: PullRequestDiff) -> Anchor | None:
    if not note.path or note.outdated:
        return None
    return diff.anchor(note.path, note.blob, Side.LEFT if note.removed else Side.RIGHT, note.lines)


def _anchor_of_finding(audit: Audit, finding: Finding, diff: PullRequestDiff) -> Anchor | None:
    # GitHub copies the lines into the comment's thread, where a secret would outlast its removal from the branch.
    if finding.rule == "secret" or not audit.branch:
        return None
    for path, line in lines_of(audit, finding):
        file = audit.branch.files[path]
        side, entry, number = (Side.RIGHT, file.new, line.new) if line.new else (Side.LEFT, file.old, line.old)
        if entry and number and (anchor := diff.anchor(path, entry.blob, side, [number])):
            return anchor
    return None


def _fields(comment: _Comment) -> Json:
    path, side, first, last = comment.anchor
    start = {"start_line": first, "start_side": side} if first < last else {}
    return {"path": path, **start, "line": last, "side": side, "body": comment.body}
