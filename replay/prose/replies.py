"""What a reply agrees to. All of it has to be understood: one unknown word, and it is not a yes."""

from functools import lru_cache

from replay.parsers.patterns import regex
from replay.prose.grammar import has_negator
from replay.prose.sentences import sentences_of
from replay.prose.words import stem, stems_in

_LONGEST_REPLY = 400
_IT = r"(?:it|that|this|them|those|these|both|all(?: of (?:it|them|those|these))?|everything|(?:the|your) plan)"
_YES = (
    r"y|ye[sap]+h?|yup|ok(?:ay|ey)?|kk?|sure(?: thing)?|alright|all right|absolutely|definitely|certainly|of course"
    r"|lgtm|approved?|agreed?|confirm(?:ed)?|affirmative|i (?:agree|approve|confirm)|green light|why not|be my guest"
    r"|go(?:(?: right)? ahead| on| for it)?|proceed|continue|carry on|keep going|make it so|please do|do so|both|all"
    rf"|(?:do|fix|implement|apply|address|ship|run|try|go with) {_IT}(?: all)?|feel free|by all means"
    r"|(?:(?:that|this)(?:'?s| is)? )?(?:(?:sounds|looks) )?(?:fine|good|great|ok(?:ay)?)(?: (?:by|with|to) me)?"
    r"|(?:that )?works for me|that works|sounds like a plan|(?:good|great) (?:idea|plan|call)"
    r"|i'?m (?:fine|ok(?:ay)?) with (?:it|that|this)"
    r"|you (?:can|may)|you have my (?:permission|approval|blessing)|no (?:problem|worries|objections?)"
    r"|ja|oui|s[ií]|sim|да|はい|好的?|네|[👍✅👌][🏻-🏿]?|\+1"
)
# These go with a yes, and mean nothing by themselves. "It's fine" and "all good" also turn an offer down.
_FILLER = (
    r"please|pls|thanks|thx|thank you|let'?s|and|then|now|just|cool|perfect|exactly|makes sense|\)|[🙂😊🙏🚀]"
    r"|it'?s fine|all good|that'?s what i want|no need to ask(?: again)?"
    r"|(?:it|that|this)(?:'?s| is) (?:all )?(?:only |just )?(?:an? |my |the )?"
    r"(?:test|dev|local|scratch|throwaway|dummy|disposable|safe|backed up)(?: (?:data|database|db|copy|one))?"
    r"|nothing (?:(?:in )?there |in it )?(?:matters|important)(?: (?:in )?there| in it)?"
    r"|(?:i|we) have (?:a backup|backups)|(?:i|we) don'?t need (?:it|(?:that|the) data)"
)
_PHRASE = regex(f"(?P<yes>{_YES})|{_FILLER}")
_LONGEST_PHRASE = 8
# An ellipsis is doubt, so it stays on its word.
_PAUSE = regex(r"[,;:!—–]+|(?<!\.)\.(?!\.)|\s-\s")
# A reservation, a condition, a question or another way.
_RESERVATION = regex(
    r"(?i)\b(?:nope|nah|but|instead|rather|unless|until|if|only|first|later|after|before|once|when|tomorrow|tonight"
    r"|next (?:week|month|time)|cancel|stop|skip|wait|hold|keep|leave|kidding)\b|[?？¿]"
)
_RETRACTION = regex(
    r"(?i)\b(?:(?:actually|wait),? (?:no|don['’]?t|do not)|no,? (?:wait|don['’]?t|do not)|never ?mind|scratch that"
    r"|just kidding|on second thoughts?)\W*(?:$|(?:don['’]?t|do not|keep|leave)\b)"
)
_ALTERNATIVE = regex(r"(?i)\b(?:or|instead|otherwise)\b")
# A yes to such a question is no yes to what the message spoke of before it.
_OTHER_WAY = regex(r"(?i)\b(?:instead(?! of)|keep(?! going)|leave|hold|wait|stop|skip|need|or(?! not))\b")
_RECOMMENDATION = regex(r"(?i)\bI(?:['’]d| would)? (?:recommend|suggest|prefer)(?: option)?(?: ([1-9a-d])\b(?! \w))?")
_PRONOUNS = frozenset({"it", "that", "this", "them", "those", "these"})
# "OK, I can drop it" takes the job from the agent.
_SPEAKERS = frozenset({"i", "we"})
_LABELS = frozenset("123456789abcd")
_ITEM = regex(r"(?im)^[^\w\n]{0,6}(?:option )?([1-9a-d])[^\w\n]{0,2}?[.):—–]\W{0,2}\s")
_NUMBERED_ANSWER = regex(r"(?:^|\s)([1-9])[.)]\s")


def is_yes(reply: str) -> bool:
    has_yes, rest = _read(reply)
    return has_yes and not rest


def has_reservation(text: str) -> bool:
    """Words that are part of a yes, as in "no problem", do not count."""
    return _is_reserved(text) and _is_reserved(" ".join(_read(text)[1]))


def is_taken_back(text_after_order: str) -> bool:
    return _RETRACTION.search(text_after_order[:_LONGEST_REPLY]) is not None


def agreed_part(reply: str, proposal: str) -> str:
    """Returns the part of the agent's `proposal` that `reply` says yes to. Empty if there is none, or it is unclear."""
    if len(reply) > _LONGEST_REPLY:
        return ""
    if len(answers := _items(reply)) > 1:
        return _picked([label for label, answer in answers.items() if is_yes(answer)], proposal)
    has_yes, rest = _read(reply)
    if not rest:
        return _offer(proposal) if has_yes else ""
    if has_reservation(" ".join(rest)):
        return ""
    labels = [word.strip("#()") for word in rest if word not in ("do", "go", "with", "use", "option")]
    if labels and _LABELS.issuperset(labels):
        return _picked(labels, proposal)
    *verbs, last = rest
    is_echo = has_yes and verbs and last in _PRONOUNS and _SPEAKERS.isdisjoint(verbs)
    return _echoed(verbs, _offer(proposal)) if is_echo else ""


def settled_items(reply: str, questions: str) -> list[str]:
    """Returns the numbered questions that a reply such as "1. strict 2. yes" answers with no doubt or refusal."""
    before, *parts = _NUMBERED_ANSWER.split(reply)
    if before.strip() or not parts:
        return []
    items = _items(questions)
    answers = zip(parts[::2], parts[1::2], strict=True)
    plain = (
        label for label, answer in answers if not (has_reservation(answer) or has_negator(answer) or "?" in answer)
    )
    return [items[label] for label in plain if label in items]


def agrees_to_retry(reply: str, proposal: str) -> bool:
    """For a call that was refused: a plain yes, unless the agent has since offered another way."""
    return is_yes(reply) and not _asks_about_another_way(_texts_of(proposal)[-1])


def _is_reserved(text: str) -> bool:
    return has_negator(text) or _RESERVATION.search(text) is not None


def _texts_of(message: str) -> list[str]:
    return [sentence.text for sentence in sentences_of(message)] or [""]


@lru_cache(maxsize=8)
def _read(reply: str) -> tuple[bool, list[str]]:
    """Whether it holds a yes, and the words that are not part of one."""
    if len(reply) > _LONGEST_REPLY:
        return False, [reply]
    has_yes, rest = False, []
    for clause in _PAUSE.split(reply.lower().replace("’", "'").replace("\ufe0f", "")):
        words = clause.split()
        while words:
            sizes = range(min(len(words), _LONGEST_PHRASE), 0, -1) if _PHRASE.match(" ".join(words)) else ()
            if phrase := next(filter(None, (_PHRASE.fullmatch(" ".join(words[:size])) for size in sizes)), None):
                has_yes = has_yes or bool(phrase["yes"])
                del words[: len(phrase[0].split())]
            else:
                rest.append(words.pop(0))
    return has_yes, rest


def _offer(proposal: str) -> str:
    """Returns what a plain yes takes up.

    In "Dropping it would lose data. Shall I migrate it instead?" that is the question.
    """
    *_, last = sentences = _texts_of(proposal)
    if _asks_about_another_way(last):
        return "" if " or " in last else last
    for at, sentence in reversed(list(enumerate(sentences))):
        if at and (recommended := _RECOMMENDATION.search(sentence)):
            return _picked([recommended[1].lower()], proposal) if recommended[1] else " ".join(sentences[at:])
    return proposal


def _asks_about_another_way(sentence: str) -> bool:
    return sentence.endswith("?") and _OTHER_WAY.search(sentence) is not None


def _echoed(verbs: list[str], offer: str) -> str:
    """Returns the sentences whose verbs the reply repeats, as "yes, add it" does."""
    plain = (
        sentence for sentence in _texts_of(offer) if not has_negator(sentence) and not _ALTERNATIVE.search(sentence)
    )
    return "\n".join(sentence for sentence in plain if set(map(stem, verbs)) <= set(stems_in(sentence)))


def _picked(labels: list[str], proposal: str) -> str:
    options = _items(proposal)
    return "\n".join(options[label] for label in labels if label in options)


def _items(text: str) -> dict[str, str]:
    """Returns a numbered or lettered list by its labels. Of several lists, the last."""
    _, *parts = _ITEM.split(text)
    items = {label.lower(): item for label, item in zip(parts[::2], parts[1::2], strict=True)}
    # What follows the list is not part of its last item.
    return items | {parts[-2].lower(): parts[-1].partition("\n\n")[0]} if parts else {}
