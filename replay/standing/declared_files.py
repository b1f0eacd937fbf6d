"""The files that a conversation has had good reason to handle, from which others are implied."""

from collections import defaultdict

from replay.session.steps import Action
from replay.standing.names import subject_of


class DeclaredFiles:
    """Look-ups see only what came before the action asked about, so judging it again gives the same answer."""

    def __init__(self) -> None:
        self._written: dict[str, Action] = {}
        self._handled: dict[str, Action] = {}
        self._folders: dict[str, Action] = {}
        self._subjects: dict[str, dict[str, Action]] = defaultdict(dict)

    def add(self, action: Action, path: str, *, written: bool, opens_folder: bool) -> None:
        _keep_first(self._handled, path, action)
        if written and _keep_first(self._written, path, action):
            _keep_first(self._subjects[subject_of(path).lower()], path, action)
        if opens_folder and (folder := _folder_of(path)):
            _keep_first(self._folders, folder, action)

    def wrote(self, path: str, before: Action) -> Action | None:
        return _earlier(self._written.get(path), before)

    def handled(self, path: str, before: Action) -> Action | None:
        return _earlier(self._handled.get(path), before)

    def worked_beside(self, path: str, before: Action) -> Action | None:
        return _earlier(self._folders.get(_folder_of(path)), before)

    def namesakes(self, path: str, before: Action) -> list[tuple[str, Action]]:
        """Written files that share its subject, as a module and its tests do."""
        written = self._subjects.get(subject_of(path).lower(), {})
        return [(other, action) for other, action in written.items() if other != path and _earlier(action, before)]


def _keep_first(index: dict[str, Action], key: str, action: Action) -> bool:
    if is_first := key not in index or action.number < index[key].number:
        index[key] = action
    return is_first


def _folder_of(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _earlier(action: Action | None, before: Action) -> Action | None:
    return action if action and action.number < before.number else None
