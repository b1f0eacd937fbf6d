"""Opens a file that another program is writing, without getting in that program's way."""

import os
import sys
from pathlib import Path
from typing import IO

_SHARE_READ_WRITE_DELETE = 0x7


def open_shared(path: Path) -> IO[bytes]:
    """On Windows, a file that `open` holds cannot be moved or deleted, by its agent or by anyone else."""
    if sys.platform != "win32":
        return path.open("rb", buffering=0)
    import _winapi
    import msvcrt

    handle = _winapi.CreateFile(
        str(path), _winapi.GENERIC_READ, _SHARE_READ_WRITE_DELETE, _winapi.NULL, _winapi.OPEN_EXISTING, 0, _winapi.NULL
    )
    return os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT), "rb", buffering=0)
