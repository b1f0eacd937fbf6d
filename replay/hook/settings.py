"""Puts the hook into a project's agent settings, or takes it out, keeping everything else."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from replay.parsers.errors import ReplayError
from replay.text.sanitising import escaped_in_json

FILES = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}
# The second only gets the gate ready.
_EVENTS = ("PreToolUse", "UserPromptSubmit")


def install(path: Path) -> bool:
    """Returns whether the file changed."""
    settings = _read(path)
    hooks = settings.setdefault("hooks", {})
    missing = [event for event in _EVENTS if not any(map(_holds_ours, hooks.get(event, ())))]
    for event in missing:
        hooks.setdefault(event, []).append({"hooks": [{"type": "command", "command": command()}]})
    if missing:
        _write(path, settings)
    return bool(missing)


def uninstall(path: Path) -> bool:
    settings = _read(path)
    hooks = settings.get("hooks", {})
    ours = [(event, group) for event in _EVENTS for group in hooks.get(event, ()) if _holds_ours(group)]
    if not ours:
        return False
    for event, group in ours:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        if not group["hooks"]:
            hooks[event].remove(group)
        if not hooks[event]:
            del hooks[event]
    if not hooks:
        del settings["hooks"]
    if settings or path.is_symlink():
        _write(path, settings)
    else:
        path.unlink()
    return True


def command() -> str:
    """By name where that works, so that the settings can be shared with a team."""
    return "replay hook" if shutil.which("replay") else f"{shlex.quote(sys.executable)} -P -m replay hook"


def _holds_ours(group: dict[str, Any]) -> bool:
    return any(map(_is_ours, group.get("hooks", ())))


def _is_ours(hook: object) -> bool:
    text = hook.get("command") if isinstance(hook, dict) else None
    return isinstance(text, str) and f" {text.strip()}".endswith((" replay hook", "/replay hook"))


def _read(path: Path) -> dict[str, Any]:
    data = path.read_bytes() if path.exists() else b""
    try:
        settings = json.loads(data) if data.strip() else {}
    except ValueError as error:
        raise ReplayError(f"{path} is not valid JSON ({error}), so it was left as it is. Fix it first.") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    for event in _EVENTS:
        groups = hooks.get(event, []) if isinstance(hooks, dict) else None
        if type(groups) is not list or not all(type(g) is dict and type(g.get("hooks", [])) is list for g in groups):
            raise ReplayError(f"`hooks.{event}` in {path} is not a list of hook groups, so it was left as it is.")
    return dict(settings)


def _write(path: Path, settings: dict[str, Any]) -> None:
    """Beside the file and then over it, so that a full disk leaves it whole."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.replay-new")
    try:
        # The repository could hold a link by this name.
        draft.unlink(missing_ok=True)
        draft.write_text(escaped_in_json(json.dumps(settings, indent=2, ensure_ascii=False)) + "\n", encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
