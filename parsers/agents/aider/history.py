"""One chat of a history file, as passages: the user's, Aider's own and the model's."""

import codecs
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

from replay.parsers.events import Json
from replay.parsers.patterns import regex
from replay.parsers.sources.files import open_content, read_whole
from replay.parsers.sources.snapshots import Placed, SnapshotSource, framed
from replay.parsers.sources.stores import choose, passed_over

_HEADING = "# aider chat started at "
_START = regex(f"^{_HEADING}(.*)\n", re.MULTILINE)
_USER, _AIDER = "####", ">"
# Aider ends each of its own passages, and each of the user's lines, with a Markdown line break.
_BREAK = "  "
# The first and last line of its report on edits that did not apply.
MISMATCH, _MISMATCH_ENDS = "failed to match!", "The SEARCH section must"
_SNIFF_BYTES = 4096


class Conversation(NamedTuple):
    started: str
    text: str

    @property
    def id(self) -> str:
        return hashlib.sha256(self.started.encode()).hexdigest()[:12]

    @property
    def rank(self) -> tuple[bool, bool]:
        """Aider starts a chat whenever it is run, even to do nothing."""
        return "\n> Applied edit to " in self.text or "\n> Running " in self.text, "\n#### " in self.text


class HistoryFile(SnapshotSource):
    def __init__(self, path: Path, chats: dict[str, Conversation], chosen: str, is_default: bool = False) -> None:
        super().__init__(path)
        self._chats, self._chosen, self._is_default = chats, chosen, is_default
        self._loaded = self._states()

    @classmethod
    def open(cls, path: Path, session: str | None = None) -> Self | None:
        start = open_content(path).peek(0, _SNIFF_BYTES) if path.is_file() else b""
        if not start.removeprefix(codecs.BOM_UTF8).lstrip().startswith(_HEADING.encode()) or not (chats := _load(path)):
            return None
        if session:
            return cls(path, chats, choose(path, list(chats), session))
        return cls(path, chats, max(chats.values(), key=lambda chat: chat.rank).id, is_default=True)

    def sessions(self) -> Iterator[Self]:
        return (type(self)(self.path, self._chats, chosen) for chosen in self._chats)

    def extract(self) -> tuple[str, bytes]:
        chat = self._chats[self._chosen]
        return self.path.name, f"{_HEADING}{chat.started}\n{chat.text}".encode()

    def snapshot(self, final: bool) -> Iterator[Placed]:
        if (states := self._states()) and states != self._loaded:
            self._chats, self._loaded = _load(self.path), states
        chat = self._chats.get(self._chosen, Conversation("", ""))
        if self._is_default:
            yield from passed_over(self.path, [id_ for id_, each in self._chats.items() if any(each.rank)], chat.id)
        head = {"id": chat.id, "started": chat.started, "cwd": self._folder(chat.text)}
        yield from framed(head, _passages(chat.text, final), self.path.name)

    def _folder(self, text: str) -> str:
        """Where it ran. Some versions name an added file in full, which tells even when the log has been moved."""
        edited = {line.rstrip() for line in re.findall(r"^> Applied edit to (.+)", text, re.MULTILINE)}
        for added in re.findall(r"^> Added (/.{1,1000}) to the chat", text, re.MULTILINE):
            cuts = (at for at, character in enumerate(added) if character == "/" and added[at + 1 :] in edited)
            if cut := next(cuts, 0):
                return str(added[:cut])
        return self.path.parent.as_posix() if (self.path.parent / ".git").exists() else ""


def _load(path: Path) -> dict[str, Conversation]:
    """The newest first."""
    pieces = _START.split(read_whole(path).decode("utf-8-sig", errors="replace").replace("\r\n", "\n"))
    texts: dict[str, list[str]] = {}
    for started, text in zip(pieces[1::2], pieces[2::2], strict=True):
        texts.setdefault(started.strip(), []).append(text)
    chats = (Conversation(started, "".join(parts)) for started, parts in reversed(texts.items()))
    return {chat.id: chat for chat in chats}


def _passages(text: str, final: bool) -> list[Json]:
    """While the file grows, the last is held back unless it is known to be whole."""
    *lines, rest = text.split("\n")
    # An editor may have trimmed the line breaks. Then only a fence tells the model's headings from prompts.
    has_breaks = f"{_BREAK}\n" in text
    passages: list[tuple[str, list[str]]] = []
    is_fenced = is_quoting = runs_on = False
    for line in [*lines, rest] if final else lines:
        last = passages[-1][0] if passages else ""
        mark, _, words = line.partition(" ")
        is_ended = line.endswith(_BREAK) or not has_breaks
        if runs_on and not (is_quoting and mark == _AIDER and words.startswith("Tokens: ")):
            passages[-1][1].append(line)
            is_quoting = is_quoting and not line.startswith(_MISMATCH_ENDS)
            runs_on = is_quoting or not is_ended
        elif mark == _USER and is_ended and (has_breaks or not is_fenced):
            passages += [] if last == "user" else [("user", [])]
            passages[-1][1].append(words.removesuffix(_BREAK))
        # Only the first line of a long passage of Aider's is marked, and the model's text starts after an empty line.
        elif mark == _AIDER and (is_ended or last in ("user", "aider")) and (has_breaks or not is_fenced):
            passages.append(("aider", [words]))
            is_quoting = words.rstrip().endswith(MISMATCH)
            runs_on = is_quoting or not is_ended
        else:
            passages += [] if last == "model" else [("model", [])]
            passages[-1][1].append(line)
            is_fenced ^= line.startswith("```")
    if passages and not final and (runs_on or passages[-1][0] != "aider"):
        passages.pop()
    return [{"by": by, "text": "\n".join(body).strip()} for by, body in passages if by != "model" or any(body)]
