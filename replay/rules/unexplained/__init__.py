"""Shipped, but no action explains it."""

from replay.rules.unexplained.rule import check

__all__ = ["check"]
