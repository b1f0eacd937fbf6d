"""What was said near one turn, searched for words: weak evidence, which holds only there."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate

from replay.prose.words import Terms, affirmed, may_be_word, says_all, sentence_around, stems_in, symbols_in
from replay.standing.statements import Statement

# A statement, and the sentence of it that matters.
Hit = tuple[Statement, str]
# A further test of a sentence that holds the terms.
Sieve = Callable[[Statement, str], object]

_MOST_OCCURRENCES = 200
_LIST_MARKS = "-*#>[]().0123456789 \t"


class Window:
    """Statements joined into one text, so that a word which is not there costs one search."""

    def __init__(self, statements: list[Statement]) -> None:
        self.statements = statements
        self._members = set(statements)
        self._found: dict[object, list[Hit]] = {}

    def __contains__(self, statement: Statement) -> bool:
        return statement in self._members

    def find(self, terms: Terms, sieve: Sieve | None = None) -> list[Hit]:
        groups = tuple([(term,) if isinstance(term, str) else tuple(term) for term in terms])
        if (hits := self._found.get((groups, sieve))) is None:
            hits = self._found[groups, sieve] = self._search(groups, sieve) if groups else []
        return hits

    def find_symbols(self, symbols: set[str]) -> list[Hit]:
        """One that ends in brackets or a backtick may be a plain word, as the marks show that it is code."""
        marked = {symbol for symbol in symbols if symbol[-1] in ")`" and symbol in self._text}
        said = sorted(marked | (symbols & self._symbols))[:5]

        def names_one(_: Statement, sentence: str) -> bool:
            return any(map(affirmed(sentence).__contains__, said))

        return [hit for symbol in said for hit in self._hits(occurrences(self._text, symbol), names_one)]

    def _search(self, terms: tuple[tuple[str, ...], ...], sieve: Sieve | None) -> list[Hit]:
        holds, present = self._lower.__contains__, []
        for alternatives in terms:
            if not (phrases := [phrase for phrase, words in _phrases(alternatives) if all(map(holds, words))]):
                return []
            present.append(phrases)
        anchors = {max(phrase.split(), key=len) for phrase in min(present, key=len)}

        def accepts(statement: Statement, sentence: str) -> object:
            if statement.is_long_document and not _is_pointed(sentence, present[0]):
                return False
            return says_all(sentence, present) and (not sieve or sieve(statement, sentence))

        return [hit for anchor in sorted(anchors) for hit in self._hits(self._words_from(anchor), accepts)]

    def _words_from(self, stem: str) -> list[int]:
        return [at for at in occurrences(self._lower, stem) if may_be_word(self._text, at, at + len(stem))]

    def _hits(self, positions: Iterable[int], accepts: Sieve) -> list[Hit]:
        """The first accepted sentence of each statement."""
        hits: dict[Statement, str] = {}
        for position in positions:
            statement = self.statements[bisect_right(self._ends, position)]
            if statement not in hits and accepts(statement, sentence := sentence_around(self._text, position)):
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


def _is_pointed(sentence: str, phrases: list[str]) -> bool:
    """Whether it opens with one of the phrases, as an order does with its verb, or has one in code."""
    opening = f"{' '.join(stems_in(sentence.lstrip(_LIST_MARKS)))} "
    code = f" {' '.join(stems_in(' '.join(sentence.split('`')[1::2])))} "
    return any(opening.startswith(f"{phrase} ") or f" {phrase} " in code for phrase in phrases)


@lru_cache(maxsize=1024)
def _phrases(alternatives: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    """Each as stems joined by spaces, and those stems."""
    return [(" ".join(stems), stems) for text in alternatives if (stems := stems_in(text))]


def occurrences(text: str, word: str) -> Iterator[int]:
    position = -1
    for _ in range(_MOST_OCCURRENCES):
        if (position := text.find(word, position + 1)) < 0:
            return
        yield position
