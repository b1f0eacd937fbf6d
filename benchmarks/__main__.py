import argparse
import compileall
import os
import shlex
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import replay
from benchmarks import auditing, checkpoints, following, history, reading, reviewing, scaling
from benchmarks.growing import grow
from benchmarks.isolation import AGENT_VARIABLES
from benchmarks.measuring import Figures

_PARTS = ("audit", "scale", "git", "screen", "diff", "live", "hook", "history")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure replay on a grown log.")
    parser.add_argument("logs", nargs="*", type=Path, help="one agent's logs to grow it from (default: the samples)")
    parser.add_argument("--size", type=int, default=100, metavar="MB")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND", help="another tool, to be given each log's path")
    parser.add_argument("--only", action="append", choices=_PARTS)
    arguments = parser.parse_args()
    package = Path(replay.__file__).parent
    given = [log.resolve() for log in arguments.logs]
    samples = sorted(package.glob("sample_sessions/*/session.jsonl"))
    # As pip does on installing.
    for folder in (package, package / "parsers", package / "themes"):
        compileall.compile_dir(folder, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = _enter(Path(scratch))

        @cache
        def log_of(megabytes: int) -> Path:
            return grow(given or samples, megabytes * 1_000_000, folder / f"{megabytes}.jsonl")

        size = arguments.size
        parts: dict[str, Callable[[], Figures]] = {
            "audit": lambda: auditing.measure([log_of(max(1, size // 10)), log_of(size)], given, arguments.peer),
            "scale": lambda: scaling.measure(folder),
            "git": lambda: checkpoints.measure(folder, log_of(1)),
            "screen": lambda: (
                reviewing.measure_start(log_of(size))
                + reviewing.measure_keys(folder)
                + reviewing.measure_large_files(folder)
            ),
            "diff": lambda: reading.measure(folder),
            "live": lambda: (
                following.measure_pane(log_of(1))
                + following.measure_pane(log_of(size))
                + following.measure_turns(folder)
            ),
            "hook": lambda: following.measure_hook(log_of(5)),
            "history": lambda: history.measure(folder),
        }
        for part in arguments.only or _PARTS:
            for label, figure in parts[part]():
                print(f"{label:<44}{figure}", flush=True)


def _enter(folder: Path) -> Path:
    """Away from the user's own logs, drafts and repository."""
    for name in [name for name in os.environ if name.startswith(("XDG_", *AGENT_VARIABLES))]:
        del os.environ[name]
    os.environ["HOME"] = str(folder)
    os.chdir(folder)
    return folder


main()
