"""Commands with nothing to expand or nest. Most are such, and reading them needs no syntax tree."""

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Pattern, names
from replay.parsers.shell.script import Redirect
from replay.parsers.shell.state import Simple
from replay.parsers.shell.syntax import Stage
from replay.parsers.shell.words import unquote

_LONGEST = 4_000
_BARE = r"[\w./:=@,+%^*?-]++"
_SINGLE, _DOUBLE = r"[^']*+", r'(?:[^"$`\\]++|\\[^\n])*+'
_WORD = rf"""(?:{_BARE}|'{_SINGLE}'|"{_DOUBLE}")++"""
_OPERATOR = r"\d?>>?|\d?>&(?=\d\b)|<"
_COMMAND = rf"([\w./-]++)(?: ++(?:(?:{_OPERATOR}) *+{_WORD}|{_WORD}))*+"
_ONE_COMMAND = regex(_COMMAND)
_NEXT_COMMAND = regex(rf"({_COMMAND}) *+(&&|\|\||[|;\n]|\Z)[ \n]*+")
_NOT_BARE = regex(r"""['"<>*?]""")
_PART = regex(rf"""(?:({_OPERATOR}) *+)?(?:({_BARE})|'({_SINGLE})'|"({_DOUBLE})")( ?)""")
# The grammar gives these a meaning of their own.
_RESERVED = names("""if then elif else fi for select while until do done case esac in function coproc
    export declare typeset local readonly unset unsetenv""")


def plain_line(text: str) -> list[Stage[Simple]] | None:
    """None unless all of `text` is plain."""
    if len(text) > _LONGEST:
        return None
    found, at = [], 0
    while at < len(text):
        if not (match := _NEXT_COMMAND.match(text, at)) or match[2] in _RESERVED:
            return None
        found.append(match)
        at = match.end()
    if not found or found[-1][3] in ("&&", "||", "|"):
        return None
    return [Stage(_simple(match[1]), (), match[3].strip() or ";") for match in found]


def plain_command(text: str) -> Simple | None:
    return _simple(text) if _ONE_COMMAND.fullmatch(text) else None


def _simple(text: str) -> Simple:
    if not _NOT_BARE.search(text):
        return Simple(text.split(), text)
    simple = Simple([], text)
    word, redirection, is_pattern = "", "", False
    for operator, bare, single, double, gap in _PART.findall(text + " "):
        word += bare or single or unquote(double)
        redirection = redirection or operator
        is_pattern = is_pattern or "*" in bare or "?" in bare
        if gap:
            word = Pattern(word) if is_pattern else word
            if redirection:
                simple.redirects.append(Redirect(redirection, word))
            else:
                simple.words.append(word)
            word, redirection, is_pattern = "", "", False
    return simple
