"""Follows a line back through commits and renames."""

import codecs
import os
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from replay.session.spool import decode
from replay.worktree.git import GitError, Repository

_MOST_FORMS = 5
# How alike a line must be to the one that it replaced, to be a later form of it.
_LIKENESS = 0.6


class Commit(NamedTuple):
    id: str
    author: str
    # When it was committed, in seconds since the epoch.
    time: int
    subject: str


class Form(NamedTuple):
    """The line where it first read as it does."""

    # None if it is not committed.
    commit: Commit | None
    path: str
    # 1-based, in `lines`.
    line: int
    lines: Sequence[str]
    # The commit before, and the file's path there.
    previous: tuple[str, str] | None = None

    @property
    def text(self) -> str:
        return self.lines[self.line - 1]


def lines_of(data: bytes) -> list[str]:
    return decode(data.removeprefix(codecs.BOM_UTF8)).removesuffix("\n").split("\n") if data else []


def lines_at(repository: Repository, commit: str, path: str) -> list[str]:
    try:
        return lines_of(repository.run("cat-file", "blob", f"{commit}:{path}"))
    except GitError:
        return []


def forms_of(repository: Repository, now: Form) -> Iterator[Form]:
    """The line as it is, then each earlier line that it was edited from."""
    form = _blamed(repository, now, None) or now
    for _ in range(_MOST_FORMS):
        yield form
        if not form.previous:
            return
        commit, path = form.previous
        before = lines_at(repository, commit, path)
        line = _edited_from(before, form)
        if not line or not (earlier := _blamed(repository, Form(None, path, line, before), commit)):
            return
        form = earlier


def names_of(repository: Repository, path: str) -> list[str]:
    """Its own, then those that it had before being renamed."""
    try:
        names = repository.fields("log", "--follow", "--name-only", "--format=", "-z", "--", f":(literal){path}")
    except GitError:  # no commit yet
        names = []
    return list(dict.fromkeys([path, *filter(None, names)]))


def place_in(other: Sequence[str], form: Form) -> int | None:
    """The number of the same line in another version of the file."""
    if other == form.lines:
        return form.line
    offset = 0
    for old, new in _changed(other, form.lines):
        if form.line - 1 in new:
            return None
        offset += (len(old) - len(new)) * (new.stop < form.line)
    return form.line + offset


def _blamed(repository: Repository, form: Form, revision: str | None) -> Form | None:
    """Changes of spacing, and moves within or between files, are seen through."""
    options = ("--porcelain", "-w", "-M", "-C", "--no-textconv", f"-L{form.line},{form.line}")
    try:
        first, *rest = decode(repository.run("blame", *options, *filter(None, [revision]), "--", form.path)).split("\n")
    except GitError:  # untracked
        return None
    commit_id, line = first.split()[:2]
    facts = dict(row.partition(" ")[::2] for row in rest)
    path, (parent, _, old_path) = _unquoted(facts["filename"]), facts.get("previous", "").partition(" ")
    previous = (parent, _unquoted(old_path)) if parent else None
    if not commit_id.strip("0"):
        return form._replace(previous=previous)
    commit = Commit(commit_id, facts["author"], int(facts["committer-time"]), facts["summary"])
    lines = lines_at(repository, commit_id, path)
    return Form(commit, path, int(line), lines, previous) if int(line) <= len(lines) else None


def _edited_from(before: Sequence[str], form: Form) -> int | None:
    replaced = next((old for old, new in _changed(before, form.lines) if form.line - 1 in new), range(0))
    text = form.text.strip()[:200]
    likeness = {at + 1: SequenceMatcher(None, before[at].strip()[:200], text).ratio() for at in replaced[:100]}
    return max((line for line in likeness if likeness[line] >= _LIKENESS), key=likeness.__getitem__, default=None)


def _changed(old: Sequence[str], new: Sequence[str]) -> Sequence[tuple[range, range]]:
    from replay.worktree.diff import changed_blocks

    return changed_blocks(*(["".join(line.split()) for line in side] for side in (old, new)))


def _unquoted(path: str) -> str:
    """Git quotes unusual paths as C does."""
    return os.fsdecode(codecs.escape_decode(os.fsencode(path[1:-1]))[0]) if path.startswith('"') else path
