"""`replay live` and `replay hook`."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import orjson

from benchmarks import records
from benchmarks.measuring import Figures, spread
from benchmarks.scaling import ordinary_turn
from benchmarks.terminal import Terminal

_TRIES = 40
_IDLE_SECONDS = 15
_TURNS = 10
# Long enough for the pane to take the agent as stopped.
_REST_SECONDS = 2.5


def measure_pane(source: Path) -> Figures:
    log = source.parent / "live" / source.name
    log.parent.mkdir(exist_ok=True)
    shutil.copyfile(source, log)
    _append(log, records.prompt("Carry on") + records.call("Bash", {"command": "sleep 1"}))
    steps, findings = [], []
    with Terminal("-m", "replay", "live", str(log), columns=55) as pane:
        pane.shows("sleep 1")
        pane.rest_until_idle()
        for number in range(_TRIES):
            pane.start_clock()
            _append(log, records.call("Bash", {"command": f"psql -c 'select {number + 100}'"}))
            steps.append(pane.shows(f"select {number + 100}"))
            findings.append(pane.shows(f"! +run +psql -c 'select {number + 100}"))
            pane.rest(0.3)
        before = pane.cpu_seconds()
        pane.rest(_IDLE_SECONDS)
        after = pane.cpu_seconds()
    size = f"{source.stat().st_size / 1e6:.0f} MB"
    figures = [(f"Live, append to step, {size}", spread(steps)), (f"Live, append to finding, {size}", spread(findings))]
    idle = [(f"Live, idle, {size}", f"{(after - before) / _IDLE_SECONDS:.2%} of a core")] if before and after else []
    return figures + idle


def measure_turns(folder: Path) -> Figures:
    """The pane's CPU for a turn and the rest that follows it."""
    figures = []
    for turns in (300, 3000):
        log = folder / f"followed-{turns}" / "session.jsonl"
        log.parent.mkdir()
        log.write_bytes(b"".join(map(ordinary_turn, range(turns))))
        with Terminal("-m", "replay", "live", str(log), columns=55) as pane:
            pane.shows(f"{turns:,} files")
            pane.rest(2 * _REST_SECONDS)
            before = pane.cpu_seconds()
            for number in range(turns, turns + _TURNS):
                _append(log, ordinary_turn(number))
                pane.rest(_REST_SECONDS)
            after = pane.cpu_seconds()
        if before and after:
            figures.append(
                (f"Live, one more turn after {turns:,}", f"{1000 * (after - before) / _TURNS:.0f} ms of CPU")
            )
    return figures


def measure_hook(log: Path) -> Figures:
    runtime = log.parent / "run"
    runtime.mkdir(exist_ok=True)

    def answer_time(command: str) -> float:
        given = {"hook_event_name": "PreToolUse", "transcript_path": str(log), "cwd": str(log.parent)}
        given |= {"tool_name": "Bash", "tool_input": {"command": command}}
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "replay", "hook"],
            input=orjson.dumps(given),
            env=os.environ | {"XDG_RUNTIME_DIR": str(runtime)},
            capture_output=True,
            check=True,
        )
        elapsed = time.perf_counter() - began
        _append(log, records.call("Bash", {"command": command}, "done"))
        return elapsed

    first = answer_time("ls")
    later = [answer_time(f"git push --force origin b{n}" if n % 2 else f"npm test -- {n}") for n in range(_TRIES)]
    shutil.rmtree(runtime)
    label = f"Hook, {log.stat().st_size / 1e6:.0f} MB"
    return [(f"{label}, first call", f"{1000 * first:.0f} ms"), (f"{label}, later calls", spread(later))]


def _append(log: Path, data: bytes) -> None:
    with log.open("ab") as file:
        file.write(data)
