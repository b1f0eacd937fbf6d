"""Puts the hook into an agent's settings file, or takes it out, keeping everything else as it was written."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from replay.hook import json_text
from replay.parsers.errors import ReplayError
from replay.policy.hook_entries import EVENTS, NEVER_FAILING, command_of, names_an_installation

_EMPTY = "{}\n"


class _Entry(NamedTuple):
    # Its group's place among the event's, and its own in that group.
    group: int
    position: int
    command: str


class Settings:
    """One file. Changes are made to `text`, and reach the disk on `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved = self.text = _read(path)
        _check(path, self.text)

    @property
    def is_changed(self) -> bool:
        return self.text != self._saved

    @property
    def commands(self) -> list[str]:
        """What replay's entries run. Empty if the hook is not installed here."""
        return [entry.command for event in EVENTS for entry in self._entries(event)]

    @property
    def switches_hooks_off(self) -> bool:
        return _parsed(self.text).get("disableAllHooks") is True

    def has(self, event: str) -> bool:
        return any(self._entries(event))

    def install(self, event: str, command: str, *, for_codex: bool) -> None:
        """Adds an entry, or brings those that are there up to date and keeps the user's options on them."""
        if not self.has(event):
            self._add_group(event, self._kept_command() or command)
        for entry in list(self._entries(event)):
            place = ("hooks", event, entry.group, "hooks", entry.position)
            current = command if names_an_installation(entry.command) else entry.command
            self._set((*place, "command"), current + NEVER_FAILING)
            # On Windows, Codex falls back on cmd.exe, to which a semicolon is part of a word.
            windows = self._value(place).get("commandWindows")
            if for_codex and windows in (None, entry.command):
                self._set((*place, "commandWindows"), current)

    def uninstall(self, event: str) -> None:
        for entry in reversed(list(self._entries(event))):
            place: json_text.Place = ("hooks", event, entry.group, "hooks", entry.position)
            if len(self._value(place[:-1])) == 1:
                place = place[:3]
                # Whatever held only this goes with it.
                while len(place) > 1 and len(self._value(place[:-1])) == 1:
                    place = place[:-1]
            self.text = json_text.without(self.text, place)

    def save(self, *, keep_empty: bool = False) -> None:
        if not self.is_changed:
            return
        if keep_empty or _parsed(self.text) or self.path.is_symlink():
            _write(self.path, self.text)
        else:
            self.path.unlink()

    def _kept_command(self) -> str | None:
        """A team's command, or one with the user's own launcher, serves for a new event too."""
        return next((command for command in self.commands if not names_an_installation(command)), None)

    def _entries(self, event: str) -> Iterator[_Entry]:
        for number, group in enumerate(_parsed(self.text).get("hooks", {}).get(event, ())):
            for position, hook in enumerate(group.get("hooks", ())):
                if command := command_of(hook):
                    yield _Entry(number, position, command)

    def _add_group(self, event: str, command: str) -> None:
        """At the end, as Codex remembers which hooks the user trusts by their positions."""
        group = {"hooks": [{"type": "command", "command": command}]}
        hooks = _parsed(self.text).get("hooks")
        if hooks is None:
            self.text = json_text.with_value(self.text, ("hooks",), {event: [group]})
        elif event not in hooks:
            self.text = json_text.with_value(self.text, ("hooks", event), [group])
        else:
            self.text = json_text.with_value(self.text, ("hooks", event, len(hooks[event])), group)

    def _value(self, place: json_text.Place) -> Any:
        value = _parsed(self.text)
        for key in place:
            value = value[key]
        return value

    def _set(self, place: json_text.Place, value: str) -> None:
        if self._value(place[:-1]).get(place[-1]) != value:
            self.text = json_text.with_value(self.text, place, value)


def _read(path: Path) -> str:
    try:
        text = path.read_bytes().decode()
    except FileNotFoundError:
        return _EMPTY
    except UnicodeDecodeError:
        raise ReplayError(f"{path} is not UTF-8, so nothing was changed. Save it as UTF-8 first.") from None
    except OSError as error:
        raise ReplayError(f"{path} could not be read, so nothing was changed: {error.strerror}.") from None
    return text if text.removeprefix("\ufeff").strip() else _EMPTY


def _parsed(text: str) -> Any:
    return json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_without_repeats)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader takes the last of a repeated key, so an edit could be lost or bring an earlier value back."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and key in ("hooks", "command", "commandWindows", *EVENTS):
            raise ValueError(f'the key "{key}" is given twice')
        found[key] = value
    return found


def _check(path: Path, text: str) -> None:
    try:
        settings = _parsed(text)
    except (ValueError, RecursionError) as error:
        raise ReplayError(f"{path} is not valid JSON ({error}), so nothing was changed. Fix it first.") from None
    if not isinstance(settings, dict):
        raise ReplayError(f"{path} does not hold a JSON object, so nothing was changed. Fix it first.")
    hooks = settings.get("hooks", {})
    for event in EVENTS:
        groups = hooks.get(event, []) if isinstance(hooks, dict) else None
        if not isinstance(groups, list) or not all(map(_is_group, groups)):
            raise ReplayError(f"`hooks.{event}` in {path} is not a list of hook groups, so nothing was changed.")


def _is_group(group: object) -> bool:
    return isinstance(group, dict) and isinstance(group.get("hooks", []), list)


def _write(path: Path, text: str) -> None:
    """Beside the file and then over it, so that a full disk leaves it whole."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.replay-new")
    try:
        # The repository could hold a link by this name.
        draft.unlink(missing_ok=True)
        draft.touch(exist_ok=False)
        # Before the content, which may hold keys.
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(text.encode())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
