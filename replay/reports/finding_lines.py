"""The lines of the diff that a finding is about."""

from typing import NamedTuple

from replay.audit.audit import Audit
from replay.rules.finding import Finding
from replay.worktree.diff import Line


class FindingLine(NamedTuple):
    path: str
    line: Line


def lines_of(audit: Audit, finding: Finding) -> list[FindingLine]:
    """Returns those that it quotes, then the others that its actions added, and last those that they removed."""
    shipped = set(audit.diffs.final_paths())
    paths = [path for path in dict.fromkeys(finding.paths) if path in shipped]
    found = [FindingLine(path, line) for path in paths for line in _changed_by(audit, finding, path)]
    quotes = {_words_of(quote.text.removeprefix("+ ").removeprefix("- ")) for quote in finding.quotes} - {""}

    def rank(each: FindingLine) -> tuple[bool, bool, bool]:
        words = _words_of(each.line.text)
        return words not in quotes, each.line.sign == "-", not words

    return sorted(found, key=rank)


def _changed_by(audit: Audit, finding: Finding, path: str) -> list[Line]:
    trace = audit.diffs.trace(path)
    if finding.rule == "unexplained":
        return trace.unexplained
    actions = set(finding.steps)
    return [line for line, author in trace.authors.items() if author in actions]


def _words_of(text: str) -> str:
    return " ".join(text.split())
