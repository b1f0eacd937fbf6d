"""Backslash escapes, as `$'…'`, `printf` and `echo -e` read them."""

import re

from replay.parsers.patterns import regex

_ESCAPE = regex(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|[0-7]{1,3}|.)", re.S)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "e": "\x1b", "\\": "\\"}


def unescape(text: str, *, quotes: bool) -> str:
    """`quotes`: a backslash before a quotation mark is dropped too, which `echo -e` does not do."""
    if "\\" not in text:
        return text

    def meaning(escape: re.Match[str]) -> str:
        body = escape[1]
        if body[0] in "01234567" or len(body) > 1:
            code = int(body[1:], 16) if body[0] in "xu" else int(body, 8) % 256
            # A byte may be part of a character, so it is held as a surrogate until all are known.
            return chr(code).encode(errors="replace").decode() if body[0] == "u" or code < 128 else chr(0xDC00 + code)
        return body if quotes and body in "'\"" else _LETTERS.get(body, escape[0])

    return _ESCAPE.sub(meaning, text).encode(errors="surrogateescape").decode(errors="replace")
