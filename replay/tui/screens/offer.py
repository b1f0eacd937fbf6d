"""What can be reviewed when no session is found."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding

from replay.audit.audit import Audit
from replay.audit.no_session import NoSession
from replay.review.records.reopening import RecordedAudit
from replay.text.masking import Masker
from replay.text.wording import count_of, listing
from replay.tui.commands.replies import Option, menu
from replay.tui.drawing.blocks import GAP, heading, paragraph, remark
from replay.tui.drawing.display_mask import DisplayMask
from replay.tui.drawing.spans import Span
from replay.tui.screens.answering import AnsweringScreen
from replay.tui.widgets.bar import Bar, Hint, hints
from replay.tui.widgets.pager import Pager

_KEYS = [Hint("enter", "choose"), Hint("j/k", "move"), Hint("q", "quit", "dismiss")]


class OfferScreen(AnsweringScreen[Audit | None]):
    BINDINGS = [
        Binding("escape,q", "dismiss", priority=True),
        *(Binding(key, f"option({key!r})", priority=True) for key in "dr"),
    ]

    def __init__(self, failure: NoSession, diff_alone: Audit, recorded: RecordedAudit | None) -> None:
        super().__init__(DisplayMask(Masker().mask))
        about = "The record will say that no log was seen."
        options = [Option("d", "Review the diff alone", partial(self._leave_with, diff_alone), about)]
        if recorded:
            options.append(
                Option("r", "Open the last record", partial(self._leave_with, recorded), self._about(recorded))
            )
        self._options = {option.key: option for option in options}
        ways = (block for line in failure.advice for block in (paragraph(Span(self.mask.line(line, 1000))), GAP))
        elsewhere = remark("These are printed again when you quit.")
        blocks = [GAP, *menu("", options).blocks, GAP, heading("Or get the logs"), *ways, elsewhere]
        self._pager = Pager(blocks if failure.advice else blocks[:2], menu=True, chosen=self._choose)

    def compose(self) -> ComposeResult:
        yield Bar(lambda _: [Span(" No session was found for this diff", "strong")], "band")
        yield self._pager
        yield Bar(partial(hints, _KEYS), "card")

    async def action_option(self, key: str) -> None:
        await self._choose(self._options.get(key))

    async def _choose(self, option: object) -> None:
        if isinstance(option, Option):
            option.then()

    def _leave_with(self, audit: Audit) -> None:
        self.dismiss(audit)

    def _about(self, recorded: RecordedAudit) -> str:
        record = recorded.record
        signed = f"{record.verdict.label.capitalize()} by {listing(record.reviewers)}"
        return self.mask.line(f"{signed}. {count_of(len(recorded.outdated), 'file has', 'files have')} changed since.")
