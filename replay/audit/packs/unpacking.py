"""Opens a pack, which is as untrusted as the logs in it."""

from pathlib import Path, PureWindowsPath

from replay.audit.packs import manifest
from replay.audit.packs.manifest import Manifest
from replay.parsers.errors import UnusableLog
from replay.parsers.limits import MIB, UNPACKED_BYTES
from replay.parsers.logs import Log, open_log
from replay.parsers.scratch import private_folder
from replay.worktree.git import Repository

_ZIP_MAGIC = b"PK\x03\x04"
_MOST_FILES = 100_000
_CLASHING_NAMES = (FileExistsError, IsADirectoryError, NotADirectoryError)


def is_pack(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_ZIP_MAGIC)) == _ZIP_MAGIC


def unpack(path: Path, session: str | None, repository: Repository | None) -> tuple[list[tuple[str, Log]], Manifest]:
    """Into a private folder that lasts as long as the process."""
    folder = private_folder("replay-pack-")
    _extract(path, folder)
    described = Manifest.decode((folder / manifest.NAME).read_bytes(), str(path))
    if repository and described.committed:
        described = _restored(folder, described, repository)
    chosen = [each for each in described.sessions if each.id.startswith(session or "")]
    if not chosen:
        held = ", ".join(each.id for each in described.sessions) or "none"
        raise UnusableLog(f"{path} holds no session {session or 'at all'}. Its sessions: {held}.")
    if lost := [each.log for each in chosen if not (folder / _inside(each.log, path)).exists()]:
        raise UnusableLog(f"{path} is a damaged pack (it lacks {lost[0]}). Ask for a new one.")
    return [(each.id, open_log(folder / each.log, each.id)) for each in chosen], described


def _extract(path: Path, folder: Path) -> None:
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if manifest.NAME not in archive.namelist():
                raise UnusableLog(f"{path} is a zip file, but not one that `replay pack` made. Unzip it first.")
            # zipfile stops at a member's declared size, and makes no links.
            if len(members) > _MOST_FILES or sum(member.file_size for member in members) > UNPACKED_BYTES:
                raise UnusableLog(f"{path} unpacks to more than {UNPACKED_BYTES // MIB} MiB or {_MOST_FILES:,} files.")
            archive.extractall(folder, [_inside(member.filename, path) for member in members])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, *_CLASHING_NAMES) as error:
        raise UnusableLog(f"{path} is a damaged pack ({error}). Ask for a new one.") from None


def _inside(name: str, pack: Path) -> str:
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
