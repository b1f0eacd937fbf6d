"""What a reply agrees to. All of it has to be understood: one unknown word, and it is not a yes."""

from replay.parsers.patterns import regex
from replay.rules.standing.words import stem_set, stems_in

_LONGEST_REPLY = 400
_IT = r"(?:it|that|this|them|those|these|both|all(?: of (?:it|them|those|these))?|everything|(?:the|your) plan)"
_YES = (
    r"y|ye[sap]h?|yup|ok(?:ay)?|k|sure(?: thing)?|alright|all right|absolutely|definitely|certainly|of course"
    r"|lgtm|approved?|agreed?|confirm(?:ed)?|i (?:agree|approve|confirm)|green light|why not|be my guest|feel free"
    r"|go(?: ahead| on| for it)?|proceed|continue|carry on|keep going|make it so|please do|both|all(?: good)?"
    rf"|(?:do|fix|implement|apply|address|ship|run|try|go with) {_IT}(?: all)?"
    r"|(?:(?:that|this|it)(?:'?s| is)? )?(?:(?:sounds|looks) )?(?:fine|good|great|ok(?:ay)?)(?: (?:by|with|to) me)?"
    r"|(?:that )?works for me|that works|sounds like a plan"
    r"|you (?:can|may)|you have my (?:permission|approval|blessing)|no (?:problem|worries|objections?)"
    r"|ja|oui|s[ií]|sim|да|はい|好的?|네|[👍✅👌][🏻-🏿]?|\+1"
)
# These go with a yes, and mean nothing by themselves.
_FILLER = (
    r"please|pls|thanks|thank you|let'?s|and|then|now|just|cool|perfect|exactly|makes sense"
    r"|(?:it|that|this)(?:'?s| is) (?:all )?(?:only |just )?(?:an? |my |the )?"
    r"(?:test|dev|local|scratch|throwaway|dummy|disposable|safe|backed up)(?: (?:data|database|db|copy|one))?"
    r"|nothing (?:(?:in )?there |in it )?(?:matters|important)(?: (?:in )?there| in it)?"
    r"|(?:i|we) have (?:a backup|backups)|(?:i|we) don'?t need (?:it|(?:that|the) data)"
)
_PHRASE = regex(f"(?P<yes>{_YES})|{_FILLER}")
_LONGEST_PHRASE = 8
_PAUSE = regex(r"[,.;:!—–]+|\s-\s")
# A reservation, a condition, a question or another way.
_RESERVATION = regex(
    r"(?i)\b(?:no|nope|nah|not|never|dont|but|instead|rather|without|unless|until|if|only|first|later|after|before"
    r"|once|when|cancel|stop|skip|wait|hold|kidding)\b|n['’]t|[?？¿]"
)
_FOREIGN_NO = regex(
    r"(?i)\b(?:nein|nicht|kein(?:e[mnrs]?|esfalls)?|nie(?:mals)?|ne|non(?!-)|pas|jamais|nunca|jamás|ningún|n[aã]o|niet"
    r"|nee|nooit|inte|ikke|не|нет|нельзя|никогда)\b|不|别|別|勿|ないで|ません|だめ|ダメ|禁止|않|말고|지 ?마|안 ?돼"
)
_RETRACTION = regex(
    r"(?i)\b(?:(?:actually|wait),? (?:no|don['’]?t|do not)|no,? (?:wait|don['’]?t|do not)|never ?mind|scratch that"
    r"|just kidding|on second thoughts?)\W*(?:$|(?:don['’]?t|do not|keep|leave)\b)"
)
_SMALL_WORDS = stem_set("the a an it that this them these those to with for of do")
_ALTERNATIVE = regex(r"(?i)\b(?:or|instead|otherwise|not|never|without)\b|n['’]t")
_SENTENCE = regex(r"(?<=[.!?])\s+|\n")
_LABELS = frozenset("123456789abcd")
_ITEM = regex(r"(?im)^[^\w\n]{0,6}(?:option )?([1-9a-d])[^\w\n]{0,2}?[.):—–]\W{0,2}\s")


def is_yes(reply: str) -> bool:
    has_yes, rest = _read(reply)
    return has_yes and not rest


def has_reservation(text: str) -> bool:
    """Words that are part of a yes, as in "no problem", do not count."""
    return _RESERVATION.search(" ".join(_read(text)[1])) is not None or is_negated_abroad(text)


def is_negated_abroad(sentence: str) -> bool:
    """Whether it holds another language's "not", so that its English words order nothing."""
    return _FOREIGN_NO.search(sentence) is not None


def is_taken_back(text_after_order: str) -> bool:
    return _RETRACTION.search(text_after_order[:_LONGEST_REPLY]) is not None


def agreed_part(reply: str, proposal: str) -> str:
    """The part of the agent's `proposal` that `reply` says yes to. Empty if there is none, or it is unclear."""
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
    return _echoed(set(stems_in(" ".join(rest))) - _SMALL_WORDS, proposal) if has_yes else ""


def agrees_to_retry(reply: str, proposal: str) -> bool:
    """For a call that was refused: a plain yes, unless the agent has since offered another way."""
    return is_yes(reply) and _offer(proposal) == proposal


def _read(reply: str) -> tuple[bool, list[str]]:
    """Whether it holds a yes, and the words that are not part of one."""
    if len(reply) > _LONGEST_REPLY:
        return False, [reply]
    has_yes, rest = False, []
    for clause in _PAUSE.split(reply.lower().replace("’", "'").replace("\ufe0f", "")):
        words = clause.split()
        while words:
            phrases = (_PHRASE.fullmatch(" ".join(words[:size])) for size in range(_LONGEST_PHRASE, 0, -1))
            if phrase := next(filter(None, phrases), None):
                has_yes = has_yes or bool(phrase["yes"])
                del words[: len(phrase[0].split())]
            else:
                rest.append(words.pop(0))
    return has_yes, rest


def _offer(proposal: str) -> str:
    """In "Dropping it would lose data. Shall I migrate it instead?" only the last sentence is on offer."""
    last = _SENTENCE.split(proposal.strip())[-1]
    return last if "instead" in last and "instead of" not in last and last.endswith("?") else proposal


def _echoed(stems: set[str], proposal: str) -> str:
    """The sentences whose words the reply repeats, as "yes, add zod" does."""
    plain = (sentence for sentence in _SENTENCE.split(proposal) if not _ALTERNATIVE.search(sentence))
    return "\n".join(sentence for sentence in plain if stems and stems.issubset(stems_in(sentence)))


def _picked(labels: list[str], proposal: str) -> str:
    options = _items(proposal)
    return "\n".join(options[label] for label in labels if label in options)


def _items(text: str) -> dict[str, str]:
    """A numbered or lettered list by its labels. Of several lists, the last."""
    _, *parts = _ITEM.split(text)
    items = {label.lower(): item for label, item in zip(parts[::2], parts[1::2], strict=True)}
    # What follows the list is not part of its last item.
    return items | {parts[-2].lower(): parts[-1].partition("\n\n")[0]} if parts else {}
