"""What reviewers say: notes and decisions, in the form that drafts and records both store."""

import hashlib
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct, convert, to_builtins
from msgspec.structs import astuple, fields, replace

from replay.parsers.events import Json
from replay.policy.severity import Severity

if TYPE_CHECKING:  # `replay list` needs `Verdict`, and has no time to load the rules
    from replay.session.timeline import Notice


class Verdict(StrEnum):
    APPROVE = "approve"
    REQUEST_CHANGES = "request-changes"
    REJECT = "reject"

    @property
    def label(self) -> str:
        return {"approve": "approved", "request-changes": "changes requested", "reject": "rejected"}[self]


class Choice(StrEnum):
    ACCEPT = "accept"
    DISMISS = "dismiss"
    FIX = "fix"

    @property
    def label(self) -> str:
        return {"accept": "accepted", "dismiss": "dismissed", "fix": "needs a fix"}[self]


def notice_key(notice: "Notice") -> str:
    """What an acknowledgement is filed under."""
    return short_digest(f"{notice.kind}\0{notice.message}")


def short_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Reply(Struct, frozen=True):
    id: str
    # As typed: mask it on the way out.
    text: str
    author: str
    time: str


class Concern(Struct, frozen=True):
    """A model's doubt about a step. See `opinions.py`."""

    id: str
    step_id: str
    # The model's words, and what it quoted from the step or the request. Each is one line: mask it on the way out.
    message: str
    quote: str
    # The command that raised it.
    command: str


class Note(Struct, frozen=True):
    """On a line if it has a `path`, else on a finding if it has a `finding_id`, else on a step."""

    id: str
    # As typed: mask it on the way out.
    text: str
    author: str
    time: str
    edited: bool = False
    # For a finding, its first step, where the note shows if the finding is cleared.
    step_id: str | None = None
    finding_id: str | None = None
    # For a finding about lines and no step, whose id changes when their commit is reworded: what does not.
    evidence: str = ""
    authored: str = ""
    path: str | None = None
    # None with no repository.
    blob: str | None = None
    line: int | None = None
    # The last of a range of lines.
    end_line: int | None = None
    # The line is one that the diff removes, so `blob` and `line` are of the file before.
    removed: bool = False
    # The lines, masked, by which they are found again in a later version of the file.
    excerpt: str = ""
    # The lines have changed, or are no longer in the file. `blob` and `line` say where they were.
    outdated: bool = False
    # Until it is resolved, there can be no approval.
    blocking: bool = False
    # Empty while it is open.
    resolved_by: str = ""
    replies: tuple[Reply, ...] = ()
    # When it was last reworded, resolved, reopened, or made blocking or not.
    revised: str = ""
    # Set if the note takes one up.
    concern: Concern | None = None

    @property
    def is_open(self) -> bool:
        return not self.resolved_by

    @property
    def blocks_approval(self) -> bool:
        return self.blocking and self.is_open

    @property
    def reworded_concern(self) -> str:
        """The model's own words, if the note takes up a concern and does not hold them."""
        return self.concern.message if self.concern and self.concern.message not in self.text else ""

    @property
    def lines(self) -> range:
        return range(self.line, (self.end_line or self.line) + 1) if self.line else range(0)

    def merged_with(self, other: "Note") -> "Note":
        """For two copies of one note: the later revision, or else `other`, with the replies of both."""
        replies = {reply.id: reply for reply in (*self.replies, *other.replies)}
        later = self if self.revised > other.revised else other
        return replace(later, replies=tuple(sorted(replies.values(), key=lambda reply: reply.time)))


class Decision(Struct, frozen=True):
    choice: Choice
    # As typed: mask it on the way out.
    reason: str
    author: str
    time: str
    # What the finding was when it was decided.
    evidence: str
    severity: Severity
    # The name of the record that it was carried forward from.
    carried_from: str | None = None

    def __eq__(self, other: object) -> bool:
        """Being carried forward does not make it another decision."""
        return isinstance(other, Decision) and self._substance == other._substance

    def __hash__(self) -> int:
        return hash(self._substance)

    @property
    def _substance(self) -> tuple[object, ...]:
        return astuple(replace(self, carried_from=None))

    def holds_for(self, evidence: str, severity: Severity) -> bool:
        return self.evidence == evidence and severity.rank <= self.severity.rank


Remark = TypeVar("Remark", Note, Decision)


def to_json(remark: Note | Decision) -> Json:
    """Without the fields that are at their default."""
    defaults = {each.name: each.default for each in fields(remark)}
    return {name: value for name, value in to_builtins(remark).items() if getattr(remark, name) != defaults[name]}


def from_json(kind: type[Remark], data: Json) -> Remark:
    """Fields that it does not know are passed over."""
    return convert(data, kind)


def merged(copies: Iterable[Note]) -> dict[str, Note]:
    """Returns the notes by id. `copies` are oldest first."""
    notes: dict[str, Note] = {}
    for note in copies:
        notes[note.id] = notes[note.id].merged_with(note) if note.id in notes else note
    return notes
