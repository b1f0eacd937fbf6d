"""Applies an agent's edits to text the way its tools do. None means that an edit does not fit the text."""

from collections.abc import Callable, Sequence

from replay.parsers.file_ops import Edit, Hunk, Patch, Replace, Transform, Write
from replay.worktree.diff import hunks_between, split_lines
from replay.worktree.redaction import is_redacted, restored

BOM = "\ufeff"

# Tried in order, as patch tools do.
_LINE_MATCHERS: tuple[Callable[[str], str], ...] = (lambda line: line.rstrip("\r\n"), str.rstrip, str.strip)


def as_agents_show(text: str) -> str:
    """Without the BOM and carriage returns, which agents drop from what they log."""
    text = text.removeprefix(BOM)
    return text.replace("\r\n", "\n") if "\r" in text else text


def outcome(op: Write | Replace | Patch | Transform, text: str | None) -> tuple[str | None, tuple[Hunk, ...]]:
    """The file after `op`, if that can be known, and whatever hunks `op` itself holds."""
    match op:
        case Write(append=False):
            return op.content, ()
        case Write(content=str(added)):
            return None if text is None else text + added, edit_fragments([Edit("", added)])
        case Replace():
            return None if text is None else apply_edits(text, op.edits), op.shown or edit_fragments(op.edits)
        case Patch():
            return None if text is None else apply_patch(text, op), op.hunks
        case Transform() if op.apply and text is not None:
            return op.apply(text), ()
    return None, ()


def apply_edits(text: str, edits: Sequence[Edit]) -> str | None:
    for old, new, everywhere in edits:
        if not old:
            if text.strip():
                return None
            text = new
            continue
        if _is_crlf(text) and "\r" not in old + new:
            old, new = old.replace("\n", "\r\n"), new.replace("\n", "\r\n")
        if old not in text and is_redacted(old):
            old, new = restored(old, text), restored(new, text)
        if old not in text:
            return None
        text = text.replace(old, new, -1 if everywhere else 1)
    return text


def edit_fragments(edits: Sequence[Edit]) -> tuple[Hunk, ...]:
    """Edits as hunks that have no place in the file."""
    return tuple(Hunk(hunk.lines) for edit in edits for hunk in hunks_between(_ended(edit.old), _ended(edit.new)))


def apply_patch(text: str, patch: Patch) -> str | None:
    lines = split_lines(text)
    ending = "\r\n" if _is_crlf(text) and not patch.rewrites_context else "\n"
    result: list[str] = []
    position = 0
    for hunk in patch.hunks:
        start = _locate(hunk, lines, position)
        if start is None:
            return None
        result += lines[position:start]
        position = start
        for line in hunk.lines:
            sign, content = line[:1], line[1:]
            if sign == "+" or (sign == " " and patch.rewrites_context):
                result.append(_with_ending(content, ending))
            elif sign == " ":
                result.append(lines[position])
            position += sign != "+"
    result += lines[position:]
    joined = "".join(map(_ended, result[:-1])) + "".join(result[-1:])
    return _ended(joined) if patch.adds_final_newline else joined


def _locate(hunk: Hunk, lines: list[str], position: int) -> int | None:
    wanted = [line[1:] for line in hunk.lines if not line.startswith("+")]
    if hunk.anchor:
        anchor = hunk.anchor.strip()
        position = next((at + 1 for at in range(position, len(lines)) if lines[at].strip() == anchor), position)
    if not wanted:
        return len(lines) if hunk.old_start is None else max(position, min(hunk.old_start, len(lines)))
    last = len(lines) - len(wanted)
    expected = last if hunk.at_end else (hunk.old_start or 0) - 1
    starts = list(range(position, last + 1))
    if position <= expected <= last:
        starts.insert(0, expected)
    for simplify in _LINE_MATCHERS:
        simple = [simplify(line) for line in wanted]
        for start in starts:
            if all(simplify(lines[start + offset]) == line for offset, line in enumerate(simple)):
                return start
    return None


def _is_crlf(text: str) -> bool:
    return "\r" in text and text.count("\r\n") * 2 > text.count("\n")


def _with_ending(line: str, ending: str) -> str:
    return line[:-1] + ending if line.endswith("\n") and not line.endswith("\r\n") else line


def _ended(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
