"""Answers by command and digest, in the user's cache folder, so that a re-review asks only about what is new."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_cache_path

from replay.opinion.command import Command


def recall(command: Command, digest: str) -> list[object] | None:
    try:
        items = json.loads(_path(command, digest).read_bytes())
    except (OSError, ValueError):
        return None
    return items if isinstance(items, list) else None


def keep(command: Command, digest: str, items: list[object]) -> None:
    """An answer that cannot be kept is still shown."""
    path = _path(command, digest)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=path.parent, delete=False, encoding="utf-8") as draft:
            json.dump(items, draft)
        Path(draft.name).replace(path)


def _path(command: Command, digest: str) -> Path:
    key = hashlib.sha256(json.dumps([command.argv, digest]).encode()).hexdigest()
    return user_cache_path("replay", appauthor=False) / "opinions" / f"{key}.json"
