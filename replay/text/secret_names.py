"""Which names hold a secret: `DB_PASSWORD`, `apiKey` and `--token` do, and `TOKEN_URL` does not."""

from functools import lru_cache

from replay.parsers.patterns import regex
from replay.text.secrets import NAME_CHARACTERS, name_start, words_of

# Every such name has one of these in it.
NAME_ANCHORS = ("pass", "pw", "secret", "token", "key", "_pat", "cred", "auth")

_SECRET_WORD = regex(
    r"""(?x)\b(?: \w*(?:password|passwd|passphrase|secret|token|apikey) | passcode | credentials?
    | (?:ssh|store|key|db|smtp|admin|root|user|require)pass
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


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    words = words_of(name.rpartition(".")[2])
    if not (found := _SECRET_WORD.search(words)) or _NOT_SECRET.search(words):
        return False
    # Only a variable says whose secret it is afterwards, as API_KEY_STRIPE does.
    if name.isupper():
        return not _DESCRIBING.search(found["after"])
    return set(found["after"].split()) <= {"access", "key", "token", "string", "value", "data", "base", "password"}


def name_at(text: str, position: int) -> tuple[str, int]:
    """The whole name around a position, and where it ends."""
    start, ahead = name_start(text, position), NAME_CHARACTERS.match(text, position)
    assert ahead
    # The letter of an escape such as `\n` is no part of it.
    start += text[start - 1 : start] == "\\"
    name = text[start : ahead.end()].rstrip(".")
    return name, start + len(name)
