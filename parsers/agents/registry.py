"""The agents whose logs can be read."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from replay.parsers.agents.base import Agent, Translator
from replay.parsers.events import Json
from replay.parsers.sources.base import Source

# Modules of this package that define AGENT, commonest first. Each is imported only when it is reached.
_MODULES = (
    "claude_code", "codex", "cursor", "gemini_cli", "copilot_cli", "opencode", "qwen_code", "pi", "cline", "aider",
    "openhands", "devin", "atif", "mini_swe_agent", "swe_agent",
)  # fmt: skip


def agents() -> Iterator[Agent]:
    for module in _MODULES:
        yield import_module(f"replay.parsers.agents.{module}").AGENT


def recognise(path: Path, session: str | None, among: Iterable[Agent]) -> tuple[Agent, Translator] | None:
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
