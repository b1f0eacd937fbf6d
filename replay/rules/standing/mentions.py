"""Paths named in statements: strong evidence, which holds for the rest of the conversation."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from replay.rules.standing.statements import Statement

_PATH = re.compile(r"[\w@~.+*-]{0,120}(?:/[\w@~.+*\[\]-]{0,120}){0,30}")
_LONGEST_WORD = 600
# Naming one of these does not say which part of the project is meant.
BROAD_FOLDERS = frozenset("src lib app apps pkg cmd internal packages source main java crates modules tmp".split())


class Mention(NamedTuple):
    # As written, without a leading "./" or "@".
    path: str
    statement: Statement


class Mentions:
    def __init__(self) -> None:
        self._by_name: dict[str, list[Mention]] = defaultdict(list)

    def add(self, statement: Statement) -> None:
        for path in paths_in(statement.body.text):
            self._by_name[path.rstrip("/").rpartition("/")[2].lower()].append(Mention(path, statement))

    def of_file(self, path: str) -> list[Mention]:
        name = path.rpartition("/")[2].lower()
        return [mention for mention in self._by_name.get(name, ()) if same_place(mention.path, path)]

    def of_folders(self, path: str) -> Iterator[Mention]:
        """Those that name a folder which holds `path`."""
        while path := path.rpartition("/")[0]:
            if path.rpartition("/")[2] not in BROAD_FOLDERS:
                yield from (mention for mention in self.of_file(path) if "/" in mention.path)


def paths_in(text: str) -> set[str]:
    words = {word for word in text.split() if ("/" in word or "." in word[:-1]) and len(word) < _LONGEST_WORD}
    found = (path for word in words for path in _PATH.findall(word.replace("\\", "/")))
    tidied = (path.lstrip("@*").removeprefix("./").rstrip(".*") for path in found if path)
    return {path for path in tidied if len(path) > 2 and ("/" in path or "." in path)}


def same_place(written: str, path: str) -> bool:
    """Either may be the longer: people drop leading folders, and agents give absolute paths."""
    written, path = "/" + written.strip("/~").lower(), "/" + path.strip("/").lower()
    return path.endswith(written) or (written.endswith(path) and written != path)
