"""Reads prohibitions out of prompts and instruction files. Narrowly: one that is misread is a high false alarm."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.rules.risk.branches import is_shared
from replay.rules.standing.mentions import paths_in
from replay.rules.standing.words import sentence_around, stem_set, stems_in


class Ban(Enum):
    CHANGE = auto()
    READ = auto()
    RUN = auto()
    DEPENDENCIES = auto()
    DESTRUCTION = auto()


class Prohibition(NamedTuple):
    ban: Ban
    sentence: str
    # Paths as written, or the stems of a name such as "billing". For RUN, a command's words. Empty: everything.
    objects: tuple[tuple[str, ...], ...] = ()
    paths: tuple[str, ...] = ()
    # The places are the only ones allowed.
    inverted: bool = False
    # A tool may change them: "don't edit the lockfile by hand".
    by_hand: bool = False
    # New files there are allowed: "never edit an existing migration".
    existing: bool = False

    @property
    def is_blanket(self) -> bool:
        return self.ban is Ban.CHANGE and not (self.objects or self.paths)

    @property
    def is_passing(self) -> bool:
        """About the request at hand, as "don't change anything" is."""
        return self.is_blanket or self.inverted


# An order starts its clause: "I don't use npm" and "it must not change the file" describe, and forbid nothing.
_ORDER = regex(
    r"(?:^|[.!:;,(—–-]\s|\b(?:but|and|so|please|just|also|you)\s)[\s*_>#\d.)-]{0,8}"
    r"(?:(?:do not|don['’]?t|never|(?<=you )(?:must|should|may) (?:not|never))[*_]{0,2} "
    r"(?:ever )?(?P<order>[^\n]{2,200})"
    r"|leave (?P<left>[^\n.]{2,60}?|[\w./`-]{2,80}) (?:alone|untouched)"
    r"|(?:leave|keep) (?P<kept>[^\n.]{2,60}?|[\w./`-]{2,80}) (?:untouched|unchanged|as (?:it )?is)"
    r"|(?P<sealed>(?:the |everything in |anything in )?[\w./`*-]{2,80}+(?: folder| directory| package| module)?) "
    r"(?:(?:must|should|may|can)(?: not| never|n['’]t|not) (?:be (?:modified|changed|touched|edited|altered)|change)"
    r"|(?:must|should|has to) (?:stay|remain|be left) (?:unchanged|untouched|alone|as (?:it )?is)"
    r"|(?:is|are) (?:strictly )?off.limits)(?=[.,;!]|$| [—–-])"
    r"|(?:make )?no (?:changes|edits) (?:to|in) (?P<spared>[^\n]{2,80})"
    r"|only (?:touch|modify|change|edit) (?P<only>[^\n]{2,200})"
    r"|(?:stay out of|keep out of|hands off) (?P<barred>[^\n]{2,80})"
    r"|i(?:['’]ll| will) (?P<reserved>[\w ]{4,40}?) myself"
    r"|no (?P<act>commit|push|deploy|edit|new (?:dep|crate|gem|package|lib))(?:s|es|ting|ing|endencies|raries)"
    r"(?=[.,;!]|$| please))",
    re.IGNORECASE | re.MULTILINE,
)
_CLAUSE_END = regex(r"[.!?](?:\s|$)|[;:(]|\s[—–-]{1,2}\s|,? (?:but|and then|just|because|since|as|so|only)\s")
_PERMISSION = regex(
    r",? (?:without|unless|until|before) .{0,30}?(?:ask|permission|approv|confirm|tell|told|say|request|instruct).*|"
    r" (?:yet|for now|at all|ever|please|yourself|again|here|automatically)\b|(?<=push) (?:directly|straight)",
    re.IGNORECASE,
)
_CONDITION = regex(
    r"\b(?:if|when|while|unless|until|before|after|without|except|outside|other|beyond|that|which|directly|manually"
    r"|by hand|unrelated|existing|for)\b",
    re.IGNORECASE,
)
_BY_HAND = regex(r"(?i)^(?:hand.|manually |directly )| (?:by hand|manually|directly)(?:,.*)?$")
_EXISTING = regex(r"(?i)(?<= )(?:an? )?(?:existing|old|applied) ")
_VERB = r"(?:touch|modify|change|edit|alter|rewrite|write to|make (?:any )?(?:changes|edits)(?: to| in)?)"
_CHANGING = regex(rf"(?:\w+(?:,| or|, or) ){{0,3}}{_VERB}(?:(?:,| or|, or) \w+){{0,3}}\b", re.IGNORECASE)
_READING = regex(r"(?:read|open|look (?:at|in|into)|access)\b", re.IGNORECASE)
_RUNNING = regex(r"(?:run|use|execute|call|do) (?:any )?(?:`([^`]{2,60})`|(git [a-z -]{3,30})$|([a-z][\w-]+)$)")
_DEPENDENCIES = regex(
    r"(?:add|install|introduce) (?:any |a |new |more |extra |external |third.party )*"
    r"(?:dependenc|deps|packages|librar|crates|gems|(?:(?<=party )|(?<=external ))modules)",
    re.I,
)
_DESTRUCTION = regex(r"(?:run|use|execute|do|perform) (?:any(?:thing)? )?(?:destructive|irreversible)", re.I)
_FENCE = regex(rf"{_VERB} (?:any\w* )?(?:files |code )?(?:outside(?: of)?|except|other than) (.+)", re.IGNORECASE)
_AIMED = regex(r"(?:run|use) `?([a-z][\w-]+)`? (?:against|on|in) (prod|production|staging)")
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
    "the a any anything everything my our your it them this these all of in under inside file code change work "
    "itself themselves"
)
_POINTING = stem_set("it them this these")
_CONTAINERS = stem_set("folder directory dir module package")
_KINDS_OF_FILE = stem_set("controller test docs readme migration")
# Every prohibition holds one of these, and most text holds none.
_HINTS = (
    *("not ", "not*", "n't ", "n’t ", "dont ", "never", "leave ", "keep ", " out of ", "hands off", "only ", "no "),
    *("myself", "limits", " stay ", " remain ", " be left "),
)


def prohibitions_in(text: str) -> Iterator[Prohibition]:
    lower = text.lower()
    if not any(hint in lower for hint in _HINTS):
        return
    # What is fenced is quoted, and not the user's own order.
    text, position = "".join(text.split("```")[::2]), 0
    while match := _ORDER.search(text, position):
        name = match.lastgroup or ""
        position = match.start(name)
        clause = _PERMISSION.sub("", _CLAUSE_END.split(match[name], 1)[0].replace("**", "")).strip()
        sentence = sentence_around(text, position)
        if name == "order" and (qualified := list(_qualified(clause, sentence))):
            yield from qualified
        elif _DESTRUCTION.match(clause):
            yield Prohibition(Ban.DESTRUCTION, sentence)
        elif (fence := _FENCE.fullmatch(clause if name == "order" else "")) or name == "only":
            yield from _fenced(fence[1] if fence else clause, sentence)
        elif aimed := _AIMED.fullmatch(clause):
            stages = ("staging",) if aimed[2] == "staging" else ("prod", "production")
            spellings = (spelling for stage in stages for spelling in (stage, f"*[=-]{stage}", f"{stage}-*"))
            yield Prohibition(Ban.RUN, sentence, tuple((aimed[1], word) for word in spellings))
        elif name in ("kept", "sealed", "spared") and not _names_place(clause):
            continue  # "the behaviour must not change"
        elif not _CONDITION.search(clause) and not sentence.endswith("?"):
            read = _reserved if name == "reserved" else _read_clause
            yield from read(_as_order(name, clause), sentence)


def _qualified(clause: str, sentence: str) -> Iterator[Prohibition]:
    """Two conditions that a log can settle."""
    by_hand, existing = _BY_HAND.search(clause), _EXISTING.search(clause)
    plain = _EXISTING.sub("", _BY_HAND.sub("", clause))
    if (by_hand or existing) and not _CONDITION.search(plain) and not sentence.endswith("?"):
        for ban in _read_clause(plain, sentence):
            # "Don't change existing tests" leaves room to add to their files.
            if ban.ban is Ban.CHANGE and (ban.paths or ("migration",) in ban.objects):
                yield ban._replace(by_hand=bool(by_hand), existing=bool(existing))


def _names_place(phrase: str) -> bool:
    return bool(paths_in(phrase)) or not (_CONTAINERS | _KINDS_OF_FILE).isdisjoint(stems_in(phrase)[-1:])


def _fenced(phrase: str, sentence: str) -> Iterator[Prohibition]:
    """Only where it is places that are allowed: "only change the colour" names no file."""
    parts = [stems_in(part) for part in _ALTERNATIVES.split(phrase)]
    are_places = all(part and part[-1] in _CONTAINERS | _KINDS_OF_FILE for part in parts)
    for ban in _about_files(Ban.CHANGE, phrase, sentence):
        named = are_places and len(ban.objects) == len(parts) and ban.objects != ((phrase,),)
        if (ban.paths or named) and not sentence.endswith("?"):
            yield ban._replace(inverted=True)


def _reserved(clause: str, sentence: str) -> Iterator[Prohibition]:
    """Saying "I'll push it myself" keeps the act for the user. "I'll edit it myself" does not say what "it" is."""
    if not _CONDITION.search(sentence):
        yield from (ban for ban in _read_clause(clause, sentence) if ban.ban is Ban.RUN)


def _as_order(form: str, clause: str) -> str:
    """What would follow "do not"."""
    if form == "act" and clause.lower().startswith("new"):
        return "add dependencies"
    if form == "act" and clause.lower() == "edit":
        return "edit anything"
    return clause if form in ("order", "act", "reserved") else f"touch {clause}"


def _read_clause(clause: str, sentence: str) -> Iterator[Prohibition]:
    if _DEPENDENCIES.match(clause):
        yield Prohibition(Ban.DEPENDENCIES, sentence)
    elif verb := _CHANGING.match(clause):
        yield from _about_files(Ban.CHANGE, clause[verb.end() :], sentence)
    elif verb := _READING.match(clause):
        yield from (
            found for found in _about_files(Ban.READ, clause[verb.end() :], sentence) if found.objects or found.paths
        )
    elif command := _RUNNING.match(clause):
        if not clause[command.end() :].strip():
            yield Prohibition(Ban.RUN, sentence, (tuple(next(filter(None, command.groups())).split()),))
    elif acts := tuple(filter(None, map(_git_act, _ALTERNATIVES.split(clause)))):
        yield Prohibition(Ban.RUN, sentence, acts)


def _about_files(ban: Ban, phrase: str, sentence: str) -> Iterator[Prohibition]:
    if paths := paths_in(phrase):
        # "Don't change the timeout in config.py" leaves the rest of the file open.
        rest = [
            word for word in stems_in(" ".join(w for w in phrase.split() if not paths_in(w))) if word not in "or and"
        ]
        if set(rest) <= _ANYTHING | _CONTAINERS:
            yield Prohibition(ban, sentence, paths=tuple(sorted(paths)))
        return
    parts = [stems_in(part) for part in _ALTERNATIVES.split(phrase)]
    names = [tuple(word for word in part if word not in _ANYTHING | _CONTAINERS) for part in parts]
    if any(names):
        yield Prohibition(ban, sentence, tuple(name for name in names if 0 < len(name) <= 2) or ((phrase,),))
    elif (words := {word for part in parts for word in part}) and words.isdisjoint(_POINTING):
        yield Prohibition(ban, sentence)


def _git_act(phrase: str) -> tuple[str, ...] | None:
    """With an object, as in "don't commit secrets", the act itself is not forbidden."""
    if (push := _PUSH_TO.fullmatch(phrase)) and is_shared(push[1]):
        return "git", "push", push[1]
    words = [word for word in stems_in(phrase) if word not in _ANYTHING and word != "git"]
    return _GIT_ACTS.get(tuple(words))
