"""Keeps log text from driving the terminal, deceiving the reader or naming a person."""

import json
import re
from bisect import bisect_right
from collections.abc import Callable

from replay.parsers.patterns import regex

# Colours, cursor visibility and erasing to the end of the line: what ordinary programs print.
_DECORATION = regex(r"\x1b(?:\[(?:[0-9;:]{0,64}m|0?K|\?25[hl])|\(B)")
_HIDDEN = (
    r"\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2028-\u202e"
    r"\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e01ef"
)
_SUSPECT = regex(f"[{_HIDDEN}]")
# Emoji and several scripts need these after a character of their own.
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
_EMOJI_STYLE, _KEYCAP = "\ufe0f", "\u20e3"
_CONTROL_PICTURES = 0x2400

_HOME = regex(
    r"(?<![\w.~-])(?:(?:/mnt)?/[a-zA-Z]/Users|(?:/var|/usr)?/home|/Users|[a-zA-Z]:[\\/]{1,2}Users)[\\/]{1,2}"
    r"(?:[\w.-]{1,32} [\w.-]{1,32}(?=\\)|[\w.@-]{0,63}\w)"
    r"|(?<![\w.~)}>*-])(?:/var)?/root(?![\w-]|\.\w)"
)
# Agents name their per-project folders after the path, with dashes for slashes.
_FLATTENED_HOME = regex(r"(?<=[\\/])(?:[A-Z]-)?-(?:Users|home)-\w{1,64}")
_EMAIL = regex(r"(?<![\w.+%-])(?!git@)[\w.+%-]{1,64}+@(?!\dx\.)(?:[a-zA-Z0-9-]{1,63}+\.){1,8}[a-zA-Z]{2,24}+(?![\w-])")


def visible(text: str) -> str:
    """Drops colours, and spells out every other character that acts or hides. Lines and tabs stay."""
    if (text.isascii() and text.isprintable()) or not _SUSPECT.search(text):
        return text
    return _SUSPECT.sub(_spelled_out, without_colour(text).replace("\r\n", "\n"))


def without_colour(text: str) -> str:
    return _DECORATION.sub("", text) if "\x1b" in text else text


def offsets_with_colour(text: str) -> Callable[[int], int]:
    """From an offset in `without_colour(text)` to the same character's in `text`."""
    places, skipped = [], [0]
    for match in _DECORATION.finditer(text):
        places.append(match.start() - skipped[-1])
        skipped.append(skipped[-1] + len(match[0]))
    return lambda offset: offset + skipped[bisect_right(places, offset)]


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def escaped_in_json(document: str) -> str:
    """The same JSON value, with every character that acts or hides written as an escape."""
    return _SUSPECT.sub(lambda match: json.dumps(match[0]).strip('"'), document)


def without_identity(text: str) -> str:
    """Home folders become `~` and e-mail addresses are hidden."""
    text = _FLATTENED_HOME.sub("~", _HOME.sub("~", text))
    return _EMAIL.sub("[e-mail]", text) if "@" in text else text


def _spelled_out(match: re.Match[str]) -> str:
    character, code = match[0], ord(match[0])
    if code < 0x20:
        return chr(_CONTROL_PICTURES + code)
    if character in _JOINERS and _joins(match.string, match.start()):
        return character
    return f"<U+{code:04X}>"


def _joins(text: str, index: int) -> bool:
    if text[index : index + 2] == _EMOJI_STYLE + _KEYCAP:
        return True
    before = text[max(0, index - 2) : index]
    if text[index] != _EMOJI_STYLE:
        before = before.removesuffix(_EMOJI_STYLE)
    return not before[-1:].isascii() and not _SUSPECT.match(before[-1])
