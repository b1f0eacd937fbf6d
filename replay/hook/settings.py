"""Puts the hook into a project's agent settings, or takes it out, keeping everything else."""

import json
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from replay.parsers.errors import ReplayError

FILES = {"claude-code": ".claude/settings.json", "codex": ".codex/hooks.json"}
_EVENT = "PreToolUse"


def install(path: Path) -> bool:
    """Returns whether the file changed."""
    settings, groups = _read(path)
    if any(_is_ours(hook) for group in groups for hook in group.get("hooks", ())):
        return False
    settings.setdefault("hooks", {})[_EVENT] = [*groups, {"hooks": [{"type": "command", "command": command()}]}]
    _write(path, settings)
    return True


def uninstall(path: Path) -> bool:
    settings, groups = _read(path)
    ours = [group for group in groups if any(map(_is_ours, group.get("hooks", ())))]
    if not ours:
        return False
    for group in ours:
        group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        if not group["hooks"]:
            groups.remove(group)
    if not groups:
        del settings["hooks"][_EVENT]
    if not settings["hooks"]:
        del settings["hooks"]
    if settings or path.is_symlink():
        _write(path, settings)
    else:
        path.unlink()
    return True


def command() -> str:
    """By name where that works, so that the settings can be shared with a team."""
    return "replay hook" if shutil.which("replay") else f"{shlex.quote(sys.executable)} -P -m replay hook"


def _is_ours(hook: object) -> bool:
    text = hook.get("command") if isinstance(hook, dict) else None
    return isinstance(text, str) and f" {text.strip()}".endswith((" replay hook", "/replay hook"))


def _read(path: Path) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    data = path.read_bytes() if path.exists() else b""
    try:
        settings = json.loads(data) if data.strip() else {}
    except ValueError as error:
        raise ReplayError(f"{path} is not valid JSON ({error}), so it was left as it is. Fix it first.") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    groups = hooks.get(_EVENT, []) if isinstance(hooks, dict) else None
    if not isinstance(groups, list) or not all(type(g) is dict and type(g.get("hooks", [])) is list for g in groups):
        raise ReplayError(f"`hooks.{_EVENT}` in {path} is not a list of hook groups, so the file was left as it is.")
    return settings, groups


def _write(path: Path, settings: dict[str, Any]) -> None:
    """Beside the file and then over it, so that a full disk leaves it whole."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"{target.name}.replay-new")
    try:
        draft.write_text(json.dumps(settings, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
