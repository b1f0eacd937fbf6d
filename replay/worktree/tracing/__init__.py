"""Traces each line of a diff to the step that wrote or removed it."""

from replay.worktree.tracing.trace import Trace
from replay.worktree.tracing.tracer import Tracer

__all__ = ["Trace", "Tracer"]
