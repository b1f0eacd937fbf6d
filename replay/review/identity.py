"""Who is reviewing, and whether it is an agent."""

import getpass
import os
import subprocess
from pathlib import Path

from replay.parsers.errors import Refused

# Variables that agents set in the shells they run commands in. Those that people set to configure one do not belong.
AGENT_MARKS = (
    "AI_AGENT",
    "CLAUDECODE",
    "CLINE_ACTIVE",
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


def refuse_agents(what: str) -> None:
    if mark := next((name for name in AGENT_MARKS if os.environ.get(name)), None):
        raise Refused(f"An agent must not {what}, and this shell is an agent's ({mark} is set). Use your own terminal.")


def git_setting(folder: Path | None, name: str) -> str:
    """Works outside a repository too, where the user's own settings still hold."""
    try:
        done = subprocess.run(["git", "config", "--get", name], cwd=folder, capture_output=True)
    except FileNotFoundError:
        return ""
    return done.stdout.decode(errors="replace").strip()


def git_name(folder: Path | None) -> str:
    return git_setting(folder, "user.name") or os.environ.get("GIT_COMMITTER_NAME", "")


def git_email(folder: Path | None) -> str:
    return git_setting(folder, "user.email") or os.environ.get("GIT_COMMITTER_EMAIL", "")


def default_author(folder: Path | None) -> str:
    return git_name(folder) or getpass.getuser()
