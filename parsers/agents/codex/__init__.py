"""Codex: rollouts in all three dialects, plain or compressed, and the output of `codex exec --json`."""

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.codex.rollout import Rollout
from replay.parsers.agents.codex.stream import Stream

AGENT = Agent(
    name="codex",
    title="Codex",
    formats=(Rollout, Stream),
    places=lambda: [home("CODEX_HOME", ".codex") / name for name in ("sessions", "archived_sessions")],
    patterns=("**/rollout-*.jsonl", "**/rollout-*.jsonl.zst"),
)
