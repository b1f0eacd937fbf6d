"""Finds long tokens that read as random. Nothing says what such a token is, so it may be a credential."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from re import Match

from replay.parsers.patterns import regex

Span = tuple[int, int]

_SHORTEST = 12
# Shorter ones are abbreviated ids, of commits, containers and cloud resources. Shorter numbers are times and counts.
_SHORTEST_HEX = 20
# An escape such as `\n` is a break too.
_UNBROKEN = regex(rf"""(?:\\[a-z])?+([^\s"'`\\]{{{_SHORTEST},}}+)|\\[a-z]""")
# Letters and digits, with the signs that encodings put between them.
_RUN = regex(rf"[A-Za-z0-9+/_.~!@#$%^&*-]{{{_SHORTEST},}}+")
# A word with a capital, a number and a sign, as password rules demand: `Walrus1987!` or `Welcome@123`.
_MADE_TO_PASS_A_RULE = regex(r"(?<![A-Za-z0-9])[A-Z][A-Za-z]{3,24}+(?:\d{2,6}+[!@#$%*]|[!@]\d{3,6}+)(?![A-Za-z0-9*])")
_SIGN = regex(r"[!-,:-@\[\]^{-~]")
# A range in a pattern, or a date's format.
_NOTATION = regex(r"a-z|A-Z|0-9|%[A-Za-z].?%[A-Za-z]")
_LONGEST_PASSWORD, _KINDS_OF_SIGN = 128, 3
_UUID_FORM = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}(?![A-Za-z0-9])"
_UUID = regex(_UUID_FORM)
_SEGMENT = regex(rf"{_UUID_FORM}|[A-Za-z0-9]+")
_PIECE = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_PRONOUNCEABLE = regex(r"(?=.{4,10}$)(?i:[^aeiouy]{0,2})(?:(?i:[aeiouy])[aeiouy]?(?:[^aeiouyqjA-Z]{1,4}|$))+")
_HEX = regex(r"(?:0x)?(?:[0-9a-f]+|[0-9A-F]+)")

# The 200 commonest pairs of letters in source code: nine in ten of a name's pairs, and three in ten of a random one's.
_FOLLOWERS = (
    "a:bcdgilmnprstuvy b:aelou c:aehiklortu d:adeiosu e:acdefglmnpqrstvx f:aefioru g:ehirsu h:aeiot "
    "i:abcdefglmnoprstvz k:e l:adeilostuy m:abeiopu n:acdefgiostuv o:bcdlmnoprstuvw p:aeiloprtuy q:u "
    "r:acdegimnorstuy s:acehiopstu t:aehiorstuy u:abcelmnprst v:aei w:aehio x:pt y:p z:e"
)
_COMMON_PAIRS = frozenset((entry[0], letter) for entry in _FOLLOWERS.split() for letter in entry[2:])
# Points of evidence that text is random. docs/figures.md gives the error rates.
_BREAK, _RARE_PAIR, _RARE_PAIR_IN_A_WORD, _COMMON_PAIR = 2, 3, 0, -1
_RANDOM, _WORD = 8, -3
# Too often an abbreviation, or a word with odd letters, to be evidence.
_SAYS_LITTLE = regex(r".{1,3}|[A-Z]?[a-z]{1,15}")
_SAMPLE_LENGTH = 200

_LOOK_BACK = 240
_DIGEST = regex(r"(?i)(?:\bsha-?\d{1,3}(?:sum)?|\bmd5|\bh1|checksum|digest|integrity)[\"']?[ :=-]{1,3}[\"']?$")
_NAMED_DIGEST = regex(r"sha\d{1,3}-")
_OBJECT_ID = regex(r"[0-9a-f]{40}|[0-9a-f]{64}")
_BEFORE_OBJECT_ID = regex(
    r"""(?ix) (?: (?<![a-z])(?:commits?|sha|oid|rev|revision|head|blob|tree|parent|compare)(?:\ is)?[\s"'`:=/*]{1,4}
    | uses:\ \S{1,120}@
    | \bgit\ (?:-C\ \S{1,200}\ )?(?:show|diff|log|checkout|switch|cherry-pick|revert|reset|rebase|merge|merge-base
        |branch|cat-file|ls-tree|rev-parse|rev-list)\ [^|;&\n]{0,200} )$"""
)
_BEFORE_UUID = regex(r"""(?:(?<![A-Za-z])(?i:id|uuid)|[a-z]I[dD])[\\"'`]{0,3}[ :=]{1,3}[\\"'`]{0,3}$""")
_SESSION = regex(r"(?i)sess|secret|token|auth")
_LOCAL_PATH = regex(
    r"""(?:^|[\s"'`=(\[:>])(?:~|\.\.?|/(?:tmp|private|var|home|Users|root|usr|opt|nix|mnt|workspaces?))/[\w./@+-]*$"""
)


def opaque_spans(text: str) -> Iterator[Span]:
    """Leaves out those that the words before them show to be a digest, an id or part of a local path."""
    yield from (password.span() for password in _MADE_TO_PASS_A_RULE.finditer(text))
    for word in _UNBROKEN.finditer(text):
        for start, end in random_spans(word[1] or ""):
            start, end = word.start(1) + start, word.start(1) + end
            if not _is_explained(text[start:end], text[max(0, start - _LOOK_BACK) : start]):
                yield start, end


@lru_cache(maxsize=4096)
def random_spans(word: str) -> tuple[Span, ...]:
    """By its characters alone. `word` has no spaces or quotes."""
    if _is_jumble(word):
        return ((0, len(word)),)
    return tuple(span for run in _RUN.finditer(word) for span in _spans_in(run))


def is_object_id(token: str) -> bool:
    """By its form alone."""
    return _OBJECT_ID.fullmatch(token) is not None


def _is_jumble(word: str) -> bool:
    """A generated password with signs of every kind, which leave only a few letters between them."""
    signs = set(_SIGN.findall(word))
    if len(word) > _LONGEST_PASSWORD or len(signs) < _KINDS_OF_SIGN or word.islower() or word.isupper():
        return False
    if _NOTATION.search(word):
        return False
    segments = _SEGMENT.findall(word)
    is_wordless = all(_evidence(segment) > _WORD and len(segment) < _SHORTEST_HEX for segment in segments)
    return (
        is_wordless and sum(_evidence(segment) for segment in segments if not segment.islower()) + len(signs) >= _RANDOM
    )


def _spans_in(run: Match[str]) -> Iterator[Span]:
    for is_boundary, group in groupby(_SEGMENT.finditer(run.string, *run.span()), _is_boundary):
        if is_boundary:
            yield from (segment.span() for segment in group if _is_whole_token(segment[0]))
        elif span := _random_stretch(list(group)):
            yield span


def _is_boundary(segment: Match[str]) -> bool:
    return _is_whole_token(segment[0]) or _evidence(segment[0]) <= _WORD


def _is_whole_token(segment: str) -> bool:
    return len(segment) >= _SHORTEST_HEX and bool(_UUID.fullmatch(segment) or _HEX.fullmatch(segment))


def _random_stretch(segments: list[Match[str]]) -> Span | None:
    """Of segments between two words, from the first to the last that is no short word itself."""
    odd = [segment for segment in segments if _evidence(segment[0]) >= 0]
    evidence = sum(_evidence(segment[0]) for segment in odd if not _SAYS_LITTLE.fullmatch(segment[0]))
    if evidence < _RANDOM or odd[-1].end() - odd[0].start() < _SHORTEST:
        return None
    return odd[0].start(), odd[-1].end()


@lru_cache(maxsize=1 << 14)
def _evidence(segment: str) -> int:
    """Above zero for what looks random, and below it for words."""
    if _HEX.fullmatch(segment):
        return 0
    pieces = _PIECE.findall(segment[:_SAMPLE_LENGTH])
    return _BREAK * (len(pieces) - 1) + sum(_evidence_of_letters(piece) for piece in pieces if piece.isalpha())


def _evidence_of_letters(piece: str) -> int:
    pairs = list(pairwise(piece.lower()))
    common = sum(pair in _COMMON_PAIRS for pair in pairs)
    # Words such as "sync" and "webhook" have rare pairs too.
    rare_weight = _RARE_PAIR_IN_A_WORD if _PRONOUNCEABLE.fullmatch(piece) else _RARE_PAIR
    return _COMMON_PAIR * common + rare_weight * (len(pairs) - common)


def _is_explained(token: str, before: str) -> bool:
    # A token may begin with the path's first folders.
    folders = token[: token.rfind("/") + 1]
    if _LOCAL_PATH.search(before + folders) or _DIGEST.search(before) or _NAMED_DIGEST.match(token):
        return True
    if is_object_id(token):
        return _BEFORE_OBJECT_ID.search(before) is not None
    return bool(_UUID.fullmatch(token) and _BEFORE_UUID.search(before)) and not _SESSION.search(before[-24:])
