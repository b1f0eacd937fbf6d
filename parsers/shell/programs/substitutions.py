"""`s/old/new/` as sed and Perl mean it. Patterns come from a log, so they run on RE2, which never backtracks."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from replay.parsers.patterns import regex
from replay.parsers.shell.state import LONGEST_VALUE

_PATTERN_TOKEN = regex(r"\\.|\[\^?+\]?+(?:\[:\w++:\]|[^\]])*+\]?|.", re.S)
_SED_TOKEN = regex(r"\\.|.", re.S)
_PERL_TOKEN = regex(r"\\.|\$\{\d\}|\$[\d&](?!\d)|[$@][\w{]|.", re.S)
_PERL_VARIABLE = regex(r"(?<!\\)[$@][A-Za-z_{]")
# What these make of other letters than ASCII's depends on the locale, and Perl sees bytes.
_LOCALE_BOUND = regex(r"\\[wWbB]|\[:(?!space|blank|digit)|(?<!\\)\.(?![*+])")
_CONTROLS = {"\\n": "\n", "\\t": "\t", "\\r": "\r"}


class Flavour(Enum):
    BASIC = auto()
    EXTENDED = auto()
    PERL = auto()


class UnsupportedError(ValueError):
    """The result cannot be worked out for certain."""


def delimited(text: str, at: int, delimiter: str) -> tuple[str, int]:
    """The text from `at` up to an unescaped delimiter, and the position after that."""
    start = at
    while at < len(text) and text[at] != delimiter:
        at += 2 if text[at] == "\\" else 1
    if at >= len(text):
        raise UnsupportedError
    part = text[start:at]
    if delimiter in "|+?(){}" and f"\\{delimiter}" in part:
        raise UnsupportedError  # whether it is then an operator differs between seds
    return part, at + 1


def compiled(pattern: str, flavour: Flavour, flags: str = "") -> Any:
    import re2  # type: ignore[import-untyped]

    if not pattern or (flavour is Flavour.PERL and _PERL_VARIABLE.search(pattern)):
        raise UnsupportedError
    options = re2.Options()
    options.log_errors = False
    options.longest_match = flavour is not Flavour.PERL
    if flavour is not Flavour.PERL:
        pattern, flags = _from_posix(pattern, basic=flavour is Flavour.BASIC), f"{flags}s"
    try:
        return re2.compile(f"(?{flags}){pattern}" if flags else pattern, options)
    except (re2.error, UnicodeError) as error:
        raise UnsupportedError from error


def substitution(pattern: str, replacement: str, flags: str, flavour: Flavour) -> Callable[[str], str]:
    if flags.strip("gims" if flavour is Flavour.PERL else "giI"):
        raise UnsupportedError
    regex = compiled(pattern, flavour, "".join(sorted(set(flags.lower()) - {"g"})))
    tokens = (_PERL_TOKEN if flavour is Flavour.PERL else _SED_TOKEN).findall(replacement)
    parts = [_replacement_part(token, flavour) for token in tokens]
    if any(isinstance(part, int) and part > regex.groups for part in parts):
        raise UnsupportedError

    locale_bound = _LOCALE_BOUND.search(pattern)

    def substitute(text: str) -> str:
        pieces, at, size, previous = [], 0, 0, None
        for match in regex.finditer(text):
            start, end = match.span()
            if (locale_bound or 0 < start == end < len(text)) and not text[max(0, start - 1) : end + 1].isascii():
                raise UnsupportedError
            # sed takes no empty match right after another match.
            if start == end and previous and previous[1] == end and (flavour is not Flavour.PERL or previous[0] == end):
                continue
            pieces += [text[at:start], "".join(p if isinstance(p, str) else match.group(p) or "" for p in parts)]
            at, size, previous = end, size + len(pieces[-1]), (start, end)
            if size > LONGEST_VALUE:
                raise UnsupportedError
            if "g" not in flags:
                break
        return "".join(pieces) + text[at:]

    return substitute


def _from_posix(pattern: str, *, basic: bool) -> str:
    tokens = _PATTERN_TOKEN.findall(pattern)
    out: list[str] = []
    for at, token in enumerate(tokens):
        opens = not out or out[-1] in ("(", "|")
        if token in ("\\<", "\\>", "\\`", "\\'") or (
            token[0] == "\\" and token[1:].isalnum() and token[1:] not in "ntrswbSWB"
        ):
            raise UnsupportedError
        if len(token) > 2:
            token = re.sub(r"\\(?![nt])", r"\\\\", token)
        elif basic and token[-1] in "(){}|+?":
            token = token[1] if len(token) == 2 else f"\\{token}"
        elif basic and _is_plain(token, opens, out[-1:] == ["^"], tokens[at + 1 : at + 2]):
            token = f"\\{token}"
        if token == "?" and out[-1:] in (["*"], ["+"], ["?"], ["("]):
            raise UnsupportedError
        out.append(token)
    return "".join(out)


def _is_plain(token: str, opens: bool, anchored: bool, following: list[str]) -> bool:
    """In a basic expression these are operators only where they make sense as such."""
    if token == "$":
        return following not in ([], ["\\)"], ["\\|"])
    return (token == "^" and not opens) or (token == "*" and (opens or anchored))


def _replacement_part(token: str, flavour: Flavour) -> str | int:
    """Text, or the number of a group."""
    if token[0] == "\\" and len(token) == 2:
        if token[1].isdecimal():
            return int(token[1])
        if token[1].isalpha() and token not in _CONTROLS:
            raise UnsupportedError
        return _CONTROLS.get(token, token[1])
    if flavour is not Flavour.PERL:
        return 0 if token == "&" else token
    if len(token) == 1:
        return token
    group = token[1:].strip("{}")
    if token[0] != "$" or not (group.isdecimal() or group == "&"):
        raise UnsupportedError
    return 0 if group == "&" else int(group)
