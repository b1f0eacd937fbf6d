"""Which change a step belongs to."""

from enum import StrEnum


class Context(StrEnum):
    """Work in the logs that is not the change under review."""

    # Committed before the base.
    EARLIER = "earlier"
    # On another branch.
    ELSEWHERE = "elsewhere"

    @property
    def label(self) -> str:
        return "earlier work" if self is Context.EARLIER else "other branch"
