"""A pipe, copied to a private file as it arrives so that it can be read like any other log."""

import threading
import weakref
from typing import IO

from replay.parsers import scratch
from replay.parsers.errors import UnusableLog
from replay.parsers.limits import MIB, UNPACKED_BYTES


class Spool:
    def __init__(self, stream: IO[bytes]) -> None:
        folder = scratch.private_folder("replay-")
        weakref.finalize(self, scratch.remove, folder)
        self.path = folder / "stdin"
        self.path.touch(mode=0o600)
        self._problem = ""
        self._thread = threading.Thread(target=self._copy, args=(stream,), daemon=True)
        self._thread.start()

    def wait(self, seconds: float | None) -> bool:
        """Wait for the writer to close the pipe, and say whether it has."""
        self._thread.join(seconds)
        if self._problem:
            raise UnusableLog(self._problem)
        return not self._thread.is_alive()

    def _copy(self, stream: IO[bytes]) -> None:
        # A buffered read waits for a full buffer, and holds a lock that Python needs when it exits.
        unbuffered = getattr(stream, "raw", stream)
        try:
            with self.path.open("ab") as copy:
                while data := unbuffered.read(MIB):
                    if copy.tell() + len(data) > UNPACKED_BYTES:
                        self._problem = f"The piped log is over {UNPACKED_BYTES // MIB} MiB. Save it to a file first."
                        return
                    copy.write(data)
                    copy.flush()
        except (OSError, ValueError) as error:
            self._problem = f"The piped log could not be read: {error}."
