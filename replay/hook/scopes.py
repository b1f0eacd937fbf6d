"""Where each agent reads hooks from: for a team, for one person in one project, or for one person everywhere."""

from enum import StrEnum
from pathlib import Path

from replay.parsers.agents.places import claude_code_home, codex_home
from replay.policy.hook_entries import CLAUDE_CODE_LOCAL_SETTINGS, CLAUDE_CODE_SETTINGS, CODEX_HOOKS


class Scope(StrEnum):
    PROJECT = "project"
    LOCAL = "local"
    USER = "user"


def settings_path(agent: str, scope: Scope, top: Path) -> Path:
    """Codex has no file for local settings, so its project's file serves, kept out of git."""
    if agent == "codex":
        return codex_home() / "hooks.json" if scope is Scope.USER else top / CODEX_HOOKS
    if scope is Scope.USER:
        return claude_code_home() / "settings.json"
    return top / (CLAUDE_CODE_LOCAL_SETTINGS if scope is Scope.LOCAL else CLAUDE_CODE_SETTINGS)
