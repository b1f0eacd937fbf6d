"""Codex: rollouts in every layout and dialect, plain or compressed, and the output of `codex exec --json`."""

from replay.parsers.agents.codex.compact import Compact
from replay.parsers.agents.codex.rollout import Rollout
from replay.parsers.agents.codex.stream import Stream
from replay.parsers.agents.codex.unwrapped import Unwrapped, WholeRollout

FORMATS = (Rollout, Stream, Compact, Unwrapped, WholeRollout)
