"""Looks for many fixed strings in one pass."""

from collections.abc import Iterable

from ahocorasick_rs import BytesAhoCorasick, Implementation

# In bytes of words. The quickest kind of automaton is also by far the largest.
_LARGEST_DFA = 4096


class Literals:
    def __init__(self, words: Iterable[str], *, ignore_case: bool = False) -> None:
        self._words, self._ignore_case = list(words), ignore_case
        patterns = [self._bytes(word) for word in self._words]
        is_small = sum(map(len, patterns)) < _LARGEST_DFA
        automaton = BytesAhoCorasick(patterns, implementation=Implementation.DFA if is_small else None)
        self._matches = automaton.find_matches_as_indexes

    def find(self, text: str) -> list[tuple[str, int]]:
        """Each word with its offset, overlaps included."""
        matches = self._matches(self._bytes(text), True)
        if not matches:
            return []
        found = [(self._words[index], start) for index, start, _ in matches]
        return found if self._ignore_case else [(word, start) for word, start in found if text.startswith(word, start)]

    def _bytes(self, text: str) -> bytes:
        """One byte for each character, so that offsets carry over."""
        data = text.encode("ascii", "replace")
        return data.lower() if self._ignore_case else data
