"""`replay audit --format json`, against a loop that only parses each line."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import Cost, Figures, cost_of, cost_of_command

_FLOOR = """
import orjson, sys
for line in open(sys.argv[1], "rb"):
    try:
        orjson.loads(line)
    except ValueError:
        pass
"""


def measure(logs: Sequence[Path], given: Sequence[Path], peer: Sequence[str] | None) -> Figures:
    """`logs` were grown, the smallest first; `given` are as their agents wrote them."""
    figures, seconds = [], []
    for log in logs:
        floor, audit = _costs(log, runs=3 if log.stat().st_size < 500e6 else 1)
        ratio = f"{audit.cpu_seconds:.2f} s of CPU, {audit.cpu_seconds / floor.cpu_seconds:.1f} times the floor"
        figures.append((f"Audit of {log.stat().st_size / 1e6:.0f} MB", f"{ratio}; peak {audit.peak_mib:.0f} MiB"))
        seconds.append(audit.cpu_seconds)
    growth = logs[-1].stat().st_size / logs[0].stat().st_size
    figures.append((f"{growth:.1f} times the log", f"{seconds[-1] / seconds[0]:.1f} times the CPU"))
    if costs := [_costs(log, runs=3) for log in given]:
        floors, audits = (sum(cost.cpu_seconds for cost in column) for column in zip(*costs, strict=True))
        each = f"{audits / len(given):.2f} s of CPU each, {audits / floors:.1f} times the floor, start-up included"
        figures.append((f"Audits of the {len(given)} given logs", each))
        if peer:
            theirs = sum(min(cost_of_command(*peer, str(log)) for _ in range(3)).cpu_seconds for log in given)
            ratio = f"{theirs / len(given):.2f} s of CPU each; replay takes {audits / theirs:.1f} times that"
            figures.append(("The peer on the same logs", ratio))
    return figures


def _costs(log: Path, runs: int) -> tuple[Cost, Cost]:
    """In turns, so that both meet the same load; and the best of each, as other work only ever adds."""
    floors, audits = [], []
    for _ in range(runs):
        floors.append(cost_of("-c", _FLOOR, str(log)))
        audits.append(cost_of("-m", "replay", "audit", str(log), "--format", "json"))
    return min(floors), min(audits)
