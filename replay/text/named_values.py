"""Finds what stands under a secret's name, or where a password goes, whatever its characters.

This only masks. `secrets.py` finds the values that are credentials beyond doubt, and those alone become findings.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from re import Match

from replay.parsers.patterns import regex
from replay.text.literals import Literals
from replay.text.password_places import ANY_VALUE, PASSWORD_PLACES
from replay.text.secret_shapes import METHOD, QUOTE
from replay.text.secret_values import looks_like_code, stands_for_a_value
from replay.text.secrets import Secret, words_of

_NAME_ANCHORS = ("pass", "pw", "secret", "token", "key", "_pat", "cred", "auth")
_SECRET_WORD = regex(
    r"""(?x)\b(?: \w*(?:password|passwd|passphrase|secret|token|apikey) | passcode | credentials?
    | (?:ssh|store|key|db|smtp|admin|root|user)pass
    | (?<=\w\ )(?:pass|pwd?|pat|auth) | ^pass(?=\ \w) | ^pw | ^pwd(?=\ \w)
    | (?:api|access|secret|private|signing|encryption|master|auth|licen[cs]e|account|client|app|service|admin|deploy
        |subscription|role|hmac|jwt|shared)\ key )\b(?P<after>.*)"""
)
# A name that goes on with one of these describes a secret, and does not hold one.
_DESCRIBING = regex(
    r"\b(?:files?|path|dir|ur[li]|host|endpoint|ids?|names?|env|var|arn|ref|type|kind|mode|method|provider|stdin|header"
    r"|field|label|prefix|pattern|regex|count|len|length|size|limit|budget|usage|rate|min|max|ttl|timeout|expir\w+|age"
    r"|user|username|scopes?|enabled|required|error|message|format|policy|store|manager|command|sock|port|version)\b"
)
_NOT_SECRET = regex(
    r"^(?:has|is|use|max) |\b(?:page|next|continuation|cancel\w*) token|\b(?:public|publishable) (?:\w+ )?key"
)

_ASSIGNED = regex(
    rf"""(?x) (?P<sign> {QUOTE}?\]?[ \t]{{0,24}}+(?::=|=>|=(?!=)|:(?!:))[ \t]{{0,24}}+ | [ ] ) {ANY_VALUE}"""
)
# The name is itself a value: `- name: DB_PASSWORD` and then `value:`, or `secret set NAME --body`.
_GIVEN_LATER = regex(
    rf"""(?x) {QUOTE}? (?: (?:[\s,-]|\\n){{1,40}}+{QUOTE}?(?i:value){QUOTE}?[ ]?[:=][ ]?
                         | [ ](?:[^\n|;&]{{0,120}}?[ ])?(?:--value|--body)[ =] | (?<=[A-Z])[ ]-b[ ] ) {ANY_VALUE}"""
)
_BEFORE_SPACED_NAME = regex(r"(?:\b(?:ENV|ARG|setenv|setx|set|put|config|add)(?: -[\w-]{1,20}){0,3}) $")
_IN_A_SENTENCE = regex(rf"(?x) (?P<link>:?[ ](?:(?:is|was|to|=):?[ ])?+) (?!(?-x:{METHOD})) {ANY_VALUE}")
_SPOKEN_NAME = regex(r"(?i)password|passphrase|passcode|passwd|pw|pwd|secret|token|key")
_BEFORE_SPOKEN_PASSWORD = regex(r"(?i)\b(?:with|and|using|use) (?:the )?$")
# What a sentence says about a password, where the password itself could stand.
_ABOUT_A_PASSWORD = regex(
    r"(?i)\w+(?:ed|ing|ions?|ly|ble|ive|ent|al|ers?|less|s)|auth|reset|hash|field|flag|input|prompt|policy|from|that"
    r"|this|then|when|with|will|must|only|also|still|never|always|just|already|empty|blank|wrong|(?:in)?(?:correct|valid)"
    r"|sent|shown|kept|read|weak|strong|short|long|same|there|here|what|which|being|part|instead|verify|check|length"
    r"|strength|again|itself|support|change|manager|login|fine|okay|good|today|gone|bytes|text"
)
_PLAIN = regex(r"[^\W\d]+(?:[ '’./-][^\W\d]+)*+")
_CODE_IN_PROSE = regex(r"[][(){}<>]|\*\*|^[a-z]+(?:[_.][a-zA-Z]+)+$")
_SHORTEST_SPOKEN_KEY = 8
_CALL = regex(r"[a-z_][\w.]*[(\[]")
# What a keyword argument is given: a variable, a member or a literal of another type.
_EXPRESSION = regex(r"^[a-z_]+(?:[A-Z][a-z]+)*(?:\.\w+)*[,)]*$|[,)]$|^[{\[(]")
_PASSWORD_WORD = regex(r"(?i)passw|pwd$|^pw$|^pass$|^cred(?:s|entials)$")
_WORD_NEARBY = regex(r"""[^\s"'`\\/:;,=()\[\]{}<>|]{8,64}+""")
# Letters with a number or a sign, as people make passwords up. Not a name with the size of a hash or a cipher.
_MADE_UP = regex(r"(?!.*(?:16|32|64|128|256|384|512))(?=.*[A-Za-z]{3})[A-Za-z0-9!@#$%^&*?]*(?:\d\d|\d.*[!@#$%^&*?]).*")
_NOT_MADE_UP = regex(r"(?i)passw|[_.→-]|^[0-9a-f]+$|^[$#@]|^\d")
_NEARBY = 60
_END_OF_SETTING = regex(r"""(?:[ \t]*+(?:\#|\r?\n|\\n|$)|")""")
_NAME_CHARACTERS = regex(r"[\w.-]{0,64}+")
_WHOLE_LINE = regex(
    r"""(?mx)^[ \t]{0,16}+(?:\d{1,9}+[\t→:|][ ]?)?(?:export[ ])?(?P<name>[\w.-]{1,64}+)[ ]?[=:][ ]?
    (?P<value>[^\s"'][^\r\n]{3,512}?)(?:[ \t]+\#[ ].*)?[ \t]*\r?$"""
)


def named_values(text: str) -> list[Secret]:
    """Each has the name that it stands under as its `kind`. They may overlap."""
    found: list[Secret] = []
    name_end = 0
    for anchor, start in _anchors().find(text):
        if anchor in PASSWORD_PLACES:
            found += _in_place(anchor, text, start)
        elif start >= name_end:
            name, name_end = _name_at(text, start)
            found += _under(name, text, name_end)
    # A space after the quote shows that it closes a string, as in `"password=" + value`.
    return [secret for secret in found if not secret.value.startswith(" ") and not _is_a_reference(secret, text)]


def _is_a_reference(secret: Secret, text: str) -> bool:
    """In single quotes a shell takes `$` as it is, so there it takes a telling name."""
    if text[secret.start - 1 : secret.start + 1] == "'$" and secret.value[1:].isalnum():
        return _is_secret_name(secret.value[1:])
    return stands_for_a_value(secret.value)


def named_settings(text: str) -> list[Secret]:
    """For a file of credentials, where a value needs no quotes to hold spaces."""
    found = (Secret(line["name"].upper(), line["value"], line.start("value")) for line in _WHOLE_LINE.finditer(text))
    return [secret for secret in found if _is_secret_name(secret.kind) and not stands_for_a_value(secret.value)]


def is_distinctive(secret: Secret) -> bool:
    """Whether the same text is still that secret elsewhere. Plain words under a name in code or prose are not."""
    if not _PLAIN.fullmatch(secret.value.rstrip(". ")):
        return True
    return secret.kind.isupper() and ("PASS" in secret.kind or "PW" in secret.kind or not secret.value.isalpha())


@cache
def _anchors() -> Literals:
    return Literals([*_NAME_ANCHORS, *PASSWORD_PLACES], ignore_case=True)


@lru_cache(maxsize=4096)
def _is_secret_name(name: str) -> bool:
    words = words_of(name.rpartition(".")[2])
    if not (found := _SECRET_WORD.search(words)) or _NOT_SECRET.search(words):
        return False
    # Only a variable says whose secret it is afterwards, as API_KEY_STRIPE does.
    if name.isupper():
        return not _DESCRIBING.search(found["after"])
    return set(found["after"].split()) <= {"access", "key", "token", "string", "value", "data", "base", "password"}


def _in_place(anchor: str, text: str, start: int) -> Iterator[Secret]:
    for pattern in PASSWORD_PLACES[anchor]:
        if match := pattern.match(text, start):
            yield _secret("password", match)


def _name_at(text: str, position: int) -> tuple[str, int]:
    """The whole name around a position, and where it ends."""
    behind = _NAME_CHARACTERS.match(text[max(0, position - 64) : position][::-1])
    ahead = _NAME_CHARACTERS.match(text, position)
    assert behind and ahead
    start = position - len(behind[0])
    # The letter of an escape such as `\n` is no part of it.
    start += text[start - 1 : start] == "\\"
    name = text[start : ahead.end()].rstrip(".")
    return name, start + len(name)


def _under(name: str, text: str, end: int) -> Iterator[Secret]:
    is_name = _is_secret_name(name) or (name.lower() == "pass" and text.startswith("=", end))
    if is_name and (match := _GIVEN_LATER.match(text, end) or _assignment(name, text, end)):
        yield _secret(name, match)
        return
    if _PASSWORD_WORD.search(name):
        yield from _made_up_near(text, end - len(name), end)
    if _SPOKEN_NAME.fullmatch(name) and (match := _IN_A_SENTENCE.match(text, end)) and _is_spoken(name, match):
        yield _secret(name.lower(), match, ".,;:!?)")


def _made_up_near(text: str, start: int, end: int) -> Iterator[Secret]:
    """There are too many ways to say "the password is", so any word of that look near the word will do."""
    for word in _WORD_NEARBY.finditer(text, max(0, start - _NEARBY), end + 2 * _NEARBY):
        value = word[0].strip("*").rstrip(".")
        is_near = word.start() < end + _NEARBY and not text[word.start() - 1 : word.start()].isalnum()
        if is_near and _MADE_UP.fullmatch(value) and not _NOT_MADE_UP.search(value):
            yield Secret("password", value, word.start() + word[0].index(value))


def _assignment(name: str, text: str, end: int) -> Match[str] | None:
    if not (match := _ASSIGNED.match(text, end)):
        return None
    sign, bare, before = match["sign"], match["bare"], text[max(0, end - len(name) - 80) : end - len(name)]
    if sign == " ":
        is_flag = name.startswith("-") and not (bare and (bare[0] == "-" or _ABOUT_A_PASSWORD.fullmatch(bare)))
        is_prose = name.isalpha() and not name.isupper() and bare and _PLAIN.fullmatch(bare.rstrip(".,;:"))
        return match if is_flag or (_BEFORE_SPACED_NAME.search(before) and not is_prose) else None
    if not bare:
        # As in `credentials: "include"`.
        is_option = name.lower().startswith("credential") and _PLAIN.fullmatch(match[str(match.lastgroup)])
        return None if is_option else match
    if _CALL.match(bare):
        return None
    if sign == "=" and (name.isupper() or name.startswith("--") or not _EXPRESSION.search(bare)):
        return match
    # In code, what follows a name without quotes is an expression.
    is_setting = _END_OF_SETTING.match(text, match.end()) and bare[-1] not in ",;" and not looks_like_code(bare)
    is_word = bare.isalpha() and bare.islower() and sign.strip() == ":" and "pass" in name.lower()
    is_word = is_word and bare not in ("bytes", "text", "bool", "boolean", "number")
    return match if is_setting or (is_word and _END_OF_SETTING.match(text, match.end())) else None


def _is_spoken(name: str, match: Match[str]) -> bool:
    """As in "log in with password X", and not as in "the password is required"."""
    value, start = _secret(name, match, ".,;:!?)").value, match.start() - len(name)
    before = match.string[max(0, start - 20) : start]
    is_password = name.lower().startswith("p")
    if name.lower() == "key" and not before.lower().endswith(("api ", "access ", "secret ")):
        return False
    if not _PLAIN.fullmatch(value):
        is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value)) and len(value) >= _SHORTEST_SPOKEN_KEY
        return (is_mixed or is_password) and not _CODE_IN_PROSE.search(value)
    is_introduced = match["link"].strip(": ") == "is" or _BEFORE_SPOKEN_PASSWORD.search(before)
    return bool(is_password and is_introduced) and not (match["bare"] and _ABOUT_A_PASSWORD.fullmatch(value))


def _secret(name: str, match: Match[str], closing: str = ",;") -> Secret:
    group = str(match.lastgroup)
    return Secret(name, match[group].rstrip(closing) if group == "bare" else match[group], match.start(group))
