"""Reads prohibitions out of prompts and instruction files. Narrowly: one that is misread is a high false alarm."""

import re
from collections.abc import Iterator

from replay.parsers.patterns import regex
from replay.prose.words import sentence_around, stem
from replay.standing.bans import PACKAGE_TOOLS, Ban, Prohibition, bans_in, fenced, has_condition, names_place
from replay.standing.mentions import paths_in

# An order starts its clause: "I don't use npm" and "it must not change the file" describe, and forbid nothing.
_ORDER = regex(
    r"(?:^|[.!:;,(—–-]\s|\b(?:but|and|so|please|just|also|you)\s)[\s*_>#\d.)-]{0,8}"
    r"(?:(?:do not|don['’]?t|never|(?<=you )(?:must|should|may) (?:not|never))[*_]{0,2} "
    r"(?:ever )?(?P<order>[^\n]{2,200})"
    r"|leave (?P<left>[^\n.]{2,60}?|[\w./`-]{2,80}) (?:alone|untouched)"
    r"|(?:leave|keep) (?P<kept>[^\n.]{2,60}?|[\w./`-]{2,80}) (?:untouched|unchanged|as (?:it )?is)(?! in )"
    r"|(?P<sealed>(?:the |everything in |anything in )?[\w./`*-]{2,80}+(?: folder| directory| package| module)?) "
    r"(?:(?:must|should|may|can)(?: not| never|n['’]t|not) (?:be (?:modified|changed|touched|edited|altered)|change)"
    r"|(?:must|should|has to) (?:stay|remain|be left) (?:unchanged|untouched|alone|as (?:it )?is)"
    r"|(?:is|are) (?:strictly )?off.limits)(?=[.,;!]|$| [—–-])"
    r"|(?:make )?no (?:changes|edits) (?:to|in) (?P<spared>[^\n]{2,80})"
    r"|(?:always )?(?:ask|check with me)(?: me| first)? before (?P<asking>[^\n]{2,200})"
    rf"|(?:always )?use `?\w{{2,8}}`?(?: for \w+)?(?:, not|, never| instead of| \(not) "
    rf"(?P<rival>`?(?:{PACKAGE_TOOLS})\b[^\n)]{{0,40}})"
    r"|only (?:touch|modify|change|edit) (?P<only>[^\n]{2,200})"
    r"|(?:stay out of|keep out of|(?:keep your )?hands off) (?P<barred>[^\n]{2,80})"
    r"|i(?:['’]ll| will) (?P<reserved>[\w ]{4,40}?) myself"
    r"|no (?P<act>commit|push|deploy|edit|new (?:dep|crate|gem|package|lib))(?:s|es|ting|ing|endencies|raries)"
    r"(?=[.,;!]|$| please))",
    re.IGNORECASE | re.MULTILINE,
)
_CLAUSE_END = regex(r"[.!?](?:\s|$)|[;:]|\((?!\))|\s[—–-]{1,2}\s|,? (?:but|and then|just|because|since|as|so|only)\s")
_PERMISSION = regex(
    r",? (?:without|unless|until|before) .{0,30}?(?:ask|permission|approv|confirm|tell|told|say|request|instruct).*|"
    r" (?:yet|for now|at all|ever|please|yourself|again|here|automatically)\b|(?<=push) (?:directly|straight)",
    re.IGNORECASE,
)
_ASKED_ABOUT = "add install commit push deploy publish merge run change edit modify touch"
_BY_STEM = {stem(verb): verb for verb in _ASKED_ABOUT.split()}
_SUBJECT = regex(
    r"(?i)[\W_]{0,6}?(?:(?:the |all )?(?:files|code|everything|anything) (?:in|under) |the )?(`?[\w./*-]{2,80}+`?) "
    r"(?:folder |directory )?(?:is|are|holds?|contains?|comes?|gets?) (?!the (?:source|input|entry))"
    r"(?:[^.!?]|\.(?=\w)){2,100}+[.!]? ?"
)
# A bare "do not" is meant whatever leads up to it. The milder forms are not.
_HEDGING = regex(
    r"(?i)\W*(?:if|when(?! (?:you['’]re |you are )?(?:done|finished))|unless|for(?! now)"
    r"|in(?= \S{1,80}/)|apart|aside|other|don['’]t|do not|never)\b"
)
# "The wizard should ask before committing" and "no changes to api.py, but it crashes" are not addressed to the agent.
_DESCRIBING = regex(r"(?i)(?<!you )\b(?:should|must|say)\b|^\W*(?:add|make|implement) ")
_CONTRAST = regex(r"(?i)\b(?:but|yet) (?:it|they|now|\w{1,20} says)\b")
_STATEMENTS, _PREFERENCES = ("kept", "sealed", "spared"), ("asking", "rival")
_DERIVED = regex(r"\b(?:comes?|generated|built|compiled|copied|vendored) (?:from|by)\b")
_PRONOUN = regex(r"\b(?:it|them)\b")
_REACH = 200
# Every prohibition holds one of these, and most text holds none.
_HINTS = (
    *("not ", "not*", "n't ", "n’t ", "dont ", "never", "leave ", "keep ", " out of ", "hands off", "only ", "no "),
    *("myself", "limits", " stay ", " remain ", " be left ", " before ", " instead of "),
)


def prohibitions_in(text: str) -> Iterator[Prohibition]:
    lower = text.lower()
    if not any(hint in lower for hint in _HINTS):
        return
    # What is fenced is quoted, and not the user's own order.
    text, position = "".join(text.split("```")[::2]), 0
    while match := _ORDER.search(text, position):
        form = match.lastgroup or ""
        start = match.start(form)
        # The rest of the line may hold another order.
        position = start + 1
        clause = _PERMISSION.sub("", _CLAUSE_END.split(match[form], 1)[0].replace("**", "")).strip()
        sentence = sentence_around(text, start)
        if _is_hedged(form, sentence.partition(match[form][:20])[0], sentence):
            continue
        if form == "only":
            yield from fenced(clause, sentence)
        elif form == "reserved":
            yield from _reserved(clause, sentence)
        elif form not in _STATEMENTS or names_place(clause):  # not "the behaviour must not change"
            bans = bans_in(_with_subject(_as_order(form, clause), text, match.start()), sentence)
            yield from (ban._replace(mild=form in _PREFERENCES) for ban in bans)


def _is_hedged(form: str, before: str, sentence: str) -> bool:
    if form in _PREFERENCES and _DESCRIBING.search(before):
        return True
    if form in _STATEMENTS and _CONTRAST.search(sentence):
        return True
    return form in (*_STATEMENTS, *_PREFERENCES) and _HEDGING.match(before) is not None


def _reserved(clause: str, sentence: str) -> Iterator[Prohibition]:
    """Saying "I'll push it myself" keeps the act for the user. "I'll edit it myself" does not say what "it" is."""
    if not has_condition(sentence):
        yield from (ban for ban in bans_in(clause, sentence) if ban.ban is Ban.RUN)


def _as_order(form: str, clause: str) -> str:
    """What would follow "do not"."""
    if form == "act" and clause.lower().startswith("new"):
        return "add dependencies"
    if form == "act" and clause.lower() == "edit":
        return "edit anything"
    if form == "asking":
        verb, space, rest = clause.removeprefix("you ").partition(" ")
        return _BY_STEM.get(stem(verb), verb) + space + rest
    return clause if form in ("order", "act") else f"{'use' if form == 'rival' else 'touch'} {clause}"


def _with_subject(clause: str, text: str, start: int) -> str:
    """In "gen/ is generated. Never edit it", the pronoun stands for the path that the line began with."""
    subject = _SUBJECT.fullmatch(text[max(0, start - _REACH) : start].rpartition("\n")[2])
    if not subject or not paths_in(subject[1]):
        return clause
    # Where a second file is named, "it" is only clear if the first is made from that one.
    is_clear = len(paths_in(subject[0])) == 1 or _DERIVED.search(subject[0])
    return _PRONOUN.sub(lambda _: subject[1], clause, count=1) if is_clear else clause
