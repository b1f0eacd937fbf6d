"""Hides credentials."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from replay.text.literals import Literals
from replay.text.named_values import named_values
from replay.text.opaque import Span, opaque_spans
from replay.text.sanitising import offsets_with_colour, without_colour
from replay.text.secrets import find_secrets

MASK = "[masked]"
_LONGEST_REMEMBERED = 500
QUOTE_LENGTH = 160

# Anything shorter would turn up by chance in ordinary text, so it is kept apart, among the `short_values`.
_SHORTEST_LEARNED, _SHORTEST_WORD = 6, 10
_SHORTEST_VALUE = 4
_LONGEST_TOKEN = 200


class Masker:
    """Hides what looks like a credential, what stands under a secret's name, and every value that it was taught."""

    def __init__(self) -> None:
        self._known: dict[str, None] = {}
        # Such as the password `otter`. Whoever can tell that it is no ordinary word here should mask it too.
        self.short_values: set[str] = set()
        # With how many values it was built from: a screen masks while another thread learns.
        self._search = 0, Literals(())

    def learn(self, value: str) -> None:
        """Line by line, as a diff would show it."""
        for line in map(str.strip, value.splitlines()):
            if is_learnable(line):
                self._known[line] = None
            elif len(line) >= _SHORTEST_VALUE:
                self.short_values.add(line)

    @property
    def learned(self) -> list[str]:
        return list(self._known)

    def recognise(self, text: str) -> list[tuple[str, int]]:
        """The learned values in `text`, with their offsets."""
        if not self._known:
            return []
        if self._search[0] != len(self._known):
            values = list(self._known)
            self._search = len(values), Literals(values)
        return self._search[1].find(text)

    def mask(self, text: str) -> str:
        """No secret spans lines, so the result has as many as `text`."""
        return masked(text, self.spans)

    def quote(self, text: str, length: int = QUOTE_LENGTH) -> str:
        """Returns the text as one short line. It is masked before it is cut, as half a secret is not recognised."""
        line = " ".join(without_colour(self.mask(text[: length + 4096])).split())
        return shortened(line, length)

    def spans(self, text: str) -> list[Span]:
        spans = _remembered_spans(text) if len(text) <= _LONGEST_REMEMBERED else _spans_by_shape(text)
        return spans + [(start, start + len(value)) for value, start in self.recognise(text)]


def _spans_by_shape(text: str) -> list[Span]:
    return [(secret.start, secret.end) for secret in (*find_secrets(text), *named_values(text))]


# One sentence is quoted for every action that it declares.
_remembered_spans = lru_cache(maxsize=512)(_spans_by_shape)


def is_learnable(value: str) -> bool:
    return len(value) >= (_SHORTEST_WORD if value.isalpha() and value.islower() else _SHORTEST_LEARNED)


def whole_words(words: Collection[str], text: str) -> Iterator[Span]:
    for word in words:
        if word in text:
            yield from (match.span() for match in re.finditer(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))


def masked(text: str, find: Callable[[str], Iterable[Span]]) -> str:
    spans = list(find(text))
    # grep colours the part that it matched, and the secret is whole again once colours are dropped.
    if "\x1b" in text:
        place = offsets_with_colour(text)
        spans += [(place(start), place(end - 1) + 1) for start, end in find(without_colour(text))]
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*pieces, text[done:]])


def shortened(line: str, length: int) -> str:
    """Never cut inside an opaque token, as its start would no longer be known for one."""
    if len(line) <= length:
        return line
    end = length - 1
    word_start = line.rfind(" ", 0, end) + 1
    word = line[word_start : end + _LONGEST_TOKEN].partition(" ")[0]
    for start, stop in opaque_spans(word):
        if word_start + start < end < word_start + stop:
            end = word_start + start
    return line[:end].rstrip() + "…"
