"""The one way that log text reaches the screen."""

from collections.abc import Callable
from dataclasses import dataclass

from replay.text.sanitising import visible, without_identity

_LINE_LENGTH = 300
# Text is masked before it is cut, with this much to spare, as half a secret is not recognised.
_MARGIN = 1024


@dataclass(eq=False)
class Veil:
    mask: Callable[[str], str]
    # Hide home folders and e-mail addresses too, for a shared screen.
    anonymous: bool = False
    # The reviewer asked to see secrets. Control characters are still spelled out.
    lifted: bool = False

    def __call__(self, text: str) -> str:
        """The result has as many lines as `text`."""
        text = visible(text)
        if self.lifted:
            return text
        text = self.mask(text)
        return without_identity(text) if self.anonymous else text

    def line(self, text: str, length: int = _LINE_LENGTH) -> str:
        """The start of `text` as one line."""
        text = text.lstrip()
        line = " ".join(self(text[: length + _MARGIN]).split())
        return line if len(line) <= length and len(text) <= length + _MARGIN else line[:length] + "…"
