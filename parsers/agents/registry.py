"""The agents whose logs can be read, and where each keeps them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, NoReturn

from platformdirs import user_config_path

from replay.parsers.agents import places
from replay.parsers.agents.base import Translator
from replay.parsers.agents.places import claude_code_home, codex_home, home
from replay.parsers.errors import newer_layout
from replay.parsers.events import Json, Setting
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
    # More places, which its settings name, as seen from a project's folder.
    configured: Callable[[Path], list[Path]] = lambda project: []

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


# Commonest first.
AGENTS = (
    Agent("claude-code", "Claude Code", lambda: [claude_code_home() / "projects"], ("*/*.jsonl",)),
    Agent(
        "codex",
        "Codex",
        lambda: [codex_home() / name for name in ("sessions", "archived_sessions")],
        ("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst", "rollout-*.json"),
    ),
    Agent(
        "cursor",
        "Cursor",
        lambda: [Path.home() / ".cursor/projects"],
        ("*/agent-transcripts/*/*.jsonl", "*/agent-transcripts/*.jsonl"),
    ),
    Agent("gemini-cli", "Gemini CLI", places.gemini, ("*/chats/session-*.json*",)),
    Agent(
        "copilot-cli",
        "Copilot CLI",
        lambda: [home("COPILOT_HOME", ".copilot") / "session-state"],
        ("*/events.jsonl", "*.jsonl"),
    ),
    Agent("opencode", "OpenCode", places.opencode, ("opencode*.db",)),
    Agent(
        "qwen-code",
        "Qwen Code",
        lambda: [home("QWEN_RUNTIME_DIR QWEN_HOME", ".qwen") / "projects"],
        ("*/chats/*.jsonl",),
        configured=places.qwen_settings,
    ),
    Agent("pi", "pi", places.pi, ("*/*.jsonl", "*.jsonl"), configured=places.pi_settings),
    Agent("cline", "Cline CLI", places.cline, ("*/*.messages.json",)),
    Agent("aider", "Aider", in_project=(".aider.chat.history.md",), configured=places.aider_settings),
    Agent("openhands", "OpenHands", places.openhands, ("*",)),
    Agent("devin", "Devin CLI", lambda: [home("XDG_DATA_HOME", ".local/share") / "devin/cli/transcripts"], ("*.json",)),
    Agent("atif", "ATIF", in_project=("trajectory.json", "*.atif.json")),
    Agent(
        "mini-swe-agent",
        "mini-swe-agent",
        lambda: [home("MSWEA_GLOBAL_CONFIG_DIR", user_config_path("mini-swe-agent"))],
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
            if source and sample and (version := translator.newer_version(sample[0])):
                _refuse(agent, translator(source), sample[0], version)
            if source and any(map(translator.recognises, sample)):
                return agent, translator(source)
    return None


def _refuse(agent: Agent, translator: Translator, head: Json, version: str) -> NoReturn:
    refusal = newer_layout(translator.source.path, agent.title, version)
    settings = (event for event in translator.translate(head) if isinstance(event, Setting))
    refusal.cwd = next((setting.cwd for setting in settings if setting.cwd), "")
    raise refusal
