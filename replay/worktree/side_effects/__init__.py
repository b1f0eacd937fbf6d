"""Changes whose text no call holds: which command made them, if there is evidence that one did."""

from replay.worktree.side_effects.scripts import words_brought_in

__all__ = ["words_brought_in"]
