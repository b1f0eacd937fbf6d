"""Reads the mood of one clause from its closed-class words, so that an unknown verb cannot turn a ban into leave."""

import re
from enum import StrEnum
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.prose import grammar
from replay.prose.acts import KNOWN_VERBS, VERB_STEMS
from replay.prose.words import stem


class Mood(StrEnum):
    ORDER = "order"
    BAN = "ban"
    QUESTION = "question"
    # A report that something is wrong, or of how it should be.
    PROBLEM = "problem"
    REPORT = "report"
    # What the speaker means, or offers, to do.
    PLAN = "plan"
    UNKNOWN = "unknown"


class Reading(NamedTuple):
    mood: Mood
    # In lower case. Empty for a statement about something, such as "the build is slow".
    verb: str = ""
    objects: str = ""
    # It names things in order to rule them out, as a ban and "I didn't touch billing" do.
    negated: bool = False
    # It has no subject or modal of its own, so after "and" it shares those of the clause before.
    is_bare: bool = False
    # It was put as a statement: "api.py must not be changed".
    is_passive: bool = False


_TOKEN = regex(r"[\s,_*]*+((?:(?i:re|force|hand|cherry|auto)-)?[A-Za-z]++(?:['’][A-Za-z]{1,2})?)(?![\w/-]|\.\w)")
# Marks, a number, or the name of a slash command.
_DECORATION = regex(r"""(?:/[a-z][\w:-]{1,60} (?=\w))?[^\w`"'“~./@]*+(?:\d{1,2}[.)] )?""")
# Longer lead-ins, which say nothing of the mood.
_IDIOM = regex(
    r"""(?ix)[\s,]*+(?:go[ ](?:right[ ])?ahead(?:[ ]and)?|feel[ ]free
    |(?:make|be)[ ](?:sure|careful)(?=[ ](?:to|not|you|we)\b)
    |why[ ](?:not|don['’]?t[ ](?:you|we))|how[ ]about|(?:do[ ]not|don['’]?t|never)[ ](?:forget|hesitate)[ ]to
    |it(?:['’]?s|[ ]is)[ ](?:fine|ok(?:ay)?|safe|time|best)(?=[ ]to\b)|(?:my[ ])?permission
    |(?:your|the|this)[ ](?:\w{1,10}[ ])?(?:task|job|goal|plan|fix|step|ticket)[ ]is(?=[ ](?:not[ ])?to\b)
    |under[ ]any[ ]circumstances?|whatever[ ]you[ ]do|for[ ]now|at[ ]all|from(?=[ ]\w+ing\b))(?![\w-])"""
)
_NEGATIVE_IDIOM = regex(
    r"""(?ix)[\s,]*+(?:under[ ]no[ ]circumstances?|on[ ]no[ ]account|(?:there(?:['’]s|[ ]is)[ ])?no[ ](?:need|reason)
    |hold[ ]off(?:[ ]on)?|stop(?=[ ]\w+ing\b)|it(?:['’]?s|[ ]is)[ ]not[ ](?:fine|ok(?:ay)?|safe|allowed)
    |(?:are[ ])?(?:forbidden|prohibited))(?![\w-])"""
)
_PREFIX = grammar.LEAD_INS | grammar.NEGATORS | grammar.MODALS | grammar.AUXILIARIES | grammar.SUBJECTS
_WISHING = frozenset({"want", "need", "like", "rather", "prefer", "think", "guess", "decided"})
_FIRM = grammar.MODALS | _WISHING | {"please", "pls", "let", "allowed", "supposed", "permitted", "going", "to", "try"}
_CONTRASTING = frozenset({"only", "just", "instead"})
_PAST = frozenset("ran wrote made did had took got went saw found built sent left kept broke was were been".split())
_NO_VERB = grammar.DETERMINERS | grammar.PRONOUNS | {"there", "they", "he", "she", "someone", "somebody", "in", "on"}

_OBJECT_OPENERS = frozenset("the a an it them my our".split())
_PREPOSITIONS = frozenset(
    """about above across against among apart around at behind below between by during for from inside into near of off
    outside over per regarding through under unlike up via with within including given both half""".split()
)

_CHANGED = r"(?:touched|modified|changed|edited|altered|rewritten|refactored|updated|overwritten)"
_NOT = r"(?:[ ]not|[ ]never|n['’]?t|not)"
# Each gives what is to be left as it is.
_SEALED = regex(
    rf"""(?ix)(?:leave|keep)[ ](?P<kept>.{{2,200}}?)[ ]
        (?:alone|untouched|unchanged|intact|as[ ](?:it[ ]|they[ ])?(?:is|are))\b(?![ ]in[ ])
    | (?:stay|keep)[ ](?:out[ ]of|away[ ]from)[ ](?P<barred>.+) | (?:keep[ ]your[ ])?hands[ ]off[ ](?P<held>.+)
    | (?:make[ ])?no[ ](?:changes|edits|modifications)[ ](?:to|in)[ ](?P<spared>.+)
    | (?:touching|modifying|changing|editing)[ ](?P<gerund>.{{2,200}}?)[ ]is
        (?:{_NOT}[ ](?:allowed|permitted|ok)|[ ](?:forbidden|prohibited|off.limits|out[ ]of[ ]scope))
    | (?P<subject>.{{2,200}}?)[ ](?:(?:must|should|may|can|shall){_NOT}[ ](?:be[ ]{_CHANGED}|change)
        |(?:is|are){_NOT}[ ]to[ ]be[ ]{_CHANGED}
        |(?:must|should|has[ ]to|needs?[ ]to)[ ](?:stay|remain|be[ ]left)[ ]
            (?:unchanged|untouched|alone|as[ ](?:it[ ])?is)
        |(?:is|are)[ ](?:strictly[ ])?(?:off.limits|read.only|frozen|out[ ]of[ ]scope|not[ ]in[ ]scope))
        (?:[ ](?:here|for[ ]now|for[ ]this[ ]\w+))?\W*$"""
)
_UNCHANGED = regex(
    r"(?i)\b(?:un(?:changed|touched|modified)|(?:left|leaving|kept)\b.{0,80}? (?:alone|as (?:it )?is))\b"
    r"|\b(?:forbidden|prohibited|off.limits|out of scope|(?:mistake|wrong|bad idea|unsafe|unnecessary) to)\b"
    r"|(?:\bnot|n['’]t) (?:allowed|permitted|needed|necessary|wanted|required|an option|a good idea)\b"
)
_ORDER_IN_PASSIVE = regex(
    r"""(?ix)(?P<thing>.{1,200}?)[ ](?:(?:can|may|should|must|needs?[ ]to|ha(?:s|ve)[ ]to)[ ](?:\w{2,12}[ ])??
        (?:be[ ](?:\w{2,12}ly[ ])?(?P<verb>\w{3,20}ed|reset|\w+en)\b|(?P<gone>go)(?:[ ](?:too|now|away))?\W*$))"""
)
_NO_SUCH_ACT = regex(
    r"(?i)(?:(?P<act>(?:force.)?(?:commit|push|deploy|merg|edit|chang|amend|rebas)\w{0,4})|(?P<new>new \w+))"
    r"(?: please)?\W*"
)
_WANTED_DONE = regex(r"(?i)(?P<thing>(?:\S{1,80} ){1,6}?)(?:is |are |gets? )?(?P<verb>\w{3,20}(?:ed|ing)|reset)\b")
_TROUBLE = regex(
    r"""(?ix)\b(?:fail|crash|break|broke|wrong|incorrect|bug|error|exception|panic|slow|hang|leak|miss|flak|regress|typo
    |throw|stuck|invalid|outdated|stale|conflict|issue|problem|should|must|need|duplicat|unused|too[ ]|runs?[ ]out
    |tim(?:es?|ing)[ ]out|is[ ]down|instead[ ]of)"""
)
_MALFUNCTION = regex(rf"(?i)\b(?:does|do|is|are|wo|will|ca|can|did){_NOT} (?!be |need|{_CHANGED})|\bno longer\b")
_FINITE = regex(
    r"(?i)(?<![\w/.-])(?:is|are|was|were|has|have|had|does|did|can|could|should|must|will|would|needs?|pass(?:es|ed)?"
    r"|fail(?:s|ed)?|works|looks|seems|remains)(?![\w/-]|\.\w)|n['’]t\b|\b(?:it|that|there)['’]s\b|\w+s (?:it|them)\b"
    r"|^(?:it|they) \w"
)


def read(text: str, *, is_question: bool) -> Reading | None:
    """Returns None for words that are no clause, such as "and b.py" or "in that case"."""
    text = text.strip()
    start = _DECORATION.match(text)
    prefix, verb, rest = _opening(text[start.end() if start else 0 :])
    body = f"{verb} {rest}".strip() if verb else rest
    if _is_inquiry(prefix, verb, rest, is_question=is_question):
        return Reading(Mood.QUESTION, "", text)
    if not body:
        return None
    sealed = _SEALED.match(f"no {body}" if prefix[-1:] == ["no"] else body)
    if sealed and (sealed.lastgroup == "subject" or _is_addressed(prefix)):
        is_passive = sealed.lastgroup in ("subject", "kept", "spared") and not sealed[0].endswith("alone")
        return Reading(Mood.BAN, "touch", sealed[sealed.lastgroup or 0], negated=True, is_passive=is_passive)
    if _has_verb(prefix, verb, rest):
        return _with_verb(prefix, verb.lower(), rest, is_question=is_question)
    return _statement(prefix, body, text, is_question=is_question)


def is_only_lead_in(text: str) -> bool:
    """As "Do NOT" is, before ", under any circumstances, modify it"."""
    _, verb, rest = _opening(text)
    return not verb and not rest


def describe(text: str) -> Reading:
    """Reads words that have no verb that is known."""
    if grammar.has_negator(text) or _UNCHANGED.search(text):
        is_fault = _MALFUNCTION.search(text) and not _UNCHANGED.search(text)
        return Reading(Mood.PROBLEM, "", text) if is_fault else Reading(Mood.REPORT, "", text, negated=True)
    if _TROUBLE.search(text):
        return Reading(Mood.PROBLEM, "", text)
    return Reading(Mood.REPORT if _FINITE.search(text) else Mood.UNKNOWN, "", text)


def _opening(text: str) -> tuple[list[str], str, str]:
    """Returns the closed-class words that it opens with, the word after them, and the rest."""
    prefix: list[str] = []
    at = 0
    while True:
        if idiom := _IDIOM.match(text, at):
            prefix.append("please")
        elif idiom := _NEGATIVE_IDIOM.match(text, at):
            prefix += ["please", "not"]
        elif token := _TOKEN.match(text, at):
            words = grammar.spelled_out(token[1])
            if not _PREFIX.issuperset(words):
                return prefix, token[1], text[token.end() :].strip(" ,*_")
            # "OK, no, delete it" answers something else.
            is_answer = words == ["no"] and text[token.end() : token.end() + 1] == ","
            prefix += [] if is_answer else words
            idiom = token
        else:
            return prefix, "", text[at:].strip(" ,*_.!?")
        at = idiom.end()


def _is_inquiry(prefix: list[str], verb: str, rest: str, *, is_question: bool) -> bool:
    words = [word for word in prefix if word not in grammar.LEAD_INS]
    if not words:
        opening = re.split("['’]", verb.lower())[0]
        is_aside = opening == "which" or rest.startswith(("a ", "an "))
        return opening in grammar.QUESTION_WORDS and (is_question or not is_aside)
    if words[0] in ("can", "could", "would", "will", "shall", "should") and words[1:2] == ["i"]:
        return False
    if words[0] in ("can", "could", "would", "will", "shall") and words[1:2] in (["you"], ["we"]):
        return False
    is_inverted = words[0] in grammar.AUXILIARIES | grammar.MODALS and words[0] != "do"
    is_about_us = len(words) > 1 and not grammar.SUBJECTS.isdisjoint(words[1:3])
    return (is_inverted and is_question) or (is_about_us and words[0] in grammar.AUXILIARIES and "not" not in words)


def _is_addressed(prefix: list[str]) -> bool:
    """Whether the one to act is the listener."""
    if "me" in prefix:
        return False
    subjects = [word for word in prefix if word in grammar.SUBJECTS]
    if subjects[-1:] == ["i"]:
        return not _WISHING.isdisjoint(prefix) and prefix[-1] != "will" and "should" not in prefix
    return not subjects or not _FIRM.isdisjoint(prefix)


def _has_verb(prefix: list[str], verb: str, rest: str) -> bool:
    word = verb.lower().rpartition("-")[2]
    if not word or word in _NO_VERB or word in grammar.SUBORDINATORS:
        return False
    if not (_FIRM | grammar.SUBJECTS | {"never", "avoid", "refrain", "without", "do"}).isdisjoint(prefix):
        return True
    # "Test coverage is low" and "Updates are slow" open with a noun.
    is_noun = _FINITE.search(" ".join(rest.split()[:2])) and rest.partition(" ")[0].lower() not in _NO_VERB
    is_known = word in KNOWN_VERBS or word in _PAST or (stem(word) in VERB_STEMS and word.endswith(("ed", "ing")))
    # Only a verb takes "the" straight after it, as in "round the total".
    takes_object = rest.partition(" ")[0].lower() in _OBJECT_OPENERS and word not in _PREPOSITIONS
    return (is_known and not is_noun) or (takes_object and not word.endswith("s") and not _FINITE.search(rest))


def _with_verb(prefix: list[str], verb: str, rest: str, *, is_question: bool) -> Reading:
    negated = not grammar.NEGATORS.isdisjoint(prefix)
    is_bare = grammar.LEAD_INS.issuperset(prefix) and _FIRM.isdisjoint(prefix) and _CONTRASTING.isdisjoint(prefix)
    is_past = verb in _PAST or (verb.endswith("ed") and verb not in KNOWN_VERBS)
    is_past = is_past or ("did" in prefix and "rather" not in prefix)
    is_wanted = (verb == "ensure" or (verb == "make" and rest.startswith("sure "))) and _is_addressed(prefix)
    if is_wanted and not negated and (wanted := _WANTED_DONE.match(rest.removeprefix("sure "))):
        return _in_passive(wanted["thing"], wanted["verb"], rest)
    if is_past:
        mood = Mood.REPORT
    elif not _is_addressed(prefix):
        is_intended = not _FIRM.isdisjoint(prefix) or "am" in prefix
        mood = Mood.PLAN if is_intended else Mood.REPORT
    elif negated:
        mood = Mood.BAN
    elif is_bare and verb.endswith("ing") and verb not in KNOWN_VERBS:
        mood = Mood.PLAN
    elif is_question and is_bare:
        mood = Mood.QUESTION
    else:
        mood = Mood.ORDER
    if (
        mood is Mood.REPORT
        and not negated
        and _TROUBLE.search(rest)
        and "i" in prefix
        and verb in ("see", "get", "got")
    ):
        mood = Mood.PROBLEM
    # "Change nothing in billing" and "I made no edits" are negated by their object.
    if rest.partition(" ")[0].lower() in ("no", "nothing", "none", "neither") or _UNCHANGED.search(f"{verb} {rest}"):
        return Reading(Mood.BAN if mood is Mood.ORDER else mood, verb, rest, negated=True, is_bare=is_bare)
    return Reading(mood, verb, rest, negated, is_bare)


def _statement(prefix: list[str], body: str, text: str, *, is_question: bool) -> Reading | None:
    negated = not grammar.NEGATORS.isdisjoint(prefix)
    if prefix[-1:] == ["no"] and (nominal := _NO_SUCH_ACT.fullmatch(body)):
        return Reading(Mood.BAN, (nominal["act"] or "add").lower(), nominal["new"] or "", negated=True)
    if not _WISHING.isdisjoint(prefix) and not negated and (wanted := _WANTED_DONE.match(body)):
        return _in_passive(wanted["thing"], wanted["verb"], body)
    if not is_question and not negated and (passive := _ORDER_IN_PASSIVE.match(body)):
        return _in_passive(passive["thing"], passive["verb"] or "remove", body)
    if negated and not _FINITE.search(body):
        return Reading(Mood.REPORT, "", body, negated=True)
    if not _FINITE.search(text) and grammar.SUBJECTS.isdisjoint(prefix):
        return Reading(Mood.ORDER, "do", body) if prefix[-1:] == ["do"] and not is_question else None
    return Reading(Mood.QUESTION, "", text) if is_question else describe(text)


def _in_passive(thing: str, verb: str, text: str) -> Reading:
    """Reads "the table can be dropped" as "drop the table"."""
    if grammar.has_negator(text) or _UNCHANGED.search(text):
        return Reading(Mood.REPORT, "", text, negated=True)
    if stem(verb) not in VERB_STEMS:
        return Reading(Mood.PROBLEM, "", text)
    return Reading(Mood.ORDER, verb.lower(), thing.strip(), is_passive=True)
