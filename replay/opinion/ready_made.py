"""Claude Code and Codex as plain models. A log can talk to them, so they get no tool, hook or project setting.

Both keep the user's own settings, which say which model and which provider may see the prompt. A version that lacks
one of these flags refuses to start, which is the safe way to fail.
"""

import json
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from replay.parsers.agents.places import codex_home
from replay.parsers.errors import ReplayError

# Arguments, and what is added to the environment.
Launch = tuple[list[str], dict[str, str]]

_CODEX_FEATURES = (
    "apps", "code_mode_host", "daemon_auto_start", "goals", "hooks", "image_generation", "memories", "multi_agent",
    "plugins", "shell_snapshot", "shell_tool", "sleep_tool", "tool_suggest", "view_image",
)  # fmt: skip
_CODEX_SETTINGS = (
    "agents.enabled=false",
    "notify=[]",
    "project_root_markers=[]",
    "skills.include_instructions=false",
    "tools.update_plan.enabled=false",
    'web_search="disabled"',
)
_CODEX_SYSTEM_CONFIG = Path("/etc/codex/config.toml")


def _claude() -> Launch:
    argv = [
        *("claude", "--print", "--no-session-persistence"),
        *("--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
        *("--setting-sources", "user", "--settings", '{"disableAllHooks":true}'),
        *("--system-prompt", "You review the work of coding agents."),
    ]
    # Even with no tools, `@/some/path` in a prompt would attach that file.
    return argv, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}


def _codex() -> Launch:
    # No flag turns all MCP servers off, so each is named.
    servers = ",".join(f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in _codex_servers())
    argv = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never"]
    argv += (word for feature in _CODEX_FEATURES for word in ("--disable", feature))
    argv += (word for setting in (*_CODEX_SETTINGS, f"mcp_servers={{{servers}}}") for word in ("-c", setting))
    # Its patch tool has no switch. With this there is no machine for it, or for any other tool, to work on.
    return argv, {"CODEX_EXEC_SERVER_URL": "none"}


def _codex_servers() -> list[str]:
    return sorted({name for path in (_CODEX_SYSTEM_CONFIG, codex_home() / "config.toml") for name in _servers_in(path)})


def _servers_in(path: Path) -> Iterator[str]:
    try:
        yield from tomllib.loads(path.read_text(encoding="utf-8-sig")).get("mcp_servers", ())
    except FileNotFoundError:
        return
    except (OSError, ValueError, TypeError) as error:
        raise ReplayError(f"its MCP servers cannot be turned off, as {path} could not be read: {error}") from None


READY_MADE: dict[str, Callable[[], Launch]] = {"claude": _claude, "codex": _codex}
