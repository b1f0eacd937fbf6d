"""Hides credentials."""

import re

from replay.text.secrets import find_secrets

MASK = "[masked]"

# Anything shorter would turn up by chance in ordinary text.
_SHORTEST_LEARNED = 6
_LINE = re.compile(r"[^\r\n]+")


class Masker:
    """Hides what looks like a credential, and every value that it has been taught."""

    def __init__(self) -> None:
        # Replaced, never changed in place: a screen masks while another thread learns.
        self._known: frozenset[str] = frozenset()

    def learn(self, value: str) -> None:
        """Line by line, as a diff shows a private key."""
        lines = {line for line in map(str.strip, value.splitlines()) if len(line) >= _SHORTEST_LEARNED}
        if not lines <= self._known:
            self._known |= lines

    def mask(self, text: str) -> str:
        """The result has as many lines as `text`."""
        spans = [(secret.start, secret.end) for secret in find_secrets(text)]
        for value in self._known:
            start = text.find(value)
            while start >= 0:
                spans.append((start, start + len(value)))
                start = text.find(value, start + len(value))
        pieces, done = [], 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= done:
                pieces += [text[done:start], _LINE.sub(MASK, text[start:end])]
            done = max(done, end)
        return "".join([*pieces, text[done:]])
