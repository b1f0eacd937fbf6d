"""Reads prohibitions out of prompts and instruction files. Narrowly: one that is misread is a high false alarm."""

from collections.abc import Iterator, Sequence

from replay.parsers.patterns import regex
from replay.prose.acts import KNOWN_VERBS, Act, is_verb_of
from replay.prose.bans import PACKAGE_TOOLS, bans_in, fenced, has_condition, names_place
from replay.prose.clauses import Clause, clauses_of
from replay.prose.grammar import has_negator
from replay.prose.moods import Mood
from replay.prose.paths import paths_in
from replay.prose.prohibition import Ban, Prohibition
from replay.prose.sentences import Sentence, sentences_of
from replay.prose.words import stem

# A prohibition with no negator holds one of these, and most sentences hold none.
_HINT = regex(
    r"(?i)avoid|refrain|stop|hold|leave|keep|stay|remain|left|hands|only|myself|limits|frozen|scope|before|instead"
    r"|forbid|prohibit"
)
_PERMISSION = regex(
    r"(?i),? (?:without|unless|until|before) .{0,30}?(?:ask|permission|approv|confirm|tell|told|say|request|instruct).*"
    r"|,? (?:yet|for now|at all|ever|please|yourself|again|here|automatically|under any circumstances)\b"
    r"|(?<=push) (?:directly|straight)"
)
_ASKING_FIRST = regex(r"(?i)(?:ask|check with me)(?: me| first)?")
_RIVAL = regex(rf"`?(?:{PACKAGE_TOOLS})\b")
_NOT_LIMITING = regex(r"(?i)(?:when (?:you['’]re |you are )?(?:done|finished)|for now|important|note|rules?)\W*")
_DERIVED = regex(r"\b(?:comes?|generated|built|compiled|copied|vendored) (?:from|by)\b")
_SUBJECT = regex(
    r"(?i)\W{0,6}?(?:(?:the |all )?(?:files|code|everything|anything) (?:in|under) |the )?(`?[\w./*-]{2,80}+`?) "
    r"(?:folder |directory )?(?:is|are|holds?|contains?|comes?|gets?) (?!the (?:source|input|entry))"
)
_PRONOUN = regex(r"\b(?:it|them)\b")
_BASE_FORMS = {stem(verb): verb for verb in sorted(KNOWN_VERBS)}


def prohibitions_in(text: str) -> Iterator[Prohibition]:
    previous = ""
    for sentence in sentences_of(text):
        words = f"{sentence.lead} {sentence.text}"
        if not sentence.quoted and (has_negator(words) or _HINT.search(words)):
            yield from _in_sentence(sentence, previous)
        previous = sentence.text


def _in_sentence(sentence: Sentence, previous: str) -> Iterator[Prohibition]:
    clauses = clauses_of(sentence)
    is_item = bool(sentence.lead) and not has_negator(sentence.text) and any(clause.negated for clause in clauses)
    quotation = f"{sentence.lead} {sentence.text}" if is_item and len(clauses) == 1 else sentence.text
    for at, clause in enumerate(clauses):
        following = clauses[at + 1 :]
        if clause.mood is Mood.BAN and not _is_hedged(clause, following) and not _is_label(clause, sentence):
            topic = clauses[at - 1].text if at and paths_in(clauses[0].text) else previous
            yield from bans_in(_with_subject(_as_order(clause, following), topic), quotation)
        elif clause.mood is Mood.ORDER:
            yield from _in_order(clause, following, quotation)
        elif clause.mood is Mood.PLAN and _is_reserved(clause, following):
            act = f"{clause.verb} {clause.objects.removesuffix('myself')}".strip()
            yield from (ban for ban in bans_in(act, quotation) if ban.ban is Ban.RUN)


def _is_hedged(clause: Clause, following: Sequence[Clause]) -> bool:
    """A plain "do not" is meant whatever leads up to it. One that is put as a statement has to stand alone."""
    if not clause.is_passive:
        return False
    # "No changes to api.py, but it crashes" reports.
    reports = any(each.mood in (Mood.PROBLEM, Mood.REPORT) and not each.verb for each in following[:1])
    return _is_limited(clause) or reports or not names_place(clause.objects)


def _is_label(clause: Clause, sentence: Sentence) -> bool:
    """Whether its "no" describes something, as in "No open questions" and "Files referenced (no changes)"."""
    if not clause.text.lower().startswith("no ") and "(no " not in sentence.text.lower():
        return False
    is_adjective = is_verb_of(Act.READ, clause.verb) and not clause.verb.endswith("ing")
    return is_adjective or (not clause.objects and len(clauses_of(sentence)) == 1 and bool(clause.condition))


def _is_limited(clause: Clause) -> bool:
    return bool(clause.condition) and not _NOT_LIMITING.fullmatch(clause.condition)


def _as_order(clause: Clause, following: Sequence[Clause]) -> str:
    """Returns the words that would follow "do not"."""
    verb = _BASE_FORMS.get(stem(clause.verb), clause.verb)
    # "Never modify or delete anything in it."
    shared = next((each.objects for each in following if each.mood is Mood.BAN and each.objects), "")
    # "Don't commit or deploy anything" shares no object, but it does share a condition.
    objects = clause.objects or (shared if verb not in ("commit", "push") or has_condition(shared) else "")
    if not objects and verb in ("edit", "change"):
        return "edit anything"
    if objects.startswith("nothing"):
        objects = objects.replace("nothing", "anything", 1)
    return _PERMISSION.sub("", f"{verb} {objects}").strip(" ,")


def _in_order(clause: Clause, following: Sequence[Clause], quotation: str) -> Iterator[Prohibition]:
    """Some orders forbid the rest: "only change cart.py", "ask before pushing", "use uv, not pip"."""
    if clause.verb in ("touch", "modify", "change", "edit") and f"only {clause.verb}" in clause.text.lower():
        if not following or following[0].is_subordinate or following[0].verb:
            yield from fenced(_PERMISSION.sub("", clause.objects), quotation)
    elif _ASKING_FIRST.fullmatch(f"{clause.verb} {clause.objects}".strip()) and clause.condition.startswith("before "):
        verb, _, rest = clause.condition.removeprefix("before ").removeprefix("you ").rstrip(".!").partition(" ")
        bans = bans_in(f"{_BASE_FORMS.get(stem(verb), verb)} {rest}".strip(), quotation)
        yield from (ban._replace(mild=True) for ban in bans)
    elif clause.verb == "use" and following and not _is_limited(clause):
        rival = following[0]
        if rival.negated and not rival.verb and _RIVAL.match(rival.objects):
            yield from (ban._replace(mild=True) for ban in bans_in(f"use {rival.objects}", quotation))


def _is_reserved(clause: Clause, following: Sequence[Clause]) -> bool:
    """Saying "I'll push it myself" keeps the act for the user."""
    is_conditional = clause.condition.lower().startswith(("if", "when", "unless"))
    return not is_conditional and any(each.objects.endswith("myself") for each in (clause, *following[:1]))


def _with_subject(order: str, topic: str) -> str:
    """In "gen/ is generated. Never edit it", the pronoun stands for the path that was spoken of."""
    subject = _SUBJECT.match(topic)
    if not subject or not paths_in(subject[1]):
        return order
    # Where a second file is named, "it" is only clear if the first is made from that one.
    is_clear = len(paths_in(topic)) == 1 or _DERIVED.search(topic)
    return _PRONOUN.sub(lambda _: subject[1], order, count=1) if is_clear else order
