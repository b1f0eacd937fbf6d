"""What a brief is made of, whatever lays it out. Its words are not safe to show until they are `cleaned`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from replay.text.wording import count_of


class Tone(StrEnum):
    """The values are the screen's roles."""

    PLAIN = ""
    STRONG = "strong"
    QUIET = "muted"
    GOOD = "good"
    DOUBT = "medium"
    BAD = "bad"


class Words(NamedTuple):
    text: str
    tone: Tone = Tone.PLAIN
    # A command or a path.
    is_code: bool = False


class Line(NamedTuple):
    # One or two characters that carry the tone without colour.
    mark: Words
    words: Sequence[Words]
    # What it leads to: a step, a finding, a note, a path, a chapter's code, an outside act or a `More`.
    target: object = None
    # The verdict on the words, which is kept whole when they are cut.
    aside: Sequence[Words] = ()
    # How many rows of a screen it is worth.
    rows: int = 1
    # It says more about an earlier line.
    is_detail: bool = False


class More(NamedTuple):
    """Stands for the lines that the section of this title has folded away."""

    title: str


class Section(NamedTuple):
    title: str
    lines: list[Line]


NO_MARK = Words("")
FOLD = Words("…", Tone.QUIET)


def quoted(text: str, tone: Tone = Tone.PLAIN) -> Words:
    return Words(f"“{text}”", tone)


def quiet(text: str) -> Words:
    return Words(text, Tone.QUIET)


def under(line: Line, details: Iterable[Line]) -> list[Line]:
    return [line, *(each._replace(is_detail=True) for each in details)]


def cleaned(words: Iterable[Words], clean: Callable[[str], str]) -> list[Words]:
    """Returns them safe to show. `clean` makes one trimmed line of a text, so the spaces between them are put back."""

    def with_spaces(text: str) -> str:
        before, after = (" " if edge == " " else "" for edge in (text[:1], text[-1:]))
        return f"{before}{clean(text)}{after}" if text.strip() else before

    return [each._replace(text=with_spaces(each.text)) for each in words]


def capped(title: str, items: Sequence[list[Line]], most: int, unfolded: Collection[str], rest: str = "") -> Section:
    """Returns the first items' lines, and one for the others. `rest` says what those are."""
    # A line that stands for one other saves nothing.
    shown = items if title in unfolded or len(items) <= most + 1 else items[:most]
    lines = [line for item in shown for line in item]
    if hidden := len(items) - len(shown):
        lines.append(Line(FOLD, [quiet(count_of(hidden, "more", "more") + rest)], More(title)))
    return Section(title, lines)
