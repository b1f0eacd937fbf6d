"""How people and agents refer to a file without giving its path."""

import posixpath
import re
from functools import lru_cache

from replay.rules.standing.mentions import BROAD_FOLDERS
from replay.rules.standing.window import Terms
from replay.rules.standing.words import stem_set, stems_in
from replay.worktree.roles import Role, role_of

# Said in every session, or given to a file in every folder, so they single out nothing.
_COMMONPLACE = stem_set(
    "index main init mod lib util helper common base core type test spec app src default file code data new old "
    "plan fix change update error check run use make get set add list work result output input step task note line "
    "the and for all not with from into to of in on"
) | frozenset(stems_in(" ".join(BROAD_FOLDERS)))
_TEST_AFFIX = re.compile(r"^tests?_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$")
_ROLE_WORDS = {
    Role.DOCS: ("docs", "doc", "documentation", "document"),
    Role.CI: ("CI", "workflow", "pipeline", "GitHub Actions"),
}


def subject_of(path: str) -> str:
    """The name that a file shares with its tests: `token` for token.js, token.test.js and test_token.py."""
    name = posixpath.basename(path)
    return _TEST_AFFIX.sub("", posixpath.splitext(name)[0] or name).lstrip(".")


@lru_cache(maxsize=4096)
def ways_to_say(path: str) -> tuple[Terms, ...]:
    """Any one of them refers to the file."""
    words = stems_in(subject_of(path))
    telling = [word for word in words if word not in _COMMONPLACE and len(word) > 2]
    ways: list[Terms] = []
    if len(words) > 1:
        ways.append([(" ".join(words), " ".join(reversed(words)), "".join(words))])
    if len(telling) > 1 or len(telling) == len(words) == 1:
        ways.append(telling)
    elif folder := [word for word in stems_in(posixpath.basename(posixpath.dirname(path))) if word not in _COMMONPLACE]:
        # As "the login page" stands for login/index.tsx.
        ways.append([*folder, *telling])
    if role_words := _ROLE_WORDS.get(role_of(path)):
        ways.append([role_words])
    return tuple(ways)
