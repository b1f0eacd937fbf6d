"""Who is reviewing, and whether it is an agent."""

import getpass
import os
import subprocess
from pathlib import Path

from replay.parsers.errors import Refused
from replay.text.sanitising import one_line

# Variables that agents set in the shells they run commands in. Those that people set to configure one do not belong.
AGENT_MARKS = (
    "AI_AGENT",
    "CLAUDECODE",
    "CLAUDE_CODE_CHILD_SESSION",
    "CLINE_ACTIVE",
    "CLINE_CONNECTOR_CLI_LAUNCH",
    "CODEX_CI",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "GEMINI_CLI",
    "OPENCODE",
    "PI_CODING_AGENT",
    "QWEN_CODE",
)
# Claude Code's IDE extensions set this in the person's terminal too. The agent's own shell has no terminal.
_ALSO_IN_AN_IDE = "CLAUDECODE"


def refuse_agents(what: str) -> None:
    marks = [name for name in AGENT_MARKS if os.environ.get(name)]
    if marks == [_ALSO_IN_AN_IDE] and os.isatty(0):
        return
    if mark := next(iter(marks), None):
        raise Refused(f"An agent must not {what}, and this shell is an agent's ({mark} is set). Use your own terminal.")


def git_setting(folder: Path | None, name: str, *options: str) -> str:
    """Works outside a repository too, where the user's own settings still hold."""
    try:
        done = subprocess.run(["git", "config", *options, "--get", name], cwd=folder, capture_output=True)
    except FileNotFoundError:
        return ""
    return done.stdout.decode(errors="replace").strip()


def git_name(folder: Path | None) -> str:
    return git_setting(folder, "user.name") or os.environ.get("GIT_COMMITTER_NAME", "")


def git_email(folder: Path | None) -> str:
    return git_setting(folder, "user.email") or os.environ.get("GIT_COMMITTER_EMAIL", "")


def git_identity(folder: Path) -> str:
    name, email = git_name(folder), git_email(folder)
    return one_line(f"{name} <{email}>" if email else name)


def default_author(folder: Path | None) -> str:
    return git_name(folder) or getpass.getuser()
