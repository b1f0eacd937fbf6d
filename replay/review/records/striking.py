"""Keeps text that the reviewer has struck out of a record."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

STRUCK = "[struck]"
# The fields that hold words from a log or a reviewer. The others identify things, and have to stay as they are.
_WORDED = frozenset({
    "advice", "alternatives", "branch", "deletes", "did", "excerpt", "file", "git_identity", "grounds", "label",
    "message", "models", "paths", "quotation", "reads", "reason", "record", "repository", "scope", "settings",
    "summary", "target", "text", "tool", "version", "writes",
})  # fmt: skip
# A quotation that was cut short may begin or end inside struck text. Fewer characters give nothing away.
_TELLING_LENGTH = 4


class Striker:
    def __init__(self, texts: Sequence[str]) -> None:
        spellings = {" ".join(spelling.split()) for text in texts for spelling in _spellings(text)} - {""}
        self._texts = sorted(spellings, key=len, reverse=True)
        choices = (r"\s+".join(map(re.escape, text.split())) for text in self._texts)
        self._pattern = re.compile("|".join(choices), re.IGNORECASE)

    def apply(self, value: Any, *, worded: bool = False) -> Any:
        if not self._texts:
            return value
        if isinstance(value, dict):
            return {key: self.apply(item, worded=worded or key in _WORDED) for key, item in value.items()}
        if isinstance(value, list):
            return [self.apply(item, worded=worded) for item in value]
        return self._strike(value) if worded and isinstance(value, str) else value

    def _strike(self, text: str) -> str:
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
    """Text copied from the preview is escaped as JSON."""
    with suppress(ValueError):
        return [text, json.loads(f'"{text}"')]
    return [text]
