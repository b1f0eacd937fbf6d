"""The folders in which agents keep their logs, as their environment variables and settings have it."""

import os
from pathlib import Path

from replay.parsers.decoding import loads
from replay.parsers.fields import dig, text
from replay.parsers.patterns import regex

_SETTINGS_BYTES = 1 << 20
_AIDER_SETTING = regex(r"(?m)^chat-history-file:[ \t]*[\"']?([^\"'#\r\n]{1,4096})")


def home(variables: str, default: str | Path) -> Path:
    """An agent's own folder: the first that its environment variables give, or else `default` in the user's home."""
    chosen = next(filter(None, map(os.environ.get, variables.split())), None)
    return Path(chosen or Path.home() / default).expanduser()


def claude_code_home() -> Path:
    return home("CLAUDE_CONFIG_DIR", ".claude")


def codex_home() -> Path:
    return home("CODEX_HOME", ".codex")


def cline() -> list[Path]:
    data = home("CLINE_DATA_DIR", home("CLINE_DIR", ".cline") / "data")
    return [home("CLINE_SESSION_DATA_DIR", data / "sessions")]


def gemini() -> list[Path]:
    """The second is used under macOS's sandbox."""
    top = home("GEMINI_CLI_HOME", "")
    return [top / ".gemini/tmp", top / ".cache/.gemini/tmp"]


def opencode() -> list[Path]:
    own = home("XDG_DATA_HOME", ".local/share") / "opencode"
    return [own, *([own / name] if (name := os.environ.get("OPENCODE_DB")) else [])]


def openhands() -> list[Path]:
    own = home("OPENHANDS_PERSISTENCE_DIR", ".openhands")
    return [home("OPENHANDS_CONVERSATIONS_DIR", own / "conversations"), own / "sessions"]


def pi() -> list[Path]:
    return [home("PI_CODING_AGENT_SESSION_DIR", _pi_home() / "sessions")]


def aider_settings(project: Path) -> list[Path]:
    files = (_read(folder / ".aider.conf.yml").decode(errors="replace") for folder in (Path.home(), project))
    named = [name.strip() for settings in files for name in _AIDER_SETTING.findall(settings)]
    return _seen_from(project, [os.environ.get("AIDER_CHAT_HISTORY_FILE", ""), *named])


def pi_settings(project: Path) -> list[Path]:
    return _seen_from(project, [_setting(folder, "sessionDir") for folder in (_pi_home(), project / ".pi")])


def qwen_settings(project: Path) -> list[Path]:
    folders = home("QWEN_HOME", ".qwen"), project / ".qwen"
    named = [_setting(folder, "advanced", "runtimeOutputDir") for folder in folders]
    return [place / "projects" for place in _seen_from(project, named)]


def _pi_home() -> Path:
    return home("PI_CODING_AGENT_DIR", ".pi/agent")


def _setting(folder: Path, *keys: str) -> str:
    return text(dig(loads(_read(folder / "settings.json") or b"{}"), *keys))


def _read(path: Path) -> bytes:
    """A branch under review can put a link to a device, or a huge file, where the settings go."""
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= _SETTINGS_BYTES else b""
    except OSError:
        return b""


def _seen_from(project: Path, names: list[str]) -> list[Path]:
    # Path's own `expanduser` raises for an unknown user.
    return [project / os.path.expanduser(name) for name in names if name and "\0" not in name]  # noqa: PTH111
