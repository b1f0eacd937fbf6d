"""Runs the reviewer's command once, in an empty folder, and returns what it printed."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

from replay.opinion.command import Command
from replay.parsers.scratch import temporary_folder
from replay.text.wording import duration

_LONGEST_ANSWER = 200_000
# Codex repeats the prompt on standard error, and shows its progress there.
_LONGEST_CHATTER = 20_000_000
_LAST_LINES = 8
_POLL_SECONDS = 0.05


class NoAnswer(Exception):
    """Says why, as the end of a sentence about the command. `detail` is what it printed, unmasked."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail


class Cancelled(Exception):
    pass


def call(command: Command, prompt: str, timeout: float, cancelled: threading.Event) -> str:
    """Files stand in for pipes: neither side can block the other, nor can a child that is left behind."""
    with (
        temporary_folder("replay-opinion-") as folder,
        TemporaryFile() as given,
        TemporaryFile() as printed,
        TemporaryFile() as errors,
    ):
        given.write(prompt.encode())
        given.seek(0)
        process = _start(command, str(folder), given, printed, errors)
        deadline = time.monotonic() + timeout
        try:
            while process.poll() is None and not _is_too_much(printed, errors):
                if cancelled.wait(_POLL_SECONDS):
                    raise Cancelled
                if time.monotonic() > deadline:
                    raise NoAnswer(f"timed out after {duration(timeout)}")
        finally:
            _stop(process)
        if _is_too_much(printed, errors):
            raise NoAnswer(f"printed too much: an answer may have {_LONGEST_ANSWER:,} bytes")
        if code := process.returncode:
            cause = f"failed with exit code {code}" if code > 0 else f"was ended by signal {-code}"
            raise NoAnswer(cause, _complaint(errors) or _complaint(printed))
        printed.seek(0)
        return printed.read().decode("utf-8-sig", "replace")


def _start(command: Command, folder: str, *streams: IO[bytes]) -> subprocess.Popen[bytes]:
    if command.obstacle:
        raise NoAnswer(f"was not run: {command.obstacle}")
    if not (program := command.program()):
        raise NoAnswer("was not found. Install it, or give its full path")
    given, printed, errors = streams
    try:
        return subprocess.Popen(
            [program, *command.argv[1:]],
            stdin=given,
            stdout=printed,
            stderr=errors,
            cwd=folder,
            env={**os.environ, **command.environment, "PWD": folder},
            # So that it cannot draw on the terminal, and its children can be stopped with it.
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        raise NoAnswer(f"could not be started: {getattr(error, 'strerror', error)}") from None


def _stop(process: subprocess.Popen[bytes]) -> None:
    """With whatever it started. Windows loses track of that once the program itself has ended."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
        process.kill()
    process.wait()


def _is_too_much(printed: IO[bytes], errors: IO[bytes]) -> bool:
    return _size(printed) > _LONGEST_ANSWER or _size(errors) > _LONGEST_CHATTER


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _complaint(file: IO[bytes]) -> str:
    """Returns the last line, or an error that only a few lines of advice follow."""
    file.seek(0)
    lines = file.read().decode(errors="replace").strip().split("\n")[-_LAST_LINES:]
    return next((line for line in reversed(lines) if line.lower().startswith("error")), lines[-1])
