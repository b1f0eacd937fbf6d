"""Makes stand-ins. Nothing in one derives from its original but its size, its punctuation, which of its characters are
digits or capitals, and a prefix such as `ghp_`."""

import random
import string
from collections.abc import Iterator

from replay.session.spool import encode
from replay.text.opaque import random_spans
from replay.text.secret_values import signs_of_a_fake
from replay.text.secrets import Secret, find_secrets

_ALPHABETS = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
_HEX_ALPHABETS = (string.digits, "abcdef", "ABCDEF")
# By size in UTF-8.
_WIDE_ALPHABETS = {2: "αβγδεζηθλμξπστφψω", 3: "あいうえおかきくけこ", 4: "🌰🌱🌲🌳🌴🌵🌷🌸"}
_LONGEST_PREFIX = 24
# A scrambled value can look like a word or a placeholder by chance, which is no reason to keep more of the secret.
_ATTEMPTS = 4
_CONTEXT = 200


class Scrambler:
    """Gives the same text the same stand-in each time."""

    def __init__(self) -> None:
        self._made: dict[str, str] = {}
        self._chance = random.Random(0)

    def stand_in(self, value: str) -> str:
        """One that reads as random in the same places, so that reports mask the two alike."""
        if value not in self._made:
            stand_in = self._scrambled(value)
            for _ in range(_ATTEMPTS if len(value) < _CONTEXT else 0):
                if random_spans(stand_in) != random_spans(value):
                    stand_in = self._scrambled(value)
            self._made[value] = stand_in
        return self._made[value]

    def like_a_secret(self, secret: Secret, text: str) -> None:
        """Settles on the stand-in with the shortest prefix that is still taken for the same kind of secret."""
        if secret.value in self._made:
            return
        before, after = text[max(0, secret.start - _CONTEXT) : secret.start], text[secret.end : secret.end + _CONTEXT]
        for candidate in self._with_prefixes(secret.value):
            if any((s.kind, s.value) == (secret.kind, candidate) for s in find_secrets(before + candidate + after)):
                self._made[secret.value] = candidate
                return
        self.stand_in(secret.value)

    def _with_prefixes(self, value: str) -> Iterator[str]:
        for kept in range(min(_LONGEST_PREFIX, len(value) // 2) + 1):
            for _ in range(_ATTEMPTS):
                # Each part of a JSON web token has its own prefix.
                yield ".".join(self._scrambled(part, min(kept, len(part) // 2)) for part in value.split("."))

    def _scrambled(self, value: str, kept: int = 0) -> str:
        alphabets = _HEX_ALPHABETS if set(value[kept:]) <= set(string.hexdigits + "-") else _ALPHABETS
        by_character = {character: alphabet for alphabet in alphabets for character in alphabet}
        characters = list(value)
        for at, character in enumerate(value[kept:], kept):
            # In a key that is quoted as source code, `\n` is punctuation.
            if value[at - 1 : at + 1] not in (r"\n", r"\r") and not character.isspace():
                alphabet = by_character.get(character) or _WIDE_ALPHABETS.get(len(encode(character)), character)
                characters[at] = self._chance.choice(alphabet)
        # A value that owns up to being an example has to stay one, or it would become a finding.
        for start, sign in signs_of_a_fake(value) if len(value) < _CONTEXT else ():
            characters[start : start + len(sign)] = sign
        return "".join(characters)
