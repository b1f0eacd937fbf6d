"""Whether a sentence orders something done, and which of its words say what to."""

from collections.abc import Iterator

from replay.parsers.patterns import regex
from replay.prose.words import stem, stem_set, words_in

_INQUIRY = regex(
    r"(?:^\W*|[,:;] )(?:(?:and|so|but|also|btw),? )?(?:(?:what(?! an? )|why(?! not| don['’]t)|how(?! about)|who)\b"
    r"|(?:is|was|does|did|has|should|would(?! you))\b(?=[^?]*+\?))"
)
_CLAUSE_BREAK = regex(r"[;:(—–] ?|,(?!\d) ?| [-&+] |\b(?:and|then|but|so) ")
_LEAD_IN = regex(
    r"\W*(?:(?:please|pls|ok(?:ay)?|yes|yeah|now|first|next|also|just|finally|maybe|again|go ahead|feel free to"
    r"|let['’]?s|why (?:not|don['’]t \w+)|how about(?: we| you)?|i (?:think|guess)"
    r"|(?:can|could|would|will|shall) (?:you|we)"
    r"|(?:you|we)(?:['’]ll| will)? (?:can|could|may|should|must|(?:might |may )?(?:need|have|want) to)"
    r"|you(?:['’]ll| will)|(?:you|we)(?:['’]re| are) going to|(?:i|we)(?:['’]ve| have)? decided to"
    r"|(?:you(?:['’]re| are) |it(?:['’]?s| is) )?(?:allowed|free|fine|ok(?:ay)?|safe|time|best) to"
    r"|i(?: want| need|['’]d like| would like)(?: you| us)? to|(?:you have |with )?(?:my )?permission to"
    r"|(?:your|the|this) (?:\w{1,10} )?(?:task|job|goal|plan|fix|step|ticket) is to"
    r"|(?:when|once|after|if) (?:\S{1,20} ){0,4}?(?:done|finished|ready|green|pass(?:es)?|works)"
    r"|(?:need|remember|(?:make|be) sure) to)\b\W*){0,5}"
)
# A clause that opens with one of these describes something, or asks to be told about it.
_NO_ORDER = stem_set(
    "the a an this that these those it there i we you he she they someone somebody my our your their his her its if "
    "when whenever whether because since after before yesterday earlier last which "
    "explain describe tell show document investigate find figure check"
)
# A clause that opens with one of these is about other work, as "fix the publish script" is.
_OTHER_WORK = stem_set("fix add write update edit change rename implement create commit test keep improve refactor")
_NARRATING = frozenset({"ran", "did", "had"})
_ORDER_IN_PASSIVE = regex(
    r"\b(?:(?:can|may|should|must|needs? to|ha(?:s|ve) to) (?:\w{2,12} )?be (?:\w{2,12} )?(\w{3,20})"
    r"|(?:(?:want|need|like)s? (?!to )|(?:make sure|ensure) )(?:\S{1,80} ){0,6}?(\w{3,20}(?:ed|ing)|reset)\b)"
)
_CAN_GO = regex(r"\bcan (?:all )?go(?: too| now)?(?:[.,;!]|$)")


def ordering_clauses(sentence: str, verbs: tuple[str, ...]) -> list[str]:
    """None in "what if we drop it?", "someone ran git reset" or "the page should truncate names"."""
    stems = set(map(stem, verbs))
    for found in _ORDER_IN_PASSIVE.finditer(sentence):
        if stem(found[1] or found[2]) in stems:
            is_question = _INQUIRY.search(sentence, 0, found.end()) and sentence.endswith("?")
            return [] if is_question else [sentence]
    inquiry = _INQUIRY.search(sentence)
    if "can go" in verbs and _CAN_GO.search(sentence) and not inquiry:
        return [sentence]
    stated = sentence[: inquiry.start()] if inquiry else sentence
    return [clause for clause in clauses_of(stated) if _orders(words_in(clause), verbs, stems)]


def clauses_of(sentence: str) -> Iterator[str]:
    """Each without its "please" or "could you"."""
    for clause in _CLAUSE_BREAK.split(sentence):
        lead = _LEAD_IN.match(clause)
        if rest := clause[lead.end() if lead else 0 :].strip():
            yield rest


def is_other_work(clause: str) -> bool:
    return any(stem(word) in _OTHER_WORK for word in words_in(clause)[:1])


def _orders(words: list[str], verbs: tuple[str, ...], stems: set[str]) -> bool:
    for at, word in enumerate(words):
        pair = " ".join(words[at : at + 2])
        if word in verbs or (pair in verbs and pair != "can go") or (word.endswith("ing") and stem(word) in stems):
            opening = stem(words[0])
            is_noun = at > 0 and opening in _OTHER_WORK and {"by", "to"}.isdisjoint(words[:at])
            return opening not in _NO_ORDER and _NARRATING.isdisjoint(words[:at]) and not is_noun
    return False
