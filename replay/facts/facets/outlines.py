"""Reads JSON, YAML, TOML, INI and `KEY=value` text as a flat list of settings.

Real parsers will not do: most edits arrive as a few lines from the middle of a file.
"""

from collections.abc import Iterator
from typing import NamedTuple

from replay.parsers.patterns import regex

# Starts the path of a setting in a fragment that does not show what encloses it.
UNKNOWN = "?"
# Starts the path segment that tells apart the mappings in a YAML list.
ITEM = "#"

_MAX_LINE = 2000
_MAX_DEPTH = 32
_JSON_TOKEN = regex(r'"(?:[^"\\\n]|\\.)*+"?|//[^\n]*+|/\*[^\n]*+|[{}\[\]:,]|[^\s{}\[\]:,"]++')
_YAML_KEY = regex(r"""("[^"]*+"|'[^']*+'|[\w.$/<@-][\w.$/<@*+-]*+(?::[\w.-]++)*+) *+:(?:\s++|$)""")
_SECTION = regex(r"""\[\[?+([\w.:*\s"'()=,/-]++)\]\]?+\s*+(?:[#;].*)?$""")
_ASSIGNMENT = regex(r"""(?:export\s++)?+("[^"]*+"|[\w.@/:-]++)\s*+=(?!=)\s*+""")
_QUOTED = regex(r""""([^"]*+)"|'([^']*+)'""")


class Setting(NamedTuple):
    path: tuple[str, ...]
    value: str
    # One element of a list, or one line of a block of text.
    listed: bool = False


def lines_of(text: str) -> list[str]:
    return [line[:_MAX_LINE].rstrip() for line in text.split("\n")]


def json_settings(text: str, whole: bool) -> Iterator[Setting]:
    outer: tuple[str, ...] = () if whole else (UNKNOWN,)
    stack: list[tuple[str, ...]] = []
    tokens = [token for token in _JSON_TOKEN.findall(text) if not token.startswith(("//", "/*"))]
    key: tuple[str, ...] = ()
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        here = stack[-1] if stack else outer
        if token in "{[":
            stack.append((here + key)[:_MAX_DEPTH])
        elif token in "}]":
            del stack[-1:]
        elif following == ":":
            key = (unquoted(token),)
            continue
        elif token == ":":
            continue
        elif token != ",":
            yield Setting(here + key, unquoted(token), listed=not key)
        key = ()


def yaml_settings(text: str, whole: bool) -> Iterator[Setting]:
    stack: list[tuple[float, str]] = []
    block_at: float | None = None
    for number, line in enumerate(lines_of(text)):
        content = line.lstrip()
        if not content or content.startswith(("#", "---")):
            continue
        column = len(line) - len(content)
        if block_at is not None and column > block_at:
            yield Setting(tuple(name for _, name in stack), content, listed=True)
            continue
        block_at, dashed = None, content.startswith("- ")
        # A list may sit at the same indentation as its key.
        depth = column + 0.5 * dashed
        stack = [level for level in stack[:_MAX_DEPTH] if level[0] < depth]
        if not stack and depth and not whole:
            stack.append((0, UNKNOWN))
        content = content[2:].lstrip() if dashed else content
        if key := _YAML_KEY.match(content):
            if dashed:
                stack.append((depth, f"{ITEM}{number}"))
            stack.append((len(line) - len(content), unquoted(key[1])))
            content = content[key.end() :]
        if content[:1] in ("|", ">") and len(content) <= 3:
            block_at = stack[-1][0] if key else column
        elif value := unquoted(_without_comment(content)):
            yield Setting(tuple(name for _, name in stack), value, listed=not key)


def toml_settings(text: str, whole: bool) -> Iterator[Setting]:
    """Also INI, `.env` and `.properties`."""
    section: tuple[str, ...] = () if whole else (UNKNOWN,)
    open_key: tuple[str, ...] = ()
    for line in lines_of(text):
        content = line.lstrip()
        if not content or content.startswith(("#", ";", "//")):
            continue
        if header := _SECTION.match(line):
            section, open_key = tuple(unquoted(part.strip()) for part in header[1].split(".")), ()
        elif (key := _ASSIGNMENT.match(content)) and not (open_key and content != line):
            value = _without_comment(content[key.end() :])
            path = (*section, unquoted(key[1]))
            is_open = value in ("", '"""', "'''", "{") or (value.startswith("[") and not value.endswith("]"))
            open_key = path[-1:] if is_open else ()
            yield from _items(path, value) if value.startswith("[") else [Setting(path, unquoted(value))]
        elif content in ("]", "}", '"""', "'''"):
            open_key = ()
        else:
            yield from _items(section + open_key, _without_comment(content))


def unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def quoted_in(text: str) -> list[str]:
    return [double or single for double, single in _QUOTED.findall(text)]


def _items(path: tuple[str, ...], text: str) -> list[Setting]:
    values = quoted_in(text) if text.lstrip("[ ")[:1] in ("'", '"') else [text.strip("[], ")]
    return [Setting(path, value, listed=True) for value in values if value]


def _without_comment(value: str) -> str:
    quoted = _QUOTED.match(value)
    start = quoted.end() if quoted else 0
    return (value[:start] + value[start:].partition(" #")[0]).strip()
