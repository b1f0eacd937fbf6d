"""Runs a program on a pseudo-terminal, and times what it draws."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

_ESCAPE = re.compile(rb"\x1b\[[0-9;?<>=$]*[a-zA-Z]")
_PATIENCE_SECONDS = 300


class Terminal:
    def __init__(self, *arguments: str, columns: int, rows: int = 40) -> None:
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color"}
        self.start_clock()
        self._process = subprocess.Popen(
            [sys.executable, *arguments], stdin=slave, stdout=slave, stderr=slave, env=environment
        )
        os.close(slave)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        os.close(self._master)

    def start_clock(self) -> None:
        self._since, self._drawn = time.perf_counter(), b""

    def press(self, keys: str) -> None:
        self.start_clock()
        os.write(self._master, keys.encode())

    def shows(self, pattern: str) -> float:
        """Seconds from the start, or the last key, until it has drawn `pattern`."""
        while not re.search(pattern.encode(), _ESCAPE.sub(b"", self._drawn)):
            if time.perf_counter() - self._since > _PATIENCE_SECONDS:
                raise SystemExit(f"The screen never showed {pattern!r}.")
            if select.select([self._master], [], [], 1)[0]:
                self._drawn = self._drawn[-50_000:] + os.read(self._master, 1 << 16)
        return time.perf_counter() - self._since

    def rest(self, seconds: float) -> None:
        until = time.perf_counter() + seconds
        while (left := until - time.perf_counter()) > 0:
            if select.select([self._master], [], [], left)[0]:
                os.read(self._master, 1 << 16)

    def cpu_seconds(self) -> float | None:
        """None without Linux's /proc."""
        status = Path(f"/proc/{self._process.pid}/stat")
        fields = status.read_text().rpartition(")")[2].split() if status.exists() else None
        return fields and (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def rest_until_idle(self) -> None:
        before = -1.0
        while (now := self.cpu_seconds() or 0.0) - before > 0.03:
            before = now
            self.rest(0.5)
