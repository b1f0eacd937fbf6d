"""Finds what stands under a secret's name, or where a password goes, whatever its characters.

This only masks. `secrets.py` finds the values that are credentials beyond doubt, and those alone become findings.
"""

from collections.abc import Iterable
from functools import cache
from re import Match

from replay.parsers.patterns import regex
from replay.text.literals import Literals
from replay.text.password_places import ANY_VALUE, PASSWORD_PLACES, passwords_at, value_of
from replay.text.secret_names import NAME_ANCHORS, is_secret_name, name_at
from replay.text.secret_shapes import QUOTE
from replay.text.secret_values import is_plain_words, looks_like_code, stands_for_a_value
from replay.text.secrets import Secret
from replay.text.spoken_values import ABOUT_A_PASSWORD, spoken_values

_ASSIGNED = regex(
    rf"""(?x) (?P<sign> {QUOTE}?\]?[ \t]{{0,24}}+(?::=|=>|=(?!=)|:(?!:))[ \t]{{0,24}}+ | [ ] ) {ANY_VALUE}"""
)
# The name is itself a value: `- name: DB_PASSWORD` and then `value:`, or `secret set NAME --body`.
_GIVEN_LATER = regex(
    rf"""(?x) {QUOTE}? (?: (?:[\s,-]|\\n){{1,40}}+{QUOTE}?(?i:value){QUOTE}?[ ]?[:=][ ]?
                         | [ ](?:[^\n|;&]{{0,120}}?[ ])?(?:--value|--body)[ =] | (?<=[A-Z])[ ]-b[ ] ) {ANY_VALUE}"""
)
_BEFORE_SPACED_NAME = regex(r"(?:\b(?:ENV|ARG|setenv|setx|set|put|config|add)(?: -[\w-]{1,20}){0,3}) $")
_CALL = regex(r"[a-z_][\w.]*[(\[](?:.*[)\]],?)?")
# What a keyword argument is given: a variable, a member or a literal of another type.
_EXPRESSION = regex(r"^[a-z_]+(?:[A-Z][a-z]+)*(?:\.\w+)*[,)]*$|[,)]$|^[{\[(]")
_TYPES = ("bytes", "text", "bool", "boolean", "number")
_END_OF_SETTING = regex(r"""(?:[ \t]*+(?:\#|\r?\n|\\n|$)|")""")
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
            found += passwords_at(anchor, text, start)
        elif start >= name_end:
            name, name_end = name_at(text, start)
            found += _under(name, text, name_end)
    # A space after the quote shows that it closes a string, as in `"password=" + value`.
    return [secret for secret in found if not secret.value.startswith(" ") and not _is_a_reference(secret, text)]


def named_settings(text: str) -> list[Secret]:
    """For a file of credentials, where a value needs no quotes to hold spaces."""
    found = (Secret(line["name"].upper(), line["value"], line.start("value")) for line in _WHOLE_LINE.finditer(text))
    return [secret for secret in found if is_secret_name(secret.kind) and not stands_for_a_value(secret.value)]


def is_distinctive(secret: Secret) -> bool:
    """Whether the same text is still that secret elsewhere. Plain words under a name in code or prose are not."""
    if not is_plain_words(secret.value.rstrip(". ")):
        return True
    return secret.kind.isupper() and ("PASS" in secret.kind or "PW" in secret.kind or not secret.value.isalpha())


@cache
def _anchors() -> Literals:
    return Literals([*NAME_ANCHORS, *PASSWORD_PLACES], ignore_case=True)


def _under(name: str, text: str, end: int) -> Iterable[Secret]:
    # By itself, "pass" is more often a test's result.
    if is_secret_name(name) or (name.lower() == "pass" and text.startswith("=", end)):
        if match := _GIVEN_LATER.match(text, end):
            return [value_of(match, name)]
        if (match := _ASSIGNED.match(text, end)) and _gives_a_value(name, match):
            return [value_of(match, name)]
    return spoken_values(name, text, end)


def _gives_a_value(name: str, match: Match[str]) -> bool:
    if match["sign"] == " ":
        return _takes_the_next_word(name, match)
    if match["bare"]:
        return _is_no_expression(name, match)
    # Not as in `credentials: "include"`.
    return not (name.lower().startswith("credential") and is_plain_words(value_of(match, name).value))


def _takes_the_next_word(name: str, match: Match[str]) -> bool:
    """As a flag does, or a name after `ENV` or `config set`."""
    word, start = match["bare"] or "", match.start() - len(name)
    if name.startswith("-"):
        return not word.startswith("-") and not ABOUT_A_PASSWORD.fullmatch(word)
    is_prose = name.isalpha() and not name.isupper() and is_plain_words(word.rstrip(".,;:"))
    return not is_prose and _BEFORE_SPACED_NAME.search(match.string, max(0, start - 80), start) is not None


def _is_no_expression(name: str, match: Match[str]) -> bool:
    """For a value without quotes, which in code would be a variable, a call or a type."""
    sign, value = match["sign"], match["bare"]
    if _CALL.fullmatch(value):
        return False
    if sign == "=" and (name.isupper() or name.startswith("--") or not _EXPRESSION.search(value)):
        return True
    if not _END_OF_SETTING.match(match.string, match.end()) or value.endswith((",", ";")):
        return False
    if value.isalpha() and value.islower():
        return sign.strip() == ":" and "pass" in name.lower() and value not in _TYPES
    return not looks_like_code(value)


def _is_a_reference(secret: Secret, text: str) -> bool:
    """In single quotes a shell takes `$` as it is, so there it takes a telling name."""
    if text[secret.start - 1 : secret.start + 1] == "'$" and secret.value[1:].isalnum():
        return is_secret_name(secret.value[1:])
    return stands_for_a_value(secret.value)
