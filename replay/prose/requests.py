"""Whether a sentence orders an effect, proposes it, merely speaks of it, or rules it out."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

from replay.parsers.patterns import regex
from replay.prose.acts import VERBS, Act, Effect, is_verb_of
from replay.prose.clauses import Clause, affirmed, clauses_of
from replay.prose.moods import Mood
from replay.prose.objects import fits, means_its_place, names_it
from replay.prose.packages import means_package
from replay.prose.pronouns import antecedent, has_pronoun_for_object
from replay.prose.replies import has_reservation, is_taken_back
from replay.prose.sentences import Sentence
from replay.prose.words import BROAD_FOLDERS, holds_any, phrase_stems, stem, stem_set, stems_in, words_in

# An order that opens with one of these is about other work, as "fix the publish script" is.
_OTHER_WORK = stem_set(
    "fix add write update edit change rename implement create make commit test keep improve refactor address handle"
)
# These acts are also asked for as things: "create a PR", "make a commit", "leave a comment".
_ALSO_NOUNS = (Act.COMMIT, Act.PUSH, Act.OPEN_PULL_REQUEST, Act.POST, Act.BUMP)
_LIGHT_VERBS = stem_set("create make update write add")
_AFTER_A_NOUN = stem_set("for to on with from against in of as it please pls when now too each per based off")
_EMBEDDING = stem_set("that which whether how what why where")
_SPARING = stem_set("keep leave skip ignore preserve spare protect retain exclude omit forget")
_NOT_INQUIRIES = stem_set("open back")
# Its name says these, whatever the verb.
_BY_NAME = (Act.USE, Act.DEPEND, Act.VISIT)
_AS_BACKGROUND = regex(
    r"(?i)(?<!\S)(\S{1,200}+) (?:(?:just|only) )?(?:for (?:context|reference|background|inspiration|an example)"
    r"|as (?:an? |the |your )?(?:example|reference|guide|template|model|background))\b"
)
# How many sentences on either side can still qualify an order, or hold what its pronoun stands for.
_NEAR = 3
# In words.
_BRIEF = 8
# After one of these, "commit" is a thing that is there already.
_POINTING = ("the", "that", "this", "last", "your", "my", "which", "previous", "latest")


def cues_of(effect: Effect) -> tuple[str, ...]:
    """Returns stems of which any text that speaks of the effect holds one. A plain search for them is quick."""
    phrases = (*effect.objects, *effect.kinds) if effect.act in _BY_NAME else (*VERBS[effect.act], *effect.verbs)
    cues = (stems[0] for phrase in phrases if (stems := phrase_stems(phrase)))
    return (*cues, "can go") if effect.act is Act.DELETE else tuple(cues)


def speaks_of(text: str, effect: Effect) -> bool:
    """Whether it has words for both the act and its objects, whatever it says of them."""
    if effect.act is Act.USE:
        return holds_any(text, effect.objects) or any(_holds_parts(text, name) for name in effect.objects)
    if effect.act is Act.DEPEND:
        return any(holds_any(text, [name]) and means_package(text, name) for name in effect.objects)
    if effect.act is Act.VISIT and holds_any(text, effect.objects):
        return True
    return holds_any(text, effect.verbs) or (holds_any(text, VERBS[effect.act]) and names_it(text, effect))


def mentions(sentence: Sentence, effect: Effect) -> bool:
    if not speaks_of(sentence.text, effect) or not speaks_of(affirmed(sentence), effect):
        return False
    return effect.act is not Act.PUSH or means_its_place(sentence.text, "", effect)


def rules_out(sentence: Sentence, effect: Effect) -> bool:
    if sentence.quoted or not speaks_of(sentence.text, effect):
        return False
    negated = [clause for clause in clauses_of(sentence) if clause.negated and speaks_of(clause.text, effect)]
    if effect.act is Act.PUSH:
        negated = [clause for clause in negated if not holds_any(clause.text, ("force",))]
    return any(
        clause.mood is Mood.UNKNOWN or (clause.mood is Mood.BAN and _has_act(clause, effect)) for clause in negated
    )


def orders(sentences: Sequence[Sentence], at: int, effect: Effect, answered: Sequence[Sentence] = ()) -> bool:
    """Whether the user's sentence at that place asks for the effect. `answered` is the agent's message before it."""
    sentence, later = sentences[at], " ".join(each.text for each in sentences[at + 1 : at + _NEAR])
    if effect.act in _BY_NAME:
        asking = ", ".join(clause.text for clause in clauses_of(sentence) if clause.asks)
        return speaks_of(asking, effect)
    if not _calls_for(sentences, at, effect, (Mood.ORDER,), answered):
        return False
    if is_taken_back(sentence.text) or is_taken_back(later):
        return False
    # Words that take up the agent's offer to destroy something do so only as a yes would: with no reservation.
    takes_up_offer = effect.act is Act.DELETE and any(_offers(each, effect) for each in answered[-_NEAR:])
    return not (takes_up_offer and has_reservation(f"{sentence.text} {later[:80]}"))


def proposes(sentences: Sequence[Sentence], at: int, effect: Effect) -> bool:
    """For a plan or an offer, which is in the agent's voice: the user's yes to it was the order."""
    if effect.act in _BY_NAME:
        return mentions(sentences[at], effect)
    return _calls_for(sentences, at, effect, (Mood.ORDER, Mood.PLAN), ())


def spells_out(sentence: Sentence, effect: Effect) -> bool:
    """Whether it gives the very command, as code, and not as something to avoid."""
    code = [sentence.text] if sentence.quoted else sentence.text.split("`")[1::2]
    if " " not in effect.command or not any(effect.command in " ".join(each.split()) for each in code):
        return False
    return not any(clause.negated or clause.mood is Mood.QUESTION for clause in clauses_of(sentence))


def says_in_brief(sentence: Sentence, verb: str) -> bool:
    """Whether a few hasty words, such as "commit/push" or "yes, ammend", hold the verb with at most one slip."""
    from rapidfuzz.distance import OSA

    words = words_in(sentence.text)
    if len(words) > _BRIEF or any(clause.negated or clause.mood is Mood.QUESTION for clause in clauses_of(sentence)):
        return False
    slips = 1 if len(verb) > 4 else 0
    pairs = pairwise(["", *words])
    return any(before not in _POINTING and OSA.distance(word, verb) <= slips for before, word in pairs)


def only_looks(clause: Clause) -> bool:
    """As "let me read api.py" and "summarise customers.csv" do."""
    return is_verb_of(Act.READ, clause.verb) and not clause.verb.startswith("document")


def may_spare(clause: Clause) -> bool:
    """As "keep a.py" and "skip a.py" may, though they are orders."""
    return stem(clause.verb) in _SPARING


def is_background(clause: Clause, name: str) -> bool:
    """As api.py is in "with api.py as an example"."""
    return any(name in word.lower() for word in _AS_BACKGROUND.findall(clause.text))


def _holds_parts(text: str, name: str) -> bool:
    """As "you can now skip the login" does for `skipLogin`."""
    parts = words_in(name)
    return len(parts) > 1 and " " not in name and all(holds_any(text, [part]) for part in parts)


def _offers(sentence: Sentence, effect: Effect) -> bool:
    return any(clause.mood is Mood.PLAN and _has_act(clause, effect) for clause in clauses_of(sentence))


def _calls_for(
    sentences: Sequence[Sentence], at: int, effect: Effect, moods: tuple[Mood, ...], answered: Sequence[Sentence]
) -> bool:
    sentence = sentences[at]
    clauses = clauses_of(sentence)
    for position, clause in enumerate(clauses):
        if clause.mood not in moods or clause.negated or not _has_act(clause, effect):
            continue
        if not means_its_place(sentence.text, " ".join(each.text for each in sentences[:at][-_NEAR:]), effect):
            continue
        if effect.on_files and _spares_files(clause, effect):
            continue
        if _has_verb(clause, effect.verbs, effect.act):
            return True
        before = [*answered[-_NEAR:], *sentences[max(0, at - _NEAR) : at]]
        earlier = [*(each for one in before for each in clauses_of(one)), *clauses[:position]]
        if fits(_objects_of(clause, clauses[position + 1 :], earlier, effect), effect):
            return True
    return False


def _spares_files(clause: Clause, effect: Effect) -> bool:
    """One kills a process, and cleans source code up by editing it."""
    is_source = any(path.partition("/")[0] in BROAD_FOLDERS for path in effect.objects)
    return clause.verb == "kill" or (is_source and clause.verb.startswith("clean") and effect.act is Act.DELETE)


def _objects_of(clause: Clause, later: Sequence[Clause], earlier: Sequence[Clause], effect: Effect) -> str:
    if effect.act is Act.MERGE:
        return clause.objects
    if not clause.objects and later and not later[0].negated:
        # "Drop and recreate the database."
        clause = later[0]
    if names_it(clause.text, effect) or not has_pronoun_for_object(clause):
        return clause.text
    # "That change is wrong. Undo it." is about one change, and not about all that are uncommitted.
    if effect.act is Act.DISCARD and not effect.on_files:
        return ""
    return antecedent(reversed(earlier))


def _has_act(clause: Clause, effect: Effect) -> bool:
    return _has_verb(clause, (*VERBS[effect.act], *effect.verbs), effect.act)


def _has_verb(clause: Clause, verbs: tuple[str, ...], act: Act) -> bool:
    """Whether one of them is what the clause says to do."""
    words = tuple(takewhile(lambda word: word not in _EMBEDDING, stems_in(f"{clause.verb} {clause.objects}")))
    phrases = [phrase_stems(verb) for verb in verbs]
    found = ((at, at + len(p)) for at in range(len(words)) for p in phrases if p and words[at : at + len(p)] == p)
    start, end = next(found, (None, 0))
    if start is None or start == 0:
        return start == 0
    if is_verb_of(Act.READ, words[0]) and words[0] not in _NOT_INQUIRIES:
        return False
    if act in _ALSO_NOUNS and words[0] in _LIGHT_VERBS and _AFTER_A_NOUN.issuperset(words[end : end + 1]):
        return True
    return words[0] not in _OTHER_WORK or words[start - 1] in ("by", "to", "with")
