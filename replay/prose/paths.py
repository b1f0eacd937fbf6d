"""Finds the paths that a text names."""

from functools import lru_cache

from replay.parsers.patterns import regex

# With combining accents, as macOS spells names.
_PATH = regex(
    r"(?=[\w\u0300-\u036f@~.+*/-])[\w\u0300-\u036f@~.+*-]{0,120}(?:/[\w\u0300-\u036f@~.+*\[\]-]{0,120}){0,30}"
)

_MARK_ONWARDS = regex(r"[./](?:\S++|(?<=/))")
_LONGEST_WORD = 600


def paths_in(text: str) -> set[str]:
    found = set()
    for word in _words_with_marks(text):
        for path in _PATH.findall(word.replace("\\", "/")):
            tidied = path.lstrip("@*").removeprefix("./").rstrip(".*")
            if len(tidied) > 2 and ("/" in tidied or "." in tidied):
                found.add(tidied)
    return found


def _words_with_marks(text: str) -> set[str]:
    """Returns those with a slash, or with a dot before their end."""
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
    """Whether a path as someone wrote it means this one.

    Either may be the longer: people drop leading folders, and agents give absolute paths.
    """
    written, path = "/" + written.strip("/~").lower(), "/" + path.strip("/").lower()
    return path.endswith(written) or (written.endswith(path) and written != path)
