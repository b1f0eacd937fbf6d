"""Reads and writes the records in a repository's audit folder."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from replay.parsers.errors import ReplayError
from replay.policy.locations import AUDITS_FOLDER
from replay.review.record import BadRecord, Record
from replay.worktree.bookkeeping import (
    ATTRIBUTES,
    ATTRIBUTES_PATH,
    RECORD_NAME,
    SIGNATURE_SUFFIX,
    is_own_attributes,
    record_name,
)
from replay.worktree.git import Repository


def read_record(path: Path) -> Record:
    signature = path.with_name(path.name + SIGNATURE_SUFFIX)
    return Record.parse(path.name, path.read_bytes(), signature.read_bytes() if signature.is_file() else None)


def record_at(repository: Repository, commit: str, name: str) -> Record:
    path = f"{AUDITS_FOLDER}/{name}"
    data, signature = (repository.require_file(commit, path + end) for end in ("", SIGNATURE_SUFFIX))
    return Record.parse(name, data or b"", signature)


def names_at(repository: Repository, commit: str | None) -> set[str]:
    paths = repository.tree(commit) if commit else ()
    return {name for path in paths if path.startswith(AUDITS_FOLDER) and (name := record_name(path))}


def records_in(
    repository: Repository, commit: str | None = None, wanted: Callable[[str], bool] = bool
) -> Iterator[Record]:
    """The valid records in the work tree and at `commit`, whose name is `wanted`. `verify` reports the rest."""
    folder = repository.top / AUDITS_FOLDER
    on_disk = {file.name for file in folder.glob("*.json") if RECORD_NAME.fullmatch(file.name) and file.is_file()}
    committed = names_at(repository, commit)
    for name in filter(wanted, sorted(on_disk | committed)):
        with suppress(BadRecord):
            if commit and name in committed:
                yield record_at(repository, commit, name)
            else:
                yield read_record(folder / name)


def shelve(repository: Repository, record: Record) -> None:
    """Writes a record and its signature whole or not at all."""
    top = repository.top
    contents = {record.path: record.data}
    if record.signature:
        contents[record.path + SIGNATURE_SUFFIX] = record.signature
    folder = top / AUDITS_FOLDER
    if folder.resolve() != top.resolve() / AUDITS_FOLDER:
        raise ReplayError(f"{folder} lies behind a symbolic link, so no record was written. Remove the link.")
    if _lacks_attributes(repository, record.path):
        contents[ATTRIBUTES_PATH] = ATTRIBUTES
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _place({top / path: data for path, data in contents.items()}, beside=folder)
    except OSError as error:
        advice = "The draft is kept: free some space or check the folder's permissions, then sign off again."
        raise ReplayError(f"The record could not be written to {folder}: {error.strerror}. {advice}") from None


def _lacks_attributes(repository: Repository, path: str) -> bool:
    """A file of attributes that somebody else wrote is left alone."""
    file = repository.top / ATTRIBUTES_PATH
    if os.path.lexists(file) and (file.is_symlink() or not file.is_file() or not is_own_attributes(file.read_bytes())):
        return False
    text, generated = repository.fields("check-attr", "-z", "text", "linguist-generated", "--", path)[2::3]
    return text != "unset" or generated == "unspecified"


def _place(contents: Mapping[Path, bytes], beside: Path) -> None:
    """All is on disk before anything gets its name, in a folder that git will not see should a kill leave it behind."""
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=beside.parent) as name:
        staging = Path(name)
        (staging / ".gitignore").write_text("*\n")
        for target, data in contents.items():
            with (staging / f"{target.name}.part").open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        placed: list[Path] = []
        try:
            for target in contents:
                placed.append((staging / f"{target.name}.part").replace(target))
        except BaseException:
            for target in placed:
                target.unlink()
            raise
