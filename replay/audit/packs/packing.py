"""Writes a pack."""

import os
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from replay.audit.audit import Audit
from replay.audit.packs import manifest
from replay.audit.packs.manifest import Committed, Manifest, PackedSession
from replay.audit.packs.stand_ins import StandIns
from replay.parsers.logs import Log
from replay.parsers.sources.files import open_content, pieces
from replay.session.spool import encode

# Files in other folders are found by way of the folders above the log: sessions/2026/05/01/.
_FOLDERS_KEPT = 4


def pack(audit: Audit, out: BinaryIO) -> int:
    """`audit` is loaded, so its logs know all their files. Returns how many secrets were replaced."""
    sessions: list[PackedSession] = []
    contents: dict[str, bytes] = {}
    for number, (log, session) in enumerate(audit.sessions_by_log.items(), 1):
        files = {f"{number}/{name}": content for name, content in _extracts(log) or _files(log)}
        # The main file comes first, unless the log is a folder.
        main = f"{number}/{log.path.relative_to(_top_folder(log)).as_posix()}"
        main = main if log.path.is_dir() else next(iter(files))
        sessions.append(PackedSession(session.id, main))
        contents |= files
    stand_ins = StandIns(contents.values(), audit.evidence.masker.learned)
    task = audit.request.task and audit.mask(audit.request.task)
    described = Manifest(sessions, list(_committed(audit, stand_ins)), task, audit.request.scope)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(manifest.NAME, described.encode())
        for name, content in contents.items():
            archive.writestr(name, stand_ins.apply(content, name))
    return len(stand_ins.by_secret)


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


def _committed(audit: Audit, stand_ins: StandIns) -> Iterator[Committed]:
    wanted = {encode(secret): stand_in for secret, stand_in in stand_ins.replacements.items()}
    if not audit.target:
        return
    for commit in dict.fromkeys(filter(None, [audit.target.commit, *audit.worktree.start.commits.values()])):
        for path in audit.worktree.files if wanted else ():
            content = audit.target.repository.file(commit, path) or b""
            for secret in [secret for secret in wanted if secret in content]:
                yield Committed(wanted.pop(secret), commit, path, content.index(secret))
