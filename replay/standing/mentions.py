"""Where a file is spoken of: by its path or folder, which holds for the whole conversation, or only by its words."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.prose.clauses import Clause, clauses_of
from replay.prose.file_names import Wording
from replay.prose.paths import paths_in, same_place
from replay.prose.sentences import Sentence
from replay.prose.words import BROAD_FOLDERS, holds_any, phrase_stems
from replay.session.steps import Step
from replay.standing.statements import Speaker, Statement, statements_of

# Of the statements that name a path. More than one, as the last may name the file only to look at it.
_NEAREST = 6
# Of those that name any file of that name, such as index.ts.
_MOST_NAMESAKES = 50
_MOST_SENTENCES = 12


class Mention(NamedTuple):
    statement: Statement
    sentence: Sentence
    clause: Clause
    # As it is in the clause, in lower case.
    name: str
    # Completes "… the user's prompt".
    how: str
    # By its path or its folder's, and not only by words that it shares.
    is_exact: bool = False


def by_path(evidence: Evidence, step: Step, path: str, speaker: Speaker) -> Iterator[Mention]:
    """Yields those before the step, the latest first."""
    for statement, written in _naming(evidence, step, path, speaker):
        yield from _of_written(statement, written, "named in")


def by_folder(evidence: Evidence, step: Step, path: str, speaker: Speaker) -> Iterator[Mention]:
    for folder in _folders_of(path):
        for statement, written in _naming(evidence, step, folder, speaker):
            if "/" in written:
                yield from _of_written(statement, written, "its folder is named in")


def by_path_in(statements: Iterable[Statement], path: str) -> Iterator[Mention]:
    """Yields those of the file, and then those of its folders."""
    statements = list(statements)
    for place in (path, *_folders_of(path)):
        how = "named in" if place == path else "its folder is named in"
        for statement in statements:
            for written in _paths_by_name(statement).get(_last_name(place), ()):
                if same_place(written, place) and (place == path or "/" in written):
                    yield from _of_written(statement, written, how)


def by_words(statements: Iterable[Statement], wordings: tuple[Wording, ...]) -> Iterator[Mention]:
    cues = tuple({stems[0] for wording in wordings for phrase in wording[0] if (stems := phrase_stems(phrase))})
    for statement in statements if cues else ():
        if not statement.is_long_document:
            yield from _in_clauses(statement, cues, partial(_says_any, wordings), "mentioned in")


def by_symbols(statements: Iterable[Statement], symbols: frozenset[str]) -> Iterator[Mention]:
    cues = tuple(symbol.lower() for symbol in sorted(symbols))
    for statement in statements if cues else ():
        yield from _in_clauses(
            statement, cues, lambda text: any(map(text.__contains__, symbols)), "code that it changes is named in"
        )


def _naming(evidence: Evidence, step: Step, path: str, speaker: Speaker) -> Iterator[tuple[Statement, str]]:
    namesakes = _paths(evidence).before((step.session.origin, speaker, _last_name(path)), step.number)
    return islice((each for each in islice(namesakes, _MOST_NAMESAKES) if same_place(each[1], path)), _NEAREST)


@indexed
def _paths(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, tuple[Statement, str]]]:
    for statement in statements_of(evidence, step):
        for name, spellings in _paths_by_name(statement).items():
            yield from (((step.session.origin, statement.speaker, name), (statement, each)) for each in spellings)


@lru_cache(maxsize=256)
def _paths_by_name(statement: Statement) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for written in sorted(paths_in(statement.body.text)):
        by_name.setdefault(_last_name(written), []).append(written)
    return by_name


@lru_cache(maxsize=256)
def _of_written(statement: Statement, written: str, how: str) -> list[Mention]:
    name = _last_name(written)
    mentions = _in_clauses(statement, (name,), lambda text: written in paths_in(text), how)
    return [mention._replace(is_exact=True) for mention in mentions]


def _in_clauses(
    statement: Statement, cues: tuple[str, ...], says: Callable[[str], bool], how: str
) -> Iterator[Mention]:
    sentences = (statement.sentences[at] for at in statement.positions_with(cues))
    for sentence in islice((each for each in sentences if says(each.text)), _MOST_SENTENCES):
        for clause in clauses_of(sentence):
            if says(clause.text):
                name = next(filter(clause.text.lower().__contains__, cues), "")
                yield Mention(statement, sentence, clause, name, how)


def _says_any(wordings: tuple[Wording, ...], text: str) -> bool:
    return any(all(holds_any(text, phrases) for phrases in wording) for wording in wordings)


def _last_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2].lower()


@lru_cache(maxsize=4096)
def _folders_of(path: str) -> list[str]:
    """Returns those that say something, the nearest first."""
    folders = []
    while path := path.rpartition("/")[0]:
        if path.rpartition("/")[2] not in BROAD_FOLDERS:
            folders.append(path)
    return folders
