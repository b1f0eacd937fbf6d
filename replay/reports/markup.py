"""Puts untrusted text into GitHub's Markdown so that it stays text, and reads as it was typed.

A backslash does not stop GitHub from linking `@name`, `#12` or an address, because it does that after parsing. It
leaves code alone, so every word that is more than letters goes into a code span.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from replay.parsers.patterns import regex
from replay.reports.code_words import Piece, pieces_of

_LIST_NUMBER = regex(r"^(\d++)([.)])(?!\S)")
_BLOCK_SIGN = regex(r"^[-+=]")
_BACKTICKS = regex(r"`+")
_OWN_FENCE = regex(r"(?m)^(`{3,}+)[\w+#-]*+\n((?:(?!\1).*+\n)++)\1$")
_BLANK_LINES = regex(r"\n\s*\n")
_INDENTED = regex(r"(?m)^[ \t]")


def prose(text: str) -> str:
    """One line."""
    runs = groupby(pieces_of(text), attrgetter("is_code"))
    # Two code spans that touched would run their backticks together, so they become one.
    line = "".join(_span(_joined(run)) if is_code else _joined(run) for is_code, run in runs)
    return _BLOCK_SIGN.sub(r"\\\g<0>", _LIST_NUMBER.sub(r"\1\\\2", line))


def paragraphs(text: str) -> str:
    """Keeps the writer's lines, paragraphs and blocks of code."""
    blocks: list[str] = []
    position = 0
    for fence in _OWN_FENCE.finditer(text):
        blocks += [*_paragraphs(text[position : fence.start()]), fenced(fence[2].removesuffix("\n"))]
        position = fence.end()
    return "\n\n".join([*blocks, *_paragraphs(text[position:])])


def code(text: str) -> str:
    return _span(" ".join(text.split()))


def fenced(text: str) -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    return f"{fence}text\n{text}\n{fence}"


def quoted(markdown: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in markdown.split("\n"))


def table_row(*cells: str) -> str:
    """The cells are Markdown already. A bar ends a cell even inside a code span."""
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def folded(summary: str, body: str) -> str:
    """`summary` is HTML, so it must be our own words."""
    return f"<details>\n<summary>{summary}</summary>\n\n{body}\n\n</details>"


def _paragraphs(text: str) -> Iterator[str]:
    for paragraph in filter(str.strip, _BLANK_LINES.split(text.strip("\n"))):
        if _INDENTED.search(paragraph):
            # Only a block of code keeps indentation.
            yield fenced(paragraph)
        else:
            yield "\\\n".join(map(prose, paragraph.split("\n")))


def _joined(pieces: Iterator[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _span(text: str) -> str:
    marks = "`" * (_longest_run(text) + 1)
    # Markdown takes one space off each end.
    if "`" in text or text.startswith(" "):
        text = f" {text} "
    return text and f"{marks}{text}{marks}"


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
