"""Picks the command, and turns what goes wrong into a message and an exit code."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

from replay.parsers.errors import Refused, ReplayError
from replay.parsers.scratch import clean_up_on_signals
from replay.text.release import release
from replay.worktree.programs import ignore_programs_in_current_folder

# Only the chosen command is imported, which keeps start-up short.
COMMANDS = {
    "audit": "Review a session beside its diff, and sign off",
    "demo": "Audit a bundled sample in a scratch repository",
    "live": "Follow a running session in a side pane",
    "list": "List this repository's sessions",
    "note": "Annotate a step, a line or a finding from a script",
    "sign": "Sign off, writing the audit record into the repository",
    "export": "Write the annotated audit as Markdown, or as a review for GitHub",
    "verify": "Check that valid approvals cover this branch",
    "pack": "Bundle sessions into one masked archive for a reviewer",
    "stats": "Show what past sessions say about each agent, and whether one has changed",
    "compare": "Set two runs side by side",
    "why": "Find the session, step and reason behind a line",
    "search": "Search past tasks, decisions, reasons, commands and notes",
    "handoff": "Write a summary, or a patch, for the next session to carry on from",
    "hook": "Stop risky calls until a person confirms them (for Claude Code and Codex)",
    "doctor": "Show which agents' logs are found, and what in them is not understood",
}
EXIT_REFUSED = 1
EXIT_UNUSABLE = 2
_EXIT_INTERRUPTED = 130
# Nearly all that an audit builds lives until it exits, so frequent collections would find nothing.
_OBJECTS_PER_COLLECTION = 20_000


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(_OBJECTS_PER_COLLECTION, 50)
    atexit.register(gc.freeze)
    clean_up_on_signals()
    ignore_programs_in_current_folder()
    sys.stdout = sys.stdout or Path(os.devnull).open("w")  # noqa: SIM115 (started with it closed)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write to a pipe or a file in its old code page.
        sys.stdout.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    code = 0
    try:
        with reader_may_leave():
            code = _dispatch(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except (ReplayError, OSError) as error:
        complain(str(error), *getattr(error, "__notes__", ()))
        return EXIT_REFUSED if isinstance(error, Refused) else EXIT_UNUSABLE
    except Exception as error:  # Python's own exit code would read as a finding, and its message may quote the log
        from traceback import extract_tb

        frames = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in extract_tb(error.__traceback__)]
        complain(f"This is a bug in replay. Please report it: {type(error).__name__}: {error}", *frames)
        return EXIT_UNUSABLE
    return code


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """A closed pipe ends the block quietly. A gate prints inside one, so that `| head` cannot make it pass."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def making_lasting_objects() -> Iterator[None]:
    """For imports, an audit or an index's sessions: they leave no garbage, so the collector need not look."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def complain(*lines: str) -> None:
    from replay.text.masking import Masker
    from replay.text.sanitising import one_line

    print("replay:", "\n  ".join(Masker().mask(one_line(line)) for line in lines), file=sys.stderr)


def _dispatch(argv: list[str]) -> int:
    if argv and argv[0] in COMMANDS:
        name, argv = argv[0], argv[1:]
        parser = argparse.ArgumentParser(f"replay {name}", description=f"{COMMANDS[name]}.", allow_abbrev=False)
    else:
        name, parser = "pick", _top_parser()
        if argv and not argv[0].startswith("-"):
            parser.error(f"{argv[0]!r} is not a command. To review a log: replay audit LOG")
    with making_lasting_objects():
        command = import_module(f"replay.cli.{name}")
    command.configure(parser)
    code: int = command.run(parser.parse_intermixed_args(argv))
    return code


def _top_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "replay",
        usage="replay [COMMAND] [options]",
        description="Replay a coding agent's session beside its diff. With no command, pick a session to review.",
        epilog="commands:\n" + "\n".join(f"  {name:9}{summary}" for name, summary in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"replay {release()}")
    return parser
