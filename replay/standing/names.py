"""How people and agents refer to a file without giving its path."""

import posixpath
from functools import lru_cache

from replay.parsers.patterns import regex
from replay.prose.words import Terms, telling, words_in

_TEST_AFFIX = regex(r"^tests?_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$")
_WRITING = ("update", "write", "add", "fix", "change", "edit", "create", "sync", "set up")
_KINDS = (
    (regex(r"(?:^|(?:^|/)docs?/)[^/]+\.(?:mdx?|rst|adoc)$"), ("docs", "documentation")),
    (regex(r"^\.(?:github/workflows/|gitlab-ci|circleci/)"), ("CI", "workflow", "pipeline", "GitHub Actions")),
    (regex(r"\.(?:s?css|less)$"), ("CSS", "styles", "stylesheet")),
    (regex(r"(?:^|/)(?:\.changeset|changelog\.d|newsfragments)/"), ("changeset", "changelog", "release note")),
    (regex(r"(?:^|/)(?:db/migrate|[mM]igrations?|alembic/versions)/"), ("migration",)),
)


def subject_of(path: str) -> str:
    """The name that a file shares with its tests: `token` for token.js, token.test.js and test_token.py."""
    name = posixpath.basename(path)
    return _TEST_AFFIX.sub("", posixpath.splitext(name)[0] or name).lstrip(".")


@lru_cache(maxsize=4096)
def ways_to_say(path: str) -> tuple[Terms, ...]:
    """Any one of them refers to the file."""
    words = words_in(subject_of(path))
    own = telling(words)
    ways: list[Terms] = []
    if len(words) > 1:
        ways.append([(" ".join(words), " ".join(reversed(words)), "".join(words))])
    if len(own) > 1 or len(own) == len(words) == 1:
        ways.append(own)
    elif len(words) == 1 and (folder := telling(words_in(posixpath.basename(posixpath.dirname(path))))):
        # As "the login page" stands for login/index.tsx.
        ways.append(folder)
    if len(words) > 3:
        ways.append([" ".join(words[1:])])  # the "not-found exception" is AccountNotFoundException
    if own and (name := " ".join(words)):
        ways.append([(f"{name} test", f"test {name}")])  # InterestTest speaks of itself and of Interest
    return tuple(ways)


def ways_to_say_change(path: str) -> list[Terms]:
    """Some kinds of file are spoken of as one thing: "I'll update the docs", "the server package"."""
    ways: list[Terms] = [[kind, _WRITING] for pattern, kind in _KINDS if pattern.search(path[-300:])]
    if folder := " ".join(telling(words_in(posixpath.basename(posixpath.dirname(path))))):
        ways.append([[f"{folder} {container}" for container in ("package", "folder", "directory")]])
    return ways


def ways_to_say_folder(path: str) -> tuple[Terms, ...]:
    """For the folder that holds the file."""
    words = telling(words_in(" ".join(path.split("/")[-3:-1])))
    return (words,) if words else ()
