"""Tests deleted, skipped or loosened; CI or lint silenced; hooks bypassed."""

from replay.rules.weakened_checks.rule import check

__all__ = ["check"]
