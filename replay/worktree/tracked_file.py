"""One file's rebuilt content, and how far it can be trusted as evidence comes in."""

from replay.session.steps import Action, Session, Turn
from replay.worktree.changes import UNSEEN, Change, FileHistory, Version
from replay.worktree.diff import Certainty
from replay.worktree.editing import as_agents_show
from replay.worktree.redaction import is_redacted, restored


class TrackedFile(FileHistory):
    # As git had it when the session began.
    committed: Version = UNSEEN
    first_seen_in: Session | None = None
    # When the content was last known for a fact: the turn, and how many opaque commands had run.
    checked_in: Turn | None = None
    checked_after: int = 0
    # Changes since then whose result rests on content that may have been out of date.
    unconfirmed: list[Change] = []
    # One of those may not have happened at all.
    assumed: bool = False

    @property
    def has_one_unknown_result(self) -> bool:
        """The content was known until its last change, of which the log holds nothing but that an action made it."""
        last = self.changes[-1] if self.changes else None
        if not last or not last.action or self.current.known or last.fragments:
            return False
        return last.before.known

    def is_revealed_by(self, seen: Version) -> bool:
        """Whether `seen` shows what the last change really left: nothing new, or the text that a log redacted."""
        if self.assumed and seen.text == self.changes[-1].before.text:
            return True
        ours, theirs = self.current.text or "", seen.text or ""
        return is_redacted(ours) and restored(ours, theirs) == theirs

    def agrees_with(self, seen: Version, *, verbatim: bool) -> bool:
        if not self.current.known or bool(self.current.exists) != bool(seen.exists):
            return False
        if seen is self.current:
            return True
        ours, theirs = self.current.text or "", seen.text or ""
        if ours == theirs:
            return True
        return not verbatim and as_agents_show(ours).rstrip("\n") == as_agents_show(theirs).rstrip("\n")

    def confirm(self) -> None:
        """Evidence matches the rebuilt content, and so bears out the changes that led to it."""
        for change in self.unconfirmed:
            if change.after.known and change.certainty is not Certainty.EXACT:
                _revise(change, Certainty.INFERRED if self.assumed else Certainty.EXACT)
        self.unconfirmed, self.assumed = [], False

    def discredit(self, cause: Action | None) -> bool:
        """Evidence differs, so changes made after `cause` were built on the wrong content. Were there any?"""
        wrong = [c for c in self.unconfirmed if not cause or c.step >= cause.number]
        for change in wrong:
            _revise(change, Certainty.PARTIAL)
        self.unconfirmed, self.assumed = [], False
        return bool(wrong)

    def infer(self, seen: Version) -> None:
        """Take `seen` as what the last change produced."""
        last = self.changes[-1]
        self.discredit(None)
        last.after = self.current = seen
        _revise(last, Certainty.INFERRED)


def _revise(change: Change, certainty: Certainty) -> None:
    change.certainty = certainty
    if change.action:
        change.action.revise()
