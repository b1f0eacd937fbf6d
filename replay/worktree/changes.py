"""What happened to one file at one step."""

import json
from collections.abc import Callable
from enum import StrEnum

from msgspec import Struct

from replay.parsers.file_ops import Hunk
from replay.session.spool import Body, Spool
from replay.session.steps import Action, Step
from replay.worktree.diff import Certainty, FileDiff, hunks_between, joined

_LONG_HUNKS = 256


class ReadState(StrEnum):
    READ = "read"
    # Some of the file, but not the lines that were changed.
    PARTIAL = "partial"
    # Something else changed the file after it was read.
    STALE = "stale"
    BLIND = "blind"


class Version(Struct, frozen=True):
    """A file at one moment, as far as it is known."""

    exists: bool | None = None
    body: Body | None = None

    @property
    def text(self) -> str | None:
        """Empty if there is no such file; None if not known."""
        if self.exists is False:
            return ""
        return None if self.body is None else self.body.text

    @property
    def known(self) -> bool:
        return self.exists is False or self.body is not None


ABSENT = Version(exists=False)
UNSEEN = Version()
SOMETHING = Version(exists=True)


class Change(Struct, eq=False):
    path: str
    # None when something outside the log did it: a person, or another program.
    action: Action | None
    # The step from which it shows.
    step: int
    before: Version
    after: Version
    certainty: Certainty
    # See `fragments` and `stored_hunks`.
    logged: tuple[Hunk, ...] | Body = ()
    # The file was written from scratch, whatever it held.
    replaces: bool = False
    appends: bool = False
    # What an edit in place does to any text, kept where the file's own was not known.
    transform: Callable[[str], str | None] | None = None
    # The other end of a move or copy.
    source: str | None = None
    moved_to: str | None = None
    # Git put the file back.
    restored: bool = False
    # No call names this file: it is a side effect, such as a formatter's, that later evidence revealed.
    side_effect: bool = False
    # Only the layout changed.
    formats: bool = False
    # Git moved the work tree, as a checkout, a merge or a stash does, so someone else wrote what that brought in.
    by_git: bool = False
    # None for a new file, a deletion, a side effect, and where it is not known that the file existed.
    read_state: ReadState | None = None
    read_at: Step | None = None

    @property
    def fragments(self) -> tuple[Hunk, ...]:
        """What the log holds of the change, which stands in when a side is not known."""
        if isinstance(self.logged, tuple):
            return self.logged
        return tuple(Hunk(tuple(lines), *rest) for lines, *rest in json.loads(self.logged.text))

    @property
    def created(self) -> bool:
        return self.before.exists is False

    @property
    def deleted(self) -> bool:
        return self.after.exists is False

    @property
    def writes_lines(self) -> bool:
        """Whether the lines that it adds are its action's own, and not ones that it only moved about."""
        return bool(self.action) and not (self.source or self.restored or self.formats or self.by_git)

    @property
    def sha256(self) -> str | None:
        """Of the content afterwards; None if deleted or not known."""
        trusted = self.certainty in (Certainty.EXACT, Certainty.INFERRED)
        return self.after.body.sha256 if trusted and self.after.body is not None else None

    @property
    def hunks(self) -> tuple[Hunk, ...]:
        """Worked out on each call."""
        return self.fragments or self.diff().hunks

    def diff(self) -> FileDiff:
        note = "" if self.action else "changed outside the log"
        if self.moved_to or self.source:
            note = f"moved to {self.moved_to}" if self.moved_to else f"from {self.source}"
        return span(self.path, [self], self.certainty, note)


class FileHistory(Struct, eq=False):
    path: str
    current: Version = UNSEEN
    changes: list[Change] = []
    # Actions that showed the agent the file.
    reads: list[Action] = []


def stored_hunks(hunks: tuple[Hunk, ...], spool: Spool) -> tuple[Hunk, ...] | Body:
    """Long ones go to disk."""
    return spool.put(json.dumps(hunks)) if len(joined(hunks)) > _LONG_HUNKS else hunks


def span(path: str, changes: list[Change], certainty: Certainty, note: str = "") -> FileDiff:
    """The net effect of consecutive changes to one file."""
    first, last = changes[0], changes[-1]
    before, after = first.before.text, last.after.text
    fragments: tuple[Hunk, ...] = ()
    if before is None and after:
        fragments = first.fragments if len(changes) == 1 else ()
        if any(change.replaces for change in changes):
            fragments = hunks_between("", after)
            note = note or "what it held before is not known"
    if (before is None or after is None) and not fragments and not last.deleted:
        fragments = first.fragments if len(changes) == 1 else tuple(h for change in changes for h in change.hunks)
    return FileDiff(path, certainty, before, after, fragments, first.created, last.deleted, note=note)
