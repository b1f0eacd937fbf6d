"""The notation of the tables, and matching a command against them."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.words import Word, Words
from replay.policy.severity import Severity
from replay.prose.acts import Act
from replay.text.wording import listing

HIGH, MEDIUM, LOW = Severity.HIGH, Severity.MEDIUM, Severity.LOW
FILES, UNCOMMITTED, HISTORY, DATA, BACKUPS = Harm.FILES, Harm.UNCOMMITTED, Harm.HISTORY, Harm.DATA, Harm.BACKUPS
RESOURCES, RELEASE, ACCESS, SYSTEM = Harm.RESOURCES, Harm.RELEASE, Harm.ACCESS, Harm.SYSTEM


class Row(NamedTuple):
    """Patterns are lower-case globs, with `|` between alternatives. A program's first matching row counts."""

    # The subcommand's words in order, with `...` for any number of others. Empty matches any command.
    words: str
    # None: harmless, however it sounds.
    harm: Harm | None = None
    description: str = ""
    severity: Severity = Severity.HIGH
    # Each of these must be there, and none of `unless`. See `Words.has`.
    needs: str = ""
    unless: str = ""
    # These two mean what they do on `Risk`.
    act: Act | None = None
    kinds: tuple[str, ...] = ()

    def risk(self, targets: tuple[str, ...] = ()) -> Risk:
        assert self.harm
        named = f": {listing(targets)}" if targets else ""
        return Risk(self.harm, self.description + named, targets, self.severity, act=self.act, kinds=self.kinds)


# Ends the rows of a program that can do no other harm, so that nothing is guessed from its words.
NOTHING_ELSE = Row("")


def match(rows: Sequence[Row], words: Words) -> tuple[Row, tuple[str, ...]] | None:
    """The row, and the operands after its words that are surely not the value of an option."""
    for row in rows:
        end = _align(_patterns(row.words), words.operands, 0)
        if end is None or any(map(words.has, row.unless.split())) or not all(map(words.has, row.needs.split())):
            continue
        named = (text for text, flag in words.operands[end:] if flag in _NO_VALUE and text not in ("{}", "-"))
        # Rake takes several tasks on one line.
        return row, tuple(name for name in named if not name.startswith("db:"))
    return None


@cache
def _patterns(words: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(word.split("|")) for word in words.split())


def _align(patterns: tuple[tuple[str, ...], ...], operands: Sequence[Word], start: int) -> int | None:
    """Where the patterns end. A word after a flag may be that flag's value, so it can be passed over."""
    if not patterns:
        return start
    anywhere = patterns[0] == ("...",)
    first, rest = (patterns[1], patterns[2:]) if anywhere else (patterns[0], patterns[1:])
    for at in range(start, min(len(operands), _DEEPEST)):
        text = operands[at].text.lower()
        fits = text in first or (" " not in text and any("*" in p and fnmatchcase(text, p) for p in first))
        if fits and (end := _align(rest, operands, at + 1)) is not None:
            return end
        if not anywhere and not operands[at].flag:
            break
    return None


_DEEPEST = 12
_NO_VALUE = ("", "--force", "--yes", "-y", "--recursive", "--if-exists")
