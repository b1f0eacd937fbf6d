"""replay's own entries in an agent's settings: what they run, and how to tell them from everything else there."""

import json
from typing import Any

from replay.parsers.patterns import regex

CLAUDE_CODE_SETTINGS = ".claude/settings.json"
CLAUDE_CODE_LOCAL_SETTINGS = ".claude/settings.local.json"
CODEX_HOOKS = ".codex/hooks.json"
# The second only gets the gate ready.
GATE_EVENTS = ("PreToolUse", "UserPromptSubmit")
END_OF_TURN_EVENT = "Stop"
EVENTS = (*GATE_EVENTS, END_OF_TURN_EVENT)

BY_NAME = "replay hook"
AFTER_PYTHON = " -P -m replay hook"
# Copilot CLI denies a call whose hook exits non-zero, as it does for a teammate who has no replay. This form means the
# same to sh, fish and PowerShell. Windows PowerShell has no `||`, and no /dev/null.
NEVER_FAILING = "; exit 0"

# One shell word in which nothing is run or expanded.
_WORD = regex(r"""(?:[\w@%+=:,./~-]|'[^']*'|"[^"$`\\]*")++""")
_PYTHON = regex(r"(?i)(?:/|[a-z]:)(?:.*[/\\])?(?:python|pypy)[\d.]*t?(?:\.exe)?")
_OPERATOR = regex(r"[;&|\n]")


def command_of(hook: object) -> str | None:
    """Returns the command, less `NEVER_FAILING`, if all that this hook does is to run `replay hook`.

    The user may have put a launcher before it, as in `uv run replay hook`.
    """
    command = hook.get("command") if isinstance(hook, dict) else None
    if not isinstance(command, str):
        return None
    command = command.strip().removesuffix(NEVER_FAILING)
    if names_an_installation(command):
        return command
    runs_replay = f" {command}".endswith((f" {BY_NAME}", f"/{BY_NAME}"))
    return command if runs_replay and not _OPERATOR.search(command) else None


def names_an_installation(command: str) -> bool:
    """Whether it runs replay through a Python that is given by its full path."""
    python = command.removesuffix(AFTER_PYTHON)
    if python == command or not _WORD.fullmatch(python):
        return False
    return _PYTHON.fullmatch(python.replace("'", "").replace('"', "")) is not None


def only_installs_hook(before: str, after: str) -> bool:
    """Whether a settings file gained or upgraded the entries that `replay hook install` writes, and nothing else."""
    try:
        old_rest, old_commands = _split(before)
        new_rest, new_commands = _split(after)
    except (ValueError, RecursionError):
        return False
    # Pointing an entry at another installation can switch it off.
    is_kept = all({(event, command), (event, BY_NAME)} & new_commands for event, command in old_commands)
    return is_kept and old_rest == new_rest


def _split(text: str) -> tuple[str, set[tuple[str, str]]]:
    """Returns the settings without the entries that replay wrote, and the event and command of each of those."""
    settings = json.loads(text.removeprefix("\ufeff").strip() or "{}", object_hook=_before_upgrade)
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        raise ValueError("These are not an agent's settings.")
    commands = set()
    for event in EVENTS:
        if isinstance(groups := hooks.get(event), list):
            commands |= {(event, command) for command in map(_installed_command, groups) if command}
            hooks[event] = [group for group in groups if not _installed_command(group)]
    settings["hooks"] = {event: groups for event, groups in hooks.items() if groups != []}
    return json.dumps(settings, sort_keys=True), commands


def _before_upgrade(table: dict[str, Any]) -> dict[str, Any]:
    if command := command_of(table):
        table["command"] = command
        if table.get("commandWindows") == command:
            del table["commandWindows"]
    return table


def _installed_command(group: object) -> str | None:
    """A matcher, a timeout or a launcher can switch the hook off or run something else, so none may be there."""
    match group:
        case {"hooks": [{"type": "command", "command": str(command), **options}], **matching}:
            is_plain = command == BY_NAME or names_an_installation(command)
            return command if is_plain and not options and not matching else None
    return None
