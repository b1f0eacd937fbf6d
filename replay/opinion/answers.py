"""Reads what the command printed, and keeps the concerns whose quotation is where they say it is."""

import json
from collections.abc import Iterator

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
_DIFF_SIGN = regex(r"(?m)^[ \t]*+[+-]")
# What a model changes without meaning to when it copies text: Markdown's marks, and the style of quotation marks.
_IGNORED = str.maketrans("", "", "*`\"'‘’“”\\")
# Letters or digits. Anything shorter would be found by chance, unless it is all that the step says.
_SHORTEST_QUOTE = 3
_MESSAGE_LENGTH, _QUOTE_LENGTH = 800, 300


class _Raised(msgspec.Struct):
    step: int
    quote: str
    concern: str


def items_in(output: str) -> list[object]:
    """Returns the entries of `concerns`, whatever prose or fence is around the JSON.

    The model may quote JSON from the log beside its own. So every list counts, and an empty one hides no other.
    """
    text, decoder = without_colour(output), json.JSONDecoder(strict=False)
    items: list[object] = []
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
            items += value["concerns"]
            answer_end = position
    if not text.strip():
        raise NoAnswer("printed nothing")
    if _KEY.search(text, answer_end):
        raise NoAnswer("gave a malformed answer: its JSON is cut short, or `concerns` is not a list")
    if not answer_end:
        raise NoAnswer("gave a malformed answer, with no JSON list of `concerns`", text.strip().partition("\n")[0])
    return items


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
    if not any(_is_in(raised.quote, text) for source in sources for text in _texts(source)):
        return None
    return Concern(
        short_digest("\0".join([cited.step.id, quote, message]))[:12], cited.step.id, message, quote, command
    )


def _texts(passage: Passage) -> Iterator[str]:
    """Only what came from the log, and as the model saw it."""
    yield passage.subject
    for excerpt in passage.excerpts:
        yield from excerpt.text.split(CUT)


def _is_in(quote: str, text: str) -> bool:
    """A hunk may be quoted with its signs, or without them."""
    plain = _plain(quote)
    if sum(map(str.isalnum, plain.replace(MASK, ""))) < _SHORTEST_QUOTE:
        return bool(plain) and plain == _plain(text)
    return plain in _plain(text) or plain in _plain(_DIFF_SIGN.sub("", text))


def _plain(text: str) -> str:
    return " ".join(text.translate(_IGNORED).split())
