"""What was said near one turn, searched for words: weak evidence, which holds only there."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from replay.rules.standing.statements import Statement
from replay.rules.standing.words import affirmed, says, sentence_around, stems_in, symbols_in

# Each is a phrase, or phrases of which any one will do. One sentence has to hold them all.
Terms = Sequence[str | Sequence[str]]
# A statement, and the sentence of it that matters.
Hit = tuple[Statement, str]

_MOST_OCCURRENCES = 200


class Window:
    """Statements joined into one text, so that a word which is not there costs one search."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self._members = set(statements)
        self._found: dict[object, list[Hit]] = {}

    def __contains__(self, statement: Statement) -> bool:
        return statement in self._members

    def find(self, terms: Terms) -> list[Hit]:
        key = tuple(term if isinstance(term, str) else tuple(term) for term in terms)
        if key not in self._found:
            groups = [_phrases([term] if isinstance(term, str) else term) for term in key]
            self._found[key] = self._search(groups) if groups else []
        return self._found[key]

    def find_symbols(self, symbols: set[str]) -> list[Hit]:
        said = sorted(symbols & self._symbols)[:5]

        def names_one(sentence: str) -> bool:
            return any(map(affirmed(sentence).__contains__, said))

        return [hit for symbol in said for hit in self._hits(self._text, symbol, names_one)]

    def _search(self, groups: list[list[str]]) -> list[Hit]:
        present = [[phrase for phrase in group if all(w in self._lower for w in phrase.split())] for group in groups]
        if not all(present):
            return []

        def holds_all(sentence: str) -> bool:
            return all(any(says(sentence, phrase) for phrase in group) for group in present)

        anchors = {max(phrase.split(), key=len) for phrase in min(present, key=len)}
        return [hit for anchor in sorted(anchors) for hit in self._hits(self._lower, anchor, holds_all)]

    def _hits(self, text: str, anchor: str, accepts: Callable[[str], bool]) -> list[Hit]:
        """The first accepted sentence of each statement."""
        hits: dict[Statement, str] = {}
        for position in occurrences(text, anchor):
            statement = self.statements[bisect_right(self._ends, position)]
            if statement not in hits and accepts(sentence := sentence_around(self._text, position)):
                hits[statement] = sentence
        return list(hits.items())

    @cached_property
    def _parts(self) -> list[str]:
        # The one letter whose lower case is longer would put the two texts out of step.
        return [statement.body.text.replace("İ", "I") + "\n" for statement in self.statements]

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(map(len, self._parts)))

    @cached_property
    def _text(self) -> str:
        return "".join(self._parts)

    @cached_property
    def _lower(self) -> str:
        return self._text.lower()

    @cached_property
    def _symbols(self) -> set[str]:
        return symbols_in(self._text)


def _phrases(alternatives: Iterable[str]) -> list[str]:
    return [phrase for text in alternatives if (phrase := " ".join(stems_in(text)))]


def occurrences(text: str, word: str) -> Iterator[int]:
    position = -1
    for _ in range(_MOST_OCCURRENCES):
        if (position := text.find(word, position + 1)) < 0:
            return
        yield position
