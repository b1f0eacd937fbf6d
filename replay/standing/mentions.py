"""Paths named in statements: strong evidence, which holds for the rest of the conversation."""

from bisect import bisect_left, insort
from collections import defaultdict
from functools import lru_cache
from operator import attrgetter

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.prose.words import BROAD_FOLDERS
from replay.session.steps import Step
from replay.standing.statements import Source, Statement

# With combining accents, as macOS spells names.
_PATH = regex(
    r"(?=[\w\u0300-\u036f@~.+*/-])[\w\u0300-\u036f@~.+*-]{0,120}(?:/[\w\u0300-\u036f@~.+*\[\]-]{0,120}){0,30}"
)

_MARK_ONWARDS = regex(r"[./](?:\S++|(?<=/))")
_LONGEST_WORD = 600
# More than one, as the last may name the file only to rule it out.
_NEAREST = 2
_position = attrgetter("statement.step.number")


class Mention(Struct, eq=False):
    # As written, without a leading "./" or "@".
    path: str
    statement: Statement
    # The sentence that holds it, once that has been looked for. Empty if it is only named to be ruled out.
    sentence: str | None = None
    # The same, of the sentences that could declare a change to it.
    sentence_on_change: str | None = None


class Mentions:
    def __init__(self) -> None:
        # By last component, then by spelling and source, in the order they were made.
        self._by_name: dict[str, dict[tuple[str, Source], list[Mention]]] = defaultdict(dict)

    def add(self, statement: Statement) -> None:
        for path in paths_in(statement.body.text):
            spellings = self._by_name[path.rstrip("/").rpartition("/")[2].lower()]
            insort(spellings.setdefault((path, statement.source), []), Mention(path, statement), key=_position)

    def of_file(self, path: str, near: Step, *, as_folder: bool = False) -> list[Mention]:
        """The nearest of each source on either side, so that a long session costs no more."""
        found: list[Mention] = []
        for (written, _), mentions in self._by_name.get(path.rpartition("/")[2].lower(), {}).items():
            if (not as_folder or "/" in written) and same_place(written, path):
                at = bisect_left(mentions, near.number, key=_position)
                found += mentions[at - _NEAREST if at > _NEAREST else 0 : at + 1]
        return found

    def of_folders(self, path: str, near: Step) -> list[Mention]:
        """Those that name a folder which holds `path`."""
        found: list[Mention] = []
        for name, folder in _folders_of(path):
            if name in self._by_name:
                found += self.of_file(folder, near, as_folder=True)
        return found


def paths_in(text: str) -> set[str]:
    found = set()
    for word in _words_with_marks(text):
        for path in _PATH.findall(word.replace("\\", "/")):
            tidied = path.lstrip("@*").removeprefix("./").rstrip(".*")
            if len(tidied) > 2 and ("/" in tidied or "." in tidied):
                found.add(tidied)
    return found


def _words_with_marks(text: str) -> set[str]:
    """Those with a slash, or with a dot before their end."""
    words = set()
    for mark in _MARK_ONWARDS.finditer(text):
        start = mark.start()
        floor = max(0, start - _LONGEST_WORD)
        before = text[max(floor, text.rfind(" ", floor, start)) : start]
        word = before.rsplit(None, 1)[-1] + mark[0] if before and not before[-1].isspace() else mark[0]
        if len(word) < _LONGEST_WORD:
            words.add(word)
    return words


@lru_cache(maxsize=4096)
def same_place(written: str, path: str) -> bool:
    """Either may be the longer: people drop leading folders, and agents give absolute paths."""
    written, path = "/" + written.strip("/~").lower(), "/" + path.strip("/").lower()
    return path.endswith(written) or (written.endswith(path) and written != path)


@lru_cache(maxsize=4096)
def _folders_of(path: str) -> list[tuple[str, str]]:
    """Those that say something, the nearest first, each after the name that it is filed under."""
    folders = []
    while path := path.rpartition("/")[0]:
        if (name := path.rpartition("/")[2]) not in BROAD_FOLDERS:
            folders.append((name.lower(), path))
    return folders
