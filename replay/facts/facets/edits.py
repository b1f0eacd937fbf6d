"""The facets of an edit to a manifest, a config file or a pipeline."""

from collections import Counter
from collections.abc import Iterator

from replay.facts.facets.facet import Entries, Entry, Facet, FacetKind, facet_between, facets_of_file
from replay.facts.facets.formats import Reader, reader_for
from replay.facts.facets.outlines import UNKNOWN
from replay.facts.facets.sides import side_of, whole_sides
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of


def edit_facets(change: Change) -> list[Facet]:
    reader = reader_for(change.path)
    if not reader:
        return []
    if role_of(change.path) is Role.CI and (change.created or change.deleted):
        entry = Entry(FacetKind.CI_STEP, "CI pipeline", change.path.rpartition("/")[2].rsplit(".", 1)[0])
        return facets_of_file(change.path, entry, existed=not change.created, exists=not change.deleted)
    if change.deleted:
        return []
    old, new = _entries_around(change, reader)
    facets = [facet_between(change.path, was, now) for was, now in _differences(old, new)]
    # A new file's settings are the file itself; what it depends on is still news.
    return [f for f in facets if f.kind is FacetKind.DEPENDENCY] if change.created else facets


def _entries_around(change: Change, reader: Reader) -> tuple[Entries, Entries]:
    """What the file declared before and after, as far as the change shows."""
    if whole := whole_sides(change):
        return reader(whole[0], True), reader(whole[1], True)
    old: Entries = {}
    new: Entries = {}
    for hunk in change.fragments:
        old |= reader(side_of(hunk, "-"), hunk.old_start == 1)
        new |= reader(side_of(hunk, "+"), hunk.old_start == 1)
    return old, new


def _differences(old: Entries, new: Entries) -> Iterator[tuple[Entry | None, Entry | None]]:
    added, removed = {k: e for k, e in new.items() if k not in old}, {k: e for k, e in old.items() if k not in new}
    # In a fragment, a new header seems to take over the keys that follow it.
    moved = set(added.values()) & set(removed.values()) if any(key[0] == UNKNOWN for key in old) else set()
    yield from ((old[key], entry) for key, entry in new.items() if key in old and old[key].value != entry.value)
    yield from ((None, entry) for entry in _by_section(added, old) if entry not in moved)
    yield from ((entry, None) for entry in _by_section(removed, new) if entry not in moved)


def _by_section(entries: Entries, other: Entries) -> list[Entry]:
    """One entry stands for a whole section that the other side lacks."""
    shared = {key[:length] for key in other for length in range(1, len(key) + 1)} | {(UNKNOWN,), ("resource",)}
    sections = {
        key: key
        if key[0].startswith("=")
        else next((key[:n] for n in range(1, len(key)) if key[:n] not in shared), key)
        for key in entries
    }
    sizes = Counter(sections.values())
    folded = {
        section: entries[key] if sizes[section] == 1 else entries[key]._replace(name=section[-1], value="")
        for key, section in sections.items()
        if ("resource", key[0]) not in entries
    }
    return list(folded.values())
