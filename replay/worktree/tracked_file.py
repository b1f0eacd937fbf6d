"""One file's rebuilt content, and how far it can be trusted as evidence comes in."""

from replay.session.steps import Action, Turn
from replay.worktree.changes import UNSEEN, Change, FileHistory, Version
from replay.worktree.diff import Certainty
from replay.worktree.editing import as_agents_show


class TrackedFile(FileHistory):
    # As git had it when the session began.
    committed: Version = UNSEEN
    # When the content was last known for a fact: the turn, and how many opaque commands had run.
    checked_in: Turn | None = None
    checked_after: int = 0
    # Changes since then whose result rests on content that may have been out of date.
    unconfirmed: list[Change] = []
    # One of those may not have happened at all.
    assumed: bool = False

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
        last.after = seen
        _revise(last, Certainty.INFERRED)


def _revise(change: Change, certainty: Certainty) -> None:
    change.certainty = certainty
    if change.action:
        change.action.forget()
