"""Writes the file that `-o` names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from replay.audit.audit import Audit
from replay.parsers.errors import ReplayError


def refuse_to_overwrite(path: Path, audit: Audit) -> None:
    inputs = [*map(Path, audit.request.logs), *(file for log in audit.logs for file in log.files)]
    if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
        raise ReplayError(f"{path} is one of the files being read. Give -o another name.")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """Whole or not at all, so that a failure leaves an earlier file as it was. It lets no more people read it."""
    # A device or a pipe cannot be renamed over.
    target = path if path.exists() and not path.is_file() else path.resolve()
    draft = target if target.exists() and not target.is_file() else target.with_name(f".{target.name}.{os.getpid()}")
    try:
        mode = target.stat().st_mode & 0o666 if target.is_file() else 0o666
        with open(draft, "wb", opener=partial(os.open, mode=mode & 0o600 if private else mode)) as out:
            yield out
        if draft != target:
            draft.replace(target)
    except OSError as error:
        raise ReplayError(f"{path} could not be written: {error.strerror}. Check -o.") from None
    finally:
        if draft != target and draft.exists():
            draft.unlink()
