"""Tells a credential from a placeholder, a reference or ordinary code."""

from collections.abc import Iterator

from replay.parsers.patterns import regex

_PLACEHOLDER = regex(
    r"""(?ix) ^[$%<{\[(@#*~/-] | ^\.\.?/ | \$[{(] | \{\{ | \.\.\. | … | \*\*\* | xxxx | :// | \[masked
    | your | example | change[_-]?(?:me|this|it) | placeholder | redacted | replace[_-]?(?:me|with) | dummy | [_-]here$
    | ^sha\d{1,3}[:-] | ^arn: | \.(?:json|ya?ml|txt|pem|key|env|toml)$"""
)
# Stock passwords of development set-ups, and words that stand where a value would.
_STOCK = regex(
    r"""(?ix) (?:(?:my|test|dev|local|super|top|new|old|wrong|bad|the|some|app|db|user|admin|root|pass(?:w[o0]r?d)?
    |p@ssw[o0]rd|pwd?|secret|token|key|foo|bar|guest|postgres|mysql|redis|minio|true|false|null|none|nil|string
    |undefined|required|optional|hidden|value|default|x-oauth-basic)[_.-]?){1,4}+ (?:1|12|123|1234|12345|123456)?!? """
)
# The whole value stands for one that is kept elsewhere: a variable, a template's gap, a mask, or a file's path.
_REFERENCE = regex(
    r"""(?x) \\?\$ (?: [{(].* | (?:env:)?(?:[A-Z][A-Z0-9_]*+|[a-z][a-z_]*+(?:[A-Z][a-z]{2,}+)*+)(?:[./:].*)? )
    | .*(?:\$\{\w|\$\(\w|\{\{|\[masked|\[struck|REDACTED).* | %\w+% | %\(\w+\)s | <[A-Za-z_ .'/-]*>?
    | \#?\{[A-Za-z_.]*\d?\} | \[[A-Za-z_ .-]*\]
    | (?:\w{0,4}|[\w-]{0,16}[_-])(?:\.\.\.|…|\*\*\*+|[xX]{4,})
    | (?:~|\.\.?|/[a-z]{2,12})/[a-z0-9_./-]+ | [a-z]{2,8}://[^@]* | [\W_]{0,5}
    | --[a-z][a-z-]* | [~^]?\d{1,3}(?:\.\d{1,3}){2}"""
)
_ASKS_FOR_A_VALUE = regex(
    r"(?i)(?<![a-z])(?:your|example|change[_-]?me|placeholder|redacted|dummy|here)(?![a-z])"
    r"|(?:^|\s)(?:password|token|secret|key)s?\s|\s(?:password|token|secret|key)s?\W?$"
)
_STAND_IN = regex(r"(?i)test|fake|mock|sample|demo|invalid|abcdef|123456|abc123|0000|aaaa")
_WORDS = regex(r"[a-zA-Z_. -]++\d{0,3}")
_PLAIN_WORDS = regex(r"[^\W\d]+(?:[ '’./-][^\W\d]+)*+")
_CONSTANT = regex(r"[A-Z][A-Z0-9]{0,15}+(?:_[A-Z][A-Z0-9]{0,15}+){1,8}")
_WORD = regex(r"[A-Z]?[a-z]{3,}+|[A-Z]{3,}(?![a-z])")
_DIGIT = regex(r"\d")
_MEMBER = regex(r"[a-zA-Z_]\w{0,30}+(?:(?:\??\.|::|->)[a-zA-Z_]\w{0,30}+){1,8}!?")


def is_placeholder(value: str) -> bool:
    return bool(
        len(set(value)) < 4 or _PLACEHOLDER.search(value) or _STOCK.fullmatch(value) or _CONSTANT.fullmatch(value)
    )


def stands_for_a_value(value: str) -> bool:
    """Narrower than `is_placeholder`: it goes by the whole value, and never by its first character alone."""
    if len(value) < 4 or _REFERENCE.fullmatch(value) or _CONSTANT.fullmatch(value):
        return True
    is_words = _WORDS.fullmatch(value) and not _DIGIT.search(value)
    return bool(is_words and (_STOCK.fullmatch(value) or _ASKS_FOR_A_VALUE.search(value)))


def is_plain_words(value: str) -> bool:
    return _PLAIN_WORDS.fullmatch(value) is not None


def looks_generated(value: str) -> bool:
    """Whether a machine might have issued it: tokens are not a few words with a number on the end."""
    if len(value) < 8 or is_placeholder(value) or (value.isdigit() and len(value) < 20):
        return False
    digits = len(_DIGIT.findall(value))
    return digits >= 4 or (_share_of_words(value) < 0.7 and (digits > 0 or len(value) >= 20))


def is_hard_to_guess(value: str) -> bool:
    """Worth a reviewer's attention as well as a mask."""
    return looks_generated(value) or (len(value) >= 10 and not _WORDS.fullmatch(value))


def calls_itself_fake(value: str) -> bool:
    return _STAND_IN.search(value) is not None


def signs_of_a_fake(value: str) -> Iterator[tuple[int, str]]:
    """For each word by which a value calls itself fake: where it is, and filler of its size that says the same."""
    for pattern, filler in ((_STAND_IN, "a"), (_PLACEHOLDER, "x")):
        yield from ((word.start(), filler * len(word[0])) for word in pattern.finditer(value) if word[0].isalnum())


def looks_like_code(value: str) -> bool:
    """For a value without quotes: a variable, a member, a call or a type."""
    if any(mark in value for mark in "()[]{}<>") or value[0] in "&!":
        return True
    if _MEMBER.fullmatch(value):
        return _share_of_words(value) >= 0.4
    return value.isidentifier() and _share_of_words(value) >= 0.6 and len(_DIGIT.findall(value)) < 4


def _share_of_words(value: str) -> float:
    return sum(map(len, _WORD.findall(value))) / (sum(map(str.isalnum, value)) or 1)
