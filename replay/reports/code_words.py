"""Splits a line into what is safe as plain text on GitHub, and what has to be set as code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.parsers.patterns import regex

_OPENING, _CLOSING = "(\"'“‘", ".,;:!?)\"'”’…"
_PAIRS = (("(", ")"), ("[", "]"), ("{", "}"), ("“", "”"))
# A call such as `foo(a, b)` is kept together if it closes within this many words.
_LONGEST_PHRASE = 12

_OWN_CODE = regex(r"(?<!`)(`++)(.+?)(?<!`)\1(?!`)")
_SPACES = regex(r"\s+")
# Markdown gives no meaning to any character outside ASCII.
_LETTERS = r"[a-zA-Z0-9\x80-\U0010ffff]++"
_PLAIN = regex(
    rf"""(?x) {_LETTERS} (?: [',-] {_LETTERS} )*+
    | \d++ (?: \.\d++ ){{0,2}} %?
    | [+-] \d++ (?: ,\d++ )*+
    | [a-z] (?: \.[a-z] )++
    | [-+=/&%]?"""
)
# GitHub links commit ids and GH-12.
_REFERENCE = regex(r"(?ai)\b(?:[0-9a-f]{7,64}\b|gh-\d)")
# The punctuation of the sentence round a word: `("word"),`. A run of marks, as in `./...`, is the word's own.
_BEFORE = regex(rf"[{_OPENING}]{{0,3}}")
_AFTER = regex(r"""[)"'”’]{0,3}(?:(?<![.,;:!?])[.,;:!?…][)"'”’]{0,3})?\Z""")
_LONGEST_AFTER = 7
_SINGLE_QUOTE = regex(r"(?<!\w)'|'(?!\w)")


class Piece(NamedTuple):
    text: str
    is_code: bool = False


def pieces_of(text: str) -> Iterator[Piece]:
    """Together they are the text on one line, without the backticks of its writer's own code spans."""
    line, position = text.strip().replace("\n", " ").replace("\r", " "), 0
    for span in _OWN_CODE.finditer(line):
        if span[2].strip():
            yield from _words(line[position : span.start()])
            yield Piece(_without_padding(span[2]), is_code=True)
            position = span.end()
    yield from _words(line[position:])


def _without_padding(text: str) -> str:
    return text[1:-1] if text.startswith(" ") and text.endswith(" ") else text


def _words(text: str) -> Iterator[Piece]:
    words, at = _SPACES.split(text), 0
    while at < len(words):
        if at:
            yield Piece(" ")
        count, pieces = _first_phrase(words[at : at + _LONGEST_PHRASE])
        yield from (piece for piece in pieces if piece.text)
        at += count


def _first_phrase(words: Sequence[str]) -> tuple[int, list[Piece]]:
    """Returns how many of the words it takes, and its pieces."""
    core = words[0].lstrip(_OPENING).rstrip(_CLOSING)
    if _PLAIN.fullmatch(core) and not _REFERENCE.search(core):
        return 1, [Piece(words[0])]
    for count in range(1, len(words) + 1):
        if pieces := _without_punctuation(" ".join(words[:count])):
            return count, pieces
    return 1, [Piece(words[0], is_code=True)]


def _without_punctuation(phrase: str) -> list[Piece]:
    """Returns the least of it that has all its brackets and quotes paired, as code. Empty if no part has."""
    before, after = _BEFORE.match(phrase), _AFTER.search(phrase, max(0, len(phrase) - _LONGEST_AFTER))
    assert before and after
    for end in range(after.start(), len(phrase) + 1):
        for start in range(before.end(), -1, -1):
            if start < end and _is_paired(phrase[start:end]):
                return [Piece(phrase[:start]), Piece(phrase[start:end], is_code=True), Piece(phrase[end:])]
    return []


def _is_paired(text: str) -> bool:
    if any(text.count(opening) != text.count(closing) for opening, closing in _PAIRS):
        return False
    return text.count('"') % 2 == 0 and len(_SINGLE_QUOTE.findall(text)) % 2 == 0
