"""Changes that need no reading: a move, new spacing, or one more file with the same word replaced."""

from collections import Counter
from collections.abc import Sequence

from replay.parsers.patterns import regex
from replay.text.wording import listing
from replay.worktree.diff import FileDiff, runs_in
from replay.worktree.formatting import without_spacing

# A name, a whole string or one other character. Spacing counts only inside a string.
_TOKEN = regex(r""""[^"\n]{0,400}+"|'[^'\n]{0,400}+'|`[^`\n]{0,400}+`|\w++|\S""")
_WORD = regex(r"\w++|\S")
_NAME = regex(r"[^\W\d]\w*")
# Swapping one of these changes what the code does.
_KEYWORDS = frozenset({"true", "false", "and", "or", "not", "null", "nil", "none", "public", "private"})
_FEWEST_FILES = 3
_MOST_REPLACEMENTS = 3

_Replacements = frozenset[tuple[str, str]]


def mechanical_among(diffs: Sequence[FileDiff]) -> dict[str, str]:
    """Returns a few words on each such change, by path. The first file with a replacement is left to be read."""
    # A note tells of a new mode, or of content that git lacks.
    plain = [diff for diff in diffs if not (diff.note or diff.binary or diff.created or diff.deleted)]
    found = {diff.path: words for diff in plain if (words := _leaves_content_alone(diff))}
    replacing = {diff.path: pairs for diff in plain if diff.path not in found and (pairs := _replacements_in(diff))}
    files_with = Counter(pair for pairs in replacing.values() for pair in pairs)
    seen: set[tuple[str, str]] = set()
    for path, pairs in replacing.items():
        if pairs <= seen and all(files_with[pair] >= _FEWEST_FILES for pair in pairs):
            found[path] = f"only {listing([f'{old} → {new}' for old, new in sorted(pairs)])}"
        seen |= pairs
    return found


def _leaves_content_alone(diff: FileDiff) -> str:
    if not diff.hunks:
        return "only moved" if diff.old_path and diff.before is not None else ""
    for hunk in diff.hunks:
        old, new = ([line[1:] for line in hunk.lines if line[0] != sign and line[1:].strip()] for sign in "+-")
        if len(old) != len(new) or not all(_reads_the_same(*pair, diff.path) for pair in zip(old, new, strict=True)):
            return ""
    return "only spacing"


def _reads_the_same(old: str, new: str, path: str) -> bool:
    if old == new:
        return True
    return without_spacing(old, path) == without_spacing(new, path) and _TOKEN.findall(old) == _TOKEN.findall(new)


def _replacements_in(diff: FileDiff) -> _Replacements | None:
    """None unless every changed line only has names swapped, and only a few."""
    pairs: set[tuple[str, str]] = set()
    for run in runs_in(diff.hunks):
        old, new = ([line.text for line in run if line.sign == sign] for sign in "-+")
        if len(old) != len(new):
            return None
        for before, after in zip(old, new, strict=True):
            swapped = {
                pair for pair in zip(_WORD.findall(before), _WORD.findall(after), strict=False) if pair[0] != pair[1]
            }
            pairs |= swapped
            if len(pairs) > _MOST_REPLACEMENTS or not all(map(_is_name, (word for pair in swapped for word in pair))):
                return None
            if without_spacing(_NAME.sub("_", before), diff.path) != without_spacing(_NAME.sub("_", after), diff.path):
                return None
    return frozenset(pairs)


def _is_name(word: str) -> bool:
    return _NAME.fullmatch(word) is not None and word.lower() not in _KEYWORDS
