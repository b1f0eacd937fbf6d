"""Finds a password or a key that a sentence gives, as in "log in with password X"."""

from collections.abc import Iterator

from replay.parsers.patterns import regex
from replay.text.password_places import ANY_VALUE, value_of
from replay.text.secret_shapes import METHOD
from replay.text.secret_values import is_plain_words
from replay.text.secrets import Secret

_IN_A_SENTENCE = regex(rf"(?x) (?P<link>:?[ ](?:(?:is|was|to|=):?[ ])?+) (?!(?-x:{METHOD})) {ANY_VALUE}")
_SPOKEN_NAME = regex(r"(?i)password|passphrase|passcode|passwd|pw|pwd|secret|token|key")
_BEFORE_SPOKEN_PASSWORD = regex(r"(?i)\b(?:with|and|using|use) (?:the )?$")
# What a sentence says about a password, where the password itself could stand.
ABOUT_A_PASSWORD = regex(
    r"(?i)\w+(?:ed|ing|ions?|ly|ble|ive|ent|al|ers?|less|s)|auth|reset|hash|field|flag|input|prompt|policy|from|that"
    r"|this|then|when|with|will|must|only|also|still|never|always|just|already|empty|blank|wrong|(?:in)?(?:correct|valid)"
    r"|sent|shown|kept|read|weak|strong|short|long|same|there|here|what|which|being|part|instead|verify|check|length"
    r"|strength|again|itself|support|change|manager|login|fine|okay|good|today|gone|bytes|text"
)
_CODE_IN_PROSE = regex(r"[][(){}<>]|\*\*|^[a-z]+(?:[_.][a-zA-Z]+)+$")
_SHORTEST_SPOKEN_KEY = 8

_PASSWORD_WORD = regex(r"(?i)passw|pwd$|^pw$|^pass$|^secret$|^cred(?:s|entials)$")
_WORD_NEARBY = regex(r"""[^\s"'`\\/:;,=()\[\]{}<>|]{8,64}+""")
# Letters with a number or a sign, as people make passwords up.
_MADE_UP = regex(r"(?=.*[A-Za-z]{3})[A-Za-z0-9!@#$%^&*?]*(?:\d\d|\d.*[!@#$%^&*?]).*")
# Names in code, ids, and the names of hashes and ciphers.
_NOT_MADE_UP = regex(
    r"(?i)passw|[_.→-]|^[0-9a-f]+$|^[$#@\d]|(?:sha|aes|base|utf|int|[hre]s)(?:16|32|64|128|256|384|512)"
)
_NEARBY = 60


def spoken_values(name: str, text: str, end: int) -> Iterator[Secret]:
    """Around the word `name`, which ends at `end`."""
    if _PASSWORD_WORD.search(name):
        yield from _made_up_near(text, end - len(name), end)
    if _SPOKEN_NAME.fullmatch(name) and (match := _IN_A_SENTENCE.match(text, end)):
        secret = value_of(match, name.lower(), closing=".,;:!?)")
        before = text[max(0, end - len(name) - 20) : end - len(name)]
        is_introduced = match["link"].strip(": ") == "is" or _BEFORE_SPOKEN_PASSWORD.search(before) is not None
        is_a_key = secret.kind != "key" or before.lower().endswith(("api ", "access ", "secret "))
        if is_a_key and _could_be_one(secret, is_introduced=is_introduced, is_quoted=not match["bare"]):
            yield secret


def _could_be_one(secret: Secret, *, is_introduced: bool, is_quoted: bool) -> bool:
    """Not so the last word of "the password is required"."""
    value, is_password = secret.value, secret.kind.startswith("p")
    if is_plain_words(value):
        return is_password and is_introduced and (is_quoted or not ABOUT_A_PASSWORD.fullmatch(value))
    if _CODE_IN_PROSE.search(value):
        return False
    is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return is_password or (is_mixed and len(value) >= _SHORTEST_SPOKEN_KEY)


def _made_up_near(text: str, start: int, end: int) -> Iterator[Secret]:
    """There are too many ways to say "the password is", so any word of that look near the word will do."""
    for word in _WORD_NEARBY.finditer(text, max(0, start - _NEARBY), end + 2 * _NEARBY):
        value = word[0].strip("*").rstrip(".")
        is_near = word.start() < end + _NEARBY and not text[word.start() - 1 : word.start()].isalnum()
        if is_near and _MADE_UP.fullmatch(value) and not _NOT_MADE_UP.search(value):
            yield Secret("password", value, word.start() + word[0].index(value))
