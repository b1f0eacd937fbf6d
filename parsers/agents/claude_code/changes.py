"""What a successful call's structured result adds to what its arguments said about files."""

import re
from collections.abc import Callable, Iterator

from replay.parsers.events import Call, Json
from replay.parsers.fields import count, integer, items, optional_text, table, tables, text, texts
from replay.parsers.file_ops import Delete, Edit, FileOp, Hunk, Patch, Read, Replace, Transform, Write
from replay.parsers.patterns import regex

Ops = tuple[FileOp, ...] | None

# The number that the Read tool puts before each line.
_LINE_NUMBER = regex(r"^ {0,8}(\d{1,9})[→\t]", re.MULTILINE)
_DEFAULT_READ_LINES = 2000
_SIGNS = frozenset(" -+")


def measured_ops(call: Call, details: Json, output: str) -> Ops:
    """None when the result knows no more than the call."""
    if "bashEditDiff" in details:
        return tuple(op for op in _shell_changes(table(details["bashEditDiff"])) if op.path) or None
    refine = _REFINERS.get(call.tool)
    return refine(call.ops[0], call, details, output) if refine and call.ops else None


def shown_file(path: str, file: Json) -> Read:
    first, length = count(file.get("startLine")) or 1, count(file.get("numLines"))
    whole = first == 1 and length >= count(file.get("totalLines"))
    return Read(
        path, None if whole else (first, first + max(length, 1) - 1), content=optional_text(file.get("content"))
    )


def _read(op: FileOp, call: Call, details: Json, output: str) -> Ops:
    if details:
        return (shown_file(op.path, table(details.get("file"))),) if details.get("type") == "text" else None
    # Subagents' logs and old streams have only the numbered text, which may be cut and hides the final newline.
    if not (numbers := _LINE_NUMBER.findall(output)):
        return None
    first, last = int(numbers[0]), int(numbers[-1])
    whole = first == 1 and last < (count(call.arguments.get("limit")) or _DEFAULT_READ_LINES)
    return (Read(op.path, None if whole else (first, last)),)


def _write(op: FileOp, call: Call, details: Json, output: str) -> Ops:
    content = optional_text(details.get("content", call.arguments.get("content")))
    if details.get("type") == "create" or output.startswith("File created"):
        return (Write(op.path, content, existed=False),)
    existed = details.get("type") == "update" or "has been updated" in output[: len(op.path) + 40]
    return (Write(op.path, content, existed=existed or None, before=optional_text(details.get("originalFile"))),)


def _edit(op: FileOp, call: Call, details: Json, output: str) -> Ops:
    if not details or not isinstance(op, Replace):
        return None
    before = optional_text(details.get("originalFile", details.get("originalFileContents")))
    shown = hunks(details.get("structuredPatch"))
    edits = op.edits
    if call.tool == "Edit":
        # The result has the text as it was matched, and as the user may have amended it.
        old, new = text(details.get("oldString")) or edits[0].old, optional_text(details.get("newString"))
        edit = Edit(old, edits[0].new if new is None else new, edits[0].everywhere)
        edits = (edit._replace(old=old + "\n") if _takes_line_break(edit, before, shown) else edit,)
    return (Replace(op.path, edits, shown, before=before),)


def _takes_line_break(edit: Edit, before: str | None, shown: tuple[Hunk, ...]) -> bool:
    """Deleting text also deletes a line break that follows it."""
    if edit.new or edit.old.endswith("\n"):
        return False
    if before is not None and (edit.everywhere or not shown):
        return edit.old + "\n" in before
    # Line breaks are counted, and not lines, as the last line of a file can lose its own and stay.
    marks = [line[0] for hunk in shown for line in hunk.lines if line.endswith("\n")]
    return not edit.everywhere and marks.count("-") - marks.count("+") > edit.old.count("\n")


def _notebook(op: FileOp, call: Call, details: Json, output: str) -> Ops:
    after, before = text(details.get("updated_file")), text(details.get("original_file"))
    if not after:
        return None
    return (Transform(op.path, lambda _: after, before=before or None),)


_REFINERS: dict[str, Callable[[FileOp, Call, Json, str], Ops]] = {
    "Read": _read,
    "Write": _write,
    "Edit": _edit,
    "MultiEdit": _edit,
    "NotebookEdit": _notebook,
}


def hunks(structured: object) -> tuple[Hunk, ...]:
    found = []
    for hunk in tables(structured):
        lines: list[str] = []
        for line in items(hunk.get("lines")):
            sign = line[0] if line and type(line) is str else ""
            if sign in _SIGNS:
                lines.append(line + "\n")
            elif sign == "\\" and lines:
                lines[-1] = lines[-1].removesuffix("\n")
        found.append(Hunk(tuple(lines), integer(hunk.get("oldStart")), integer(hunk.get("newStart"))))
    return tuple(found)


def _shell_changes(diff: Json) -> Iterator[FileOp]:
    detailed = {text(file.get("filePath")): file for file in tables(diff.get("files"))}
    created, deleted = set(texts(diff.get("createdFiles"))), set(texts(diff.get("deletedFiles")))
    for path in dict.fromkeys([*detailed, *texts(diff.get("changedFiles"))]):
        file = detailed.get(path, {})
        changes = hunks(file.get("hunks"))
        whole_file = "".join(line[1:] for hunk in changes for line in hunk.lines) if changes else None
        if path in deleted or file.get("deleted"):
            yield Delete(path, before=whole_file)
        elif path in created or file.get("created"):
            yield Write(path, whole_file, existed=False)
        else:
            yield Patch(path, changes) if changes else Transform(path)
