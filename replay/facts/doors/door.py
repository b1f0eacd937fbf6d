"""A change that is costly to reverse."""

from enum import StrEnum
from typing import NamedTuple


class DoorKind(StrEnum):
    DEPENDENCY = "dependency"
    SCHEMA = "schema"
    AUTH = "auth"
    SERVICE = "service"
    PUBLIC_API = "public-api"
    INFRASTRUCTURE = "infrastructure"
    CONVENTION = "convention"
    RELEASE = "release"
    # A change to a path that policy puts under a decision record.
    GOVERNED = "governed"


class Door(NamedTuple):
    """One costly change, before it is known who chose it."""

    kind: DoorKind
    # "adds the dependency zod"
    description: str
    # Saying any of these is choosing it. The first is its name.
    words: tuple[str, ...]
    path: str = ""
    # Looser words, which choose it only when said near the action.
    hints: tuple[str, ...] = ()
    removes: bool = False
    # It takes a sign-in check off code that stays.
    unguards: bool = False
