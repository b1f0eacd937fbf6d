"""Which command could have changed a file that it does not name."""

import posixpath
import re
from collections.abc import Sequence
from itertools import islice, product

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.session.spool import encode
from replay.session.steps import Action
from replay.worktree.roles import Role, role_of

_GENERATED = regex(r"generated|do not edit", re.IGNORECASE)
# Blanks, and the punctuation that formatters add, drop or swap.
_FORMATTING = b" \t\r\"'`;,()"
_REWRITERS = frozenset({Purpose.FORMAT, Purpose.RUN, Purpose.FILES, Purpose.GIT})

_WORD = regex(r"\w++(?:\.\d++)*+")

_MOST_SWAPS = 16
# In seconds. Some logs stamp a call when it ends.
_CLOCK_SLACK = 600
_SCHEMA_DUMPS = ("schema.rb", "structure.sql", "schema.sql")
_NAMED, _TYPICAL, _POSSIBLE = 3, 2, 1


class Suspects:
    """The commands so far that may have changed files which they do not name."""

    def __init__(self) -> None:
        self.actions: list[Action] = []
        # How many there were after the last that rewrites sources, and after the last install.
        self._rewritten_at = self._installed_at = 0

    def add(self, action: Action) -> None:
        self.actions.append(action)
        purposes = _purposes(action)
        if purposes & _REWRITERS:
            self._rewritten_at = len(self.actions)
        if Purpose.INSTALL in purposes:
            self._installed_at = len(self.actions)

    def may_have_rewritten(self, path: str, *, after: int) -> bool:
        """Whether `may_rewrite` holds for any but the first `after`."""
        return self._rewritten_at > after or (self._installed_at > after and _is_package_file(path))


def may_rewrite(action: Action, path: str) -> bool:
    """Whether `path` is in doubt after this action. Test runs and builds seldom touch sources, so they raise none."""
    purposes = _purposes(action)
    return bool(purposes & _REWRITERS) or (Purpose.INSTALL in purposes and _is_package_file(path))


def words_brought_in(old: str, new: str) -> set[str]:
    return set(_WORD.findall(new)) - set(_WORD.findall(old))


def spells_out(script: str, old: str | None, new: str | None) -> bool:
    """Whether a script holds every word that a file gained, as a search and replace does."""
    if not (script and old and new):
        return False
    gained, held = words_brought_in(old, new), set(_WORD.findall(script))
    # Replacing Btn with Button also turns BtnProps into ButtonProps.
    lost = words_brought_in(new, old)
    swaps = list(islice(product(sorted(lost & held), sorted(gained & held)), _MOST_SWAPS))
    gained -= {word.replace(was, now) for was, now in swaps for word in lost - held}
    # A word or two could be there by chance, unless what they replaced is there too.
    return bool(gained) and gained <= held and (len(gained) > 2 or not held.isdisjoint(lost))


def is_script(action: Action) -> bool:
    return not _purposes(action).isdisjoint((Purpose.RUN, Purpose.FILES))


def best_explanation(
    suspects: Sequence[Action], path: str, old: str | None, new: str | None, *, at_head: bool
) -> Action | None:
    """The latest of the likeliest suspects.

    Within a session, a command that could have done it is the best guess. By the head, people have had their turn
    too, so it takes a reason: otherwise any script would explain any line.
    """
    reformatted = bool(old and new and _is_reformatted(old, new))
    generated = _is_generated(path, new)
    best, best_score = None, _TYPICAL if at_head else _POSSIBLE
    for action in suspects:
        score = _likelihood(action, path, reformatted, generated)
        if score >= best_score:
            best, best_score = action, score
    return best


def may_have_made(suspects: Sequence[Action], path: str, text: str | None, modified: float) -> bool:
    """For an untracked file, which may well be the user's own. A listing that shows its name is no evidence."""
    for action in suspects:
        if action.time and modified < action.time - _CLOCK_SLACK:
            continue
        purposes = {command.purpose for command in action.commands}
        if Purpose.INSTALL in purposes and (role_of(path) is Role.LOCKFILE or path.startswith("vendor/")):
            return True
        if _is_generated(path, text) and purposes & {Purpose.RUN, Purpose.BUILD, Purpose.TEST}:
            return True
        is_announced = path in action.output.text and path not in (action.command or "")
        if is_announced and purposes.isdisjoint((Purpose.LOOK, Purpose.GIT)):
            return True
    return False


def _is_generated(path: str, text: str | None) -> bool:
    return bool(text and _GENERATED.search(text, 0, 400)) or path.endswith((".snap", ".golden"))


def _likelihood(action: Action, path: str, reformatted: bool, generated: bool) -> int:
    purposes = _purposes(action)
    if Purpose.INSTALL in purposes and _is_package_file(path):
        return _NAMED
    if reformatted and purposes & {Purpose.FORMAT, Purpose.LINT}:
        return _NAMED
    if generated and purposes & {Purpose.RUN, Purpose.BUILD, Purpose.TEST}:
        return _TYPICAL
    if not purposes & _REWRITERS:
        return 0
    command = action.command or ""
    if "migrate" in command and posixpath.basename(path) in _SCHEMA_DUMPS:
        return _TYPICAL
    if purposes != {Purpose.GIT} and (posixpath.basename(path) in command or path in action.output.text):
        return _NAMED
    if Purpose.FILES in purposes and _globs_match(command, path):
        return _TYPICAL
    return _TYPICAL if reformatted and Purpose.RUN in purposes else _POSSIBLE


def _purposes(action: Action) -> set[Purpose]:
    if action.unreadable or not action.script:
        return {Purpose.RUN}
    return {command.purpose for command in action.commands if command.opaque}


def _globs_match(command: str, path: str) -> bool:
    folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
    return bool(extension and f"*{extension}" in command) or bool(folder and folder in command)


def _is_package_file(path: str) -> bool:
    return role_of(path) in (Role.MANIFEST, Role.LOCKFILE) or path.startswith("vendor/")


def _is_reformatted(old: str, new: str) -> bool:
    """The same text but for its formatting, and perhaps the order of its lines, as with sorted imports."""
    before, after = (encode(text).translate(None, _FORMATTING).split() for text in (old, new))
    return b"".join(before) == b"".join(after) or sorted(before) == sorted(after)
