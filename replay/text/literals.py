"""Looks for many fixed strings in one pass."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick


class Literals:
    def __init__(self, words: Iterable[str], *, ignore_case: bool = False) -> None:
        self._words, self._ignore_case = list(words), ignore_case
        self._automaton = BytesAhoCorasick([self._bytes(word) for word in self._words])

    def find(self, text: str) -> list[tuple[str, int]]:
        """Each word with its offset, overlaps included."""
        matches = self._automaton.find_matches_as_indexes(self._bytes(text), overlapping=True)
        if not matches:
            return []
        found = [(self._words[index], start) for index, start, _ in matches]
        return found if self._ignore_case else [(word, start) for word, start in found if text.startswith(word, start)]

    def _bytes(self, text: str) -> bytes:
        """One byte for each character, so that offsets carry over."""
        data = text.encode("ascii", "replace")
        return data.lower() if self._ignore_case else data
