"""How people and agents refer to a file without giving its path."""

import posixpath
from functools import lru_cache

from replay.parsers.patterns import regex
from replay.prose.words import distinctive, words_in

# A clause says it if it holds a phrase from each group.
Wording = tuple[tuple[str, ...], ...]

_TEST_AFFIX = regex(r"^tests?_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$")
_KINDS = (
    (regex(r"(?:^|(?:^|/)docs?/)[^/]+\.(?:mdx?|rst|adoc)$"), ("docs", "documentation")),
    (regex(r"^\.(?:github/workflows/|gitlab-ci|circleci/)"), ("CI", "workflow", "pipeline", "GitHub Actions")),
    (regex(r"\.(?:s?css|less)$"), ("CSS", "styles", "stylesheet")),
    (regex(r"(?:^|/)(?:\.changeset|changelog\.d|newsfragments)/"), ("changeset", "changelog", "release note")),
    (regex(r"(?:^|/)(?:db/migrate|[mM]igrations?|alembic/versions)/"), ("migration",)),
)


def subject_of(path: str) -> str:
    """Returns the name that a file shares with its tests: `token` for token.js, token.test.js and test_token.py."""
    name = posixpath.basename(path)
    return _TEST_AFFIX.sub("", posixpath.splitext(name)[0] or name).lstrip(".")


@lru_cache(maxsize=4096)
def wordings_of(path: str) -> tuple[Wording, ...]:
    """Any one of them refers to the file."""
    words = words_in(subject_of(path))
    own, folder = distinctive(words), distinctive(words_in(posixpath.basename(posixpath.dirname(path))))
    wordings: list[Wording] = []
    if len(words) > 1:
        wordings.append(((" ".join(words), " ".join(reversed(words)), "".join(words)),))
    if len(own) > 1 or len(own) == len(words) == 1:
        wordings.append(_each_of(own))
    elif len(words) == 1 and folder:
        # As "the login page" stands for login/index.tsx.
        wordings.append(_each_of(folder))
    if len(words) > 3:
        # The "not-found exception" is AccountNotFoundException.
        wordings.append(((" ".join(words[1:]),),))
    if own:
        # InterestTest speaks of itself and of Interest.
        wordings.append(((f"{' '.join(words)} test", f"test {' '.join(words)}"),))
    return tuple(wordings)


@lru_cache(maxsize=4096)
def wordings_of_kind(path: str) -> tuple[Wording, ...]:
    """Some kinds of file are spoken of as one thing: "the docs", "the server package"."""
    wordings: list[Wording] = [(kind,) for pattern, kind in _KINDS if pattern.search(path[-300:])]
    if folder := " ".join(distinctive(words_in(posixpath.basename(posixpath.dirname(path))))):
        wordings.append((tuple(f"{folder} {container}" for container in ("package", "folder", "directory")),))
    return tuple(wordings)


def _each_of(words: list[str]) -> Wording:
    return tuple((word,) for word in words)
