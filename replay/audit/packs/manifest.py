"""What a pack says of itself. A pack is a zip file that holds this and the logs."""

from operator import methodcaller
from typing import NamedTuple

import orjson

from replay.parsers.errors import UnusableLog

NAME = "replay-pack.json"
VERSION = 1


class PackedSession(NamedTuple):
    id: str
    # Where its main log is in the archive.
    log: str


class Committed(NamedTuple):
    """Where git has the secret behind a stand-in, so that the log agrees with the repository again."""

    stand_in: str
    # Empty for a file that was not committed yet, which is known by its `blob`.
    commit: str
    path: str
    offset: int
    blob: str = ""


class Manifest(NamedTuple):
    sessions: list[PackedSession]
    committed: list[Committed]
    # The author's --task and --scope.
    task: str | None
    scope: tuple[str, ...]
    # What stands in for struck text.
    struck: tuple[str, ...] = ()

    def encode(self) -> bytes:
        fields = {"version": VERSION, **self._asdict()}
        return orjson.dumps(fields, default=methodcaller("_asdict"), option=orjson.OPT_INDENT_2)

    @classmethod
    def decode(cls, data: bytes, source: str) -> "Manifest":
        try:
            fields = orjson.loads(data)
            if fields["version"] != VERSION:
                raise UnusableLog(f"{source} is a version {fields['version']} pack. Upgrade replay to read it.")
            sessions = [PackedSession(str(each["id"]), str(each["log"])) for each in fields["sessions"]]
            committed = [_committed(**each) for each in fields["committed"]]
            struck = tuple(map(str, fields.get("struck", ())))
            task, scope = str(fields["task"] or "") or None, tuple(map(str, fields["scope"]))
        except (KeyError, TypeError, ValueError):
            raise UnusableLog(f"{source} has a damaged {NAME}. Ask for a new pack.") from None
        return cls(sessions, committed, task, scope, struck)


def _committed(stand_in: str, commit: str, path: str, offset: int, blob: str = "", **_: object) -> Committed:
    return Committed(str(stand_in), str(commit), str(path), int(offset), str(blob))
