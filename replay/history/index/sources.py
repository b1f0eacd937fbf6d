"""The logs and records that the index should hold, each with a stamp that changes when it does."""

import os
from collections.abc import Iterable, Iterator

from replay.history.index.database import stamp_of
from replay.history.index.entries import Source
from replay.history.index.heads import Head
from replay.history.scope import home_of
from replay.policy.locations import AUDITS_FOLDER
from replay.review import drafts
from replay.worktree.bookkeeping import RECORD_NAME
from replay.worktree.git import GitError, Repository


def log_sources(heads: Iterable[Head], repository: Repository | None) -> Iterator[Source]:
    """Notes that are not signed off yet are indexed with their session."""
    revisions, top = drafts.revisions(), str(repository.top) if repository else ""
    for head in heads:
        found = head.found
        stamp = f"{head.stamp} {revisions.get(f'{found.agent}:{found.id}', 0)}"
        source = Source(False, str(found.path), found.id, stamp, found.cwd, top, found.modified)
        if repository and head.is_stored:
            source = source._replace(place=home_of(repository), location=source.place)
        yield source


def record_sources(repository: Repository) -> Iterable[Source]:
    """Those at HEAD, stamped with their blob ids, and those that only a work tree has."""
    home, sources = home_of(repository), {}
    for name, blob in _committed(repository):
        sources[name] = Source(True, home, name, blob, str(repository.top))
    for top in repository.worktrees:
        folder = top / AUDITS_FOLDER
        for name in os.listdir(folder) if folder.is_dir() else ():  # noqa: PTH208 (thousands, and only names are needed)
            if name not in sources:
                sources[name] = Source(True, home, name, stamp_of(f"{folder}/{name}"), str(top))
    return [source for name, source in sources.items() if RECORD_NAME.fullmatch(name)]


def _committed(repository: Repository) -> Iterator[tuple[str, str]]:
    try:
        rows = repository.fields("ls-tree", "-z", "--full-tree", "HEAD", "--", f"{AUDITS_FOLDER}/")
    except GitError:  # no commit yet
        return
    for info, _, path in (row.partition("\t") for row in rows):
        yield path.rpartition("/")[2], info.rpartition(" ")[2]
