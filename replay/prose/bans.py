"""What the words after a "do not" forbid."""

import re
from collections.abc import Iterator
from itertools import takewhile

from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import SHARED_BRANCHES
from replay.prose.paths import paths_in
from replay.prose.prohibition import Ban, Prohibition
from replay.prose.words import stem_set, stems_in

PACKAGE_TOOLS = "npm|npx|yarn|pnpm|bun|pip3?|poetry|pipenv|conda"
_CONDITION = regex(
    r"\b(?:if|when|while|unless|until|before|after|without|except|outside|other|beyond|that|which|directly|manually"
    r"|by hand|unrelated|existing|for)\b",
    re.IGNORECASE,
)
_BY_HAND = regex(r"(?i)^(?:hand.|manually |directly )| (?:by hand|manually|directly)(?:,.*)?$")
_IN_USE = "applied|merged|committed|released|deployed"
_EXISTING = regex(
    rf"(?i)(?<= )(?:an? )?(?:existing|old|{_IN_USE}|already(?= in | under )) "
    rf"| (?:that|once it|after it) (?:ha(?:s|ve)|is|are|was|were)(?: already)?(?: been)? (?:{_IN_USE})$"
)
_VERB = (
    r"(?:touch|modify|change|edit|alter|rewrite|refactor|rework|restructure|reformat|update|overwrite|mess with"
    r"|write to|make (?:any )?(?:changes|edits)(?: to| in)?)"
)
_CHANGING = regex(rf"(?:\w+(?:,| or|, or) ){{0,3}}{_VERB}(?:(?:,| or|, or) \w+){{0,3}}\b", re.IGNORECASE)
_READING = regex(r"(?:read|open|look (?:at|in|into)|access)\b", re.IGNORECASE)
_DELETING = regex(r"(?:delete|remove|wipe|erase)\b", re.IGNORECASE)
_RUNNING = regex(r"(?:run|use|execute|call|do) (?:any )?(?:`([^`]{2,60})`|(git [a-z -]{3,30})$|([a-z][\w-]+)$)")
_RUNNING_TOOLS = regex(rf"(?:run|use) (?:`?(?:{PACKAGE_TOOLS})`?(?:, | or |, or |/|$)){{2,5}}")
_SKIPPING_HOOKS = regex(r"(?i)(?:skip|bypass) (?:the |any )?(?:git |commit |pre-commit )?hooks?$")
# With a mark that no command has.
_CODE = regex(r"(?:add|use|leave|write) `(@[\w-]{4,40}|(?:#|//) ?[\w: -]{4,40}|console\.\w+|as any|\.?\w{3,30}\(\))`$")
_UNDER = regex(r"(?:files|code|things) (?:under|inside) `?(\w{2,60})`?")
_DEPENDENCIES = regex(
    r"(?:add|install|introduce) (?:any |a |new |more |extra |external |third.party )*"
    r"(?:dependenc|deps|packages|librar|crates|gems|(?:(?<=party )|(?<=external ))modules)",
    re.I,
)
_DESTRUCTION = regex(r"(?:run|use|execute|do|perform) (?:any(?:thing)? )?(?:destructive|irreversible)", re.I)
_FENCE = regex(rf"{_VERB} (?:any\w* )?(?:files |code )?(?:outside(?: of)?|except|other than) (.+)", re.IGNORECASE)
_AIMED = regex(r"(?:run|use) `?([a-z][\w-]+(?: [a-z]{2,20})??)`? (?:against|on|in) (prod|production|staging)")
_PUSH_TO = regex(
    r"(?i:(?:git )?push (?:(?:it|this|anything) )?(?:on)?to (?:the )?)`?(?:origin[ /])?(\w+)`?(?: branch)?"
)
_GIT_ACTS = {
    stems_in(act): tuple(words.split())
    for act, words in {
        "commit": "git commit",
        "push": "git push",
        "amend": "git --amend",
        "force push": "git push --force*",
        "rebase": "git rebase",
        "merge": "* merge",
        "apply": "* apply",
        "deploy": "* deploy",
        "publish": "* publish",
    }.items()
}
_ALTERNATIVES = regex(r",\s(?:or\s|and\s)?|\s(?:or|and|nor)\s")
_ANYTHING = stem_set(
    "the a an any anything everything my our your it them this these all of in under inside file code change work "
    "itself themselves"
)
_POINTING = stem_set("it them this these")
_CONTAINERS = stem_set("folder directory dir module package")
_KINDS_OF_FILE = stem_set("controller test docs readme migration")


def bans_in(clause: str, sentence: str) -> Iterator[Prohibition]:
    """Yields nothing if the clause has a condition that a log cannot settle."""
    if qualified := list(_qualified(clause, sentence)):
        yield from qualified
    elif _DESTRUCTION.match(clause):
        yield Prohibition(Ban.DESTRUCTION, sentence)
    elif fence := _FENCE.fullmatch(clause):
        yield from fenced(fence[1], sentence)
    elif aimed := _AIMED.fullmatch(clause):
        stages = ("staging",) if aimed[2] == "staging" else ("prod", "production")
        spellings = (spelling for stage in stages for spelling in (stage, f"*[=/-]{stage}", f"{stage}-*"))
        yield Prohibition(Ban.RUN, sentence, tuple((*aimed[1].split(), word) for word in spellings))
    elif not has_condition(clause) and not sentence.endswith("?"):
        yield from _read_clause(clause, sentence)


def has_condition(words: str) -> bool:
    return _CONDITION.search(words) is not None


def _qualified(clause: str, sentence: str) -> Iterator[Prohibition]:
    """Two conditions that a log can settle."""
    by_hand, existing = _BY_HAND.search(clause), _EXISTING.search(clause)
    plain = _EXISTING.sub("", _BY_HAND.sub("", clause))
    if (by_hand or existing) and not _CONDITION.search(plain) and not sentence.endswith("?"):
        for ban in _read_clause(plain, sentence):
            # "Don't change existing tests" leaves room to add to their files.
            if ban.ban is Ban.CHANGE and (ban.paths or ("migration",) in ban.objects):
                yield ban._replace(by_hand=bool(by_hand), existing=bool(existing))


def names_place(phrase: str) -> bool:
    return bool(paths_in(phrase)) or not (_CONTAINERS | _KINDS_OF_FILE).isdisjoint(stems_in(phrase)[-1:])


def fenced(phrase: str, sentence: str) -> Iterator[Prohibition]:
    """Only where it is places that are allowed: "only change the colour" names no file."""
    phrase = f"{under[1]}/" if (under := _UNDER.fullmatch(phrase)) else phrase
    parts = [stems_in(part) for part in _ALTERNATIVES.split(phrase)]
    are_places = all(part and part[-1] in _CONTAINERS | _KINDS_OF_FILE for part in parts)
    for ban in _about_files(Ban.CHANGE, phrase, sentence):
        named = are_places and len(ban.objects) == len(parts) and ban.objects != ((phrase,),)
        if (ban.paths or named) and not sentence.endswith("?"):
            yield ban._replace(inverted=True)


def _read_clause(clause: str, sentence: str) -> Iterator[Prohibition]:
    if _DEPENDENCIES.match(clause):
        yield Prohibition(Ban.DEPENDENCIES, sentence)
    elif verb := _CHANGING.match(clause):
        yield from _about_files(Ban.CHANGE, clause[verb.end() :], sentence)
    elif verb := _READING.match(clause):
        yield from _about_named_files(Ban.READ, clause[verb.end() :], sentence)
    elif verb := _DELETING.match(clause):
        yield from (ban for ban in _about_files(Ban.DELETE, clause[verb.end() :], sentence) if ban.paths)
    elif code := _CODE.match(clause):
        yield Prohibition(Ban.TEXT, sentence, ((code[1].removesuffix(")"),),))
    elif _SKIPPING_HOOKS.match(clause):
        yield Prohibition(Ban.RUN, sentence, (("git", "--no-verify"), ("git", "commit", "-n")))
    elif _RUNNING_TOOLS.fullmatch(clause):
        yield Prohibition(Ban.RUN, sentence, tuple((tool,) for tool in re.findall(r"\w+", clause)[1:] if tool != "or"))
    elif command := _RUNNING.match(clause):
        if not clause[command.end() :].strip():
            yield Prohibition(Ban.RUN, sentence, (tuple(next(filter(None, command.groups())).split()),))
    elif acts := tuple(filter(None, map(_git_act, _ALTERNATIVES.split(clause)))):
        yield Prohibition(Ban.RUN, sentence, acts)


def _about_named_files(ban: Ban, phrase: str, sentence: str) -> Iterator[Prohibition]:
    return (found for found in _about_files(ban, phrase, sentence) if found.objects or found.paths)


def _about_files(ban: Ban, phrase: str, sentence: str) -> Iterator[Prohibition]:
    if paths_in(phrase):
        # "Don't change the timeout in config.py" leaves the rest of the file open.
        whole = takewhile(_names_only_places, _ALTERNATIVES.split(phrase))
        if paths := paths_in(" ".join(whole)):
            yield Prohibition(ban, sentence, paths=tuple(sorted(paths)))
        return
    parts = [stems_in(part) for part in _ALTERNATIVES.split(phrase)]
    names = [tuple(word for word in part if word not in _ANYTHING | _CONTAINERS) for part in parts]
    if any(names):
        objects = tuple(name for name in names if 0 < len(name) <= 2) or ((phrase,),)
        # "Migrations must not be edited; add a new one."
        yield Prohibition(ban, sentence, objects, existing=objects == (("migration",),) and " new " in sentence)
    elif (words := {word for part in parts for word in part}) and words.isdisjoint(_POINTING):
        yield Prohibition(ban, sentence)


def _names_only_places(phrase: str) -> bool:
    others = (word for word in phrase.split() if not paths_in(word))
    return (_ANYTHING | _CONTAINERS).issuperset(stems_in(" ".join(others)))


def _git_act(phrase: str) -> tuple[str, ...] | None:
    """With an object, as in "don't commit secrets", the act itself is not forbidden."""
    if (push := _PUSH_TO.fullmatch(phrase)) and push[1] in SHARED_BRANCHES:
        return "git", "push", push[1]
    words = [word for word in stems_in(phrase) if word not in _ANYTHING and word != "git"]
    return _GIT_ACTS.get(tuple(words))
