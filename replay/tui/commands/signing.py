"""Signing off: the verdict, a message, a preview from which text can be struck, and the record."""

from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from replay.parsers.errors import ReplayError
from replay.reports.entries import place_of
from replay.reports.notices import gathered
from replay.review import signoff
from replay.review.record import Record
from replay.review.remarks import Verdict
from replay.review.signatures import own_keys
from replay.review.task_types import TaskType
from replay.review.viewed import viewed_so_far
from replay.text.wording import count_of, listing
from replay.tui.commands.following import follow
from replay.tui.commands.replies import Ask, Handover, Option, Reply, Sheet, menu
from replay.tui.commands.writing import write_record
from replay.tui.drawing.code import TextLine
from replay.tui.state.review_state import ReviewState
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
    if signoff.lacks_required_log(state.audit):
        remarks = {Verdict.APPROVE: "policy wants a log"}
    options = [
        Option(key, label, partial(_give, state, verdict), remarks.get(verdict, ""))
        for verdict, (key, label) in _VERDICTS.items()
    ]
    about = f"Viewed {viewed_so_far(review).summary}."
    if open_notes := sum(note.is_open for note in review.notes):
        about += f" {count_of(open_notes, 'note is', 'notes are')} open."
    return menu(f"Sign off as {listing(review.reviewers)}", options, about)


def _give(state: ReviewState, verdict: Verdict) -> Reply:
    if verdict is Verdict.APPROVE and signoff.lacks_required_log(state.audit):
        raise ReplayError(signoff.obstacle(state.review, verdict))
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
        write = partial(write_record, state, previewed)
        announcement = "Signing the audit record. You may be asked for your passphrase."
        other = replace(self, as_written=not self.as_written)
        sheet.options = [
            Option("S", "sign off", (lambda: Handover(announcement, write)) if previewed.key else write),
            Option("x", "remove text", partial(self._ask_strike, sheet, previewed.record)),
            *([Option("u", "put back", partial(self._choose_struck, sheet))] if state.review.struck else []),
            Option("r", "words only" if self.as_written else "raw JSON", other.sheet),
            Option("K", "key", partial(self._choose_key, sheet)),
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
        return Ask("Remove this text, wherever it occurs", strike, line, back_to=sheet)

    def _choose_struck(self, sheet: Sheet) -> Sheet:
        state = self.state
        options = [
            Option("", state.mask.line(text), partial(self._strike, sheet, text, False)) for text in state.review.struck
        ]
        return menu("Put back", [*options, Option("n", "Nothing", lambda: sheet)])

    def _choose_key(self, sheet: Sheet) -> Sheet:
        ask = Ask("The key's file", lambda text: self._use_key(Path(text.strip())), "~/.ssh/", back_to=sheet)
        options = [Option("", self.state.mask.line(str(key)), partial(self._use_key, key)) for key in own_keys()]
        options += [
            Option("f", "Another file…", lambda: ask),
            Option("g", "git's signing key, or none if it has none", partial(self._use_key, None)),
        ]
        return menu("Sign with which SSH key?", options)

    def _use_key(self, key: Path | None) -> Sheet:
        """One that turns out not to be a key is not kept."""
        if key and not key.expanduser().is_file():
            raise ReplayError(f"{key} is not a file.")
        earlier, self.state.key = self.state.key, key
        try:
            return self.sheet()
        except ReplayError:
            self.state.key = earlier
            raise

    def _choose_task_type(self) -> Sheet:
        def choose(task_type: TaskType) -> Sheet:
            self.state.review.correct_task_type(task_type)
            return self.sheet()

        options = [Option("", task_type, partial(choose, task_type)) for task_type in TaskType]
        return menu("Task type", options, "The record keeps it, so that like sessions can be compared.")

    def _strike(self, sheet: Sheet, text: str, struck: bool) -> Sheet:
        self.state.review.strike(text, struck=struck)
        return self.sheet(sheet)
