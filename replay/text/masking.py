"""Hides credentials."""

from replay.text.literals import Literals
from replay.text.sanitising import offsets_with_colour, without_colour
from replay.text.secrets import find_secrets

MASK = "[masked]"

# Anything shorter would turn up by chance in ordinary text. Such a value is still masked where it is recognised.
_SHORTEST_LEARNED, _SHORTEST_WORD = 6, 10


class Masker:
    """Hides what looks like a credential, and every value that it has been taught."""

    def __init__(self) -> None:
        self._known: dict[str, None] = {}
        # With how many values it was built from: a screen masks while another thread learns.
        self._search = 0, Literals(())

    def learn(self, value: str) -> None:
        """Line by line, as a diff would show it."""
        for line in map(str.strip, value.splitlines()):
            if len(line) >= (_SHORTEST_WORD if line.isalpha() and line.islower() else _SHORTEST_LEARNED):
                self._known[line] = None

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
        spans = self._spans(text)
        # grep colours the part that it matched, and the secret is whole again once colours are dropped.
        if "\x1b" in text and (split := self._spans(without_colour(text))):
            place = offsets_with_colour(text)
            spans += [(place(start), place(end - 1) + 1) for start, end in split]
        pieces, done = [], 0
        for start, end in sorted(spans):
            if start >= done:
                pieces += [text[done:start], MASK]
            done = max(done, end)
        return "".join([*pieces, text[done:]])

    def _spans(self, text: str) -> list[tuple[int, int]]:
        spans = [(secret.start, secret.end) for secret in find_secrets(text)]
        return spans + [(start, start + len(value)) for value, start in self.recognise(text)]
