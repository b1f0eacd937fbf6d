"""Signing off: the verdict, a message, a preview from which text can be struck, and the record."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers.errors import ReplayError
from replay.reports.entries import place_of
from replay.reports.notices import gathered
from replay.review import signoff
from replay.review.record import Record
from replay.review.remarks import Verdict
from replay.review.task_types import TaskType
from replay.review.viewed import viewed_so_far
from replay.text.wording import count_of, listing
from replay.tui.commands.following import follow
from replay.tui.commands.replies import Ask, Copy, Handover, Option, Reply, Sheet, menu
from replay.tui.drawing.blocks import GAP, paragraph, remark
from replay.tui.drawing.code import TextLine
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState, Tab
from replay.tui.views.preview import holds, preview_blocks

_VERDICTS = {
    Verdict.APPROVE: ("a", "Approve"),
    Verdict.REQUEST_CHANGES: ("c", "Request changes"),
    Verdict.REJECT: ("r", "Reject"),
}


def sign_off(state: ReviewState) -> Reply:
    review = state.review
    if obstacle := signoff.obstacle(review, Verdict.REJECT):
        raise ReplayError(obstacle)
    still_open = review.outstanding.summary
    remarks = {Verdict.APPROVE: f"not yet: {still_open}"} if still_open else {}
    options = [
        Option(key, label, partial(_give, state, verdict), remarks.get(verdict, ""))
        for verdict, (key, label) in _VERDICTS.items()
    ]
    about = f"Viewed {viewed_so_far(review).summary}."
    if open_notes := sum(note.is_open for note in review.notes):
        about += f" {count_of(open_notes, 'note is', 'notes are')} open."
    return menu(f"Sign off as {listing(review.reviewers)}", options, about)


def _give(state: ReviewState, verdict: Verdict) -> Reply:
    if verdict is Verdict.APPROVE and state.review.outstanding:
        return _still_open(state)
    title = f"{_VERDICTS[verdict][1]}: a message for the record"
    return Ask(
        title,
        lambda text: _Preview(state, verdict, text).sheet(),
        state.message,
        "Optional. A preview comes next.",
        long=True,
    )


def _still_open(state: ReviewState) -> Sheet:
    undecided, to_fix, gaps, blocking = outstanding = state.review.outstanding

    def acknowledge() -> Reply:
        state.review.acknowledge(gaps)
        state.revise()
        return _give(state, Verdict.APPROVE)

    options = []
    if gaps:
        about = state.mask.line(" ".join(gathered([gap.message for gap in gaps])))
        options.append(Option("a", "Acknowledge that evidence may be missing", acknowledge, about))
    for finding in undecided + to_fix:
        label = f"{finding.severity} {finding.rule}{', needs a fix' if finding in to_fix else ''}"
        options.append(Option("", label, partial(follow, state, finding), state.mask.line(finding.message, 100)))
    for note in blocking:
        label = state.mask.line(f"blocking note on {place_of(state.review, note)}")
        options.append(Option("", label, partial(follow, state, note), state.mask.line(note.text, 100)))
    return menu("It cannot be approved yet", options, f"{outstanding.summary}.")


class _Preview(Struct, frozen=True):
    """The record's words, or its very bytes, and the keys that change or write it."""

    state: ReviewState
    verdict: Verdict
    message: str
    as_written: bool = False

    def sheet(self, earlier: Sheet | None = None) -> Sheet:
        state = self.state
        state.message = self.message
        previewed = signoff.preview(state.review, self.verdict, self.message, key=state.key)
        sheet = Sheet("Preview: nothing is written yet", preview_blocks(state, previewed, as_written=self.as_written))
        write = partial(_write, state, previewed)
        announcement = "Signing the audit record. You may be asked for your passphrase."
        other = replace(self, as_written=not self.as_written)
        sheet.options = [
            Option("S", "sign off", (lambda: Handover(announcement, write)) if previewed.key else write),
            Option("x", "strike text", partial(self._ask_strike, sheet, previewed.record)),
            *([Option("u", "put back", partial(self._choose_struck, sheet))] if state.review.struck else []),
            Option("r", "words only" if self.as_written else "raw JSON", other.sheet),
            Option("t", "task type", self._choose_task_type),
        ]
        if earlier:
            sheet.top, sheet.cursor = earlier.top, earlier.cursor
        return sheet

    def _ask_strike(self, sheet: Sheet, record: Record) -> Ask:
        def strike(text: str) -> Reply:
            if text.strip() and not holds(record, text.strip()):
                raise ReplayError("The record does not hold that text.")
            return self._strike(sheet, text.strip(), True) if text.strip() else sheet

        line = sheet.pointed.text if isinstance(sheet.pointed, TextLine) and not self.as_written else ""
        return Ask("Strike this text, wherever it occurs", strike, line, back_to=sheet)

    def _choose_struck(self, sheet: Sheet) -> Sheet:
        state = self.state
        options = [
            Option("", state.mask.line(text), partial(self._strike, sheet, text, False)) for text in state.review.struck
        ]
        return menu("Put back", [*options, Option("n", "Nothing", lambda: sheet)])

    def _choose_task_type(self) -> Sheet:
        def choose(task_type: TaskType) -> Sheet:
            self.state.review.correct_task_type(task_type)
            return self.sheet()

        options = [Option("", task_type, partial(choose, task_type)) for task_type in TaskType]
        return menu("Task type", options, "The record keeps it, so that like sessions can be compared.")

    def _strike(self, sheet: Sheet, text: str, struck: bool) -> Sheet:
        self.state.review.strike(text, struck=struck)
        return self.sheet(sheet)


def _write(state: ReviewState, previewed: signoff.Preview) -> Reply:
    done = signoff.sign_off(state.review, previewed)
    verdict = done.record.verdict.label.capitalize()
    state.message, state.up_to_date = "", state.review.is_current
    state.parting = [f"{verdict}. Wrote {done.path}", "Commit it with:", f"  {done.command}"]
    del state.reading
    state.compare(state.reading.whole)
    state.revise()
    if state.tab is not Tab.TOUR:
        state.open_tab(Tab.BRIEF)
    blocks = [
        paragraph(Span(f"Wrote {done.record.path}{', and its signature' if done.record.signature else ''}.")),
        *(paragraph(Span(state.mask.line(warning), "medium")) for warning in done.warnings),
        GAP,
        remark("Commit it with this command, which is printed again when you quit:"),
        paragraph(Span(state.mask(done.command), "run")),
    ]
    return Sheet(verdict, blocks, [Option("c", "copy the command", lambda: Copy(done.command, "the command"))])
