"""Puts untrusted text into GitHub's Markdown so that it stays text.

A backslash does not stop GitHub from linking `@name`, `#12` or an address, because it does that after parsing. It
leaves code alone, so every word that is more than letters goes into a code span.
"""

import re

from replay.parsers.patterns import regex

_OPENING, _CLOSING = "(\"'“‘", ".,;:!?)\"'”’…"
# A phrase that its writer already put in backticks, or else a word.
_PIECE = regex(rf"([{_OPENING}]*+)`([^`]++)`([{_CLOSING}]*+)(?!\S)|\S++")
_PLAIN = regex(r"[^\W_]++(?:['’,-][^\W_]++)*+|\d++(?:\.\d++){1,2}|[+-]\d++|[·→—–…]|")
# GitHub links commit ids and GH-12.
_REFERENCE = regex(r"(?i)\b(?:[0-9a-f]{7,64}\b|gh-\d)")
_LIST_NUMBER = regex(r"^(\d++)([.)])(?!\S)")
_BACKTICKS = regex(r"`+")


def prose(text: str) -> str:
    """One line."""
    return _LIST_NUMBER.sub(r"\1\\\2", " ".join(map(_piece, _PIECE.finditer(" ".join(text.split())))))


def code(text: str) -> str:
    text = " ".join(text.split())
    marks, padding = "`" * (_longest_run(text) + 1), " " * ("`" in text)
    return text and f"{marks}{padding}{text}{padding}{marks}"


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


def _piece(match: re.Match[str]) -> str:
    if match[2]:
        return match[1] + code(match[2]) + match[3]
    word = match[0]
    start = len(word) - len(word.lstrip(_OPENING))
    core = word[start:].rstrip(_CLOSING)
    if _PLAIN.fullmatch(core) and not _REFERENCE.search(core):
        return word
    return word[:start] + code(core) + word[start + len(core) :]


def _longest_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
