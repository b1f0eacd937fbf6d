"""The edits in a model's reply, in Aider's formats: search and replace, unified diffs, and whole files."""

import re
from typing import NamedTuple

from replay.parsers.file_ops import Edit, FileOp, Hunk, Patch, Replace, Transform, Write

_SEARCH, _DIVIDER, _REPLACE = (re.compile(mark) for mark in (r"<{5,9} SEARCH>?", "={5,9}", r">{5,9} REPLACE"))
_FENCES = ("```", "<source>", "</source>", "<code>", "</code>", "<pre>", "</pre>")


class Reply(NamedTuple):
    # What the model said, without its edits and commands.
    prose: str
    edits: dict[str, list[Edit]]
    # The lines of each other fenced block, by the line before it or by the file that it is a diff of.
    blocks: dict[str, list[str]]

    def change(self, path: str, is_new: bool) -> tuple[FileOp, ...]:
        name = next((each for each in (*self.edits, *self.blocks) if _names(each, path)), "")
        if name in self.edits:
            return tuple(_applied(path, edit, is_new and not at) for at, edit in enumerate(self.edits[name]))
        if (block := self.blocks.get(name)) is None or not name:
            return (Transform(path),)
        if not block or not block[0].startswith("--- "):
            return (Write(path, "".join(line + "\n" for line in block)),)
        hunks = _hunks(block[2:])
        if is_new or "/dev/null" in block[0]:
            return (Write(path, "".join(line[1:] for hunk in hunks for line in hunk.lines), existed=False),)
        return (Patch(path, hunks),)


def read_reply(text: str) -> Reply:
    lines, at, named = text.split("\n"), 0, ""
    prose: list[str] = []
    reply = Reply("", {}, {})
    while at < len(lines):
        line = lines[at]
        if _SEARCH.fullmatch(line.rstrip()):
            divider = _next(lines, at, _DIVIDER)
            end = _next(lines, divider, _REPLACE)
            before = (_bare(each) for each in reversed(lines[max(at - 3, 0) : at]) if not each.startswith(_FENCES))
            named = next((each for each in before if each and " " not in each), named)
            old, new = (
                "".join(each + "\n" for each in part) for part in (lines[at + 1 : divider], lines[divider + 1 : end])
            )
            reply.edits.setdefault(named, []).append(Edit(old, new))
            at = end
        elif line.startswith("```") and not _is_around_an_edit(lines, at):
            end = next((n for n in range(at + 1, len(lines)) if lines[n].rstrip() == "```"), len(lines))
            _keep_block(reply, lines[at + 1 : end], _bare(lines[at - 1]) if at else "")
            at = end
        elif not line.startswith(_FENCES) and not _heads_a_block(lines, at):
            prose.append(line)
        at += 1
    return reply._replace(prose="\n".join(prose))


def _keep_block(reply: Reply, block: list[str], heading: str) -> None:
    starts = [at for at in range(len(block) - 1) if block[at].startswith("--- ") and block[at + 1].startswith("+++ ")]
    if starts[:1] != [0]:
        reply.blocks[heading] = block
        return
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        path = block[start + 1][4:].strip().removeprefix("b/")
        reply.blocks.setdefault(path, block[start : start + 2]).extend(block[start + 2 : end])


def _applied(path: str, edit: Edit, is_new: bool) -> FileOp:
    """Searching for nothing creates the file, or adds to its end."""
    if edit.old:
        return Replace(path, (edit,))
    return Write(path, edit.new, existed=False) if is_new else Write(path, edit.new, append=True)


def _hunks(lines: list[str]) -> tuple[Hunk, ...]:
    """Models leave out the line numbers."""
    bodies: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("@@"):
            bodies.append([])
        else:
            bodies[-1].append(f"{line}\n" if line.startswith((" ", "+", "-")) else f" {line}\n")
    return tuple(Hunk(tuple(body)) for body in bodies if body)


def _next(lines: list[str], after: int, mark: re.Pattern[str]) -> int:
    return next((at for at in range(after + 1, len(lines)) if mark.fullmatch(lines[at].rstrip())), len(lines))


def _is_around_an_edit(lines: list[str], fence: int) -> bool:
    opens = any(_SEARCH.fullmatch(line.rstrip()) for line in lines[fence + 1 : fence + 3])
    return opens or (fence > 0 and _REPLACE.fullmatch(lines[fence - 1].rstrip()) is not None)


def _heads_a_block(lines: list[str], at: int) -> bool:
    """A path over an edit is part of the edit, and does not tell the user anything about it."""
    return " " not in lines[at].strip() and "".join(lines[at + 1 : at + 2]).startswith((*_FENCES, "<<<<<"))


def _bare(line: str) -> str:
    return line.strip().lstrip("# ").strip("`*:")


def _names(written: str, path: str) -> bool:
    return bool(written) and f"/{path}".replace("\\", "/").endswith(f"/{written.removeprefix('./')}".replace("\\", "/"))
