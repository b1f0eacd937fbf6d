"""The way into a report for text from a log or a reviewer."""

from collections.abc import Iterable

from replay.audit.outgoing import Outgoing, tokens_in
from replay.review.review import Review
from replay.text.masking import shortened
from replay.text.sanitising import one_line, visible, without_colour, without_identity
from replay.text.striking import Striker

_LINE_LENGTH = 400
# Text is cut last, as half of an address would not be recognised.
_SPARE = 200


class Quoter:
    def __init__(self, review: Review, *, public: bool = False) -> None:
        """A `public` report also hides home folders, e-mail addresses and what the reviewer struck from the record."""
        self.review = review
        self._outgoing = Outgoing(review.audit)
        self._mask = self._outgoing.mask
        self._striker = Striker(review.struck) if public else None

    def expect(self, texts: Iterable[str]) -> None:
        """For much text: git is asked about all its tokens at once."""
        self._outgoing.unknown({token for text in texts for token in tokens_in(text)})

    def line(self, text: str, length: int = _LINE_LENGTH) -> str:
        quoted = self._mask(self.review.audit.masker.quote(text, length + _SPARE))
        return shortened(one_line(self._redact(quoted)), length)

    def paragraphs(self, text: str) -> str:
        return visible(self._redact(without_colour(self._mask(text))))

    def _redact(self, text: str) -> str:
        return without_identity(self._striker.strike(text)) if self._striker else text
