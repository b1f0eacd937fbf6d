"""Opens a pack, which is as untrusted as the logs in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from replay.audit.packs import manifest
from replay.audit.packs.manifest import Manifest
from replay.parsers.errors import UnusableLog
from replay.parsers.limits import DOCUMENT_BYTES, MIB, UNPACKED_BYTES
from replay.parsers.logs import Log, open_log
from replay.worktree.git import Repository

if TYPE_CHECKING:
    from zipfile import ZipFile

_ZIP_MAGIC = b"PK\x03\x04"
_MOST_FILES = 100_000
_CLASHING_NAMES = (FileExistsError, IsADirectoryError, NotADirectoryError)


def is_pack(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC


def unpack(
    path: Path, folder: Path, repository: Repository | None, *, name: str
) -> tuple[list[tuple[str, Log]], Manifest]:
    """Returns each log with its session's id. `folder` is private, and `name` is what messages call the pack."""
    described = manifest_of(path, name)
    with _archive(path, name) as archive:
        archive.extractall(folder, [_inside(member, name) for member in archive.namelist()])
    if repository and described.committed:
        described = _restored(folder, described, repository)
    if not described.sessions:
        raise UnusableLog(f"{name} holds no session at all. Ask for a new pack.")
    if lost := [each.log for each in described.sessions if not (folder / _inside(each.log, name)).exists()]:
        raise UnusableLog(f"{name} is a damaged pack (it lacks {lost[0]}). Ask for a new one.")
    return [(each.id, open_log(folder / each.log, each.id)) for each in described.sessions], described


def manifest_of(path: Path, name: str) -> Manifest:
    with _archive(path, name) as archive:
        if manifest.NAME not in archive.namelist():
            raise UnusableLog(f"{name} is a zip file, but not one that `replay pack` made. Unzip it first.")
        if archive.getinfo(manifest.NAME).file_size > DOCUMENT_BYTES:
            raise UnusableLog(f"{name} has a {manifest.NAME} over the limit of {DOCUMENT_BYTES // MIB} MiB.")
        return Manifest.decode(archive.read(manifest.NAME), name)


def only_session(logs: list[tuple[str, Log]], session: str | None, name: str) -> list[tuple[str, Log]]:
    """Returns those that `--session` picks."""
    if chosen := [(id_, log) for id_, log in logs if id_.startswith(session or "")]:
        return chosen
    raise UnusableLog(f"{name} holds no session {session}. Its sessions: {', '.join(id_ for id_, _ in logs)}.")


@contextmanager
def _archive(path: Path, name: str) -> Iterator["ZipFile"]:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            # zipfile stops at a member's declared size, and makes no links.
            if len(members) > _MOST_FILES or sum(member.file_size for member in members) > UNPACKED_BYTES:
                raise UnusableLog(f"{name} unpacks to more than {UNPACKED_BYTES // MIB} MiB or {_MOST_FILES:,} files.")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, *_CLASHING_NAMES) as error:
        raise UnusableLog(f"{name} is a damaged pack ({error}). Ask for a new one.") from None


def _inside(name: str, pack: str) -> str:
    parsed = PureWindowsPath(name)  # knows both kinds of slash, and drives
    if parsed.anchor or ".." in parsed.parts or "\0" in name:
        raise UnusableLog(f"{pack} names a file outside itself ({name}), so it was not opened.")
    return name


def _restored(folder: Path, described: Manifest, repository: Repository) -> Manifest:
    """Struck text that comes back from git is still to be struck."""
    from replay.audit.packs.originals import originals_of, restore

    originals = originals_of(described.committed, repository)
    restore(folder, originals)
    returned = [
        original[-len(struck) :]
        for struck in described.struck
        for stand_in, original in originals.items()
        if stand_in.endswith(struck)
    ]
    return described._replace(struck=(*described.struck, *returned))
