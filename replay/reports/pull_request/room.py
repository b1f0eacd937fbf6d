"""Fits an export into one comment."""

from collections.abc import Sequence

from replay.text.wording import count_of

# GitHub refuses a longer comment.
COMMENT_LIMIT = 65_536
# Kept back for headings, folds, and the account of what was left out.
_RESERVE = 2_000
_REMARK_LENGTH = 4_000


class Room:
    """The characters that are left, and what did not fit."""

    def __init__(self, limit: int | None) -> None:
        self.limited = limit is not None
        self.left = float("inf") if limit is None else limit - _RESERVE
        self.left_out: list[str] = []

    def spend(self, size: int) -> bool:
        fits = size <= self.left
        if fits:
            self.left -= size
        return fits

    def take(self, blocks: Sequence[str], noun: str, plural: str = "", share: float = 1.0) -> list[str]:
        """As many of the first blocks as fit in that share of the room."""
        allowed, taken = self.left * share, 0
        while taken < len(blocks) and (size := len(blocks[taken]) + 2) <= allowed:
            allowed, self.left, taken = allowed - size, self.left - size, taken + 1
        if taken < len(blocks):
            self.left_out.append(count_of(len(blocks) - taken, noun, plural))
        return list(blocks[:taken])

    def shorten(self, text: str) -> str:
        if not self.limited or len(text) <= _REMARK_LENGTH:
            return text
        return f"{text[:_REMARK_LENGTH]}… ({len(text) - _REMARK_LENGTH:,} more characters)"
