"""Tells a change of layout from a change of content."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.worktree.diff import changed_blocks, split_lines

INDENTATION_COUNTS = (".py", ".pyi", ".yaml", ".yml", ".coffee", ".pug", ".sass", ".hs", ".nim", ".mk", "Makefile")

# Formatters swap a string's quotes, and add or drop brackets, commas, semicolons and the first bar of a union.
_TOKEN = regex(r"""f?"([^"\n]{0,400}+)"|f?'([^'\n]{0,400}+)'|(\w++|\|\||[^\w\s"';,()|-])|(-)-*+""")
_IMPORT = regex(r"""\s*+(?:(?:import|from|use|using|require|#include)\b|(?:\w++ )?"[\w./-]++"\s*+$)""")


class Lines(NamedTuple):
    """Positions in the two versions of a file (0-based)."""

    old: set[int]
    new: set[int]


def spaced_evenly(line: str) -> str:
    return " ".join(line.split())


def has_words(line: str) -> bool:
    return any(map(str.isalnum, line))


def without_spacing(line: str, path: str) -> str:
    """Returns the line evenly spaced, but with its indentation in a language where that has a meaning."""
    indentation = line[: len(line) - len(line.lstrip())]
    counts = path.endswith(INDENTATION_COUNTS) and has_words(line)
    return f"{indentation}{spaced_evenly(line)}" if counts else spaced_evenly(line)


def worded_lines(text: str) -> set[str]:
    """Returns the lines that hold more than brackets, evenly spaced."""
    return {spaced_evenly(line) for line in split_lines(text) if has_words(line)}


def tokens_of(line: str) -> str:
    """Returns what a formatter has to keep, in a form that is the same however the line is wrapped."""
    # Nothing comes between two strings, as a formatter may join them.
    found = _TOKEN.findall(line)
    return "".join(f"{token}{dash}\0" if token or dash else double + single for double, single, token, dash in found)


def same_tokens(old: Sequence[str], new: Sequence[str]) -> Lines:
    """Returns the lines that differ at most in spacing, wrapping, quotes, or the order of imports."""
    old_tokens, new_tokens = _with_tokens(old), _with_tokens(new)
    old_places, new_places = list(old_tokens), list(new_tokens)
    changed = Lines(set(), set())
    for block in changed_blocks(list(old_tokens.values()), list(new_tokens.values())):
        before, after = [old_places[at] for at in block.old], [new_places[at] for at in block.new]
        cut_old, cut_new = _rewrapped([old_tokens[at] for at in before], [new_tokens[at] for at in after])
        before, after = before[cut_old:][::-1], after[cut_new:][::-1]
        cut_old, cut_new = _rewrapped([old_tokens[at][::-1] for at in before], [new_tokens[at][::-1] for at in after])
        changed.old.update(before[cut_old:])
        changed.new.update(after[cut_new:])
    old_imports = {at for at in changed.old if _IMPORT.match(old[at])}
    new_imports = {at for at in changed.new if _IMPORT.match(new[at])}
    both = _sorted_tokens(old_tokens, old_imports) & _sorted_tokens(new_tokens, new_imports)
    changed.old.difference_update(at for at in old_imports if _sorted_tokens(old_tokens, [at]) <= both)
    changed.new.difference_update(at for at in new_imports if _sorted_tokens(new_tokens, [at]) <= both)
    return Lines(set(range(len(old))) - changed.old, set(range(len(new))) - changed.new)


def _with_tokens(lines: Sequence[str]) -> dict[int, str]:
    return {at: tokens for at, tokens in enumerate(map(tokens_of, lines)) if tokens}


def _sorted_tokens(tokens: dict[int, str], places: Iterable[int]) -> set[tuple[str, ...]]:
    return {tuple(sorted(tokens[at].split("\0"))) for at in places}


def _rewrapped(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """Returns how many lines at the start of each hold the same tokens."""
    agreed = old_count, new_count = 0, 0
    old_rest = new_rest = ""
    while True:
        if not old_rest and old_count < len(old):
            old_rest, old_count = old[old_count], old_count + 1
        if not new_rest and new_count < len(new):
            new_rest, new_count = new[new_count], new_count + 1
        shared = min(len(old_rest), len(new_rest))
        if not shared or old_rest[:shared] != new_rest[:shared]:
            return agreed
        old_rest, new_rest = old_rest[shared:], new_rest[shared:]
        if not old_rest and not new_rest:
            agreed = old_count, new_count
