"""The agents whose logs can be read, and where each keeps them."""

import os
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from platformdirs import user_config_path

from replay.parsers.agents.base import Translator
from replay.parsers.events import Json
from replay.parsers.sources.base import Source


class Agent(NamedTuple):
    """The module of the same name reads its logs, and is imported only when one has to be read."""

    name: str
    title: str
    # The folders in which it keeps its logs, and the patterns that main sessions match there.
    places: Callable[[], list[Path]] = list
    patterns: tuple[str, ...] = ()
    # Patterns for logs that it writes into the project itself.
    in_project: tuple[str, ...] = ()

    @property
    def formats(self) -> tuple[type[Translator], ...]:
        formats: tuple[type[Translator], ...] = self._module.FORMATS
        return formats

    def declines(self, path: Path) -> str:
        """For a file of this agent's that cannot be audited: the rest of a sentence that says why, and what to do."""
        return self._module.declines(path) if hasattr(self._module, "declines") else ""

    @property
    def _module(self) -> ModuleType:
        return import_module(f"replay.parsers.agents.{self.name.replace('-', '_')}")


def _home(variables: str, default: str | Path) -> Path:
    """An agent's own folder: the first that its environment variables give, or else `default` in the user's home."""
    chosen = next(filter(None, map(os.environ.get, variables.split())), None)
    return Path(chosen or Path.home() / default).expanduser()


def codex_home() -> Path:
    return _home("CODEX_HOME", ".codex")


def _cline_places() -> list[Path]:
    data = _home("CLINE_DATA_DIR", _home("CLINE_DIR", ".cline") / "data")
    return [_home("CLINE_SESSION_DATA_DIR", data / "sessions")]


def _opencode_places() -> list[Path]:
    own = _home("XDG_DATA_HOME", ".local/share") / "opencode"
    return [own, *([own / name] if (name := os.environ.get("OPENCODE_DB")) else [])]


def _openhands_places() -> list[Path]:
    own = _home("OPENHANDS_PERSISTENCE_DIR", ".openhands")
    return [_home("OPENHANDS_CONVERSATIONS_DIR", own / "conversations"), own / "sessions"]


# Commonest first.
AGENTS = (
    Agent("claude-code", "Claude Code", lambda: [_home("CLAUDE_CONFIG_DIR", ".claude") / "projects"], ("*/*.jsonl",)),
    Agent(
        "codex",
        "Codex",
        lambda: [codex_home() / name for name in ("sessions", "archived_sessions")],
        ("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst"),
    ),
    Agent(
        "cursor",
        "Cursor",
        lambda: [Path.home() / ".cursor/projects"],
        ("*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.jsonl"),
    ),
    Agent(
        "gemini-cli", "Gemini CLI", lambda: [_home("GEMINI_CLI_HOME", "") / ".gemini/tmp"], ("*/chats/session-*.json*",)
    ),
    Agent(
        "copilot-cli",
        "Copilot CLI",
        lambda: [_home("COPILOT_HOME", ".copilot") / "session-state"],
        ("*/events.jsonl", "*.jsonl"),
    ),
    Agent("opencode", "OpenCode", _opencode_places, ("opencode*.db",)),
    Agent(
        "qwen-code",
        "Qwen Code",
        lambda: [_home("QWEN_RUNTIME_DIR QWEN_HOME", ".qwen") / "projects"],
        ("*/chats/*.jsonl",),
    ),
    Agent(
        "pi",
        "pi",
        lambda: [_home("PI_CODING_AGENT_SESSION_DIR", _home("PI_CODING_AGENT_DIR", ".pi/agent") / "sessions")],
        ("*/*.jsonl", "*.jsonl"),
    ),
    Agent("cline", "Cline CLI", _cline_places, ("*/*.messages.json",)),
    Agent("aider", "Aider", in_project=(".aider.chat.history.md",)),
    Agent("openhands", "OpenHands", _openhands_places, ("*",)),
    Agent(
        "devin", "Devin CLI", lambda: [_home("XDG_DATA_HOME", ".local/share") / "devin/cli/transcripts"], ("*.json",)
    ),
    Agent("atif", "ATIF", in_project=("trajectory.json", "*.atif.json")),
    Agent(
        "mini-swe-agent",
        "mini-swe-agent",
        lambda: [_home("MSWEA_GLOBAL_CONFIG_DIR", user_config_path("mini-swe-agent"))],
        ("*.traj.json",),
        ("*.traj.json",),
    ),
    Agent("swe-agent", "SWE-agent", in_project=("trajectories/**/*.traj",)),
)


def recognise(path: Path, session: str | None, among: Iterable[Agent] = AGENTS) -> tuple[Agent, Translator] | None:
    """The agent that wrote the log, judged by its content, and a translator at its start."""
    opened: dict[type[Source], tuple[Source | None, list[Json]]] = {}
    for agent in among:
        for translator in agent.formats:
            if translator.source_type not in opened:
                source = translator.source_type.open(path, session)
                opened[translator.source_type] = source, source.sample() if source else []
            source, sample = opened[translator.source_type]
            if source and any(map(translator.recognises, sample)):
                return agent, translator(source)
    return None
