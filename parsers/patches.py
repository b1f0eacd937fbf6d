"""Patch syntaxes, read into file operations. Reading is lenient: a malformed patch still shows what it aimed at."""

import codecs
import re
from collections.abc import Iterator

from replay.parsers.file_ops import Copy, Delete, FileOp, Hunk, Patch, Transform, Write
from replay.parsers.patterns import regex

_HUNK_HEADER = regex(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@")
_MARKS = (" ", "-", "+")
_NO_FILE = "/dev/null"

_ADD, _DELETE, _UPDATE = "*** Add File:", "*** Delete File:", "*** Update File:"
_MOVE = "*** Move to:"


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Only a line feed ends one, unlike in `str.splitlines`."""
    *whole, rest = text.split("\n")
    return [line + "\n" for line in whole] + ([rest] if rest else [])


def parse_apply_patch(text: str) -> tuple[FileOp, ...]:
    """The `*** Begin Patch` syntax of OpenAI's models."""
    sections: list[tuple[str, list[str]]] = []
    for line in text.removesuffix("\n").split("\n"):
        line = line.removesuffix("\r")
        # Inside an update, an indented header is a context line.
        header = line.rstrip() if sections and sections[-1][0].startswith(_UPDATE) else line.strip()
        if header == "*** End Patch":
            break
        if header.startswith((_ADD, _DELETE, _UPDATE)):
            sections.append((header, []))
        elif sections:
            sections[-1][1].append(line)
    return tuple(op for header, body in sections if (op := _section(header, body)).path)


def _section(header: str, body: list[str]) -> FileOp:
    path = header.partition(":")[2].strip()
    if header.startswith(_DELETE):
        return Delete(path)
    if header.startswith(_ADD):
        return Write(path, content="".join(line[1:] + "\n" for line in body if line.startswith("+")))
    move_to = body[0].removeprefix(_MOVE).strip() if body and body[0].startswith(_MOVE) else None
    return Patch(path, hunks=tuple(_context_hunks(body)), move_to=move_to or None, adds_final_newline=True)


def _context_hunks(body: list[str]) -> Iterator[Hunk]:
    lines: list[str] = []
    anchor = ""
    for line in body:
        at_end = line.rstrip() == "*** End of File"
        if at_end or line.startswith("@@"):
            if lines:
                yield Hunk(tuple(lines), anchor=anchor, at_end=at_end)
            lines, anchor = [], "" if at_end else line[3:]
        elif line.startswith(_MARKS) or (lines and not line):
            lines.append((line or " ") + "\n")
    if lines:
        yield Hunk(tuple(lines), anchor=anchor)


def parse_hunks(text: str) -> tuple[Hunk, ...]:
    """The numbered hunks of one file's unified diff, with or without its header."""
    return tuple(part for part in _diff_parts(text) if isinstance(part, Hunk))


def _diff_parts(text: str) -> Iterator[Hunk | str]:
    """Hunks, and the lines between them."""
    lines = split_lines(text if text.endswith("\n") else text + "\n")
    at = 0
    while at < len(lines):
        if header := _HUNK_HEADER.match(lines[at]):
            body, at = _hunk_body(lines, at + 1, int(header[2] or 1), int(header[4] or 1))
            yield Hunk(body, int(header[1]), int(header[3]))
        else:
            yield lines[at].rstrip("\r\n")
            at += 1


def _hunk_body(lines: list[str], at: int, old: int, new: int) -> tuple[tuple[str, ...], int]:
    """The header's counts decide where a hunk ends, since a removed `-- x` looks like the next file's header."""
    body: list[str] = []
    while at < len(lines):
        line = " " + lines[at] if lines[at] in ("\n", "\r\n") else lines[at]
        if line.startswith("\\") and body:
            body[-1] = body[-1].removesuffix("\n")
        elif (old > 0 or new > 0) and line.startswith(_MARKS):
            old -= line[0] != "+"
            new -= line[0] != "-"
            body.append(line)
        else:
            break
        at += 1
    return tuple(body), at


def parse_unified_diff(text: str) -> tuple[FileOp, ...]:
    """A diff of any number of files, from git or `diff -u`. Git's `a/` and `b/` prefixes are dropped."""
    files: list[tuple[dict[str, str], list[Hunk]]] = []
    for part in _diff_parts(text):
        if isinstance(part, Hunk):
            if files:
                files[-1][1].append(part)
        elif key := next((key for key in _HEADERS if part.startswith(key)), None):
            if not files or key == "diff --git " or (key == "--- " and key in files[-1][0]):
                files.append(({}, []))
            files[-1][0][key] = part.removeprefix(key)
    return tuple(op for headers, hunks in files if (op := _file_diff(headers, tuple(hunks))) and op.path)


_HEADERS = (
    "diff --git ", "--- ", "+++ ", "rename from ", "rename to ", "copy from ", "copy to ",
    "new file mode", "deleted file mode", "Binary files ", "GIT binary patch",
)  # fmt: skip


def _file_diff(headers: dict[str, str], hunks: tuple[Hunk, ...]) -> FileOp | None:
    # Unless the file is renamed, `diff --git` names it twice, so the second half is the name.
    both = headers.get("diff --git ", "")
    old = _diff_path(headers.get("--- ", both[: len(both) // 2]))
    new = _diff_path(headers.get("+++ ", both[len(both) // 2 + 1 :]))
    if (old == _NO_FILE or old.startswith("a/")) and (new == _NO_FILE or new.startswith("b/")):
        old, new = old.removeprefix("a/"), new.removeprefix("b/")
    binary = "Binary files " in headers or "GIT binary patch" in headers
    if new == _NO_FILE or "deleted file mode" in headers:
        return Delete(old, before=_side(hunks, "-") if hunks else None)
    if old == _NO_FILE or "new file mode" in headers:
        return Write(new, content=None if binary else _side(hunks, "+"), existed=False)
    if "rename to " in headers:
        source, target = _diff_path(headers.get("rename from ", old)), _diff_path(headers["rename to "])
        return Patch(source, hunks=hunks, move_to=target)
    if "copy to " in headers:
        source, target = _diff_path(headers.get("copy from ", old)), _diff_path(headers["copy to "])
        return Write(target, existed=False) if hunks else Copy(target, source)
    if binary:
        return Transform(new)
    return Patch(new, hunks=hunks) if hunks else None


def _side(hunks: tuple[Hunk, ...], mark: str) -> str:
    return "".join(line[1:] for hunk in hunks for line in hunk.lines if line[0] == mark)


def _diff_path(field: str) -> str:
    """A name without the time that follows a tab, and without git's C-style quoting."""
    name = field.partition("\t")[0]
    if len(name) < 2 or name[0] != '"' or name[-1] != '"':
        return name
    return _QUOTED_BYTE.sub(_unquote, name[1:-1].encode(errors="replace")).decode(errors="replace")


_QUOTED_BYTE = regex(rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])')


def _unquote(escape: re.Match[bytes]) -> bytes:
    return codecs.decode(escape[0], "unicode_escape").encode("latin-1")
