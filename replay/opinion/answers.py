"""Reads what the command printed, and keeps the concerns whose quotation is where they say it is."""

import json

import msgspec

from replay.opinion.calling import NoAnswer
from replay.opinion.digest.digests import Digest
from replay.opinion.digest.fitting import CUT
from replay.opinion.digest.passages import Passage
from replay.parsers.patterns import regex
from replay.review.remarks import Concern, short_digest
from replay.text.masking import MASK, Masker
from replay.text.sanitising import one_line, without_colour

_OPENING = regex(r'\{\s*+"')
_KEY = regex(r'"concerns"\s*+:')
_BROKEN_LIST = regex(r'"concerns"\s*+:\s*+\[\s*+\{')
_EMPTY_LIST = regex(r"concerns\W{1,8}\[\s*+\]")
_FENCE = regex(r"```(?:json)?")
_DIFF_SIGN = regex(r"(?m)^[ \t]*+[+-]")
# What a model changes without meaning to when it copies text: Markdown's marks, and quotation marks.
_IGNORED = str.maketrans("", "", "*`\"'‘’“”\\")
# Letters or digits. Anything shorter would be found by chance, unless it is all that the step says.
_SHORTEST_QUOTE = 4
_MESSAGE_LENGTH, _QUOTE_LENGTH = 800, 300


class _Raised(msgspec.Struct):
    step: int
    quote: str
    concern: str


def items_in(output: str, prompt: str) -> list[object]:
    """Returns the entries of `concerns`, whatever prose or fence is around the JSON.

    The model may quote JSON from the log beside its own. So every list counts, and an empty one hides no other.
    """
    text = without_colour(output).strip()
    if not text:
        raise NoAnswer("printed nothing")
    lists, prose = _lists_in(text)
    if _KEY.search(prose[-1]) or any(map(_BROKEN_LIST.search, prose)):
        raise NoAnswer("gave a malformed answer: its JSON is broken or cut short, or `concerns` is not a list")
    if not lists:
        raise NoAnswer("gave a malformed answer, with no JSON list of `concerns`", text.partition("\n")[0])
    if not any(lists) and _EMPTY_LIST.search(prompt) and _FENCE.sub("", "".join(prose)).strip():
        raise NoAnswer("gave an unclear answer: its empty list may be quoted from the log", text.partition("\n")[0])
    return [item for each in lists for item in each]


def _lists_in(text: str) -> tuple[list[list[object]], list[str]]:
    """Returns each object's list of concerns, and the text before, between and after those objects."""
    decoder = json.JSONDecoder(strict=False)
    lists, prose = [], []
    position = answer_end = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = decoder.raw_decode(text, opening.start())
        except ValueError:
            position = opening.end()
            continue
        except RecursionError:
            break
        if isinstance(value.get("concerns"), list):
            lists.append(value["concerns"])
            prose.append(text[answer_end : opening.start()])
            answer_end = position
    return lists, [*prose, text[answer_end:]]


def checked(items: list[object], digest: Digest, command: str, masker: Masker) -> tuple[list[Concern], int]:
    """Returns the concerns that hold, and how many were dropped."""
    concerns = [_concern(item, digest, command, masker) for item in items]
    return list({each.id: each for each in concerns if each}.values()), concerns.count(None)


def _concern(item: object, digest: Digest, command: str, masker: Masker) -> Concern | None:
    try:
        raised = msgspec.convert(item, _Raised, strict=False)
    except (msgspec.ValidationError, UnicodeError):
        return None
    cited = next((each for each in digest.passages if each.step and each.step.number == raised.step), None)
    message = one_line(masker.quote(raised.concern, _MESSAGE_LENGTH))
    quote = one_line(masker.quote(raised.quote, _QUOTE_LENGTH))
    if not (cited and cited.step and message):
        return None
    sources = [cited, *(each for each in digest.passages if each.is_request)]
    if not any(_quotes(raised.quote, source) for source in sources):
        return None
    return Concern(
        short_digest("\0".join([cited.step.id, quote, message]))[:12], cited.step.id, message, quote, command
    )


def _quotes(quote: str, passage: Passage) -> bool:
    """It may run from a command into its output, but the digest's own words are no quotation."""
    if any(_is_in(quote, text) for text in (passage.subject, *(excerpt.text for excerpt in passage.excerpts))):
        return _plain(quote) not in CUT
    labels = [f"{excerpt.label}:" if excerpt.label else "" for excerpt in passage.excerpts]
    whole = "\n".join(f"{label}\n{excerpt.text}" for label, excerpt in zip(labels, passage.excerpts, strict=True))
    return _is_in(quote, whole) and not any(_is_in(quote, label) for label in labels)


def _is_in(quote: str, text: str) -> bool:
    """A hunk may be quoted with its signs, or without them."""
    plain = _plain(quote)
    if sum(map(str.isalnum, plain.replace(MASK, ""))) < _SHORTEST_QUOTE:
        return bool(plain) and plain == _plain(text)
    return plain in _plain(text) or plain in _plain(_DIFF_SIGN.sub("", text))


def _plain(text: str) -> str:
    return " ".join(text.translate(_IGNORED).casefold().split())
