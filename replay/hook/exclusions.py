"""Keeps a local settings file out of commits, with a line in the clone's own `.git/info/exclude`."""

from pathlib import Path

from replay.worktree.git import Repository

_REMARK = "# Added by `replay hook install --local`"


class Exclusion:
    def __init__(self, repository: Repository, path: Path) -> None:
        self._repository = repository
        self._name = path.relative_to(repository.top).as_posix()
        self._file = repository.common_dir / "info" / "exclude"
        self._lines = f"{_REMARK}\n/{self._name}\n".encode()

    @property
    def is_tracked(self) -> bool:
        """No ignore rule holds for such a file."""
        return bool(self._repository.fields("ls-files", "-z", "--", self._name))

    @property
    def is_ignored(self) -> bool:
        return bool(self._repository.ignored([self._name]))

    @property
    def is_listed(self) -> bool:
        return self._lines in self._content()

    @property
    def is_needed(self) -> bool:
        """All of a clone's worktrees share the line."""
        return any((top / self._name).exists() for top in self._repository.worktrees)

    def add(self) -> None:
        if self.is_ignored or self.is_listed:
            return
        content = self._content()
        self._file.parent.mkdir(exist_ok=True)
        with self._file.open("ab") as file:
            if content and not content.endswith(b"\n"):
                file.write(b"\n")
            file.write(self._lines)

    def remove(self) -> None:
        if self.is_listed:
            self._file.write_bytes(self._content().replace(self._lines, b""))

    def _content(self) -> bytes:
        return self._file.read_bytes() if self._file.exists() else b""
