"""`replay compare` as text."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import TextIO

from replay.audit.profile.figures import describe
from replay.history.comparison import Comparison, Move, Run
from replay.history.results import size_of
from replay.policy.severity import Severity
from replay.reports.history.comparison_words import clean, diff_lines, notices_of, quote
from replay.reports.plain import Cell, Printer, Styled
from replay.text.wording import count_of, listing

_MOVES_SHOWN, _FINDINGS_SHOWN, _DIFF_LINES_SHOWN = 16, 12, 80
_LABEL_WIDTH = 19
_SEVERITIES = {Severity.HIGH: "bold red", Severity.MEDIUM: "bold yellow", Severity.LOW: "cyan"}
_SIGNS = {"+": "green", "-": "red", "@": "cyan"}
_STATUSES = {
    "only-a": "only A",
    "only-b": "only B",
    "same": "same result",
    "different": "results differ",
    "unknown": "not known",
}


def write_text(comparison: Comparison, out: TextIO, *, full: bool) -> None:
    report = _Report(comparison, Printer(out), full)
    report.summary()
    report.profiles()
    report.findings()
    report.files()
    report.approaches()
    report.results()
    report.notices()


class _Report:
    def __init__(self, comparison: Comparison, printer: Printer, full: bool) -> None:
        self._comparison, self._printer, self._full = comparison, printer, full
        self._files = comparison.files
        self._half = max(20, (printer.width - _LABEL_WIDTH - 6) // 2)

    def summary(self) -> None:
        for run in self._comparison:
            self._printer.paragraph(_about(run), Styled(f"{run.name}  ", "bold"))
        for task in dict.fromkeys(quote(run, run.audit.task, 2 * self._printer.width - 30) for run in self._comparison):
            self._printer.paragraph(Styled(task or "(no prompt)", "dim"), "   ")
        self._printer.line()
        for run in self._comparison:
            strengths = [f"{what} ({own} against {other})" for what, own, other in self._comparison.strengths_of(run)]
            words = f"is ahead on {listing(strengths, 12)}." if strengths else "is clearly ahead on nothing."
            self._printer.paragraph(Styled(words, "bold" if strengths else ""), Styled(f"{run.name} ", "bold"))
        for run in self._comparison:
            if own := self._comparison.changed_only_by(run):
                self._printer.paragraph(clean(self._comparison, f"Only {run.name} changes {listing(own, 5)}."))

    def profiles(self) -> None:
        self._printer.heading("Figures", "✓ is clearly better")
        rows: list[list[Cell]] = [["", Styled("  A", "bold"), Styled("  B", "bold")]]
        for pair in zip(*(describe(run.profile) for run in self._comparison), strict=True):
            ahead = self._comparison.ahead_on(pair[0].figure)
            wrapped = (textwrap.wrap(each.text, self._half - 2, break_on_hyphens=False) for each in pair)
            for at, lines in enumerate(zip_longest(*wrapped, fillvalue="")):
                marks = ((run is ahead, line) for run, line in zip(self._comparison, lines, strict=True))
                cells = [Styled(f"{'✓' if won and not at else ' '} {line}", "green" * won) for won, line in marks]
                rows.append([Styled("" if at else pair[0].label, "dim"), *cells])
        self._printer.table(rows, indent="  ")

    def findings(self) -> None:
        for run in self._comparison:
            self._printer.heading(f"Findings in {run.name}", "" if run.findings else "none")
            shown = run.findings if self._full else run.findings[:_FINDINGS_SHOWN]
            for finding in shown:
                step = f" (step {finding.first_step.number})" if finding.first_step else ""
                lead = Styled(f"  {finding.severity:8}", _SEVERITIES[finding.severity])
                self._printer.paragraph(f"{quote(run, finding.rule + ': ' + finding.message, 300)}{step}", lead)
            self._more(len(run.findings) - len(shown), "finding")

    def files(self) -> None:
        self._printer.heading("Files", "" if self._files else "neither changed any")
        rows: list[Sequence[Cell]] = [
            [
                *(size_of(side) if side else "-" for side in (file.a, file.b)),
                _STATUSES[file.status],
                clean(self._comparison, file.path),
            ]
            for file in self._files
        ]
        if rows:
            self._printer.table([[Styled(name, "dim") for name in ("A", "B", "", "File")], *rows], indent="  ")

    def approaches(self) -> None:
        stretches, (a, b) = self._comparison.stretches, self._comparison
        parted = next((at for at, each in enumerate(stretches) if not each.shared), None)
        if parted is None:
            self._printer.heading("Approach", "the same steps in the same order")
            return
        lead = f"they part after {count_of(len(stretches[0].a), 'step')} in common" if parted else "they part at once"
        self._printer.heading("Approach", lead)
        rows: list[list[Cell]] = []
        for stretch in stretches:
            if stretch.shared and len(stretch.a) > 2 and not self._full:
                rows.append(
                    ["=", *(Styled(f"{side[0].step:>4} {len(side)} steps in common", "dim") for side in stretch[1:])]
                )
                continue
            for own, other in zip_longest(stretch.a, stretch.b):
                cells = [self._move(run, move, stretch.shared) for run, move in ((a, own), (b, other))]
                rows.append(["=" if stretch.shared else " ", *cells])
        shown = rows if self._full else rows[:_MOVES_SHOWN]
        self._printer.table([["", Styled("Step A", "dim"), Styled("Step B", "dim")], *shown], indent="  ")
        self._more(len(rows) - len(shown), "row")

    def results(self) -> None:
        lines: list[Styled] = []
        for file in (file for file in self._files if file.hunks):
            lines.append(Styled(clean(self._comparison, file.path), "bold"))
            lines += [Styled(line, _SIGNS.get(line[:1], "")) for line in diff_lines(self._comparison, file)]
        unknown = sum(file.hunks is None and file.status != "same" for file in self._files)
        self._printer.heading("From A's result to B's", "" if lines or unknown else "no difference")
        shown = lines if self._full else lines[:_DIFF_LINES_SHOWN]
        for text, style in shown:
            self._printer.line("  ", Styled(text if self._full else text[:200], style))
        self._more(len(lines) - len(shown), "line")
        if unknown:
            self._printer.paragraph(
                f"Left out: {count_of(unknown, 'file')} that is binary or could not be rebuilt.", "  "
            )

    def notices(self) -> None:
        if notices := [(run, notice) for run in self._comparison for notice in notices_of(run)]:
            self._printer.heading("Not checked")
            for text in dict.fromkeys(notice for _, notice in notices):
                self._printer.paragraph(text, f"  {', '.join(run.name for run, own in notices if own == text):6}")

    def _move(self, run: Run, move: Move | None, shared: bool) -> Cell:
        room = (self._printer.width - 18) // 2
        return Styled(f"{move.step:>4} {quote(run, move.words, room)}", "dim" * shared) if move else ""

    def _more(self, count: int, noun: str) -> None:
        if count:
            self._printer.line(Styled(f"  and {count_of(count, 'more ' + noun)} (--full shows them)", "dim"))


def _about(run: Run) -> str:
    parts = (
        (each.id[:13], f"{each.agent} {each.version}".strip(), listing(each.models))
        for each in run.audit.timeline.sessions
    )
    return quote(run, "; ".join(" · ".join(filter(None, each)) for each in parts), 300)
