"""A facet, and how it is put into words."""

import re
from enum import StrEnum
from typing import NamedTuple

from replay.parsers.patterns import regex

_NUMBER = regex(r"\d{1,18}")
_PLAIN_VALUE = regex(r"true|false|yes|no|on|off|null|-?\d{1,6}(?:\.\d{1,3})?", re.IGNORECASE)
_SECRET_KEY = regex(r"(?:pass(?:word|wd|code)?|pwd|secret|token|key|pin)$", re.IGNORECASE)


IMAGE, BASE_IMAGE, CI_SETTING = "image", "base image", "CI setting"


class FacetKind(StrEnum):
    # Added or removed.
    DEPENDENCY = "dependency"
    # A dependency's, a base image's, a toolchain's or the project's own.
    VERSION = "version"
    CONFIG_KEY = "config-key"
    CI_STEP = "ci-step"
    MIGRATION = "migration"
    SKIPPED_TEST = "skipped-test"


class Facet(NamedTuple):
    kind: FacetKind
    # Empty where no file records it, as after `pip install`.
    path: str
    # What a person would call it: "express", "allowLegacyTokens". The project's own version is "version".
    name: str
    # Log text, unmasked. None where the thing was not there; empty where it was, with no known value.
    old: str | None
    new: str | None
    # Masked once `facets_of` returns it: "bumps express from 4.18.2 to 5.0.0".
    description: str
    # The `noun` of its entry, where that tells apart things of one kind.
    noun: str = ""


class Entry(NamedTuple):
    """Something that one version of a file declares. Facets are the differences between two versions' entries."""

    kind: FacetKind
    noun: str
    name: str
    value: str = ""


# Keyed by identity: a key's whole path, or a dependency's name whichever group lists it.
Entries = dict[tuple[str, ...], Entry]


def dependency(name: str, version: str = "", noun: str = "dependency") -> Entries:
    return {("=dependency", canonical(name)): Entry(FacetKind.DEPENDENCY, noun, name, version.strip())}


def version(name: str, value: str) -> Entries:
    return {("=version", name): Entry(FacetKind.VERSION, "version", name, value.strip())}


def canonical(name: str) -> str:
    return name.lower().replace("_", "-")


def facets_of_file(path: str, entry: Entry, *, existed: bool, exists: bool) -> list[Facet]:
    """For a file that is one entry as a whole. Removing one that had gone already changes nothing."""
    if not existed and not exists:
        return []
    return [facet_between(path, entry if existed else None, entry if exists else None)]


def facet_between(path: str, old: Entry | None, new: Entry | None) -> Facet:
    entry = new or old
    assert entry
    kind, noun, name, _ = entry
    before, after = old.value if old else None, new.value if new else None
    if kind is FacetKind.VERSION or (kind is FacetKind.DEPENDENCY and old and new):
        return Facet(FacetKind.VERSION, path, name, before, after, describe_version(name, before, after))
    if before is None or after is None:
        return Facet(kind, path, name, before, after, f"{'adds' if new else 'removes'} the {noun} {name}", noun)
    # Any other value might be a secret that masking would not know without its key.
    plain = _PLAIN_VALUE.fullmatch(before) and _PLAIN_VALUE.fullmatch(after) and not _SECRET_KEY.search(name)
    values = f" from {before} to {after}" if plain else ""
    return Facet(kind, path, name, before, after, f"changes the {noun} {name}{values}", noun)


def describe_version(name: str, old: str | None, new: str | None) -> str:
    name = "the project's version" if name == "version" else name
    if not new:
        return f"unpins {name}" if old else f"updates {name}"
    if not old:
        return f"sets {name} to {new}"
    was, now = numbers_in(old), numbers_in(new)
    verb = "changes" if not (was and now) or was == now else "bumps" if now > was else "downgrades"
    return f"{verb} {name} from {old} to {new}"


def numbers_in(version: str) -> list[int]:
    return [int(number) for number in _NUMBER.findall(version)[:3]]
