"""What inline code does to files, whatever its language.

A value is a `str` when the code settles it, `Content` when it comes from files, and otherwise None.
"""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers.file_ops import Runs
from replay.parsers.shell.argv import Unknown
from replay.parsers.shell.invocation import Invocation
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import LONGEST_VALUE, Stream

_MOST_STEPS = 20_000


class TooInvolvedError(Exception):
    """The code takes too long to follow."""


class Content(Struct, frozen=True):
    sources: tuple[str, ...]
    # Old text, new text and how often (-1: always). None unless it is one file's text with just these changes.
    edits: tuple[tuple[str, str, int], ...] | None = None
    # How many times the code had written the file when it read it.
    revision: int = 0

    def replaced(self, old: object, new: object, count: object) -> "Content":
        if self.edits is not None and type(old) is str and type(new) is str and type(count) is int:
            return replace(self, edits=(*self.edits, (old, new, count)))
        return Content(self.sources)


class Handle(Struct):
    """An open file."""

    path: object
    mode: str
    # Text goes in and comes out unchanged.
    exact: bool
    used: bool = False


def derived(values: Iterable[object]) -> Content | None:
    """Something computed from `values`."""
    sources: tuple[str, ...] = ()
    for value in values:
        if isinstance(value, Content):
            sources = tuple(dict.fromkeys(sources + value.sources)) if sources else value.sources
    return Content(sources) if sources else None


def concatenated(values: list[object]) -> object:
    texts = [value for value in values if type(value) is str]
    return "".join(texts) if len(texts) == len(values) and sum(map(len, texts)) < LONGEST_VALUE else derived(values)


def joined_path(values: list[object]) -> str | None:
    texts = [value for value in values if isinstance(value, str)]
    return posixpath.join(*texts) if texts and len(texts) == len(values) and sum(map(len, texts)) < 4096 else None


class Effects:
    def __init__(self, call: Invocation, *, translates_newlines: bool) -> None:
        self.call = call
        # Files opened for writing.
        self.opened: list[Handle] = []
        self._translates = translates_newlines
        self._revisions: Counter[str] = Counter()
        self._shown: dict[str, bool] = {}
        self._steps = 0

    @contextmanager
    def following(self, code: str) -> Iterator[None]:
        call, outer = self.call, self.call.shell
        call.shell = outer.fork()
        call.shell.outline |= isinstance(code, Unknown)
        outer.trace.steady, start = False, len(outer.trace.ops)
        try:
            yield
        finally:
            for handle in self.opened:
                if not handle.used:
                    self.write(handle.path, None)
            if not call.command.opaque and not outer.remote:
                call.does(Purpose.FILES if len(outer.trace.ops) > start else Purpose.LOOK)
            self._show()
            call.shell = outer

    @contextmanager
    def perhaps(self) -> Iterator[None]:
        runs, self.call.shell.runs = self.call.shell.runs, Runs.MAYBE
        yield
        self.call.shell.runs = runs

    def step(self, value: object = None) -> None:
        """Long text costs more, so that code cannot fill memory by doubling it."""
        self._steps += 1 + (len(value) // 1000 if isinstance(value, str) else 0)
        if self._steps > _MOST_STEPS:
            raise TooInvolvedError

    def unknown(self) -> None:
        self.call.command.opaque |= not self.call.shell.remote

    def may_stop(self) -> None:
        """The code gives up here on some condition. That shows only if its exit code is the call's."""
        if self.call.shell.status_hidden:
            self.call.shell.runs = Runs.MAYBE

    def read(self, path: object, *, exactly: bool = True) -> Content | None:
        if not isinstance(path, str):
            return None
        exactly = exactly and not any(handle.path == path and not handle.used for handle in self.opened)
        return Content((path,), () if exactly else None, self._revisions[path])

    def show(self, values: Iterable[object]) -> None:
        for value in values:
            if isinstance(value, Content):
                for source in value.sources:
                    self._shown[source] = self._shown.get(source, False) or value.edits is not None

    def write(self, path: object, value: object, *, append: bool = False) -> None:
        word = self.word(path)
        if isinstance(value, Content) and word in value.sources and not append:
            exact = value.edits is not None and value.revision == self._revisions[word] and not self.call.shell.outline
            self.call.transform(word, partial(_apply, value.edits or (), self._translates) if exact else None)
        else:
            self.call.write(word, _encodable(value) if not self.call.shell.outline else None, append=append)
        self._revisions[word] += 1

    def delete(self, path: object, *, recursive: bool = False) -> None:
        self.call.delete(self.word(path), recursive=recursive)

    def copy(self, source: object, target: object, *, move: bool) -> None:
        self.call.copy(self.word(source), self.word(target), move=move)

    def spawn(self, script: object) -> None:
        self.unknown()
        if isinstance(script, str):
            self.call.spawned += ((script, self.call.shell.fork()),)

    def word(self, path: object) -> str:
        return str(path) if isinstance(path, str) else Unknown("")

    def _show(self) -> None:
        output = Stream()
        for source, whole in self._shown.items():
            self.call.shows(self.call.inputs([self.word(source)]), excerpt=not whole)
            output = output.then(self.call.stdout)
        self.call.stdout = output


def _encodable(value: object) -> str | None:
    return value if type(value) is str and value.encode(errors="replace").decode() == value else None


def _apply(edits: tuple[tuple[str, str, int], ...], translates_newlines: bool, text: str) -> str | None:
    limit = len(text) + LONGEST_VALUE
    if translates_newlines:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    for old, new, count in edits:
        if len(text) + text.count(old) * len(new) > limit:
            return None
        text = text.replace(old, new, min(count, limit))
    return _encodable(text)
