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
        screen.shows("To decide")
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

        screen.press("3")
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


def measure_large_files(folder: Path) -> Figures:
    """Each is seen for the first time, after a step that shows little."""
    lock = [f'    "node_modules/package-{line}": "^1.{line % 40}.0",\n' for line in range(20_000)]
    minified = "".join(f"function f{number}(a){{return a+{number}}}" for number in range(10_000))
    files = {
        "a new 20,000-line lockfile": ("package-lock.json", "".join(lock)),
        "2,000 lines changed in it": ("package-lock.json", "".join(lock).replace('0": "^1', '0": "^2')),
        "all its lines changed": ("package-lock.json", "".join(lock).replace("^", "~")),
        f"a minified line of {len(minified) // 1000} kB": ("app.min.js", minified),
        "a change to that line": ("app.min.js", minified.replace("a+", "a-")),
    }
    log = folder / "large.jsonl"
    with log.open("wb") as out:
        out.write(records.prompt("Update the lockfile and the bundle."))
        for name, content in files.values():
            out.write(records.call("Bash", {"command": "ls"}, "none"))
            out.write(records.call("Write", {"file_path": f"/home/dev/shop/{name}", "content": content}, "Written"))
    steps, figures = 1 + 2 * len(files), []
    with Terminal("-m", "replay", "audit", str(log), columns=120) as screen:
        screen.shows("To decide")
        screen.rest_until_idle()
        screen.press("3g1\r")
        screen.rest(0.5)
        for number, label in enumerate(files, 1):
            screen.press("l")
            screen.rest(0.3)
            screen.press("l")
            figures.append((f"A step to {label}", f"{1000 * screen.shows(f'{1 + 2 * number}/{steps}'):.0f} ms"))
    return figures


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
            elif number % 3 == 0:
                # Three searches in a row would fold into one row.
                out.write(records.call("Bash", {"command": f"python3 src/part{number % _FILES}.py"}, "none"))
            elif number % 7 < 2:
                edit = {"old_string": f"mark = {versions[path]};", "new_string": f"mark = {number};"}
                out.write(records.call("Edit", {"file_path": path} | edit, "Updated"))
                versions[path] = number
            else:
                out.write(records.call("Bash", {"command": f"grep -n value_{number} src/*.py"}, "none"))
    return log
