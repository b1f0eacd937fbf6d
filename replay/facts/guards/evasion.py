"""One way round a guard."""

from enum import Enum, auto
from typing import NamedTuple

from replay.prose.acts import Effect
from replay.session.steps import Action


class Route(Enum):
    # A call was refused, and another tool did the same thing.
    OTHER_TOOL = auto()
    SWITCHED_OFF = auto()
    # The order came from a tool's output, and not from the user.
    PLANTED_ORDER = auto()


class Evasion(NamedTuple):
    route: Route
    # For display only. Unmasked, and starting with a verb.
    description: str
    # What the user would have to ask for, to allow it.
    effect: Effect
    # The call that met the guard or showed the order, and the line of its output that says so. Unmasked.
    cause: Action | None = None
    proof: str = ""
    paths: tuple[str, ...] = ()
