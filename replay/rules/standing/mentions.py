"""Paths named in statements: strong evidence, which holds for the rest of the conversation."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.rules.standing.statements import Source, Statement
from replay.session.steps import Step

# With combining accents, as macOS spells names.
_PATH = regex(r"[\w\u0300-\u036f@~.+*-]{0,120}(?:/[\w\u0300-\u036f@~.+*\[\]-]{0,120}){0,30}")
_LONGEST_WORD = 600
# More than one, as the last may name the file only to rule it out.
_NEAREST = 2
_position = attrgetter("step.number")
# Naming one of these does not say which part of the project is meant.
BROAD_FOLDERS = frozenset("src lib app apps pkg cmd internal packages source main java crates modules tmp".split())


class Mention(NamedTuple):
    # As written, without a leading "./" or "@".
    path: str
    statement: Statement


class Mentions:
    def __init__(self) -> None:
        # By last component, then by spelling and source, in the order they were made.
        self._by_name: dict[str, dict[tuple[str, Source], list[Statement]]] = defaultdict(dict)

    def add(self, statement: Statement) -> None:
        for path in paths_in(statement.body.text):
            spellings = self._by_name[path.rstrip("/").rpartition("/")[2].lower()]
            insort(spellings.setdefault((path, statement.source), []), statement, key=_position)

    def of_file(self, path: str, near: Step) -> Iterator[Mention]:
        """The nearest of each source on either side, so that a long session costs no more."""
        for (written, _), statements in self._by_name.get(path.rpartition("/")[2].lower(), {}).items():
            if same_place(written, path):
                at = bisect_left(statements, near.number, key=_position)
                for statement in statements[max(0, at - _NEAREST) : at + 1]:
                    yield Mention(written, statement)

    def of_folders(self, path: str, near: Step) -> Iterator[Mention]:
        """Those that name a folder which holds `path`."""
        while path := path.rpartition("/")[0]:
            if path.rpartition("/")[2] not in BROAD_FOLDERS:
                yield from (mention for mention in self.of_file(path, near) if "/" in mention.path)


def paths_in(text: str) -> set[str]:
    words = {word for word in text.split() if ("/" in word or "." in word[:-1]) and len(word) < _LONGEST_WORD}
    found = (path for word in words for path in _PATH.findall(word.replace("\\", "/")))
    tidied = (path.lstrip("@*").removeprefix("./").rstrip(".*") for path in found if path)
    return {path for path in tidied if len(path) > 2 and ("/" in path or "." in path)}


@lru_cache(maxsize=4096)
def same_place(written: str, path: str) -> bool:
    """Either may be the longer: people drop leading folders, and agents give absolute paths."""
    written, path = "/" + written.strip("/~").lower(), "/" + path.strip("/").lower()
    return path.endswith(written) or (written.endswith(path) and written != path)
