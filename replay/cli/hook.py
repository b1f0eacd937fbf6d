"""`replay hook`: answer an agent's hook, or install and uninstall it."""

import argparse
import sys

from replay.parsers.errors import ReplayError

_AGENTS = ("claude-code", "codex")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "change", nargs="?", choices=("install", "uninstall"), help="without one, answer the event on standard input"
    )
    parser.add_argument("--agent", action="append", choices=_AGENTS, help="default: both")
    parser.add_argument("--repo", metavar="DIR", help="the project (default: the current repository)")
    scopes = parser.add_mutually_exclusive_group()
    scopes.add_argument(
        "--local", dest="scope", action="store_const", const="local", help="for you in this project, and not committed"
    )
    scopes.add_argument("--user", dest="scope", action="store_const", const="user", help="for you in every project")
    parser.add_argument(
        "--end-of-turn",
        action=argparse.BooleanOptionalAction,
        help="with install: also hand a contradicted claim or untested code back to the agent, once",
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.end_of_turn is not None and arguments.change != "install":
        raise ReplayError(
            "The end-of-turn check is set with `replay hook install --end-of-turn` or `--no-end-of-turn`."
        )
    if arguments.change:
        return _change_settings(arguments)
    if arguments.scope:
        raise ReplayError(f"--{arguments.scope} goes with `replay hook install` or `replay hook uninstall`.")
    if sys.stdin.isatty():
        raise ReplayError("An agent runs `replay hook` before each call. To set that up: replay hook install")
    from replay.hook.responding import respond

    sys.stdout.buffer.write(respond(sys.stdin.buffer.read()))
    return 0


def _change_settings(arguments: argparse.Namespace) -> int:
    from pathlib import Path

    from replay.hook.installing import Installation, install, uninstall
    from replay.hook.scopes import Scope
    from replay.review.identity import refuse_agents
    from replay.worktree.git import find_repository

    scope = Scope(arguments.scope or Scope.PROJECT)
    if scope is Scope.USER and arguments.repo:
        raise ReplayError("--user is for every project, so it takes no --repo. For one project, use --local.")
    if arguments.change == "uninstall":
        refuse_agents("uninstall the hook")
    if arguments.end_of_turn is False:
        refuse_agents("switch the end-of-turn check off")
    repository = find_repository(Path(arguments.repo) if arguments.repo else None)
    # Every file is read before any is written, so that a broken one leaves all of them as they were.
    installations = [Installation(agent, scope, repository) for agent in dict.fromkeys(arguments.agent or _AGENTS)]
    lines = install(installations, arguments.end_of_turn) if arguments.change == "install" else uninstall(installations)
    for line in lines:
        print(line)
    return 0
