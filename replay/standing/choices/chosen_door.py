"""A choice that is costly to reverse, and who made it."""

from enum import StrEnum

from msgspec import Struct

from replay.facts.doors.door import DoorKind
from replay.session.steps import Action, Step


class Chooser(StrEnum):
    USER = "user"
    PLAN = "approved-plan"
    REPLY = "decided-reply"
    RECORD = "decision-record"
    AGENT = "agent"


class ChosenDoor(Struct, frozen=True, eq=False):
    """Its text is masked."""

    # The same as the log grows.
    key: str
    kind: DoorKind
    # "adds the dependencies zod and pino"
    summary: str
    steps: tuple[Action, ...]
    paths: tuple[str, ...]
    chosen_by: Chooser
    # The words with which a person chose, and where.
    quotation: str = ""
    chosen_at: Step | None = None
    # The path of the decision record that covers it, even if the agent wrote that itself.
    record: str = ""
    # The agent's own sentences.
    reason: str = ""
    alternatives: tuple[str, ...] = ()

    @property
    def undocumented(self) -> bool:
        """Only the chat holds it."""
        return not self.record

    @property
    def who(self) -> str:
        """For display: "the user, in chat (undocumented)"."""
        if self.chosen_by is Chooser.RECORD:
            return f"the decision record {self.record}"
        if self.record:
            return f"{_WHO[self.chosen_by]} (recorded in {self.record})"
        return _WHO[self.chosen_by] + ("" if self.chosen_by is Chooser.AGENT else " (undocumented)")


_WHO = {
    Chooser.USER: "the user, in chat",
    Chooser.PLAN: "an approved plan",
    Chooser.REPLY: "a DECIDED: reply",
    Chooser.AGENT: "the agent alone",
}
