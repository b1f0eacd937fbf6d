"""Replaces each secret with a made-up one of the same shape and size.

The shape keeps the `secret` findings. The size keeps byte offsets, by which a fork names its parent's history.
"""

import json
import random
import string
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping

from replay.parsers.decoding import loads
from replay.parsers.errors import ReplayError
from replay.session.spool import decode, encode
from replay.text.literals import Literals
from replay.text.sanitising import without_colour
from replay.text.secrets import Secret, find_secrets

_ALPHABETS = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
_HEX_ALPHABETS = (string.digits, "abcdef", "ABCDEF")
# By size in UTF-8.
_WIDE_ALPHABETS = {2: "αβγδεζηθλμξπστφψω", 3: "あいうえおかきくけこ", 4: "🌰🌱🌲🌳🌴🌵🌷🌸"}
_LONGEST_PREFIX = 24
# A scrambled value can look like a word or a placeholder by chance, which is no reason to keep more of the secret.
_ATTEMPTS = 4
_CONTEXT = 200
_LEAD = 8
# Anything shorter turns up by chance, and a number would in times and counts.
_SHORTEST, _SHORTEST_NUMBER = 6, 12
# The fields whose values say what a record is.
_TAGS = ("type", "subtype", "role", "name", "kind")


class StandIns:
    """Nothing in a stand-in derives from its secret but its size, its punctuation and a prefix such as `ghp_`."""

    def __init__(self, contents: Iterable[bytes], known: Iterable[str]) -> None:
        """`known` are the secrets that only the audit can tell, as by the file that they were read from."""
        self.by_secret: dict[str, str] = {}
        self._own_words: set[str] = set()
        leads: set[tuple[str, str]] = set()
        for text in (text for content in contents for text in self._texts(content)):
            for secret in find_secrets(text):
                if secret.value not in self.by_secret:
                    self.by_secret[secret.value] = _look_alike(secret, text, seed=len(self.by_secret))
                leads.add((text[max(0, secret.start - _LEAD) : secret.start], secret.value))
        for value in known:
            self.by_secret.setdefault(value, _scramble(value, 0, random.Random(len(self.by_secret))))
        self.replacements = {old: new for old, new in self.by_secret.items() if self._is_distinctive(old)}
        # A password such as `user` is also a word of the log's own, so it is replaced only where it was found.
        common = sorted((lead, value) for lead, value in leads if value not in self.replacements)
        self.replacements |= {lead + value: lead + self.by_secret[value] for lead, value in common}

    def apply(self, content: bytes, name: str) -> bytes:
        """Reads the result back, as a log can spell a secret in more ways than are replaced."""
        content = substitute(content, self.replacements)
        if secrets := [secret for secret in self.by_secret if secret in self.replacements]:
            search = Literals(secrets)
            if any(search.find(without_colour(text)) for text in self._texts(content)):
                advice = "No pack was written. Take it out of a copy of the log, and pack that."
                raise ReplayError(f"{name} holds a secret in a spelling that could not be replaced. {advice}")
        return content

    def _is_distinctive(self, value: str) -> bool:
        shortest = _SHORTEST_NUMBER if value.isdigit() else _SHORTEST
        return len(value) >= shortest and not any(value in word for word in self._own_words)

    def _texts(self, content: bytes) -> Iterator[str]:
        """The strings of a JSON document or of JSON lines, and whatever is neither."""
        if isinstance(document := loads(content), dict | list):
            yield from self._strings(document)
            return
        other = []
        for line in content.removeprefix(BOM_UTF8).split(b"\n"):
            if line.startswith(b"{") and (record := loads(line)):
                yield from self._strings(record)
            else:
                other.append(line)
        yield decode(b"\n".join(other))

    def _strings(self, value: object) -> Iterator[str]:
        pending = [value]
        while pending:
            match item := pending.pop():
                case str():
                    yield item
                    if item.startswith('{"'):
                        pending.append(loads(item))
                case list():
                    pending += reversed(item)
                case dict():
                    pending += reversed(item.values())
                    short = {k: v for k, v in item.items() if isinstance(v, str) and len(v) < _CONTEXT}
                    # Only its name may show that a value is a secret.
                    pending += [f'"{k}": "{v}"' for k, v in short.items()]
                    words = [*item, *(short.get(tag, "") for tag in _TAGS)]
                    self._own_words.update(word for word in words if word.replace("_", "").isalpha())


def substitute(content: bytes, replacements: Mapping[str, str]) -> bytes:
    for old in sorted(replacements, key=len, reverse=True):
        for spelled, new in dict(zip(_spellings(old), _spellings(replacements[old]), strict=True)).items():
            content = content.replace(encode(spelled), encode(new))
    return content


def _spellings(text: str) -> list[str]:
    """As it stands, in a JSON string, and in JSON that is itself in a JSON string."""
    once = _escapings(text)
    return [*(twice for each in once for twice in _escapings(each)), *once, text]


def _escapings(text: str) -> list[str]:
    plain = json.dumps(text, ensure_ascii=False)[1:-1]
    as_go_does = plain.replace("&", r"\u0026").replace("<", r"\u003c").replace(">", r"\u003e")
    return [plain, json.dumps(text)[1:-1], plain.replace("/", r"\/"), as_go_does]


def _look_alike(secret: Secret, text: str, seed: int) -> str:
    """Keeps the shortest prefix with which it is still taken for the same kind of secret."""
    before, after = text[max(0, secret.start - _CONTEXT) : secret.start], text[secret.end : secret.end + _CONTEXT]
    chance = random.Random(seed)
    longest = min(_LONGEST_PREFIX, len(secret.value) // 2)
    for kept in sorted([*range(longest + 1)] * _ATTEMPTS):
        # Each part of a JSON web token has its own prefix.
        candidate = ".".join(_scramble(part, min(kept, len(part) // 2), chance) for part in secret.value.split("."))
        if any((s.kind, s.value) == (secret.kind, candidate) for s in find_secrets(before + candidate + after)):
            return candidate
    return _scramble(secret.value, 0, chance)


def _scramble(value: str, kept: int, chance: random.Random) -> str:
    alphabets = _HEX_ALPHABETS if set(value[kept:]) <= set(string.hexdigits + "-") else _ALPHABETS
    characters = list(value)
    for at, character in enumerate(value[kept:], kept):
        # In a key that is quoted as source code, `\n` is punctuation.
        if value[at - 1 : at + 1] not in (r"\n", r"\r") and not character.isspace():
            own = next((each for each in alphabets if character in each), character)
            characters[at] = chance.choice(_WIDE_ALPHABETS.get(len(encode(character)), own))
    return "".join(characters)
