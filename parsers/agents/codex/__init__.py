"""Codex: rollouts in all three dialects, plain or compressed, and the output of `codex exec --json`."""

from replay.parsers.agents.codex.compact import Compact
from replay.parsers.agents.codex.rollout import Rollout
from replay.parsers.agents.codex.stream import Stream

FORMATS = (Rollout, Stream, Compact)
