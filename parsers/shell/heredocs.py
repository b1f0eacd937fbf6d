"""Lifts here-documents out of a script before it is parsed.

The grammar rejects valid forms of them (`<<EOF 2>&1 | tail`, `<<EOF; cmd`, `> f <<< x`) and is slow on long ones.
Each becomes an input redirection from a marker, which parses wherever it stands.
"""

import re
from typing import NamedTuple

from replay.parsers.patterns import regex

DOCUMENT, STRING = "\ue000", "\ue001"

_IN_CODE = regex(r"""\\.|\$'(?:[^'\\]|\\.)*+'|'[^']*+'|(?<![^\s;&|(])#[^\n]*+|\(\(|<<<[ \t]*+|<<|["()\n]""", re.S)
_IN_QUOTES = regex(r'\\.|\$\(\(?|"', re.S)
_OPENER = regex(r"""(-?)[ \t]*+((?:'[^'\n]*+'|"[^"\n]*+"|\\.|[^\s;&|<>()'"\\])++)""")
_MARKER = regex(rf"<{DOCUMENT}(\d{{1,6}})|<{STRING}")
_UNQUOTE = str.maketrans("", "", "'\"\\")


class Heredoc(NamedTuple):
    opener: str
    body: str
    # Its delimiter is unquoted, so `$` and backticks in the body are live.
    expands: bool


def lift(text: str) -> tuple[str, list[Heredoc]]:
    return _Lifter(text).run() if "<<" in text else (text, [])


def as_written(text: str, documents: list[Heredoc]) -> str:
    """Lifted text with its operators put back."""

    def opener(marker: re.Match[str]) -> str:
        if marker[1] is None:
            return "<<< "
        return documents[int(marker[1])].opener if int(marker[1]) < len(documents) else marker[0]

    return text if text.isascii() else _MARKER.sub(opener, text)


class _Lifter:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = self.copied = 0
        self.kept: list[str] = []
        self.documents: list[Heredoc] = []
        self.waiting: list[re.Match[str]] = []
        # The quotes and brackets that are open. Within `((`, `<<` is a shift.
        self.open = [""]

    def run(self) -> tuple[str, list[Heredoc]]:
        while found := (_IN_QUOTES if self.open[-1] == '"' else _IN_CODE).search(self.text, self.at):
            token, self.at = found[0], found.end()
            if token == "\n":
                self._take_bodies()
            elif token.startswith("<<<"):
                self._swap(found.start(), self.at, f"<{STRING}")
            elif token != "<<":
                self._nest(token)
            elif self.open[-1] != "((" and (opener := _OPENER.match(self.text, self.at)):
                self._swap(found.start(), opener.end(), f"<{DOCUMENT}{len(self.documents) + len(self.waiting)}")
                self.waiting.append(opener)
        self.at = len(self.text)
        self._take_bodies()
        return "".join(self.kept) + self.text[self.copied :], self.documents

    def _nest(self, token: str) -> None:
        if token == self.open[-1] == '"' or (token == ")" and len(self.open) > 1):
            self.open.pop()
        elif token in ("((", "$(("):
            self.open += ["(", "(("]
        elif token in ("(", "$(", '"'):
            self.open.append(token)

    def _take_bodies(self) -> None:
        for opener in self.waiting:
            delimiter = opener[2].translate(_UNQUOTE)
            indent = r"\t*+" if opener[1] else ""
            bracket = r"|(?=\))" if len(self.open) > 1 else ""
            end = re.compile(rf"^{indent}{re.escape(delimiter)}(?:\r?\n|\Z{bracket})", re.M).search(self.text, self.at)
            body = self.text[self.at : end.start() if end else None]
            body = re.sub(r"(?m)^\t+", "", body) if opener[1] else body
            body += "\n" if body and not body.endswith("\n") else ""
            self.documents.append(Heredoc(f"<<{opener[0]}", body, expands=delimiter == opener[2]))
            self._swap(self.at, end.end() if end else len(self.text), "")
        self.waiting = []

    def _swap(self, start: int, end: int, replacement: str) -> None:
        self.kept += [self.text[self.copied : start], replacement]
        self.at = self.copied = end
