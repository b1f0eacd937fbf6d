"""Replaces what must not leave the machine with made-up text of the same shape and size.

The shape keeps the `secret` findings. The size keeps byte offsets, by which a fork names its parent's history.
"""

import json
from collections.abc import Iterable, Iterator, Sequence

from replay.audit.audit import Audit
from replay.audit.outgoing import LONGEST_SOUGHT, Outgoing, tokens_in
from replay.audit.packs.rewriting import FIELD_NAME, rewritten
from replay.audit.packs.scrambling import Scrambler
from replay.parsers.events import Kind
from replay.parsers.patterns import regex
from replay.text.literals import Literals
from replay.text.masking import is_learnable, whole_words
from replay.text.named_values import is_distinctive, named_values
from replay.text.opaque import opaque_spans, random_spans
from replay.text.sanitising import offsets_with_colour, without_colour
from replay.text.secrets import find_secrets
from replay.text.striking import Striker

# Fields that say what a record is.
_TAG = regex(r"type|subtype|role|kind|status|timestamp")
# Fields that link records, and the provider's sealed copy of the model's reasoning. They hold no news of secrets.
_LINK = regex(r"(?:thought)?[sS]ignature|encrypted_content|.*(?:[a-z]I[dD]|_id|[uU]uid|UUID)|id")
_NAME = regex(r'"(\w{1,64})":')
_LONGEST_FIELD_VALUE = 200
# A shorter stand-in could turn up by chance, so it is told from others by the text before it.
_UNMISTAKABLE_LENGTH, _LEAD = 8, 8

# Where some text is, and what it is.
_Place = tuple[int, str]


class StandIns:
    def __init__(self, audit: Audit, contents: Iterable[bytes], struck: Sequence[str]) -> None:
        self._scrambler, self._striker = Scrambler(), Striker(struck)
        actions = audit.timeline.actions
        self._own_words = {action.tool for action in actions if action.kind is not Kind.OTHER} | {*audit.timeline.by_id}
        # An outside tool's arguments can have any name, so they are not left to be told from the log's own fields.
        arguments = [action.arguments_json.text for action in actions if action.kind is Kind.OTHER]
        self._argument_names = {name for text in arguments for name in _NAME.findall(text)}
        self._reviewed_paths = Literals(audit.branch.files if audit.branch and struck else ())
        # For each piece of text that was replaced, what stands in its place.
        self.replacements: dict[str, str] = {}
        self.struck: set[str] = set()
        # Replaced wherever they occur. Others are replaced only where they are recognised.
        self._secrets = set(audit.masker.learned)
        self._tokens: set[str] = set()
        for content in contents:
            rewritten(content, self._take_note)
        for text in arguments:
            self._take_note(text, "")
        short_values = audit.masker.short_values
        unknown = Outgoing(audit).unknown(self._tokens | short_values)
        self._tokens, self._words = self._tokens & unknown, short_values & unknown
        sought = self._secrets | {token for token in self._tokens if len(token) <= LONGEST_SOUGHT}
        self._escaped = {spelled: value for value in sought if (spelled := _escaped(value)) != value}
        self._sought = Literals(sorted(sought | self._escaped.keys()))

    @property
    def secret_count(self) -> int:
        return len(self._secrets | self._words)

    @property
    def token_count(self) -> int:
        """Of those that are no part of a secret."""
        secrets = "\n".join(self._secrets)
        return sum(token not in secrets for token in self._tokens)

    def replace(self, text: str, field: str = "") -> str:
        if self._is_the_logs_own(text, field):
            return text
        plain = without_colour(text)
        # The longest last, so that a secret's stand-in is whole where a part of it has one too.
        places = sorted(set(self._places(plain, field)), key=lambda place: (len(place[1]), place))
        if not places:
            return text
        characters, with_colour = list(text), offsets_with_colour(text)
        for start, value in places:
            stand_in = self._stand_in(value, plain[max(0, start - _LEAD) : start])
            if plain is text:
                characters[start : start + len(value)] = stand_in
            else:
                for at, character in enumerate(stand_in, start):
                    characters[with_colour(at)] = character
        return "".join(characters)

    def _take_note(self, text: str, field: str) -> str:
        if not self._is_the_logs_own(text, field) and (" " in text or not _LINK.fullmatch(field)):
            labelled, _ = _labelled(without_colour(text), field)
            for secret in find_secrets(labelled):
                self._scrambler.like_a_secret(secret, labelled)
                self._secrets.update(filter(is_learnable, [secret.value]))
            named = (secret.value for secret in named_values(labelled) if is_distinctive(secret))
            self._secrets.update(filter(is_learnable, named))
            self._tokens.update(tokens_in(labelled))
        return text

    def _is_the_logs_own(self, text: str, field: str) -> bool:
        if field == FIELD_NAME:
            is_usual = text.isidentifier() and not text[0].isupper() and not random_spans(text)
            return is_usual and not (text in self._argument_names and self._striker.spans(text))
        return text in self._own_words or (" " not in text and _TAG.fullmatch(field) is not None)

    def _places(self, text: str, field: str) -> Iterator[_Place]:
        yield from ((start, value) for value, start in self._sought.find(text))
        labelled, shift = _labelled(text, field)
        for secret in (*find_secrets(labelled), *named_values(labelled)):
            if secret.start >= shift and text.startswith(secret.value, secret.start - shift):
                yield secret.start - shift, secret.value
        spans = opaque_spans(text) if len(text) > LONGEST_SOUGHT and not _LINK.fullmatch(field) else ()
        long_tokens = (span for span in spans if text[span[0] : span[1]] in self._tokens)
        yield from ((start, text[start:end]) for start, end in (*long_tokens, *whole_words(self._words, text)))
        yield from self._struck_in(text)

    def _struck_in(self, text: str) -> Iterator[_Place]:
        """As in a record, the names of reviewed files stay."""
        for start, end in self._striker.spans(text):
            if not any(at <= start and end <= at + len(path) for path, at in self._reviewed_paths.find(text)):
                self.struck.add(self._scrambler.stand_in(text[start:end]))
                yield start, text[start:end]

    def _stand_in(self, value: str, before: str) -> str:
        if value in self._escaped:
            return _escaped(self._stand_in(self._escaped[value], ""))
        stand_in = self._scrambler.stand_in(value)
        lead = before.rpartition("\n")[2] if len(value) < _UNMISTAKABLE_LENGTH else ""
        self.replacements[lead + value] = lead + stand_in
        return stand_in


def _labelled(text: str, field: str) -> tuple[str, int]:
    """Only its field's name may show that a value is a secret. Also gives where the value then starts."""
    if (
        field in ("", FIELD_NAME)
        or len(text) > _LONGEST_FIELD_VALUE
        or "\n" in text
        or not named_values(f'"{field}": "{text}"')
    ):
        return text, 0
    return f'"{field}": "{text}"', len(field) + len('"": "')


def _escaped(text: str) -> str:
    """As in JSON or a script that a call printed or ran."""
    return json.dumps(text, ensure_ascii=False)[1:-1]
