"""The guided diff of a very large change, from a key to the frame that answers it."""

import subprocess
from pathlib import Path

from benchmarks import records
from benchmarks.measuring import Figures, spread
from benchmarks.terminal import Terminal

_FILES, _FILES_A_TURN, _FUNCTIONS = 5000, 100, 12
_FUNCTION = """def value_{}(order):
    base = lookup(order, {})
    return scale(base, {})


"""
_TRIES = 100
_PAGE_DOWN = "\x1b[6~"
_MOVES = {"A line": "j", "A hunk": "}", "A file": "]", "A page": _PAGE_DOWN}


def measure(folder: Path) -> Figures:
    repo = folder / "large-change"
    log = _make_change(repo)
    with Terminal("-m", "replay", "audit", str(log), "--repo", str(repo), columns=160, rows=50) as screen:
        screen.shows(f"viewed 0 of {_FILES}")
        screen.rest_until_idle()
        screen.press("2")
        screen.rest(0.5)

        def times(key: str) -> list[float]:
            taken = []
            for _ in range(_TRIES):
                screen.press(key)
                taken.append(screen.shows("▌"))
                screen.rest(0.05)
            return taken

        figures = [(f"{name} on, in a diff of {_FILES:,} files", spread(times(key))) for name, key in _MOVES.items()]
        screen.press("\t")
        screen.rest(0.5)
        return [*figures, (f"A file on, in the list of {_FILES:,}", spread(times("j")))]


def _make_change(repo: Path) -> Path:
    """Returns the log of a session that changed two places in every file, and that is committed on a branch."""

    def commit(changed: bool) -> None:
        for number in range(_FILES):
            (repo / f"part_{number}.py").write_text(_content(number, changed=changed))
        git("add", "--all")
        git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "-qm", "Parts")

    def git(*arguments: str) -> None:
        subprocess.run(["git", "-C", str(repo), *arguments], check=True)

    repo.mkdir()
    git("init", "-q", "--initial-branch=main")
    commit(changed=False)
    git("checkout", "-qb", "work")
    commit(changed=True)
    log = repo.with_suffix(".jsonl")
    with log.open("wb") as out:
        for number in range(_FILES):
            if number % _FILES_A_TURN == 0:
                out.write(records.prompt(f"Double the values in the next hundred parts, from part_{number}.py."))
            arguments = {"file_path": f"/home/dev/shop/part_{number}.py", "content": _content(number, changed=True)}
            out.write(records.call("Write", arguments, "Written"))
    return log


def _content(number: int, *, changed: bool) -> str:
    factors = (2 if changed and function in (2, 9) else 1 for function in range(_FUNCTIONS))
    return "".join(_FUNCTION.format(at, number, factor) for at, factor in enumerate(factors))
