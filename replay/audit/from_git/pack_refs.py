"""A branch's pack, kept in git as a commit of one file."""

import time
from pathlib import Path

from replay.audit.from_git.stored import Opened
from replay.audit.packs.unpacking import manifest_of, unpack
from replay.parsers import scratch
from replay.parsers.errors import ReplayError, UnusableLog
from replay.parsers.limits import MIB, SIDE_FILE_BYTES, UNPACKED_BYTES
from replay.parsers.patterns import regex
from replay.worktree.git import FILE_MODE, GitError, Repository

PACKS = "refs/replay/packs/"
_FILE = "pack.zip"
_HEAD = regex(rb"(?m)^Head: ([0-9a-f]{40,64})$")
_UNCOMMITTED = "Uncommitted: yes"
_TIME = regex(rb"(?m)^committer .* (\d{1,10}) [+-]\d{4}$")


class StoredPack:
    def __init__(self, repository: Repository, ref: str, commit: str) -> None:
        self._repository, self.ref, self.stamp = repository, ref, commit
        self.location = f"{ref}:{_FILE}"
        found = repository.find_object(commit)
        described = (repository.blob(commit) or b"") if found and found.size <= SIDE_FILE_BYTES else b""
        head, made = _HEAD.search(described), _TIME.search(described)
        # The commit that was checked out when it was packed.
        self.head = head[1].decode() if head else None
        self.has_uncommitted_work = _UNCOMMITTED.encode() in described
        self.modified = float(made[1]) if made else 0.0

    def session_ids(self) -> list[str]:
        with scratch.temporary_folder("replay-git-") as folder:
            return [session.id for session in manifest_of(self._copied_to(folder), self.location).sessions]

    def open(self, folder: Path) -> Opened:
        archive = self._copied_to(folder)
        logs, manifest = unpack(archive, folder / "logs", self._repository, name=self.location)
        archive.unlink()
        return Opened(logs, manifest=manifest)

    def _copied_to(self, folder: Path) -> Path:
        found = self._repository.find_object(f"{self.stamp}:{_FILE}")
        if not found or found.kind != "blob":
            advice = self._repository.how_to_fetch_all if self._repository.is_partial else "Ask for a new one."
            raise UnusableLog(f"{self.ref} holds no pack in this clone. {advice}")
        if found.size > UNPACKED_BYTES:
            raise UnusableLog(f"{self.location} is over the limit of {UNPACKED_BYTES // MIB} MiB.")
        with (folder / _FILE).open("wb") as out:
            self._repository.copy_blob(found.id, out)
        return folder / _FILE


def stored_packs(repository: Repository) -> list[StoredPack]:
    return [StoredPack(repository, ref, commit) for ref, commit in repository.refs(PACKS).items()]


def store_pack(repository: Repository, ref: str, archive: bytes, head: str | None, *, is_committed: bool) -> None:
    """The commit has no parent, so that what a later pack leaves out is not pushed along with it."""
    blob = _write(repository, "blob", archive)
    tree = repository.run("mktree", stdin=f"{FILE_MODE} blob {blob}\t{_FILE}\n".encode()).decode().strip()
    # `git commit-tree` would refuse on a machine with no identity, such as a runner.
    who = repository.ask("var", "GIT_COMMITTER_IDENT") or f"replay <replay@localhost> {int(time.time())} +0000"
    trailers = [f"Head: {head}\n"] if head else []
    trailers += [] if is_committed else [f"{_UNCOMMITTED}\n"]
    message = "".join(["Sessions packed by replay\n\n", *trailers])
    commit = _write(repository, "commit", f"tree {tree}\nauthor {who}\ncommitter {who}\n\n{message}".encode())
    try:
        repository.run("update-ref", "--no-deref", ref, commit)
    except GitError as error:
        advice = "If the pack of an old branch is in the way, delete it with `git update-ref -d REF`."
        raise ReplayError(f"The pack was not stored: {error}. {advice}") from None


def _write(repository: Repository, kind: str, data: bytes) -> str:
    return repository.run("hash-object", "-w", "-t", kind, "--stdin", stdin=data).decode().strip()
