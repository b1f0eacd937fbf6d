"""Lays a digest's parts out within a size. Text from the log is indented, so that it cannot pass for a heading."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from replay.opinion.digest.passages import Excerpt, Part, Passage

CUT = "[… cut …]"
_INDENT = "  "
# Characters for each unit of an excerpt's weight. Below this, whole passages are left out instead.
_LEAST_SCALE = 50
_SHORTEST_EXCERPT = 80


def fitted(parts: Sequence[Part], size: int) -> list[Part]:
    """Returns them cut so that `laid_out` gives at most `size` characters."""
    room = size - sum(len(_title(part)) for part in parts)
    passages = _most_needed([passage for part in parts for passage in part.passages], room)
    scales = range(_LEAST_SCALE, size)
    fitting = bisect_right(scales, room, key=lambda scale: sum(_length(each, scale) for each in passages))
    scale, kept = scales[max(fitting - 1, 0)], set(map(id, passages))
    return [Part(title, [_cut(each, scale) for each in own if id(each) in kept]) for title, own in parts]


def laid_out(parts: Sequence[Part]) -> str:
    return "".join(_title(part) + "".join(map(_text, part.passages)) for part in parts if part.passages)


def _most_needed(passages: list[Passage], room: int) -> list[Passage]:
    """Among equals, later ones are kept: a chapter ends in what shipped, and in what was claimed."""
    kept = []
    for _, passage in sorted(enumerate(passages), key=lambda each: (each[1].need, each[0]), reverse=True):
        if (length := _length(passage, _LEAST_SCALE)) <= room:
            kept.append(passage)
            room -= length
    return kept


def _length(passage: Passage, scale: int) -> int:
    """No less than it takes once it is cut."""
    lengths = (len(_label(each)) + min(_indented_length(each.text), _limit(each, scale)) for each in passage.excerpts)
    return len(_heading(passage)) + sum(lengths)


def _limit(excerpt: Excerpt, scale: int) -> int:
    return max(_SHORTEST_EXCERPT, min(excerpt.share.most, excerpt.share.weight * scale))


def _cut(passage: Passage, scale: int) -> Passage:
    excerpts = (each._replace(text=_without_middle(each.text, _limit(each, scale))) for each in passage.excerpts)
    return passage._replace(excerpts=tuple(excerpts))


def _without_middle(text: str, limit: int) -> str:
    """Output ends in its verdict, and a message in its caveats, so the end is kept as well as the start."""
    if _indented_length(text) <= limit:
        return text
    half = (limit - _indented_length(CUT)) // 2
    lines = text.split("\n")
    start = list(_within(lines, half))
    end = [line[::-1] for line in _within([line[::-1] for line in reversed(lines)], half)]
    return "\n".join([*start, CUT, *reversed(end)])


def _within(lines: Sequence[str], room: int) -> Iterator[str]:
    """Yields the first lines. The last is cut only if leaving it out would waste much of the room."""
    left = room
    for line in lines:
        if (length := _indented_length(line)) > left:
            if left > room // 3:
                yield line[: left - _indented_length("")]
            return
        yield line
        left -= length


def _indented_length(text: str) -> int:
    return len(text) + 1 + (text.count("\n") + 1) * len(_INDENT)


def _title(part: Part) -> str:
    return f"\n# {part.title}\n\n"


def _heading(passage: Passage) -> str:
    return f"{passage.heading}: {passage.subject}\n" if passage.subject else f"{passage.heading}\n"


def _label(excerpt: Excerpt) -> str:
    return f"{excerpt.label}:\n" if excerpt.label else ""


def _text(passage: Passage) -> str:
    blocks = [_heading(passage)]
    for excerpt in passage.excerpts:
        blocks += [_label(excerpt), *(f"{_INDENT}{line}\n" for line in excerpt.text.split("\n"))]
    return "".join(blocks)
