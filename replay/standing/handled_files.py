"""The files that a conversation has had good reason to handle, from which others are implied."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from replay.facts.index import Index
from replay.prose.file_names import subject_of
from replay.session.steps import Action


class Handled(NamedTuple):
    action: Action
    path: str


class HandledFiles:
    """As they stood before one action."""

    def __init__(self, index: Index[Handled], action: Action, is_sound: Callable[[Action], bool]) -> None:
        self._index, self._action = index, action
        # Whether an earlier action had standing itself.
        self.is_sound = is_sound

    def written(self, path: str) -> Handled | None:
        return self._first("written", path)

    def beside(self, path: str) -> Handled | None:
        return self._first("folder", _folder_of(path))

    def namesakes(self, path: str) -> Iterator[Handled]:
        """Yields written files that share its subject, as a module and its tests do."""
        key = (self._action.session.origin, "subject", subject_of(path).lower())
        return (each for each in self._index.before(key, self._action.number) if each.path != path)

    def _first(self, kind: str, name: str) -> Handled | None:
        return self._index.first((self._action.session.origin, kind, name), self._action.number)


def entries_for(action: Action, path: str, *, written: bool, opens_folder: bool) -> Iterator[tuple[Hashable, Handled]]:
    origin, handled = action.session.origin, Handled(action, path)
    if written:
        yield (origin, "written", path), handled
        yield (origin, "subject", subject_of(path).lower()), handled
    if opens_folder and (folder := _folder_of(path)):
        yield (origin, "folder", folder), handled


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]
