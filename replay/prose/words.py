"""Words as they are compared: split out of prose and names, and stemmed."""

from collections.abc import Iterable
from functools import lru_cache

from replay.parsers.patterns import regex

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_SYMBOL = regex(r"[A-Za-z_](?<!\w.)\w{5,80}")


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Always a prefix of the word in lower case, so a plain search for it finds every form."""
    word = word.lower()
    for suffix in ("ies", "ied", "ing", "ed", "es", "s"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 and not word.endswith("ss"):
            word = word[: -len(suffix)]
            break
    return word[:-1] if len(word) > 3 and (word[-1] in "ey" or word[-1] == word[-2]) else word


def words_in(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def stems_in(text: str) -> tuple[str, ...]:
    """`allowLegacyTokens`, `allow_legacy_tokens` and "allow legacy tokens" give the same."""
    return tuple(map(stem, _WORD.findall(text)))


def stem_set(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def holds_any(text: str, phrases: Iterable[str]) -> bool:
    """Whether the text has one of the phrases, in any form. A word is not said by being part of `maskSqlText`."""
    lower = text.lower()
    for phrase in phrases:
        stems = phrase_stems(phrase)
        if stems and stems[0] in lower and f" {' '.join(stems)} " in _spaced_stems(text, len(stems) == 1):
            return True
    return False


@lru_cache(maxsize=4096)
def phrase_stems(phrase: str) -> tuple[str, ...]:
    return stems_in(phrase)


def symbols_in(text: str) -> set[str]:
    """Returns the names that could only be code: camelCase, PascalCase of two words or more, and snake_case."""
    return {name for name in set(_SYMBOL.findall(text)) if _is_compound(name)}


# Naming one of these does not say which part of the project is meant.
BROAD_FOLDERS = frozenset("src lib app apps pkg cmd internal packages source main java crates modules tmp".split())
# Said in every session, or given to a file in every folder.
_COMMONPLACE = frozenset(map(stem, BROAD_FOLDERS)) | stem_set(
    "index main init mod lib util helper common base core type test spec app src default file code data new old "
    "plan fix change update error check run use make get set add list work result output input step task note line "
    "the and for all not with from into first second last next other"
)


def distinctive(words: Iterable[str]) -> list[str]:
    """Returns the words that single something out."""
    return [word for word in words if len(word) > 2 and stem(word) not in _COMMONPLACE]


@lru_cache(maxsize=1024)
def _spaced_stems(text: str, join_names: bool) -> str:
    if join_names:
        # So that `GitHub` or `PostgreSQL` is still one word.
        text = _SYMBOL.sub(lambda name: name[0].replace("_", "").lower(), text)
    return f" {' '.join(stems_in(text))} "


def _is_compound(name: str) -> bool:
    core = name.strip("_")
    return "_" in core or not (core[1:].islower() or core.isupper())
