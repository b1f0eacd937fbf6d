"""What it costs to find a branch's session among Entire's checkpoints, against being given its log."""

import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import orjson

from benchmarks.measuring import Figures

CHECKPOINTS, _ON_THE_BRANCH, _TRIES = 1000, 10, 7
_WHO = b"committer Benchmark <benchmark@example.com> 1780000000 +0000\n"


def measure(folder: Path, log: Path) -> Figures:
    figures = []
    for label, has_own_refs in (("one branch", False), ("a ref each", True)):
        top = folder / f"checkpoints-{int(has_own_refs)}"
        subprocess.run(["git", "init", "-q", "-b", "feature", top], check=True)
        stream = b"".join(_history(log.read_bytes(), has_own_refs))
        subprocess.run(["git", "fast-import", "--quiet"], cwd=top, input=stream, check=True)
        subprocess.run(["git", "reset", "-q", "--hard"], cwd=top, check=True)
        # In turns, so that both meet the same load.
        tries = [(_seconds(top, str(log)), _seconds(top)) for _ in range(_TRIES)]
        given, found = map(min, zip(*tries, strict=True))
        added = f"adds {found - given:.2f} s, or {found / given - 1:.0%}, to an audit of {given:.2f} s (wall clock)"
        figures.append((f"Among {CHECKPOINTS:,} checkpoints, {label}", added))
    return figures


def _seconds(top: Path, *logs: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "replay", "audit", *logs, "--format", "json"]
    subprocess.run(command, cwd=top, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def _history(log: bytes, has_own_refs: bool) -> Iterator[bytes]:
    """For `git fast-import`. Each commit has a checkpoint, and the branch's hold one session as it grew."""
    lines, ours = log.splitlines(keepends=True), str(uuid.UUID(int=1))
    for number in range(CHECKPOINTS):
        checkpoint, left = uuid.uuid5(uuid.NAMESPACE_OID, str(number)).hex[:12], CHECKPOINTS - number - 1
        is_ours = left < _ON_THE_BRANCH
        held = lines[: len(lines) * (_ON_THE_BRANCH - left) // _ON_THE_BRANCH] if is_ours else lines[:5]
        about = {
            "session_id": ours if is_ours else str(uuid.UUID(int=number + 2)),
            "created_at": "2026-06-01T00:00:00Z",
        }
        files = {"0/metadata.json": orjson.dumps(about), "0/full.jsonl": b"".join(held), "metadata.json": b"{}"}
        if has_own_refs:
            yield _commit(f"refs/entire/checkpoints/{checkpoint[-2:]}/{checkpoint}", "Checkpoint", files)
        else:
            files = {f"{checkpoint[:2]}/{checkpoint[2:]}/{name}": data for name, data in files.items()}
            yield _commit("refs/remotes/origin/entire/checkpoints/v1", "Checkpoint", files)
        if left == _ON_THE_BRANCH - 1:
            yield b"reset refs/heads/main\nfrom refs/heads/feature\n\n"
        message = f"Change {number}\n\nEntire-Checkpoint: {checkpoint}\n"
        yield _commit("refs/heads/feature", message, {"count.txt": b"%d\n" % number})


def _commit(ref: str, message: str, files: dict[str, bytes]) -> bytes:
    changes = (b"M 100644 inline %s\n%s" % (name.encode(), _data(data)) for name, data in files.items())
    return b"commit %s\n%s%s%s\n" % (ref.encode(), _WHO, _data(message.encode()), b"".join(changes))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
