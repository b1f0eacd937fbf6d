"""`replay hook`: answer an agent's pre-tool hook, or install and uninstall it."""

import argparse
import sys

from replay.parsers.errors import ReplayError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "change", nargs="?", choices=("install", "uninstall"), help="without one, judge the call on standard input"
    )
    parser.add_argument("--agent", action="append", choices=("claude-code", "codex"), help="default: both")
    parser.add_argument("--repo", metavar="DIR", help="the project (default: the current repository)")


def run(arguments: argparse.Namespace) -> int:
    if arguments.change:
        return _change_settings(arguments)
    if sys.stdin.isatty():
        raise ReplayError("An agent runs `replay hook` before each call. To set that up: replay hook install")
    from replay.hook.resident import respond

    sys.stdout.buffer.write(respond(sys.stdin.buffer.read()))
    return 0


def _change_settings(arguments: argparse.Namespace) -> int:
    from pathlib import Path

    from replay.hook import settings
    from replay.review.identity import refuse_agents
    from replay.worktree.git import find_repository

    installing = arguments.change == "install"
    if not installing:
        refuse_agents("uninstall the hook")
    repository = find_repository(Path(arguments.repo) if arguments.repo else None)
    top = repository.top if repository else Path.cwd()
    for agent in arguments.agent or settings.FILES:
        name = settings.FILES[agent]
        if installing:
            print(f"{'Added the hook to' if settings.install(top / name) else 'The hook is already in'} {name}.")
        else:
            print(f"{'Removed the hook from' if settings.uninstall(top / name) else 'The hook is not in'} {name}.")
        if installing and agent == "codex":
            print("  Codex runs it only in a trusted project, once you have approved it there with /hooks.")
    if installing and settings.command() != "replay hook":
        print("`replay` is not on PATH, so the settings name this installation. Do not share them as they are.")
    return 0
