"""A request that names no file still shares its words with the edit that it asks for."""

from collections.abc import Iterable, Iterator

from replay.prose.clauses import affirmed
from replay.prose.file_names import subject_of
from replay.prose.sentences import Sentence
from replay.prose.words import distinctive, stem_set, stems_in
from replay.standing.statements import Statement
from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines

_KEYWORDS = stem_set(
    "true false null none nil return const let var def func function class import export public private static void "
    "self this that else while string int bool value name will can you are has have should when then"
)
# A long text and a large change share a few words by chance.
_LONGEST_REQUEST = 1500
_LONGEST_CHANGE = 1500


def requests_for(change: Change, statements: Iterable[Statement]) -> Iterator[tuple[Statement, Sentence]]:
    """Yields the user's sentences that hold two of the change's words, or else every word that it brings in."""
    added, removed = (" ".join(signed_lines(change.hunks, sign)) for sign in "+-")
    if len(added) + len(removed) > _LONGEST_CHANGE:
        return
    new, old = _words(added), _words(removed)
    about = new | old | _words(" ".join([*change.path.split("/")[-2:-1], subject_of(change.path)]))
    for statement in statements:
        if statement.body.size <= _LONGEST_REQUEST:
            for sentence in statement.sentences:
                said = _words(affirmed(sentence))
                if len(said & about) > 1 or (new - old and new - old <= said):
                    yield statement, sentence


def _words(text: str) -> set[str]:
    return {word for word in distinctive(stems_in(text)) if not word.isdecimal()} - _KEYWORDS
