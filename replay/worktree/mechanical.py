"""Changes that need no reading: a move, new spacing, or one more file with the same name replaced.

Each test errs towards reading, since a change that is folded by mistake may never be seen.
"""

import posixpath
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from replay.parsers.patterns import regex
from replay.text.wording import listing
from replay.worktree.diff import FileDiff, runs_in
from replay.worktree.formatting import without_spacing
from replay.worktree.roles import role_of

# Outside their strings, spacing means nothing in these, apart from Python's indentation.
_FREE_FORM = (
    *(".c", ".h", ".cc", ".cpp", ".cs", ".go", ".java", ".kt", ".rs", ".swift"),
    *(".js", ".mjs", ".ts", ".json", ".css", ".py"),
)
_WORD = regex(r"\w++|\S")
_NAME = regex(r"[^\W\d]\w*")
_CONSTANTS = frozenset({"true", "false", "null", "nil", "none"})
_FEWEST_FILES = 3
_MOST_REPLACEMENTS = 3

_Replacement = tuple[str, str]


def mechanical_among(
    diffs: Sequence[FileDiff], in_base: Callable[[Collection[str]], Collection[str]]
) -> dict[str, str]:
    """Returns a few words on each such change, by path. `in_base` says which of some names the base already uses."""
    # A note tells of a new mode, or of content that git lacks.
    plain = [diff for diff in diffs if not (diff.note or diff.binary or diff.created or diff.deleted)]
    plain = [diff for diff in plain if _keeps_its_purpose(diff) and diff.before is not None]
    found = {diff.path: "only moved" for diff in plain if diff.old_path and not diff.hunks}
    found |= {diff.path: "only spacing" for diff in plain if diff.hunks and _is_respaced(diff)}
    replacing = {diff.path: pairs for diff in plain if diff.path not in found and (pairs := _replacements_in(diff))}
    return found | _renamings(replacing, in_base)


def _renamings(
    replacing: dict[str, set[_Replacement]], in_base: Callable[[Collection[str]], Collection[str]]
) -> dict[str, str]:
    """The first file with each is left to be read. A name that was in use already means something else."""
    files_with = Counter(pair for pairs in replacing.values() for pair in pairs)
    common = {pair for pair, count in files_with.items() if count >= _FEWEST_FILES}
    taken = in_base({new for _, new in common}) if common else ()
    found: dict[str, str] = {}
    seen: set[_Replacement] = set()
    for path, pairs in replacing.items():
        if pairs <= seen:
            found[path] = f"only {listing([f'{old} → {new}' for old, new in sorted(pairs)])}"
        seen.update(pair for pair in pairs & common if pair[1] not in taken)
    return found


def _keeps_its_purpose(diff: FileDiff) -> bool:
    """Under another name, or in another kind of folder, a test or a workflow may no longer run."""
    old, new = diff.old_path or diff.path, diff.path
    return posixpath.basename(old) == posixpath.basename(new) and role_of(old) is role_of(new)


def _is_respaced(diff: FileDiff) -> bool:
    if not diff.path.endswith(_FREE_FORM):
        return False
    for hunk in diff.hunks:
        old, new = (
            [without_spacing(line[1:], diff.path) for line in hunk.lines if line[0] != sign and line[1:].strip()]
            for sign in "+-"
        )
        if old != new or any(line.endswith("\\") for line in old):
            return False
    return _tokens(diff.path, diff.before or "") == _tokens(diff.path, diff.after or "")


def _tokens(path: str, text: str) -> list[str]:
    """Returns its strings as they are written, and the words of the rest."""
    from pygments.lexers import get_lexer_for_filename
    from pygments.token import String, is_token_subtype

    lexed = get_lexer_for_filename(path).get_tokens_unprocessed(text)
    return [word for _, kind, value in lexed for word in ([value] if is_token_subtype(kind, String) else value.split())]


def _replacements_in(diff: FileDiff) -> set[_Replacement]:
    """Empty unless every changed line only has names swapped, and only a few."""
    pairs: set[_Replacement] = set()
    for run in runs_in(diff.hunks):
        old, new = ([line.text for line in run if line.sign == sign] for sign in "-+")
        if len(old) != len(new):
            return set()
        for before, after in zip(old, new, strict=True):
            words = zip(_WORD.findall(before), _WORD.findall(after), strict=False)
            swapped = {(first, second) for first, second in words if first != second}
            pairs |= swapped
            is_same_shape = _NAME.sub("_", before) == _NAME.sub("_", after)
            if not is_same_shape or len(pairs) > _MOST_REPLACEMENTS or any(_is_value(*each, after) for each in swapped):
                return set()
    return pairs


def _is_value(old: str, new: str, line: str) -> bool:
    """Whether the word is a number, a constant of the language, or all of a string."""
    is_name = _NAME.fullmatch(old) and _NAME.fullmatch(new) and _CONSTANTS.isdisjoint((old.lower(), new.lower()))
    return not is_name or any(f"{quote}{new}{quote}" in line for quote in "\"'")
