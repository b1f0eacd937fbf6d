"""Writes a pack."""

import os
import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from replay.audit.audit import Audit
from replay.audit.packs import manifest
from replay.audit.packs.manifest import Manifest, PackedSession
from replay.audit.packs.originals import locate
from replay.audit.packs.rewriting import rewritten
from replay.audit.packs.stand_ins import StandIns
from replay.parsers.logs import Log
from replay.parsers.sources.files import open_content, pieces
from replay.session.spool import encode

# Files in other folders are found by way of the folders above the log: sessions/2026/05/01/.
_FOLDERS_KEPT = 4


def pack(audit: Audit, out: BinaryIO, struck: Sequence[str] = ()) -> StandIns:
    """`audit` is loaded, so its logs know all their files."""
    sessions: list[PackedSession] = []
    contents: dict[str, bytes] = {}
    for number, (log, session) in enumerate(audit.sessions_by_log.items(), 1):
        files = {f"{number}/{name}": content for name, content in _extracts(log) or _files(log)}
        # The main file comes first, unless the log is a folder.
        main = f"{number}/{log.path.relative_to(_top_folder(log)).as_posix()}"
        main = main if log.path.is_dir() else next(iter(files))
        sessions.append(PackedSession(session.id, main))
        contents |= files
    stand_ins = StandIns(audit, [*contents.values(), encode(audit.request.task or "")], struck)
    contents = {name: rewritten(content, stand_ins.replace) for name, content in contents.items()}
    task = audit.request.task and stand_ins.replace(audit.request.task)
    scope = tuple(map(stand_ins.replace, audit.request.scope))
    committed = list(locate(audit, stand_ins.replacements))
    described = Manifest(sessions, committed, task, scope, tuple(sorted(stand_ins.struck)))
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(manifest.NAME, described.encode())
        for name, content in contents.items():
            archive.writestr(name, content)
    return stand_ins


def _top_folder(log: Log) -> Path:
    folder = log.path.parent
    if all(path.is_relative_to(folder) for path in log.files):
        return folder
    return Path(os.path.commonpath([*log.files, *log.path.parents[: _FOLDERS_KEPT + 1]]))


def _extracts(log: Log) -> list[tuple[str, bytes]]:
    """A store is never copied, as it holds other sessions, and can hold the agent's own credentials."""
    return [extract for source in log.sources if (extract := source.extract())]


def _files(log: Log) -> Iterator[tuple[str, bytes]]:
    top = _top_folder(log)
    sizes_read = {each.name: each.size for each in log.fingerprints() if each.scheme == "prefix"}
    for source in log.files:
        for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if path == source or (path.is_file() and not path.is_symlink()):
                yield path.relative_to(top).as_posix(), _content(path, sizes_read.get(path.name.removesuffix(".zst")))


def _content(path: Path, size_read: int | None) -> bytes:
    content = b"".join(pieces(open_content(path), sys.maxsize))
    # What a fork's parent did after the fork is no part of the session.
    return content[:size_read] if size_read is not None and content.find(b"\n", size_read) >= 0 else content
