"""Words as they are compared: split out of prose and names, stemmed, and left out where they are negated."""

import re
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_letters, ascii_lowercase

from replay.parsers.patterns import regex

_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")

_SMALL, _LETTERS = frozenset(ascii_lowercase), frozenset(ascii_letters)
# More than `stem` ever takes off.
_LONG_ENDING = regex(r"(?<=[A-Za-z])[a-z]{5}")
_SYMBOL = regex(r"[A-Za-z_](?<!\w.)\w{5,80}")
_SENTENCE_END = regex(r"[\n.!?](?:(?<=\n)| )")
_TO_LAST_END = regex(r".*[.!?](?= )")
_SENTENCE_REACH = 400

_DOING = (
    "touch|modif|chang|edit|alter|add|run|ran|us[ei]|delet|remov|drop|read|open|push|commit|bump|upgrad|updat|install"
    "|writ|creat|deploy|quer|access|call|look|introduc|wip|reset|merg|force|need"
)
_CLAUSE = r"(?:(?![,;:]\s|\sbut\s|\s[—–-]\s).){0,200}"
_NEGATED = regex(
    rf"(?:\b(?<!why\s)(?:not|never|no|without|avoid|dont)|(?<!why\sdo)n['’]t)"
    rf"\s(?:\w{{1,12}}\s){{0,2}}?(?:{_DOING}){_CLAUSE}"
    rf"|\b(?:hands\soff|stay\sout\sof)\s{_CLAUSE}"
    r"|\b(?:leave|leaving|left|keep|kept)\s.{1,80}?\s(?:alone|untouched|unchanged|as (?:it )?is)"
    r"|(?<!\S)\S{1,200}+\s(?:(?:folder|directory|package|module|itself)\s)?"
    r"(?:(?:is|are|was|were|remains?|stays?|(?:must|should)\s(?:stay|remain))\s(?:\w{1,12}\s)?"
    r"(?:unchanged|untouched|unmodified|off.limits)"
    r"|(?:is|are|was|were|has|have|must|should|may|can)(?:\snot|\snever|n['’]t|not)\s(?:be(?:en)?\s)?"
    r"(?:touch|modif|chang|edit|alter)|needs?\sno\s(?:chang|edit))",
    re.IGNORECASE,
)


_MAY_NEGATE = regex(r"no|n['’]t|never|without|avoid|dont|leav|left|keep|kept|un(?:ch|to|mo)|limits|hands|stay")


@lru_cache(maxsize=1 << 15)
def stem(word: str) -> str:
    """Always a prefix of the word in lower case, so a plain search for it finds every form."""
    word = word.lower()
    for suffix in ("ies", "ied", "ing", "ed", "es", "s"):
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 and not word.endswith("ss"):
            word = word[: -len(suffix)]
            break
    return word[:-1] if len(word) > 3 and (word[-1] in "ey" or word[-1] == word[-2]) else word


def may_be_word(text: str, start: int, end: int) -> bool:
    """Whether the letters there could be all the stem of a word, and are not merely inside one."""
    return not (start and text[start] in _SMALL and text[start - 1] in _LETTERS) and not _LONG_ENDING.match(text, end)


def words_in(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def stems_in(text: str) -> tuple[str, ...]:
    """`allowLegacyTokens`, `allow_legacy_tokens` and "allow legacy tokens" give the same."""
    return tuple(map(stem, _WORD.findall(text)))


def stem_set(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


def symbols_in(text: str) -> set[str]:
    """Names that could only be code: camelCase, PascalCase of two words or more, and snake_case."""
    return {name for name in set(_SYMBOL.findall(text)) if _is_compound(name)}


def sentence_around(text: str, position: int) -> str:
    floor, ceiling = max(0, position - _SENTENCE_REACH), position + _SENTENCE_REACH
    floor = text.rfind("\n", floor, position) + 1 or floor
    before, stop = _TO_LAST_END.match(text, floor, position), _SENTENCE_END.search(text, position, ceiling)
    return text[before.end() if before else floor : stop.start() + 1 if stop else ceiling].strip()


def affirmed(sentence: str) -> str:
    """Without clauses such as "don't touch billing", which name a thing in order to rule it out."""
    return _NEGATED.sub(" ", sentence) if _MAY_NEGATE.search(sentence.lower()) else sentence


def says_all(sentence: str, groups: list[list[str]]) -> bool:
    """Whether it holds a phrase of each group. A phrase is stems joined by spaces.

    One word is not said by being part of a name such as `maskSqlText`.
    """
    lower = sentence.lower()
    for phrases in groups:
        for phrase in phrases:
            first, is_several, _ = phrase.partition(" ")
            # A stem is a prefix of its word, so a plain search rules most sentences out.
            if first in lower and f" {phrase} " in _affirmed_stems(sentence, not is_several):
                break
        else:
            return False
    return True


@lru_cache(maxsize=2048)
def _affirmed_stems(sentence: str, join_names: bool) -> str:
    text = affirmed(sentence)
    if join_names:
        # So that `GitHub` or `PostgreSQL` is still one word.
        text = _SYMBOL.sub(lambda name: name[0].replace("_", "").lower(), text)
    return f" {' '.join(stems_in(text))} "


def _is_compound(name: str) -> bool:
    core = name.strip("_")
    return "_" in core or not (core[1:].islower() or core.isupper())


# Naming one of these does not say which part of the project is meant.
BROAD_FOLDERS = frozenset("src lib app apps pkg cmd internal packages source main java crates modules tmp".split())
# Said in every session, or given to a file in every folder, so they single out nothing.
_COMMONPLACE = stem_set(
    "index main init mod lib util helper common base core type test spec app src default file code data new old "
    "plan fix change update error check run use make get set add list work result output input step task note line "
    "the and for all not with from into first second last next other"
) | frozenset(stems_in(" ".join(BROAD_FOLDERS)))


def telling(words: list[str]) -> list[str]:
    return [word for word in words if len(word) > 2 and stem(word) not in _COMMONPLACE]


# Each is a phrase, or phrases of which any one will do. One sentence has to hold them all.
Terms = Sequence[str | Sequence[str]]
