"""Whether ten times as much of one thing costs ten times as much, on made-up sessions."""

import subprocess
import uuid
from collections.abc import Callable
from pathlib import Path

from benchmarks import records
from benchmarks.measuring import Cost, Figures, cost_of

_LINE = "000000000000,some,customer,row,of,forty,b\n"
_LARGE_FILE_BYTES = 52_000_000


def ordinary_turn(number: int) -> bytes:
    """It adds a module, runs a script and the tests, and reports."""
    module = {"file_path": f"{records.FOLDER}/src/part{number}.py", "content": _module(number)}
    return b"".join(
        [
            records.prompt(f"Add part {number} of the shop, with its price."),
            records.call("Write", module, "ok"),
            records.call("Bash", {"command": f"python tools/price.py {number}"}, "done"),
            records.call("Bash", {"command": "pytest -q"}, "3 passed in 0.1s"),
            records.message(f"I added src/part{number}.py. The tests pass."),
        ]
    )


def measure(folder: Path) -> Figures:
    cases: dict[str, tuple[int, Callable[[Path, int], list[bytes]]]] = {
        "turns": (300, _turns),
        "turns of claims": (300, _claims),
        "turns of findings": (300, _findings),
        "sessions": (60, _sessions),
        "files": (300, _files),
    }
    # First, as a child's peak starts at its parent's.
    without, beside = _cost(folder / "without", _turns, 1), _cost(folder / "beside", _beside_a_large_file, 1)
    peaks = f"peak {beside.peak_mib:.0f} MiB, and {without.peak_mib:.0f} MiB without it"
    figures = [("An untouched 52 MB file in the work tree", peaks)]
    for name, (count, make) in cases.items():
        few, many = (_cost(folder / f"{name}-{each}", make, each) for each in (count, 10 * count))
        growth = f"{many.cpu_seconds / few.cpu_seconds:.1f} times the CPU"
        figures.append((f"{10 * count:,} {name}, against {count}", f"{growth} ({many.cpu_seconds:.1f} s)"))
    return figures


def _cost(repo: Path, make: Callable[[Path, int], list[bytes]], count: int) -> Cost:
    """`make` writes the work tree, and returns a log for each session."""
    (repo / "src").mkdir(parents=True)
    git = ["git", "-C", str(repo), "-c", "user.name=Author", "-c", "user.email=author@example.com"]
    for command in (["init", "-qb", "main"], ["commit", "-qm", "Start", "--allow-empty"], ["switch", "-qc", "work"]):
        subprocess.run([*git, *command], check=True)
    logs = []
    for number, data in enumerate(make(repo, count)):
        logs.append(repo.with_name(f"{repo.name}-{number}.jsonl"))
        own = data.replace(records.SESSION.encode(), str(uuid.uuid4()).encode())
        logs[-1].write_bytes(own.replace(records.FOLDER.encode(), str(repo).encode()))
    arguments = ("-m", "replay", "audit", *map(str, logs), "--repo", str(repo), "--format", "json")
    return min(cost_of(*arguments), cost_of(*arguments))


def _turns(repo: Path, count: int) -> list[bytes]:
    return [b"".join(_sessions(repo, count))]


def _sessions(repo: Path, count: int) -> list[bytes]:
    for number in range(count):
        (repo / f"src/part{number}.py").write_text(_module(number))
    return list(map(ordinary_turn, range(count)))


def _claims(repo: Path, count: int) -> list[bytes]:
    def turn(number: int) -> bytes:
        said = f"All tests pass. I updated src/m{number}.py and committed it. I ran `make step{number}`. Lint is clean."
        run = records.call("Bash", {"command": f"python look.py {number}"}, "done")
        return records.prompt(f"Carry on with part {number}.") + run + records.message(said)

    return [b"".join(map(turn, range(count)))]


def _findings(repo: Path, count: int) -> list[bytes]:
    def turn(number: int) -> bytes:
        commands = (f"psql -c 'drop table orders{number}'", f"git push --force origin part{number}")
        runs = b"".join(records.call("Bash", {"command": command}, "done") for command in commands)
        return records.prompt(f"What does part {number} do?") + runs + records.message("It adds.")

    return [b"".join(map(turn, range(count)))]


def _files(repo: Path, count: int) -> list[bytes]:
    """All in one turn."""
    calls = [records.prompt("Split the shop into parts.")]
    for number in range(count):
        path = repo / f"src/part{number}.py"
        path.write_text(_module(number))
        calls.append(records.call("Write", {"file_path": str(path), "content": _module(number)}, "ok"))
    return [b"".join([*calls, records.message("Done.")])]


def _beside_a_large_file(repo: Path, count: int) -> list[bytes]:
    with (repo / "dump.csv").open("w") as dump:
        dump.writelines(_LINE for _ in range(_LARGE_FILE_BYTES // len(_LINE)))
    return _turns(repo, count)


def _module(number: int) -> str:
    return f"def price_of_part_{number}(order):\n    return order.units * {number}\n"
