"""The way into a report for text from a log or a reviewer."""

from replay.review.records.striking import Striker
from replay.review.review import Review
from replay.text.sanitising import one_line, visible, without_colour, without_identity

_LINE_LENGTH = 400
# Text is cut last, as half of an address would not be recognised.
_SPARE = 200


class Quoter:
    def __init__(self, review: Review, *, public: bool = False) -> None:
        """A `public` report also hides home folders, e-mail addresses and what the reviewer struck from the record."""
        self.review = review
        self._striker = Striker(review.struck) if public else None

    def line(self, text: str, length: int = _LINE_LENGTH) -> str:
        line = one_line(self._redact(self.review.audit.evidence.quote(text, length + _SPARE)))
        return line if len(line) <= length else line[: length - 1].rstrip() + "…"

    def paragraphs(self, text: str) -> str:
        return visible(self._redact(without_colour(self.review.audit.mask(text))))

    def _redact(self, text: str) -> str:
        return without_identity(self._striker.apply(text, worded=True)) if self._striker else text
