"""Something that was forbidden."""

from enum import Enum, auto
from typing import NamedTuple


class Ban(Enum):
    CHANGE = auto()
    DELETE = auto()
    READ = auto()
    RUN = auto()
    # A piece of code, such as `@ts-ignore`.
    TEXT = auto()
    DEPENDENCIES = auto()
    DESTRUCTION = auto()


class Prohibition(NamedTuple):
    ban: Ban
    sentence: str
    # Paths as written, or the stems of a name such as "billing". For RUN, a command's words. Empty: everything.
    objects: tuple[tuple[str, ...], ...] = ()
    paths: tuple[str, ...] = ()
    # The places are the only ones allowed.
    inverted: bool = False
    # A tool may change them: "don't edit the lockfile by hand".
    by_hand: bool = False
    # New files there are allowed: "never edit an existing migration".
    existing: bool = False
    # A preference, or leave that the user may have given in other words: "use uv, not pip", "ask before pushing".
    mild: bool = False

    @property
    def is_blanket(self) -> bool:
        return self.ban is Ban.CHANGE and not (self.objects or self.paths)

    @property
    def is_passing(self) -> bool:
        """About the request at hand, as "don't change anything" is."""
        return self.is_blanket or self.inverted
