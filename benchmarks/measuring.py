"""Clocks and figures."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

# A label, and what was measured.
Figures = list[tuple[str, str]]


class Cost(NamedTuple):
    cpu_seconds: float
    peak_mib: float


def cost_of(*arguments: str) -> Cost:
    """Of one Python process."""
    return cost_of_command(sys.executable, *arguments)


def cost_of_command(*command: str) -> Cost:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(command[:6])} failed")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)))


def spread(seconds: Sequence[float]) -> str:
    ordered = sorted(seconds)
    median, tail = (1000 * ordered[round(share * (len(ordered) - 1))] for share in (0.5, 0.95))
    return f"median {median:.0f} ms, 95th percentile {tail:.0f} ms ({len(ordered)} tries)"
