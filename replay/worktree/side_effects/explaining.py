"""Turns the difference between two sightings of a file into what each command did to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.parsers.shell.script import Purpose
from replay.session.steps import Action, Turn
from replay.worktree.changes import FileHistory, Version
from replay.worktree.side_effects.outputs import is_output_of
from replay.worktree.side_effects.scripts import can_delete, can_reach
from replay.worktree.side_effects.shares import Reason, Shares
from replay.worktree.side_effects.suspects import Suspect


class Effect(NamedTuple):
    action: Action
    # The file afterwards. Text is a version that was never seen: other changes came before the next sighting.
    after: Version | str
    replaces: bool = False
    spelled: bool = False
    formats: bool = False
    by_git: bool = False


def effects_between(
    file: FileHistory, before: Version, seen: Version, suspects: Sequence[Suspect], turn: Turn | None
) -> Iterator[Effect]:
    """In order. What is left after the last is no command's doing. `turn` is that of a sighting in the log."""
    if not suspects:
        return
    if not seen.known or not seen.exists:
        yield from _without_text(file, before, seen, suspects, turn)
        return
    shares = Shares(file.path, before.text or "", seen.text or "", suspects, turn)
    if shares.maker:
        yield Effect(shares.maker.action, seen, replaces=True)
        return
    versions = list(shares.versions())
    is_whole = bool(versions) and versions[-1][1] == seen.text
    if not is_whole and (git := _moved_by_git(file, seen, suspects, turn)):
        yield Effect(git, seen, by_git=True)
        return
    for (suspect, reason), text in versions:
        after = seen if text == seen.text else text
        yield Effect(suspect.action, after, spelled=reason is Reason.SPELLED, formats=reason is Reason.FORMATTED)


def _without_text(
    file: FileHistory, before: Version, seen: Version, suspects: Sequence[Suspect], turn: Turn | None
) -> Iterator[Effect]:
    """For a file that is gone, or is only known to have changed. Which lines that took is judged when they show."""
    for suspect in reversed(suspects):
        deletes = seen.exists is False and can_delete(suspect, file.path)
        if deletes or is_output_of(suspect, file.path, before.text or "", is_new=False):
            yield Effect(suspect.action, seen)
            return
        formats = Purpose.FORMAT in suspect.purposes
        if before.exists and seen.exists and (formats or can_reach(suspect, file.path)):
            yield Effect(suspect.action, seen, formats=formats)
            return
    if git := _moved_by_git(file, seen, suspects, turn):
        yield Effect(git, seen, by_git=True)


def _moved_by_git(file: FileHistory, seen: Version, suspects: Sequence[Suspect], turn: Turn | None) -> Action | None:
    """A checkout, a merge or a stash explains a change in its own turn, or a return to an earlier version."""
    moves = [suspect.action for suspect in suspects if Purpose.GIT in suspect.purposes]
    if not moves or not turn:
        return None
    returns = seen.known and any(change.before.text == seen.text for change in file.changes)
    return moves[-1] if returns or moves[-1].turn is turn else None
