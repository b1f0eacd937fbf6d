"""Splits text into sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.patterns import regex

_END = regex(r"([.!?。！？])(?:(?<=[。！？])|(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)\s+)")
_BULLET = regex(r"(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[xX]\]\s+)?")
_LONGEST = 600
# A line this long that stops mid-sentence was wrapped.
_WRAPPED = 40


class Sentence(NamedTuple):
    # Without a list marker or bold marks.
    text: str
    # For an item of a list or a line of a code block: the line that leads into it, or else its heading.
    lead: str = ""
    # In a code block or a quotation, so not the writer's own words.
    quoted: bool = False


def sentences_of(text: str) -> Iterator[Sentence]:
    heading = lead = ""
    in_code = False
    for line in _unwrapped(text):
        if line.startswith(("```", "~~~")):
            in_code = not in_code
        elif in_code or line.startswith(">"):
            yield from (Sentence(part, lead, quoted=True) for part in _cut(line))
        elif bullet := _BULLET.match(line):
            yield from (Sentence(part, lead) for part in _split(line[bullet.end() :]))
        elif parts := _split(line.lstrip("# ")):
            yield from map(Sentence, parts)
            heading = parts[-1] if line.startswith("#") else heading
            lead = parts[-1] if parts[-1].endswith(":") else heading


def _unwrapped(text: str) -> Iterator[str]:
    """Yields the lines that are not blank, joining those that were wrapped."""
    parts: list[str] = []
    for line in map(str.strip, text.split("\n")):
        if parts and not _continues(parts[-1], line):
            yield " ".join(parts)
            parts = []
        if line:
            parts.append(line)
    if parts:
        yield " ".join(parts)


def _continues(previous: str, line: str) -> bool:
    if not line[:1].islower() or not previous[-1].isalpha() or previous.startswith(("#", "```", "~~~")):
        return False
    return len(previous) > _WRAPPED or previous.lower().endswith((" not", "n't", "never"))


def _split(line: str) -> list[str]:
    sentences = _END.sub(lambda end: f"{end[1]}\n", line.replace("**", "")).split("\n")
    return [part for sentence in sentences for part in _cut(sentence)]


def _cut(sentence: str) -> list[str]:
    """What is longer than any sentence is data, and is only searched for names."""
    parts = []
    start = 0
    while len(sentence) - start > _LONGEST:
        end = max(sentence.rfind(" ", start, start + _LONGEST), start + _LONGEST // 2)
        parts.append(sentence[start:end])
        start = end
    return [*parts, sentence[start:]] if sentence else []
