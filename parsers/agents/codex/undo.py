"""`/undo`, which puts the work tree back as it was before the last turn."""

from collections.abc import Iterator

from replay.parsers import paths
from replay.parsers.events import Call, Event, Json, Kind
from replay.parsers.fields import text
from replay.parsers.file_ops import FileOp, Patch, Read, Transform
from replay.parsers.results import ended


class Undo:
    def __init__(self) -> None:
        # For each turn that has not been undone, its patches: the folder of each, and what it did.
        self._turns: list[list[tuple[str, tuple[FileOp, ...]]]] = []

    def start_turn(self) -> None:
        self._turns.append([])

    def take(self, call: Call) -> None:
        if self._turns:
            self._turns[-1].append((call.cwd or "", call.ops))

    def completed(self, event: Json, action_id: str) -> Iterator[Event]:
        """The log does not name the files. Those that the turn patched are marked as changed by the user."""
        if event.get("success") is not True:
            return
        patches = self._turns.pop() if self._turns else []
        files = dict.fromkeys(paths.resolve(path, cwd) for cwd, ops in patches for op in ops for path in _changed(op))
        call = Call(id=action_id, call_id=action_id, tool="undo", kind=Kind.WRITE, subject="/undo", by_user=True)
        call.ops = tuple(map(Transform, files))
        yield from (call, ended(call, text(event.get("message"))))


def _changed(op: FileOp) -> list[str]:
    if isinstance(op, Read):
        return []
    return [op.path, op.move_to] if isinstance(op, Patch) and op.move_to else [op.path]
