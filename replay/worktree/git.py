"""Runs git without anything that the repository configures. Reading changes nothing, and takes no lock."""

import os
import shutil
import subprocess
from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple

from replay.parsers.errors import ReplayError
from replay.parsers.patterns import regex
from replay.session.spool import decode, encode
from replay.worktree.cat_file import CatFile, GitObject, Stopped

_INERT_SETTINGS = {
    "core.fsmonitor": "false",
    # Git for Windows knows this name too.
    "core.hooksPath": "/dev/null",
    "diff.autoRefreshIndex": "false",
    "diff.orderFile": "/dev/null",
    # Any other form runs git again inside the submodule, with the diff drivers that it configures.
    "diff.submodule": "short",
    "i18n.logOutputEncoding": "UTF-8",
    "log.follow": "false",
    "log.showRoot": "true",
    "log.showSignature": "false",
}
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
# An older git ignores settings in the environment, and would run a repository's filters.
_OLDEST_GIT = (2, 31)
_NOT_FETCHED = regex(r"promisor|lazy fetch|transport '\w+' not allowed|unable to read")
_VERSION = regex(r"(\d+)\.(\d+)")
_EXACT_NAME = regex(r"HEAD|refs/.*|[0-9a-f]{40,64}")
FILE_MODE, EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE = "100644", "100755", "120000", "160000"


# In bytes. A larger file is listed and not read: tracing one takes ten times its size in memory.
LARGEST_FILE = 5_000_000


class GitError(ReplayError):
    pass


class NotFetched(GitError):
    """A partial clone lacks something that is needed, and replay fetches nothing."""


class Entry(NamedTuple):
    """A file in a tree."""

    mode: str
    blob: str


class Repository:
    def __init__(self, top: Path) -> None:
        self.top = top
        self._trees: dict[str, dict[str, Entry]] = {}
        self._sizes: dict[str, int] = {}

    @classmethod
    def find(cls, folder: Path) -> "Repository | None":
        """The repository that holds `folder`; None if there is none, or no git."""
        try:
            return cls(Path(os.fsdecode(_run(folder, {}, "rev-parse", "--show-toplevel").rstrip(b"\r\n"))))
        except OSError:
            return None
        except GitError as error:
            if "dubious ownership" in str(error):
                raise
            return None

    def run(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> bytes:
        """Pass revisions through `commit` first, and paths after `--`. `index` stands in for the repository's own."""
        try:
            return _run(self.top, self._settings, *arguments, stdin=stdin, index=index)
        except GitError as error:
            if _NOT_FETCHED.search(str(error)) and self.is_partial:
                raise self._not_fetched(f"what `git {arguments[0]}` needs") from None
            raise

    def ask(self, *arguments: str) -> str | None:
        """The output of a query, or None if git has no answer."""
        try:
            return os.fsdecode(self.run(*arguments)).strip() or None
        except GitError:
            return None

    def fields(self, *arguments: str, stdin: bytes = b"", index: Path | None = None) -> list[str]:
        """The output of a command that was given -z."""
        return os.fsdecode(self.run(*arguments, stdin=stdin, index=index)).split("\0")[:-1]

    def commit(self, revision: str) -> str | None:
        if "\0" in revision:
            return None
        found = self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        # Git answers `^main` with a caret and an id.
        return found if found and found.isalnum() else None

    def is_ancestor(self, commit: str, of: str | None) -> bool:
        """A commit counts as its own."""
        return of is not None and self.ask("merge-base", commit, of) == commit

    def branch_tip(self, name: str) -> str | None:
        """Git prefers a tag of the same name, and anyone who can push a branch can push a tag."""
        if _EXACT_NAME.fullmatch(name):
            return None
        return self.commit(f"refs/remotes/{name}") or self.commit(f"refs/heads/{name}")

    def require_commit(self, revision: str) -> str:
        if commit := self.commit(revision):
            return commit
        raise GitError(f"{revision!r} is not a commit in {self.top}. Check the name, or fetch it first.")

    def tree(self, commit: str) -> dict[str, Entry]:
        if commit not in self._trees:
            rows = (row.partition("\t") for row in self.fields("ls-tree", "-r", "-z", "--full-tree", commit))
            self._trees[commit] = {path: Entry(info[:6], info.rpartition(" ")[2]) for info, _, path in rows}
        return self._trees[commit]

    def blob(self, blob_id: str) -> bytes | None:
        """None if the repository lacks it, as a partial clone may."""
        found = self._cat(self._reader, blob_id)
        return found.data if found else None

    def is_too_large(self, blob_id: str) -> bool:
        if blob_id not in self._sizes and (found := self.find_object(blob_id)):
            self._sizes[blob_id] = found.size
        return self._sizes.get(blob_id, 0) > LARGEST_FILE

    def find_object(self, name: str) -> GitObject | None:
        """Returns its id, kind and size without reading it. None if the repository lacks it."""
        return self._cat(self._checker, name)

    def copy_blob(self, blob_id: str, out: IO[bytes]) -> None:
        """Appends it to a file, without holding it in memory."""
        out.flush()
        _run(self.top, self._settings, "cat-file", "blob", blob_id, out=out)

    def refs(self, *patterns: str) -> dict[str, str]:
        """Returns what each matching ref points at, by its full name."""
        listed = self.ask("for-each-ref", "--format=%(refname) %(objectname)", *patterns) or ""
        return dict(line.split(" ") for line in listed.split("\n") if line)

    def file(self, commit: str, path: str) -> bytes | None:
        entry = self.tree(commit).get(path)
        return self.blob(entry.blob) if entry and entry.mode != SUBMODULE_MODE else None

    def require_blob(self, blob_id: str, path: str) -> bytes:
        """For content whose absence must not pass for an empty or a damaged file."""
        if (data := self.blob(blob_id)) is not None:
            return data
        if self.is_partial:
            raise self._not_fetched(f"the content of {path}")
        raise GitError(f"git lacks the content of {path} in {self.top}. Run `git fsck`.")

    def require_file(self, commit: str, path: str) -> bytes | None:
        """None only if the commit has no such file."""
        entry = self.tree(commit).get(path)
        return self.require_blob(entry.blob, path) if entry and entry.mode != SUBMODULE_MODE else None

    def id_of(self, data: bytes) -> str:
        """The id that it would have as a blob."""
        return self.run("hash-object", "--stdin", "--no-filters", stdin=data).decode().strip()

    def objects_among(self, ids: Iterable[str]) -> set[str]:
        """Those that the repository has."""
        if not (wanted := "\n".join(ids)):
            return set()
        try:
            replies = self.run("cat-file", "--batch-check=%(objectname)", stdin=wanted.encode()).decode()
        except GitError:  # some versions stop at an object that a partial clone may not fetch
            return set()
        return {reply for reply in replies.splitlines() if reply.isalnum()}

    def search(self, commit: str, words: Collection[str], *options: str) -> list[tuple[str, str]]:
        """Each line of a text file that holds one of `words`, with its path. `options` are those of `git grep`."""
        options += ("-zIF", "--full-name", "--no-color", "--no-line-number", "--no-column", "--no-textconv")
        try:
            found = self.run("grep", *options, "-f", "-", commit, stdin=encode("\n".join(words))) if words else b""
        except GitError:  # also its way of saying "none"
            return []
        rows = (row.removeprefix(f"{commit}:").partition("\0") for row in decode(found).split("\n"))
        return [(path, line) for path, _, line in rows if path]

    def ignored(self, paths: list[str]) -> set[str]:
        try:
            return set(self.fields("check-ignore", "-z", "--stdin", stdin=encode("\0".join(paths))))
        except GitError:  # also its way of saying "none"
            return set()

    @property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    @cached_property
    def keeps_modes(self) -> bool:
        return self.ask("config", "--type=bool", "core.fileMode") != "false"

    @property
    def is_partial(self) -> bool:
        return self._promisor is not None

    @property
    def how_to_fetch_all(self) -> str:
        return f"Run `git fetch --refetch --no-filter {self._promisor}`, or clone without --filter."

    @cached_property
    def clean_filters(self) -> set[str]:
        names = (name.removeprefix("filter.").rpartition(".") for name in self._settings)
        return {driver for driver, _, key in names if key in ("clean", "process")}

    @cached_property
    def worktrees(self) -> list[Path]:
        listing = (self.ask("worktree", "list", "--porcelain") or "").split("\n")
        return [Path(line.removeprefix("worktree ")) for line in listing if line.startswith("worktree ")]

    @cached_property
    def common_dir(self) -> Path:
        """The .git folder that all its worktrees share."""
        return (self.top / (self.ask("rev-parse", "--git-common-dir") or ".git")).resolve()

    def _cat(self, program: CatFile, name: str) -> GitObject | None:
        try:
            return program.ask(name)
        except Stopped:
            if self.is_partial:
                return None
            raise GitError(f"git could not read the object {name} in {self.top}. Run `git fsck`.") from None

    def _not_fetched(self, what: str) -> NotFetched:
        return NotFetched(f"This partial clone lacks {what}. {self.how_to_fetch_all}")

    @cached_property
    def _promisor(self) -> str | None:
        """The remote that a partial clone would fetch from."""
        setting = self.ask("config", "--name-only", "--get-regexp", r"^remote\..*\.promisor$")
        if not setting:
            return self.ask("config", "extensions.partialClone")
        return setting.partition("\n")[0].removeprefix("remote.").removesuffix(".promisor")

    @cached_property
    def _settings(self) -> dict[str, str]:
        """Comparing work-tree files runs content filters, and they can only be switched off one by one."""
        _require_safe_git(self.top)
        names = os.fsdecode(_run(self.top, {}, "config", "-z", "--name-only", "--list")).split("\0")
        filters = {name: "false" if name.endswith(".required") else "" for name in names if name.startswith("filter.")}
        # Git then takes a larger file for binary, and leaves its lines out of what it prints.
        return filters | {"core.bigFileThreshold": str(LARGEST_FILE)}

    @cached_property
    def _reader(self) -> CatFile:
        return CatFile(self.top, _environment(self._settings), with_data=True)

    @cached_property
    def _checker(self) -> CatFile:
        return CatFile(self.top, _environment(self._settings), with_data=False)


def find_repository(folder: Path | None) -> Repository | None:
    """The repository that `--repo` names, or else the current folder's."""
    repository = Repository.find(folder or Path.cwd())
    if folder and not repository:
        problem = "is not in a git repository" if folder.is_dir() else "is not a folder"
        advice = "Check --repo, or leave it out to audit the log alone."
        raise ReplayError(_missing_git() or f"{folder} {problem}. {advice}")
    return repository


def why_no_repository() -> str:
    """The cause and the next step, for when `find_repository` finds none."""
    return _missing_git() or "This folder is not in a git repository. Run this in one, or pass --repo."


def _require_safe_git(folder: Path) -> None:
    printed = _run(folder, {}, "version").decode(errors="replace").strip()
    found = _VERSION.search(printed)
    if not found or (int(found[1]), int(found[2])) < _OLDEST_GIT:
        oldest = ".".join(map(str, _OLDEST_GIT))
        reason = "An older one would run the filters that a repository configures."
        raise ReplayError(f"replay needs git {oldest} or later, and this is {printed}. {reason} Upgrade git.")


def _missing_git() -> str | None:
    return None if shutil.which("git") else "git is not installed, or is not on PATH."


def _environment(settings: dict[str, str]) -> dict[str, str]:
    environment = os.environ | _ENVIRONMENT
    count = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for key, value in (_INERT_SETTINGS | settings).items():
        environment[f"GIT_CONFIG_KEY_{count}"], environment[f"GIT_CONFIG_VALUE_{count}"] = key, value
        count += 1
    return environment | {"GIT_CONFIG_COUNT": str(count)}


def _run(
    folder: Path,
    settings: dict[str, str],
    *arguments: str,
    stdin: bytes = b"",
    index: Path | None = None,
    out: IO[bytes] | None = None,
) -> bytes:
    environment = _environment(settings)
    if index:
        # A split index would leave its shared part in the repository.
        environment = _environment(settings | {"core.splitIndex": "false"}) | {"GIT_INDEX_FILE": str(index)}
    done = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env=environment,
        input=stdin,
        stdout=out or subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitError(f"git {arguments[0]} failed in {folder}: {reason}")
    return done.stdout or b""
