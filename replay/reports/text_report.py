"""The report for a person at a terminal, or reading a CI log."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from replay.policy.severity import Severity
from replay.reports.brief.lines import FOLD, Line, Tone, Words
from replay.reports.brief.sections import EVERY_SECTION, UNCHECKED
from replay.reports.concerns import CAVEAT
from replay.reports.contents import Contents
from replay.reports.entries import Entry, Remark
from replay.reports.ledger_table import LedgerTable
from replay.reports.printing import columns, print_blocks
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.text.wording import capitalised, count_of

_STYLES = {Severity.HIGH: "bold red", Severity.MEDIUM: "bold yellow", Severity.LOW: "cyan", Severity.INFO: "dim"}
_TONES = {
    Tone.PLAIN: "",
    Tone.STRONG: "bold",
    Tone.QUIET: "dim",
    Tone.GOOD: "green",
    Tone.DOUBT: "yellow",
    Tone.BAD: "red",
}
_LABEL_WIDTH = 11
# Findings hang from their severity.
_HANG = 10
# Words that the report has already shown are cut to this.
_REMINDER_LENGTH = 88
_ROWS_SHOWN = 25


def write(review: Review, out: TextIO, *, everything: bool = False) -> None:
    """`everything` unfolds the brief and the tables, and adds the findings that do not count or were settled."""
    contents = Contents(review)
    sections: dict[str, Iterable[RenderableType]] = {
        "Findings": _findings(contents.counted) if everything else _open_findings(contents),
        "Not counted": _findings(contents.uncounted if everything else []),
        "Second opinion": _second_opinion(contents),
        "Notes": [_indented(_remark(note), 2) for note in contents.notes],
        "Said, did, shipped": _ledger(contents, everything),
        "Figures": _profiles(contents) if review.audit.has_log else (),
    }
    blocks = [*_summary(contents), Text(), _brief(contents, everything)]
    if contents.headline:
        blocks += [Text(), Text(contents.headline, "bold")]
    for title, section in sections.items():
        if body := list(section):
            blocks += [Text(), Text(title.upper(), "bold"), Text(), *body]
    print_blocks([*blocks, Text(), _tally(contents, everything)], out)


def _summary(contents: Contents) -> Iterator[RenderableType]:
    sign_off, since = contents.sign_off, contents.since_sign_off
    facts = [
        ("Task", Text(contents.task, "bold")),
        ("Diff", Text(contents.diff)),
        ("Policy", Text(contents.policy)),
        *(("Unusual", Text(words, "yellow")) for words in contents.unusual),
        ("Sign-off", _remark(sign_off) if sign_off else Text()),
        *(("In force", _remark(objection)) for objection in contents.objections),
        ("Since", Text(since, "bold yellow")),
    ]
    yield columns([[Text(name.ljust(_LABEL_WIDTH), "dim"), fact] for name, fact in facts if fact])


def _brief(contents: Contents, everything: bool) -> RenderableType:
    rows = [
        [Text(("" if at else title).ljust(_LABEL_WIDTH), "dim"), _words([line.mark]), _brief_line(line)]
        for title, lines in contents.brief(EVERY_SECTION if everything else [UNCHECKED])
        for at, line in enumerate(lines)
    ]
    return columns(rows)


def _brief_line(line: Line) -> Text:
    text = Text(" — ", "dim").join(filter(None, [_words(line.words), _words(line.aside)]))
    return text.append(" (--all lists them)", "dim") if line.mark == FOLD else text


def _words(words: Iterable[Words]) -> Text:
    return Text.assemble(*((each.text, _TONES[each.tone]) for each in words))


def _tally(contents: Contents, everything: bool) -> Text:
    """Last, where a terminal leaves it in view."""
    style = "bold green" if contents.audit.has_log else "bold"
    if contents.counted:
        style = _STYLES[contents.counted[0].finding.severity]
    tally = Text.assemble((contents.tally, style), contents.decided and f" ({contents.decided})", ".")
    if contents.caution:
        tally.append(f" {contents.caution}", "yellow")
    if contents.not_counted:
        tally.append(f" Not counted: {contents.not_counted}{'' if everything else ' (--all lists them)'}.", "dim")
    if contents.second_opinion:
        tally.append(f" Second opinion: {contents.second_opinion}.", "not bold blue")
    return tally


def _open_findings(contents: Contents) -> Iterator[RenderableType]:
    """Once work has gone on after a sign-off, what that settled is only counted."""
    entries = contents.counted
    if contents.since_sign_off:
        entries = [e for e in entries if e.choice in (None, Choice.FIX) or contents.review.is_new(e.finding)]
    yield from _findings(entries)
    if settled := len(contents.counted) - len(entries):
        if entries:
            yield Text()
        yield _indented(Text(f"{count_of(settled, 'earlier finding')} already decided (--all lists them)", "dim"), 2)


def _findings(entries: Sequence[Entry]) -> Iterator[RenderableType]:
    seen = set()
    for at, entry in enumerate(entries):
        finding = entry.finding
        if at:
            yield Text()
        severity = Text(f"  {finding.severity:6}", _STYLES[finding.severity])
        yield columns([[severity, Text(entry.message, "bold")]])
        yield _indented(Text(" · ".join([finding.id, *entry.tags]), "dim"))
        for lead, text in entry.evidence:
            quote = Text.assemble((lead and f"{lead}: ", "dim"), text)
            if text in seen:
                quote.truncate(_REMINDER_LENGTH, overflow="ellipsis")
            seen.add(text)
            yield _indented(columns([[Text(">", "dim"), quote]], gap=1))
        if entry.advice:
            yield _indented(Text(entry.advice, "italic"))
        yield from (_indented(_remark(remark)) for remark in entry.remarks)


def _second_opinion(contents: Contents) -> Iterator[RenderableType]:
    if contents.second_opinion:
        yield _indented(Text(f"{capitalised(contents.second_opinion)}."), 2)
    if contents.concerns:
        yield _indented(Text(CAVEAT, "dim"), 2)
    yield from (_indented(Text(problem, "yellow"), 2) for problem in contents.second_opinion_problems)
    for entry in contents.concerns:
        yield Text()
        yield columns([[Text("  model ", "blue"), Text(entry.message, "bold" if entry.is_open else "dim")]])
        yield _indented(Text(" · ".join([entry.id, *entry.tags]), "dim"))
        yield _indented(columns([[Text(">", "dim"), Text(entry.quote)]], gap=1))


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


def _profiles(contents: Contents) -> Iterator[RenderableType]:
    yield from (_indented(Text.assemble(("Session: ", "dim"), session), 2) for session in contents.sessions)
    yield _indented(columns([[Text(name, "dim"), *map(Text, cells)] for name, *cells in contents.profiles]), 2)
    if contents.tiers:
        yield _indented(Text.assemble(("Access: ", "dim"), contents.tiers), 2)


def _indented(block: RenderableType, depth: int = _HANG) -> RenderableType:
    return Padding(block, (0, 0, 0, depth), expand=False)
