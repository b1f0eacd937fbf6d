"""What a model that the reviewer asked had to say. It only ever adds: no finding, verdict or exit code reads it."""

from functools import cached_property

from msgspec import Struct, convert, to_builtins

from replay.audit.audit import Audit
from replay.review import drafts
from replay.review.remarks import Concern

_ASKED, _DISMISSED = "opinion", "dismissed-concern"


class Opinion(Struct, frozen=True):
    """One command's answers. Its text is a model's or a program's: mask it on the way out."""

    command: str
    time: str
    # How many chapters there were to ask about, and how many of them have an answer.
    requests: int
    answered: int
    concerns: tuple[Concern, ...]
    # How many concerns did not cite a step and quote it or the request.
    dropped: int
    # How many steps of the answered chapters did not fit in their prompts.
    unseen: int
    # A sentence for each thing that went wrong, or was left out.
    problems: tuple[str, ...]

    @property
    def is_whole(self) -> bool:
        """Only then does a lack of concerns mean that the model had none."""
        return 0 < self.answered == self.requests and not (self.dropped or self.unseen)


class Opinions:
    """The draft keeps each command's last opinion, for the record and for `replay note --concern`."""

    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        # What reports and the screen show. It is set only when the reviewer asks, and never from the draft.
        self.shown: Opinion | None = None

    def keep(self) -> None:
        if self.shown and self.shown.requests:
            drafts.save(self._audit.draft_keys, _ASKED, {self.shown.command: to_builtins(self.shown)})

    def asked(self) -> list[Opinion]:
        return [convert(each, Opinion) for each in drafts.load(self._audit.draft_keys).get(_ASKED, {}).values()]

    def is_dismissed(self, concern: Concern) -> bool:
        return bool(self._dismissed.get(concern.id))

    def dismiss(self, concern: Concern, *, dismissed: bool = True) -> None:
        """It then stays out of an export. `dismissed=False` takes that back."""
        drafts.save(self._audit.draft_keys, _DISMISSED, {concern.id: dismissed})
        self._dismissed[concern.id] = dismissed

    @cached_property
    def _dismissed(self) -> dict[str, bool]:
        return drafts.load(self._audit.draft_keys).get(_DISMISSED, {})
