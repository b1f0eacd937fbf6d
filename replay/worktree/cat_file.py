"""A `git cat-file` that stays running, as starting one for each object would cost more than reading it."""

import os
import subprocess
import threading
import weakref
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple


class GitObject(NamedTuple):
    id: str
    # "blob", "tree", "commit" or "tag".
    kind: str
    size: int
    data: bytes = b""


class Stopped(Exception):
    """Git stops at a damaged object, and in some versions at one that a partial clone may not fetch."""


class CatFile:
    def __init__(self, folder: Path, environment: dict[str, str], *, with_data: bool) -> None:
        self._folder, self._environment, self._with_data = folder, environment, with_data
        self._lock = threading.Lock()

    def ask(self, name: str) -> GitObject | None:
        """Returns None if the repository has no object of that name."""
        with self._lock:
            requests, replies = self._process.stdin, self._process.stdout
            assert requests and replies
            with suppress(BrokenPipeError):
                requests.write(os.fsencode(name) + b"\n")
                requests.flush()
            header = replies.readline().split()
            if header[-1:] == [b"missing"]:
                return None
            if len(header) == 3:
                found = GitObject(header[0].decode(), header[1].decode(), int(header[2]))
                if not self._with_data:
                    return found
                data = replies.read(found.size)
                if replies.read(1):
                    return found._replace(data=data)
            del self._process
            raise Stopped

    @cached_property
    def _process(self) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            ["git", "cat-file", "--batch" if self._with_data else "--batch-check"],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        weakref.finalize(self, _end, process, os.getpid())
        return process


def _end(process: "subprocess.Popen[bytes]", owner: int) -> None:
    """Closing its input would not end it while a forked copy of us holds that too."""
    if os.getpid() == owner:
        process.kill()
        process.communicate()
