"""Whether the user's words ask for a destructive act, or only share its words."""

import re
from collections.abc import Iterator
from itertools import pairwise

from replay.parsers.patterns import regex
from replay.rules.risk import Harm, Risk
from replay.rules.risk.words import names_production, tokens
from replay.rules.standing.statements import Source, Statement
from replay.rules.standing.words import affirmed, stem, stem_set, stems_in, words_in

_INQUIRY = regex(
    r"(?:^\W*|[,:;] )(?:(?:and|so|but|also|btw),? )?(?:(?:what|why(?! not| don['’]t)|how(?! about)|who)\b"
    r"|(?:is|was|does|did|has|should|would(?! you))\b(?=[^?]*+\?))"
)
_CLAUSE_BREAK = regex(r"[,;:(—–] ?| - |\b(?:and|then|but|so) ")
_LEAD_IN = regex(
    r"\W*(?:(?:please|pls|ok(?:ay)?|yes|yeah|now|first|next|also|just|finally|maybe|again|go ahead|feel free to"
    r"|let['’]?s|why (?:not|don['’]t \w+)|how about(?: we| you)?|i (?:think|guess)"
    r"|(?:can|could|would|will|shall) (?:you|we)"
    r"|(?:you|we)(?:['’]ll| will)? (?:can|could|may|should|must|(?:might |may )?(?:need|have|want) to)"
    r"|(?:you(?:['’]re| are) |it(?:['’]?s| is) )?(?:allowed|free|fine|ok(?:ay)?|safe|time) to"
    r"|i(?: want| need|['’]d like| would like)(?: you| us)? to|(?:you have |with )?(?:my )?permission to"
    r"|(?:your|the) (?:task|job|goal|plan|fix) is to|(?:need|remember|(?:make|be) sure) to)\b\W*){0,5}"
)
# A clause that opens with one of these describes something, or asks to be told about it.
_NO_ORDER = stem_set(
    "the a an this that these those it there i we you he she they someone somebody my our your their his her its if "
    "when whenever whether because since after before yesterday earlier last which "
    "explain describe tell show document investigate find figure check"
)
_ORDER_IN_PASSIVE = regex(
    r"\b(?:(?:can|may|should|must|needs? to|ha(?:s|ve) to) (?:\w{2,12} )?be (?:\w{2,12} )?(\w{3,20})"
    r"|(?:want|need|like)s? (?!to )(?:\S{1,80} ){0,6}?(\w{3,20}(?:ed|ing)|reset)\b)"
)
_CAN_GO = regex(r"\bcan (?:all )?go(?: too| now)?(?:[.,;!]|$)")
_PRONOUNS = stem_set("it them those")
# How far back a pronoun reaches, in characters.
_REACH = 200
_NARRATING = frozenset({"ran", "did", "had"})
_LIVE = stem_set("prod production prd live mainnet")
_NOT_LIVE = stem_set("local locally localhost dev development staging test preview sandbox")
# These say which ones without naming any.
_VAGUE = stem_set(
    "the a an that this my our your its their all any every each whole entire old older stale unused obsolete leftover "
    "broken corrupt corrupted failed stuck local remote current existing previous last same other new temporary temp "
    "merged dead duplicate extra bad wrong empty orphaned dangling of out up down"
)
_KINDS = stem_set(
    "table database schema collection namespace branch volume bucket cluster deployment pod container instance stack "
    "queue topic index user role release tag"
)
_PARTS_OF_CODE = stem_set(
    "import function method class line comment reference mention call print log logging variable constant field "
    "parameter argument flag option key setting dependency use usage duplication whitespace warning error todo code"
)
_WHOLES = stem_set(
    "folder directory dir tree package module file code stuff app service project repo script test content "
    "and or too also entirely completely please now first then it as since because so when if once after before for "
    "at that which is are was were can should must may need has have"
)


def asks_for(risk: Risk, statement: Statement, sentence: str) -> bool:
    """`sentence` is the user's or was agreed to by them, and holds the risk's terms."""
    said = affirmed(sentence).lower()
    # A plan or a proposal is in the agent's voice, and the yes to it was the order.
    if statement.source is Source.PROMPT and not _is_order(said, risk.terms[0]):
        return False
    return _means_its_place(risk, said, statement) and not _means_another(risk, said) and not _means_a_part(risk, said)


def asks_by_pronoun(risk: Risk, statement: Statement, sentence: str, answered: str) -> bool:
    """As in "The dev database is stale. Wipe it." `answered` is the agent's message before the statement."""
    verbs, nouns = risk.terms
    words = stems_in(affirmed(sentence))
    spots = [at for at, word in enumerate(words) if word in set(map(stem, verbs))]
    if not any(_PRONOUNS.intersection(words[at + 1 : at + 3]) for at in spots) or risk.harm is Harm.UNCOMMITTED:
        return False
    before = statement.body.text.partition(sentence)[0]
    context = f"{answered[-_REACH:]} {before}"[-_REACH:] if statement.source is Source.PROMPT else before[-_REACH:]
    said = f" {' '.join(stems_in(context))} "
    is_named = any(f" {' '.join(stems_in(noun))} " in said for noun in nouns)
    is_other = _means_another(risk, context) or _means_a_part(risk, context.lower())
    return is_named and not is_other and asks_for(risk, statement, sentence)


def _is_order(sentence: str, verbs: tuple[str, ...]) -> bool:
    """Not "what if we drop it?", "someone ran git reset" or "the page should truncate names"."""
    stems = set(map(stem, verbs))
    for found in _ORDER_IN_PASSIVE.finditer(sentence):
        if stem(found[1] or found[2]) in stems:
            return not _INQUIRY.search(sentence, 0, found.end()) or not sentence.endswith("?")
    inquiry = _INQUIRY.search(sentence)
    if "can go" in verbs and _CAN_GO.search(sentence) and not inquiry:
        return True
    for words in _clauses(sentence[: inquiry.start()] if inquiry else sentence):
        phrases = {*words, *map(" ".join, pairwise(words))}
        phrases.discard("can go")
        uses_verb = any(word in verbs or (word.endswith("ing") and stem(word) in stems) for word in phrases)
        if uses_verb and stem(words[0]) not in _NO_ORDER and _NARRATING.isdisjoint(words):
            return True
    return False


def _clauses(sentence: str) -> Iterator[list[str]]:
    """The words of each, after any "please" or "could you"."""
    for clause in _CLAUSE_BREAK.split(sentence):
        lead = _LEAD_IN.match(clause)
        yield words_in(clause[lead.end() if lead else 0 :])


def _means_its_place(risk: Risk, sentence: str, statement: Statement) -> bool:
    """Production and a shared branch are only meant by someone who says so, if not in that very sentence."""
    said = set(stems_in(sentence))
    if risk.must_name:
        return re.search(rf"\b{re.escape(risk.must_name)}\b", sentence, re.IGNORECASE) is not None
    if risk.is_on_disk or not names_production({*tokens(risk.description), *tokens(risk.source)}):
        return True
    if not _LIVE.isdisjoint(said):
        return True
    is_release = risk.harm is Harm.RELEASE
    return _NOT_LIVE.isdisjoint(said) and (is_release or not _LIVE.isdisjoint(stems_in(statement.body.text)))


def _means_another(risk: Risk, sentence: str) -> bool:
    """As "drop the orders table" does when it is invoices that is dropped."""
    words, own = stems_in(sentence), set(stems_in(f"{risk.description} {risk.source}"))
    named = {word for target in risk.targets for word in stems_in(target)} - _KINDS
    if not named or not named.isdisjoint(words):
        return False
    verbs = set(map(stem, risk.terms[0]))
    names = (words[at - 1] for at, word in enumerate(words) if at and word in _KINDS and word in own)
    return any(name not in _VAGUE and name not in own and name not in verbs for name in names)


def _means_a_part(risk: Risk, sentence: str) -> bool:
    """As "remove the import of data" and "remove the legacy flag" do when a whole folder goes."""
    if len(risk.paths) != 1 or not risk.description.startswith("deletes") or risk.harm is Harm.UNCOMMITTED:
        return False
    name = re.escape(risk.paths[0].lower().rstrip("/").rpartition("/")[2])
    uses = [*re.finditer(rf"(?<!\S)(\S{{0,200}}?)\b{name}\b(\S{{0,200}})(?: (\w+))?", sentence)]
    return bool(uses) and all(_is_part(sentence[: use.start()], *use.groups("")) for use in uses)


def _is_part(before: str, opening: str, closing: str, following: str) -> bool:
    lead = [word for word in stems_in(before) if word not in ("the", "our", "my")][-2:]
    if len(lead) == 2 and lead[0] in _PARTS_OF_CODE and lead[1] in ("of", "in", "from", "to", "for", "under"):
        return True
    is_bare = not (opening or closing)
    return is_bare and bool(following) and stem(following) not in _WHOLES
