"""Finds and hides the text that a reviewer has struck, whatever its case or spacing."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

STRUCK = "[struck]"
# A quotation that was cut short may begin or end inside struck text. Fewer characters give nothing away.
_TELLING_LENGTH = 4


class Striker:
    def __init__(self, texts: Sequence[str]) -> None:
        spellings = {" ".join(spelling.split()) for text in texts for spelling in _spellings(text)} - {""}
        self._texts = sorted(spellings, key=len, reverse=True)
        choices = (r"\s+".join(map(re.escape, text.split())) for text in self._texts)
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
    if text.endswith("…"):
        for length in range(min(len(struck), len(text) - 1), _TELLING_LENGTH - 1, -1):
            if text[-length - 1 : -1].lower() == struck[:length].lower():
                return text[: -length - 1] + mark
    return text


def _spellings(text: str) -> list[str]:
    """Text copied from the preview is escaped as JSON, and so is what a command prints of it in JSON."""
    spellings = [text, json.dumps(text)[1:-1]]
    with suppress(ValueError):
        spellings.append(json.loads(f'"{text}"'))
    return spellings
