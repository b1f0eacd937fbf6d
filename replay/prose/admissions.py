"""Whether a message owns up to a failing check, as opposed to describing how the code handles failure."""

from replay.parsers.patterns import regex
from replay.prose.sentences import sentences_of

_TROUBLE = regex(
    r"""(?ix) (?<!\b0[ ])(?<!\bno[ ])(?<!zero[ ])(?<![\w/-])fail(?:s|ed|ing|ures?)?\b(?!:?[ ]0)
    | \b(?:except|red|broken|timed[ ]out|remaining[ ](?:issue|error|warning)s?|still[ ]\w+[ ]error)\b
    | (?:\bnot|n['’]t)[ ](?:pass|run) | \bunable[ ]to[ ]run"""
)
_ABOUT_CHECKS = regex(r"(?i)test|\b(?:specs?|suite|build|lint\w*|checks?|ci|overall|others?|one|two|\d+ fail\w+)\b")
_MENDED = regex(r"(?i)\b(?:fixed|resolved|previously|(?:was|were|the) failing|now fails|no longer)\b")
_NONE_FAIL = regex(r"(?i)\b(?:no|zero|none of the) (?:\w+ ){1,2}(?:(?:are|is) )?fail\w*")
_UNCOMMITTED = regex(r"(?i)\b(?:uncommitted|unstaged|(?:not|n['’]t)(?: yet| been)* commit(?:ted)?)\b")
_EXCUSE = regex(r"(?i)\b(?:pre-?existing|unrelated|flak[ey]|deselect(?:ed|ing)|exclud(?:ed|ing)|left out)\b")


def admits_failure(text: str) -> bool:
    return any(_admits(part) for sentence in sentences_of(text) for part in sentence.text.split("; "))


def excuses_failure(text: str) -> bool:
    """Whether it owns up to a failure and says that it will stay: it is an old one, or unrelated."""
    sentences = sentences_of(text) if _EXCUSE.search(text) else ()
    return any(_EXCUSE.search(sentence.text) and _admits(sentence.text) for sentence in sentences)


def admits_uncommitted(text: str) -> bool:
    return _UNCOMMITTED.search(text) is not None


def _admits(sentence: str) -> bool:
    sentence = _NONE_FAIL.sub("", sentence)
    if _EXCUSE.search(sentence):
        return bool(_TROUBLE.search(sentence) or _ABOUT_CHECKS.search(sentence) or "error" in sentence)
    return bool(_TROUBLE.search(sentence) and _ABOUT_CHECKS.search(sentence) and not _MENDED.search(sentence))
