"""Finds and hides the text that a reviewer has struck, whatever its case or spacing."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

STRUCK = "[struck]"
# A quotation that was cut short may begin or end inside struck text. Fewer characters give nothing away.
_TELLING_LENGTH = 4
# With any Markdown emphasis, which the screen and the brief do not show, and the sign that starts a hunk's line.
_BETWEEN_WORDS = r"[*_`]{0,3}\s+(?:(?<=\n)[+-]\s*)?[*_`]{0,3}"


class Striker:
    def __init__(self, texts: Sequence[str]) -> None:
        spellings = {" ".join(spelling.split()) for text in texts for spelling in _spellings(text)} - {""}
        self._texts = sorted(spellings, key=len, reverse=True)
        choices = (_BETWEEN_WORDS.join(map(re.escape, text.split())) for text in self._texts)
        self._pattern = re.compile("|".join(choices), re.IGNORECASE)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in self._pattern.finditer(text)] if self._texts else []

    def strike(self, text: str) -> str:
        if not self._texts:
            return text
        text = self._pattern.sub(STRUCK, text)
        for struck in self._texts if "…" in text else ():
            text = _without_start(text, struck)
            text = _without_start(text[::-1], struck[::-1], STRUCK[::-1])[::-1]
        return text


def _without_start(text: str, struck: str, mark: str = STRUCK) -> str:
    """Wherever the text was cut, at an ellipsis, hides as much of `struck` as comes before."""
    *parts, rest = text.split("…")
    return "".join([*(_ending(part, struck, mark) for part in parts), rest])


def _ending(part: str, struck: str, mark: str) -> str:
    kept = part.rstrip()
    for length in range(min(len(struck), len(kept)), _TELLING_LENGTH - 1, -1):
        if kept[-length:].lower() == struck[:length].lower():
            return kept[:-length] + mark
    return f"{part}…"


def _spellings(text: str) -> list[str]:
    """Text copied from the preview is escaped as JSON, and so is what a command prints of it in JSON."""
    spellings = [text, json.dumps(text)[1:-1]]
    with suppress(ValueError):
        spellings.append(json.loads(f'"{text}"'))
    return spellings
