"""Finds credentials in text, and knows the files that hold them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.text import secret_shapes as shapes
from replay.text.literals import Literals
from replay.text.secret_shapes import QUOTE, Shape
from replay.text.secret_values import is_placeholder, looks_generated, looks_like_code


class Secret(NamedTuple):
    # "GitHub token", "password in a URL", or the name that it was assigned to.
    kind: str
    value: str
    start: int
    # Its own form shows what it is, so it is a credential wherever it stands.
    unmistakable: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.value)


UNNAMED = "credential"

_Finder = Callable[[str, int], Iterator[Secret]]

_CREDENTIAL_FILE = regex(
    r"""(?x)(?:^|/)(?:
        \.env(?:[.-][\w.-]+)? | [\w.-]+\.env | \.dev\.vars | [._]netrc | \.pgpass | \.my\.cnf | \.pypirc | \.htpasswd
        | \.git-credentials | \.vault-token | \.s3cfg | \.?credentials(?:\.(?:json|toml|ya?ml|db|tfrc\.json))?
        | \.?secrets?\.(?:json|toml|ya?ml|ini|txt|properties|tfvars)
        | (?:client_secret|service[_-]?account)[\w.-]*\.json
        | application_default_credentials\.json | id_(?:rsa|dsa|ecdsa|ed25519)[\w-]* | kubeconfig | \.kube/config
        | \.docker/config\.json | gh/hosts\.yml | \.\w+/(?:\w+/){0,2}(?:auth|tokens?|oauth_creds)\.json
        | [\w.-]+\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|tfstate) | [\w.-]*(?:key|private)[\w.-]*\.pem
    )$ | ^/etc/shadow$ | ^/run/secrets/. | ^/proc/\w+/environ$ | ^(?:~|/).*/\.npmrc$ | ^~/\.npmrc$"""
)
_TEMPLATE = regex(r"(?i)[._-](?:example|sample|template|tmpl|dist|defaults?|schema|test|enc|pub|public)\b")
_CODE_FOLDER = regex(r"(?:^|/)(?:src|internal|pkg|lib|app|cmd)/(?:.*/)?credentials$")
_MAX_PATH = 300

# Escapes and colour codes end in a letter, and still leave a token at the start of a word. So does a dash or an
# underscore, except before the shortest prefixes, which turn up by chance in names and in base64.
_WORD_START = (
    r"(?:(?<![a-zA-Z0-9_-])|(?<=\\[nrt])|(?<=[\d\[]m)|(?<=%[0-9A-F]{2})|(?<=^-)|(?<=\n-)|(?<=:-)"
    r"|(?<=[_-])(?!sk-(?!ant-|proj-)|hf_|r8_))"
)
_KEY_HEADER = regex(r"PRIVATE KEY(?: BLOCK)?-----")
_KEY_LINE = regex(r"(?:(?<=\\n)|(?<![a-zA-Z0-9/\\]))[a-zA-Z0-9/][a-zA-Z0-9+/]{3,}+={0,2}")
_LONGEST_KEY = 16384
_LONGEST_PIPE = 420

# A bare value stops after a few signs, so that a chain of assignments is not read over and over.
_ASSIGNMENT = regex(
    rf"""(?x) (?P<tail> (?i:token|secret|pass(?:word|wd|phrase)?|pwd|key|credentials?|auth)
                        (?i:[_-]?(?:base|data|value|prod|production|live|staging|dev|v?\d))? )
    (?P<sign> {QUOTE}?\]?(?::[ ]?(?:str|string|String|&str))?[ \t]{{0,24}}+(?::=|=>|=(?!=)|:(?!:))[ \t]{{0,24}}+
             | [ >] )
    (?: {QUOTE}(?P<quoted>[^\s"'`\\]{{4,4096}}+){QUOTE}
      | (?P<bare>(?=[^\s"'`\\,;&<]{{4}})(?:[=:>]?[^\s"'`\\,;&<=:>]{{0,4096}}+){{1,8}}+) )"""
)
# The value to use when a variable is not set: `${TOKEN:-…}`, `getenv("TOKEN", "…")`, `env.TOKEN || "…"`.
_FALLBACK = regex(
    rf"""(?x) (?P<tail>[A-Z]{{3,11}}+)
    (?: :-(?P<bare>[^\s"'`\\}}]{{8,512}}+)\}}
      | (?:{QUOTE}, | (?:{QUOTE}[\])])?[ ](?:\|\||\?\?|or))[ ]?{QUOTE}(?P<quoted>[^\s"'`\\]{{8,512}}+){QUOTE} )"""
)
# A line of `.pgpass`: host, port, database, user and password.
_PGPASS = regex(r"(?m)(?:^|[\t→ ])[\w.*/-]{1,253}+:(?:\d{2,5}|\*)(?::[\w.@*-]{1,64}+){2}:(\S{4,512}+)\r?$")
# One setting, or a value alone, perhaps after a line number.
_STORED = regex(
    r"""(?mx)^[ \t]{0,16}+(?:\d{1,9}+[\t→:|][ ]?)?(?:export[ ])?
    (?:["']?(?P<name>[\w.-]{1,64}+)["']?[ ]?[=:][ ]?)?
    ["']?(?P<value>[\w+/.~-]{16,4096}+={0,2})["']?,?\r?$"""
)
_RANDOM_RUN = regex(r"[a-zA-Z0-9]{12}")
_IDENTIFIER_NAME = regex(r"(?i)(?:id|ur[li]|host|endpoint|domain|name|bucket|project|model|version|sha|commit)$")
NAME_CHARACTERS = regex(r"[\w.-]{0,64}+")
_NAME_WORDS = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORD_NAME = regex(r"(?:password|passwd|passphrase|\w (?:pass|pwd)|^pwd)(?: \w+)?$")
_KEY_NAME = regex(
    r"(?:api|access|secret|private|signing|encryption|master|auth|licen[cs]e|account|client|app|service|admin|deploy"
    r"|subscription|role|hmac|jwt|shared) ?key"
)
_HARMLESS_NAME = regex(r"\b(?:page|next|continuation|cancel\w*|sync|public|publishable|cache|idempotency|gpg)\b")


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping. A private key gives one for each of its lines."""
    anchors, finders = _finders()
    candidates: list[Secret] = []
    for anchor, start in anchors.find(text):
        # Skipping what is already covered keeps a token that is full of anchors cheap.
        if not candidates or not (candidates[-1].start <= start < candidates[-1].end) or anchor not in _NAME_ANCHORS:
            for finder in finders[anchor]:
                candidates += finder(text, start)
    if len(candidates) < 2:
        return candidates
    found: list[Secret] = []
    for secret in sorted(candidates, key=lambda secret: (secret.start, -secret.end, not secret.unmistakable)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found


def stored_values(text: str) -> list[Secret]:
    """For a file of credentials, where any value that looks generated is one, whatever its name."""
    found = find_secrets(text)
    found += [
        Secret("password", line[1], line.start(1)) for line in _PGPASS.finditer(text) if not is_placeholder(line[1])
    ]
    starts = {text.rfind("\n", max(0, secret.start - 256), secret.start) for secret in found}
    for line in _STORED.finditer(text):
        name, value = line["name"] or UNNAMED, line["value"]
        is_random = looks_generated(value) and _RANDOM_RUN.search(value)
        if is_random and line.start() - 1 not in starts and not _IDENTIFIER_NAME.search(name):
            found.append(Secret(name, value, line.start("value")))
    return sorted(found, key=lambda secret: secret.start)


@lru_cache(maxsize=4096)
def is_credential_file(path: str) -> bool:
    """By its name alone. Templates such as `.env.example` are not."""
    if len(path) > _MAX_PATH or not _CREDENTIAL_FILE.search(path):
        return False
    return not _TEMPLATE.search(path.rpartition("/")[2]) and not _CODE_FOLDER.search(path)


def words_of(name: str) -> str:
    """`api key` for `API_KEY`, `apiKey` and `--api-key`."""
    return " ".join(_NAME_WORDS.findall(name)).lower()


_NAME_ANCHORS = shapes.NAME_ANCHORS.split("|")


@cache
def _finders() -> tuple[Literals, dict[str, list[_Finder]]]:
    finders: dict[str, list[_Finder]] = defaultdict(list, {"private key": [_private_key]})
    for anchor in _NAME_ANCHORS:
        finders[anchor].append(_assigned)
    for anchor in shapes.PIPED_ANCHORS.split("|"):
        finders[anchor].append(_piped)
    tables = [
        (shapes.VENDOR_TOKENS, _vendor_token),
        (shapes.TOKENS_IN_CONTEXT, _token_in_context),
        (shapes.PASSWORDS_IN_CONTEXT, _password_in_context),
    ]
    for table, finder in tables:
        for shape in table:
            for anchor in shape.anchors.split("|"):
                finders[anchor].append(partial(finder, shape))
    return Literals(finders, ignore_case=True), finders


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first need: most anchors never turn up, and the hook has to start quickly."""
    return re.compile(pattern, re.ASCII)


def _vendor_token(shape: Shape, text: str, start: int) -> Iterator[Secret]:
    if (match := _compiled(_WORD_START + shape.pattern).match(text, start)) and looks_generated(match[0]):
        yield Secret(shape.kind, match[0], start, unmistakable=True)


def _token_in_context(shape: Shape, text: str, start: int) -> Iterator[Secret]:
    if (match := _compiled(shape.pattern).match(text, start)) and looks_generated(value := match[1].rstrip(".")):
        yield Secret(shape.kind, value, match.start(1))


def _password_in_context(shape: Shape, text: str, start: int) -> Iterator[Secret]:
    if (match := _compiled(shape.pattern).match(text, start)) and not is_placeholder(match[1]):
        yield Secret(shape.kind, match[1], match.start(1))


def _piped(text: str, start: int) -> Iterator[Secret]:
    match = _compiled(shapes.PIPED).search(text, max(0, start - _LONGEST_PIPE), start)
    if match and not text.startswith("sudo -s", start) and not is_placeholder(match[1]):
        yield Secret("password", match[1], match.start(1))


def _private_key(text: str, start: int) -> Iterator[Secret]:
    """Lines may carry line numbers, diff signs or escapes, and the output may stop before the key does."""
    header = _KEY_HEADER.match(text, start)
    if not header or "BEGIN " not in text[max(0, start - 20) : start]:
        return
    footer = text.find("-----", header.end(), start + _LONGEST_KEY)
    last_end, begun = header.end(), False
    for line in _KEY_LINE.finditer(text, header.end(), footer if footer >= 0 else start + _LONGEST_KEY):
        if line.start() - last_end > 160:
            return
        is_last = begun and 0 <= footer - line.end() < 24 and not line[0].isdigit()
        if is_last or (len(line[0]) >= 40 and not line[0].islower()):
            last_end, begun = line.end(), True
            yield Secret("private key", line[0], line.start(), unmistakable=True)


def _assigned(text: str, start: int) -> Iterator[Secret]:
    if match := _FALLBACK.match(text, start):
        yield from _fallback(match)
    elif match := _ASSIGNMENT.match(text, start):
        yield from _assignment(match)


def _assignment(match: re.Match[str]) -> Iterator[Secret]:
    sign, (before, name) = match["sign"], _whole_name(match)
    if (sign == " " and not name.startswith("--")) or (sign == ">" and before != "<"):
        return
    group, value = _value(match)
    if value and _is_secret(name, sign, value, quoted=group == "quoted"):
        yield Secret(name.lstrip("-.") or name, value, match.start(group))


def _fallback(match: re.Match[str]) -> Iterator[Secret]:
    name, (group, value) = _whole_name(match)[1].rpartition(".")[2], _value(match)
    # Most are stand-ins for development, and in a list what follows is the next variable's name.
    is_real = name.isupper() and looks_generated(value) and not (value.isupper() and "_" in value)
    if is_real and _is_secret(name, "=", value, quoted=group == "quoted"):
        yield Secret(name.lstrip("-"), value, match.start(group))


def name_start(text: str, position: int) -> int:
    """Where the name that reaches a position begins."""
    behind = NAME_CHARACTERS.match(text[max(0, position - 64) : position][::-1])
    assert behind
    return position - len(behind[0])


def _whole_name(match: re.Match[str]) -> tuple[str, str]:
    """The character before the name, and the name. A match starts at its last word."""
    text, start = match.string, name_start(match.string, match.start())
    name, before = text[start : match.start()] + match["tail"], text[max(0, start - 1) : start]
    return before, name[1:] if before == "\\" else name


def _value(match: re.Match[str]) -> tuple[str, str]:
    """The group that holds it, and the value."""
    return ("quoted", match["quoted"]) if match["quoted"] else ("bare", match["bare"].rstrip(".:)}]"))


def _is_secret(name: str, sign: str, value: str, *, quoted: bool) -> bool:
    words = words_of(name.rpartition(".")[2] if name.isupper() else name)
    # An environment variable, a flag or an XML element: what follows is a value, never an expression.
    literal = (name.isupper() and sign == "=") or name.startswith("--") or sign == ">"
    if _HARMLESS_NAME.search(words) or (not quoted and not literal and looks_like_code(value)):
        return False
    if _PASSWORD_NAME.search(words):
        plain = re.fullmatch(r"[a-zA-Z_.-]+|\d{1,5}", value)
        return not is_placeholder(value) and "(" not in value[-2:] and (not plain or (literal and sign != " "))
    if "token" in words or "secret" in words or _KEY_NAME.search(words):
        return looks_generated(value) or (literal and sign == "=" and _is_phrase(value))
    # STRIPE_KEY, "auth" and "credentials" name many things that are not secret.
    suggestive = (name.isupper() and "_KEY" in name) or words.endswith(("auth", "credential", "credentials"))
    return suggestive and len(value) >= 16 and looks_generated(value)


def _is_phrase(value: str) -> bool:
    return len(value) >= 16 and not is_placeholder(value) and not _is_expression(value)


def _is_expression(value: str) -> bool:
    return "(" in value or "[" in value or ("." in value and looks_like_code(value))
