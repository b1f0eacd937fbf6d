"""The report for a person at a terminal, or reading a CI log."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.entries import Entry, Remark
from replay.reports.ledger_table import LedgerTable
from replay.reports.printing import columns, print_blocks
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.text.wording import count_of

_STYLES = {Severity.HIGH: "bold red", Severity.MEDIUM: "bold yellow", Severity.LOW: "cyan", Severity.INFO: "dim"}
# Findings hang from their severity.
_HANG = 10
# Words that the report has already shown are cut to this.
_REMINDER_LENGTH = 88
_ROWS_SHOWN = 25


def write(review: Review, out: TextIO, *, everything: bool = False) -> None:
    """`everything` adds the findings that do not count or were settled earlier, and every row of said, did, shipped."""
    contents = Contents(review)
    sections: dict[str, Iterable[RenderableType]] = {
        "Findings": _findings(contents.counted) if everything else _open_findings(contents),
        "Not counted": _findings(contents.uncounted if everything else []),
        "Notes": [_indented(_remark(note), 2) for note in contents.notes],
        "Said, did, shipped": _ledger(contents, everything),
        "Decisions": _doors(contents),
        "Profile": [_indented(_profiles(contents.profiles), 2)],
        "Not checked": [_indented(columns([[Text("-"), Text(notice)]], gap=1), 2) for notice in contents.notices],
    }
    blocks = [*_summary(contents)]
    for title, section in sections.items():
        if body := list(section):
            blocks += [Text(), Text(title.upper(), "bold"), Text(), *body]
    print_blocks([*blocks, Text(), _tally(contents, everything)], out)


def _summary(contents: Contents) -> Iterator[RenderableType]:
    sign_off, since = contents.sign_off, contents.since_sign_off
    facts = [
        ("Task", Text(contents.task, "bold")),
        *(("Session", Text(session)) for session in contents.sessions),
        ("Diff", Text(contents.diff)),
        ("Policy", Text(contents.policy)),
        ("Tiers", Text(contents.tiers)),
        *(("Unusual", Text(words, "yellow")) for words in contents.unusual),
        ("Sign-off", _remark(sign_off) if sign_off else Text()),
        *(("In force", _remark(objection)) for objection in contents.objections),
        ("Since", Text(since, "bold yellow")),
    ]
    yield columns([[Text(name, "dim"), fact] for name, fact in facts if fact])
    yield Text()
    yield Text(contents.headline, "bold")


def _tally(contents: Contents, everything: bool) -> Text:
    """Last, where a terminal leaves it in view."""
    style = _STYLES[contents.counted[0].finding.severity] if contents.counted else "bold green"
    tally = Text.assemble((contents.tally, style), contents.decided and f" ({contents.decided})", ".")
    if contents.caution:
        tally.append(f" {contents.caution}", "yellow")
    if contents.not_counted:
        tally.append(f" Not counted: {contents.not_counted}{'' if everything else ' (--all lists them)'}.", "dim")
    return tally


def _open_findings(contents: Contents) -> Iterator[RenderableType]:
    """Once work has gone on after a sign-off, what that settled is only counted."""
    entries = contents.counted
    if contents.since_sign_off:
        entries = [e for e in entries if e.choice in (None, Choice.FIX) or contents.review.is_new(e.finding)]
    yield from _findings(entries)
    if settled := len(contents.counted) - len(entries):
        yield from [Text()] * bool(entries)
        yield _indented(Text(f"{count_of(settled, 'earlier finding')} already decided (--all lists them)", "dim"), 2)


def _findings(entries: Sequence[Entry]) -> Iterator[RenderableType]:
    seen = set()
    for at, entry in enumerate(entries):
        finding = entry.finding
        yield from [Text()] * bool(at)
        severity = Text(f"  {finding.severity:6}", _STYLES[finding.severity])
        yield columns([[severity, Text(entry.message, "bold")]])
        yield _indented(Text(" · ".join([finding.id, *entry.tags]), "dim"))
        for lead, text in entry.evidence:
            quote = Text.assemble((lead and f"{lead}: ", "dim"), text)
            if text in seen:
                quote.truncate(_REMINDER_LENGTH, overflow="ellipsis")
            seen.add(text)
            yield _indented(columns([[Text(">", "dim"), quote]], gap=1))
        yield from [_indented(Text(entry.advice, "italic"))] * bool(entry.advice)
        yield from (_indented(_remark(remark)) for remark in entry.remarks)


def _remark(remark: Remark) -> Text:
    return Text.assemble((remark.lead, "magenta"), remark.text and f": {remark.text}")


def _ledger(contents: Contents, everything: bool) -> Iterator[RenderableType]:
    accounts = contents.accounts
    shown = accounts if everything else accounts[:_ROWS_SHOWN]
    if shown:
        yield LedgerTable(shown)
    if hidden := accounts[len(shown) :]:
        marked = sum(not account.agrees for account in hidden)
        yield _indented(Text(f"and {len(hidden):,} more, {marked:,} of them marked (--all lists them)", "dim"), 2)


def _doors(contents: Contents) -> Iterator[RenderableType]:
    for title, details in contents.doors:
        yield _indented(Text(title), 2)
        yield _indented(columns([[Text(f"{lead:13}", "dim"), Text(text)] for lead, text in details]), 4)


def _profiles(rows: Sequence[Sequence[str]]) -> RenderableType:
    return columns([[Text(name, "dim"), *map(Text, cells)] for name, *cells in rows])


def _indented(block: RenderableType, depth: int = _HANG) -> RenderableType:
    return Padding(block, (0, 0, 0, depth), expand=False)
