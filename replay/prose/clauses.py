"""Splits a sentence into clauses, each with a mood, a verb and objects."""

from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.prose import grammar
from replay.prose.moods import Mood, Reading, describe, is_only_lead_in, read
from replay.prose.sentences import Sentence


class Clause(Struct):
    """The first four fields mean what they do on `Reading`."""

    mood: Mood
    verb: str
    objects: str
    negated: bool
    # As written, with any words that lead up to it.
    text: str
    # Where it starts in its sentence, after those words.
    start: int = 0
    # What limits it: "if the tests fail", "in frontend/".
    condition: str = ""
    is_passive: bool = False
    # It is a condition or a reason of another clause.
    is_subordinate: bool = False

    @property
    def asks(self) -> bool:
        """Whether it calls for work, when it is the user who says it."""
        return self.mood in (Mood.ORDER, Mood.PROBLEM)


_LISTING = frozenset({",", "and", "or", "nor", "&", "+"})
_LABELLING = frozenset({":", "-", "--", "—", "–"})
_EXCLUDING = frozenset({"without", "instead of", "rather than", "except", "other than", "but not", "and not", ", not"})
# Code is matched first, so that nothing inside it is taken for a joint.
_JOINT = regex(
    r"""(?ix) `[^`]{1,200}`
    | ,?\s(?P<word>(?:but|and)[ ]not(?![ ]to\b)|and|or|nor|but|then|so|because|since|if|when|unless|until|after
        |before|once|while|without|instead[ ]of|rather[ ]than|except|other[ ]than|&|\+)\s
    | (?P<not>,[ ]not)\s | (?P<mark>[,;:])\s | \s?(?P<dash>[—–]|\s--?\s|(?<=\s)\(|\)(?=[\s,]))\s?"""
)
# A condition that a request follows with no comma: "when you're done push it", "before we go can you push?".
_READY = regex(
    r"""(?ix)((?:when|once|after|if)[ ](?:\S{1,20}[ ]){0,4}?(?:done|finished|ready|green|pass(?:es)?|works)
    | (?:just[ ])?(?:before|while|after|once|when)(?:[ ][\w']{1,20}){1,5}?(?=[ ](?:can|could)[ ](?:we|you)[ ]))
    [ ](?=\w)"""
)
_RELATIVE = regex(r"\b(?:that|which) \w+s\b")
_EXCLUDING_HEADING = regex(r"(?i)out.of.scope|non.?goals?|off.limits|\bnot (?:doing|in scope|included)|\bdon['’]?ts\b")


@lru_cache(maxsize=1024)
def clauses_of(sentence: Sentence) -> tuple[Clause, ...]:
    text = sentence.text
    if grammar.has_foreign_negator(text):
        return (Clause(Mood.UNKNOWN, "", text, True, text),)
    lead = _governing(sentence.lead)
    if lead and lead.negated:
        return (_under_ban(lead, text),)
    if sentence.quoted:
        mood = Mood.PROBLEM if describe(text).mood is Mood.PROBLEM else Mood.REPORT
        return (Clause(mood, "", text, False, text),)
    clauses = _Splitter(text).clauses()
    if lead and lead.verb and clauses and not clauses[0].verb and not clauses[0].negated:
        clauses[0].mood, clauses[0].verb = lead.mood, lead.verb
    return tuple(clauses)


def affirmed(sentence: Sentence) -> str:
    """Returns it without clauses such as "don't touch billing", which name a thing in order to rule it out."""
    return ", ".join(clause.text for clause in clauses_of(sentence) if not clause.negated)


def _governing(lead: str) -> Clause | None:
    """Returns the clause that the items of a list complete, as in "Do not touch:"."""
    if not lead:
        return None
    if _EXCLUDING_HEADING.search(lead):
        return Clause(Mood.REPORT, "", "", True, lead)
    *_, last = clauses_of(Sentence(lead.rstrip(":"))) or (None,)
    if last and last.negated and last.mood is not Mood.BAN:
        # "Never:" governs its list, and "The build does not start:" does not.
        return last if is_only_lead_in(lead.rstrip(":")) else None
    return last if lead.endswith(":") or (last and last.negated) else None


def _under_ban(lead: Clause, text: str) -> Clause:
    own = read(text, is_question=False)
    if own and own.verb and not lead.verb:
        is_order = is_only_lead_in(lead.text) and own.mood in (Mood.ORDER, Mood.BAN)
        return Clause(Mood.BAN if is_order else Mood.REPORT, own.verb, own.objects, True, text)
    return Clause(lead.mood, lead.verb, text, True, text)


class _Splitter:
    def __init__(self, text: str) -> None:
        self._text = text
        self._is_question = text.rstrip(" )\"'”").endswith(("?", "？"))
        self._clauses: list[Clause] = []
        # Words that wait for the clause that they lead up to, and where they start.
        self._setting, self._lead_in, self._start = "", "", 0

    def clauses(self) -> list[Clause]:
        pieces = list(_pieces(self._text))
        for at, (joint, text, start) in enumerate(pieces):
            if not self._lead_in:
                self._start = start
            if is_only_lead_in(text) and self._leads_in(joint, text, is_last=at + 1 == len(pieces)):
                self._lead_in += f"{text}, "
                continue
            text, self._lead_in = self._lead_in + text, ""
            self._take(joint, text, has_alternative=any(later in ("or", "nor") for later, *_ in pieces[at + 1 :]))
        if self._setting:
            self._setting, text = "", self._setting
            self._add(Reading(Mood.QUESTION, "", text) if self._is_question else describe(text), text)
        return self._clauses

    def _leads_in(self, joint: str, text: str, *, is_last: bool) -> bool:
        """A bare "no" answers something else, and "then" or "please" at the end leads nowhere."""
        return not is_last and joint not in _EXCLUDING and text.strip().lower() != "no"

    def _take(self, joint: str, text: str, *, has_alternative: bool) -> None:
        last = self._clauses[-1] if self._clauses else None
        first_word = text.lstrip().partition(" ")[0].lower()
        is_subordinate = joint in grammar.SUBORDINATORS or first_word in grammar.SUBORDINATORS
        if last and last.mood is Mood.BAN and _limits(joint):
            _extend(last, joint, text)
        elif joint in _EXCLUDING:
            self._exclude(joint, text)
        elif is_subordinate:
            self._subordinate(joint, text)
        elif reading := read(text, is_question=self._is_question):
            if last and not last.is_subordinate and _shares_mood(last, joint, reading, has_alternative):
                reading = reading._replace(mood=last.mood, negated=last.negated or reading.negated)
            if self._setting and not reading.objects.strip(".!") and joint in _LABELLING:
                # "billing.py: don't touch"
                reading = reading._replace(objects=self._setting)
            self._add(reading, text)
        elif last and not self._setting and not last.is_subordinate:
            self._attach(last, joint, text)
        else:
            self._setting = f"{self._setting}, {text}".lstrip(", ")

    def _exclude(self, joint: str, text: str) -> None:
        """As in "fix it without touching billing"."""
        reading = read(f"without {text}", is_question=False)
        last = self._clauses[-1] if self._clauses else None
        # In "add a task that checks the format without changing files", it describes the task.
        is_order = last is not None and last.mood is Mood.ORDER and not _RELATIVE.search(last.objects)
        is_ban = joint == "without" and is_order
        verb = reading.verb if reading and reading.verb.endswith("ing") else ""
        mood = Mood.BAN if is_ban and verb else Mood.REPORT
        self._add(Reading(mood, verb, reading.objects if reading and verb else text, negated=True), text)

    def _subordinate(self, joint: str, text: str) -> None:
        reading, is_trailing = describe(text), joint in grammar.SUBORDINATORS
        if is_trailing and self._clauses and joint not in ("because", "since") and not self._clauses[-1].condition:
            self._clauses[-1].condition = f"{joint} {text}"
        self._add(reading._replace(mood=Mood.REPORT) if reading.mood is Mood.UNKNOWN else reading, text)
        self._clauses[-1].is_subordinate = True
        self._clauses[-1].condition = "" if is_trailing else text

    def _attach(self, last: Clause, joint: str, text: str) -> None:
        """For words with no verb, which add to the clause before them."""
        if grammar.has_negator(text) and not last.negated:
            self._add(describe(text), text)
        else:
            _extend(last, joint if joint in _LISTING else ",", text)

    def _add(self, reading: Reading, text: str) -> None:
        last, setting = self._clauses[-1] if self._clauses else None, self._setting
        condition = last.condition if last and last.is_subordinate else setting
        objects = reading.objects.strip(".!?:")
        whole = f"{setting}, {text}" if setting else text
        self._clauses.append(
            Clause(
                reading.mood, reading.verb, objects, reading.negated, whole, self._start, condition, reading.is_passive
            )
        )
        self._setting = ""


def _pieces(text: str) -> Iterator[tuple[str, str, int]]:
    """Yields each stretch between two joints: the joint before it, its text and its offset."""
    joint, start = "", 0
    if ready := _READY.match(text):
        yield "", ready[1], 0
        joint, start = ",", ready.end()
    for match in _JOINT.finditer(text, start):
        if match.lastgroup:
            if piece := text[start : match.start()].strip():
                yield joint, piece, start
            joint, start = match[match.lastgroup].strip().lower(), match.end()
    if piece := text[start:].strip():
        yield joint, piece, start


def _limits(joint: str) -> bool:
    """Whether what follows it narrows a ban, as in "don't push unless I ask"."""
    return joint in _EXCLUDING or (joint in grammar.SUBORDINATORS and joint not in ("because", "since"))


def _shares_mood(last: Clause, joint: str, reading: Reading, has_alternative: bool) -> bool:
    """As the second verb does in "don't commit or push" and "I'll fix it and push"."""
    if not reading.is_bare or not reading.verb:
        return False
    if joint in ("and", "or", "nor", "&", "+"):
        return not last.is_passive or last.mood is not Mood.BAN
    if last.negated:
        return joint == "," and bool(last.verb) and (has_alternative or not reading.objects)
    return joint in (",", "then") and last.mood in (Mood.PLAN, Mood.QUESTION)


def _extend(clause: Clause, joint: str, text: str) -> None:
    addition = f", {text}" if joint == "," else f" {joint} {text}"
    clause.objects = (clause.objects + addition).strip(", .!?:")
    clause.text += addition
