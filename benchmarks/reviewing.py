"""The review screen, from a key to the frame that answers it."""

import random
from pathlib import Path

from benchmarks import records
from benchmarks.measuring import Figures, spread
from benchmarks.terminal import Terminal

_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("ready")
Empty().run()
"""
_STEPS = 50_000
_FILES = 300
_TRIES = 60


def measure_start(log: Path) -> Figures:
    def best(pattern: str, *arguments: str) -> float:
        times = []
        for _ in range(5):
            with Terminal(*arguments, columns=120) as terminal:
                times.append(terminal.shows(pattern))
        return min(times)

    empty, first = best("ready", "-c", _EMPTY_APP), best(r"\b1 +user", "-m", "replay", "audit", str(log))
    figure = f"{1000 * first:.0f} ms, {first / empty:.1f} times an empty Textual app"
    return [(f"First steps on screen, {log.stat().st_size / 1e6:.0f} MB", figure)]


def measure_keys(folder: Path) -> Figures:
    chance = random.Random(1)
    with Terminal("-m", "replay", "audit", str(_long_session(folder)), columns=120) as screen:
        screen.shows(f"/{_STEPS}")
        screen.rest_until_idle()

        def jump(number: int) -> float:
            screen.press(f"g{number}")
            screen.rest(0.25)
            screen.press("\r")
            return screen.shows(f"{number}/{_STEPS}")

        def walk() -> list[float]:
            jump(start := chance.randrange(_STEPS // 2, _STEPS - _TRIES))
            times = []
            for number in range(start + 1, start + 1 + _TRIES):
                screen.rest(0.05)
                screen.press("l")
                times.append(screen.shows(f"{number}/{_STEPS}"))
            return times

        screen.press("1")
        jumps = [jump(chance.randrange(1, _STEPS)) for _ in range(_TRIES // 2)]
        steps = walk()
        screen.press("d")
        so_far = walk()
    label = f"in {_STEPS:,} steps"
    return [
        (f"A step {label}", spread(steps)),
        (f"A jump {label}", spread(jumps)),
        (f"The diff so far {label}", spread(so_far)),
    ]


def _long_session(folder: Path) -> Path:
    log, versions = folder / "long.jsonl", {}
    with log.open("wb") as out:
        for number in range(_STEPS):
            path = f"/home/dev/shop/src/part{number % _FILES}.py"
            if number % 101 == 0:
                out.write(records.prompt("Carry on with the parts in src/."))
            elif path not in versions:
                content = "".join(f"value_{line} = {line}\n" for line in range(100)) + f"mark = {number};\n"
                out.write(records.call("Write", {"file_path": path, "content": content}, "File created"))
                versions[path] = number
            elif number % 7 < 2:
                edit = {"old_string": f"mark = {versions[path]};", "new_string": f"mark = {number};"}
                out.write(records.call("Edit", {"file_path": path} | edit, "Updated"))
                versions[path] = number
            else:
                out.write(records.call("Bash", {"command": f"grep -n value_{number} src/*.py"}, "none"))
    return log
