"""What a digest is made of."""

from enum import IntEnum
from typing import NamedTuple

from replay.session.steps import Step


class Share(NamedTuple):
    """How much room a kind of text gets."""

    # When a digest is too long, each text is cut to a length in proportion to this.
    weight: int
    # In characters, however much room is left.
    most: int = 1_000_000


class Excerpt(NamedTuple):
    """Text from the log or the repository."""

    text: str
    share: Share
    # Our own words, above it.
    label: str = ""


class Need(IntEnum):
    """When cutting texts short is not enough, whole passages are left out, the least needed first."""

    BACKGROUND = 0
    ORDINARY = 1
    HIGH = 2
    ESSENTIAL = 3


class Passage(NamedTuple):
    # Our own words.
    heading: str
    # Text from the log, which goes on the heading's line.
    subject: str = ""
    excerpts: tuple[Excerpt, ...] = ()
    need: Need = Need.ORDINARY
    # Set if a concern may cite it.
    step: Step | None = None
    # The user's own words for this chapter, which a concern about any step may quote.
    is_request: bool = False


class Part(NamedTuple):
    title: str
    passages: list[Passage]
