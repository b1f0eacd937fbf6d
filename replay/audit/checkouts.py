"""Recognises another checkout of the repository by what a session saw and wrote in it."""

import posixpath
from functools import cached_property

from replay.parsers import paths
from replay.parsers.file_ops import FileOp, Patch, Read, Replace, Transform, Write
from replay.session.places import Places
from replay.session.spool import decode
from replay.worktree.diff import signed_lines, split_lines
from replay.worktree.formatting import spaced_evenly
from replay.worktree.git import Repository
from replay.worktree.redaction import is_redacted, stands_for
from replay.worktree.roles import Role, role_of

# Shorter lines, such as `else:` or `return None`, are in every project.
_TELLING_LENGTH = 16
_MOST_NAMESAKES = 500
_TEMPORARY_FOLDERS = ("/tmp", "/private/tmp", "/var/tmp")


class RepositoryContents:
    """The files at the commit where a session began, and at the one under review."""

    def __init__(self, repository: Repository, start: str | None, head: str | None) -> None:
        self._repository, self._start, self._head = repository, start, head

    def checkout_of(self, path: str, op: FileOp, places: Places) -> str | None:
        """Returns the top of the checkout that an absolute path is in, if `op` shows that it is one not yet known.

        A deployed or installed copy has the same files, and a write there must not pass for one in the repository.
        So the session also has to have run git there, or to have written there what the branch then gained.
        """
        located = places.locate(path, "")
        if located.partition("/")[0] in self._top_names or role_of(path) in (Role.AGENT, Role.REGENERABLE):
            return None
        top = next((top for top in reversed(paths.lineage(path)[1:]) if paths.relative(path, top) in self._paths), None)
        if not top or top in (places.home, *_TEMPORARY_FOLDERS):
            return None
        name = paths.relative(path, top)
        before, after = (self._text(commit, name) for commit in (self._start, self._head))
        ran_git = any(paths.is_within(folder, top) for folder in places.git_folders)
        if ran_git and role_of(name) in (Role.CODE, Role.TEST) and _is_mostly_in(_seen_by(op, before), before):
            return top
        was_shipped = _is_mostly_in(_written_by(op, before) - _telling(before), after)
        return top if was_shipped and (ran_git or _is_for_working(top, places.home)) else None

    def unredacted(self, path: str, op: FileOp) -> str:
        """Returns the one file that a partly redacted path and the text in `op` both fit, or else the path."""
        if not is_redacted(path) or path in self._paths or paths.is_absolute(path):
            return path
        text = _seen_by(op, "") | _written_by(op, "")
        names = [name for name in sorted(self._paths) if stands_for(path, name)][:_MOST_NAMESAKES] if text else []
        fitting = [n for n in names if _is_mostly_in(text, self._text(self._start, n) + self._text(self._head, n))]
        return fitting[0] if len(fitting) == 1 else path

    def as_spelled(self, path: str) -> str:
        """For a file system that ignores letter case."""
        return path if path in self._paths else self._by_lower_case.get(path.lower(), path)

    @cached_property
    def _paths(self) -> set[str]:
        return {path for commit in (self._start, self._head) if commit for path in self._repository.tree(commit)}

    @cached_property
    def _top_names(self) -> set[str]:
        return {".", *(path.partition("/")[0] for path in self._paths)}

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self._paths)}

    def _text(self, commit: str | None, path: str) -> str:
        return decode((commit and self._repository.file(commit, path)) or b"")


def _is_for_working(folder: str, home: str) -> bool:
    """Among the user's own folders, and not one that a program keeps its files in."""
    if role_of(f"{folder}/") is Role.TEMPORARY:
        return True
    return paths.is_within(folder, home) and not posixpath.basename(folder).startswith(".")


def _seen_by(op: FileOp, committed: str) -> set[str]:
    match op:
        case Read():
            return _telling(op.content or "")
        case Replace():
            return _telling(op.before or "\n".join(edit.old for edit in op.edits))
        case Patch():
            return _telling("".join(signed_lines(op.hunks, "-") + signed_lines(op.hunks, " ")))
        case Transform() if op.apply:
            return _telling(committed) - _telling(op.apply(committed) or committed)
    return _telling(op.before or "")


def _written_by(op: FileOp, committed: str) -> set[str]:
    match op:
        case Write():
            return _telling(op.content or "")
        case Replace():
            return _telling("\n".join(edit.new for edit in op.edits))
        case Patch():
            return _telling("".join(signed_lines(op.hunks, "+")))
        case Transform() if op.apply:
            return _telling(op.apply(committed) or "")
    return set()


def _telling(text: str) -> set[str]:
    return {line for line in map(spaced_evenly, split_lines(text)) if len(line) >= _TELLING_LENGTH}


def _is_mostly_in(lines: set[str], text: str) -> bool:
    """An edit can begin or end in the middle of a line."""
    whole = _telling(text)
    joined = "\n".join(whole) if len(lines) < 10 else ""
    return 2 * sum(line in whole or line in joined for line in lines) > len(lines)
