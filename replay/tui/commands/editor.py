"""Opening the reviewer's own editor, on a line of the diff or on a note."""

import os
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from replay.parsers.errors import ReplayError
from replay.session.spool import encode
from replay.tui.commands.replies import Ask, Handover, Reply
from replay.tui.drawing.diffs import DiffLine
from replay.tui.state.review_state import ReviewState
from replay.worktree.bookkeeping import with_lf
from replay.worktree.diff import numbered
from replay.worktree.programs import check_arguments, find_program, split_command

_WAITING = "Waiting for your editor."
# Any other editor is given `+LINE FILE`.
_WITH_GOTO = frozenset({"code", "code-insiders", "codium", "cursor", "windsurf"})
_WITH_COLON = frozenset({"subl", "zed", "hx", "helix"})


def open_line(state: ReviewState) -> Reply:
    """Opens the work tree's file if that is the version on show, and else a read-only copy."""
    if not (path := state.path_in_view):
        return f"The editor opens on a line of the diff, which {state.keys['changes']} shows."
    diff, pointed = state.reading.shown(path), state.pointed
    if (text := diff.before if diff.deleted else diff.after) is None or diff.binary:
        return "There is no text of this file to open."
    hunk, index = (pointed.hunk or 0, max(0, pointed.offset)) if isinstance(pointed, DiffLine) else (0, 0)
    lines = list(numbered(diff.hunks[hunk])) if diff.hunks else []
    numbers = (line.old if diff.deleted else line.new for line in (*lines[index:], *reversed(lines)))
    return Handover(_WAITING, partial(_open, state, path, encode(text), next(filter(None, numbers), 1)))


def edit_text(ask: Ask) -> Handover:
    """The text comes back to the dialog, whatever became of the editor, so that nothing typed is lost."""

    def edit() -> Reply:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "note.md")
            file.write_text(ask.text, encoding="utf-8")
            try:
                _run_editor(file, 1)
            except ReplayError as error:
                return ask._replace(problem=str(error))
            return ask._replace(text=file.read_text(encoding="utf-8-sig", errors="replace").rstrip())

    return Handover(_WAITING, edit)


def _open(state: ReviewState, path: str, content: bytes, line: int) -> Reply:
    file = _in_work_tree(state, path)
    if file and with_lf(before := file.read_bytes()) == with_lf(content):
        _run_editor(file, line)
        is_changed = not file.is_file() or file.read_bytes() != before
        return "The file has changed. This audit shows it as it was." if is_changed else None
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, Path(path).name)
        copy.write_bytes(content)
        copy.chmod(0o400)
        _run_editor(copy, line)
    return "That was a read-only copy, as the work tree holds another version."


def _in_work_tree(state: ReviewState, path: str) -> Path | None:
    """A link in the branch could lead anywhere, so it is not followed."""
    if not state.audit.target:
        return None
    file = state.audit.target.repository.top.resolve() / path
    return file if file.resolve() == file and file.is_file() else None


def _run_editor(file: Path, line: int) -> None:
    setting = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        if not (command := split_command(setting)):
            raise ReplayError("No editor is set. Name one in VISUAL or EDITOR.")
        name = Path(command[0]).stem
        place = [f"{file}:{line}"] if name in _WITH_GOTO | _WITH_COLON else [f"+{line}", str(file)]
        program = find_program(command[0]) or command[0]
        check_arguments(program, place)
        options = ["--wait", "--goto"] if name in _WITH_GOTO else []
        done = subprocess.run([program, *command[1:], *options, *place], check=False)
    except (OSError, ValueError) as error:
        raise ReplayError(
            f"Your editor, {setting}, could not be started: {getattr(error, 'strerror', error)}."
        ) from None
    if done.returncode:
        raise ReplayError(f"Your editor, {setting}, ended with exit code {done.returncode}.")
