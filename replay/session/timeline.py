"""Every step of the sessions under review, in the order they happened."""

from msgspec import Struct, field

from replay.session.spool import Spool
from replay.session.steps import Action, Session, Step, Subagent, Turn


class Notice(Struct, frozen=True):
    """Something that could not be read or checked. Reports list these as notices."""

    kind: str
    message: str

    @property
    def needs_acknowledging(self) -> bool:
        """Whether evidence may have been lost, which an approval has to own."""
        return self.kind in ("damaged", "missing")


class Timeline(Struct, eq=False):
    """Only ever appended to, so another thread can draw it while it loads."""

    sessions: list[Session] = []
    turns: list[Turn] = []
    steps: list[Step] = []
    actions: list[Action] = []
    subagents: list[Subagent] = []
    notices: list[Notice] = []
    by_id: dict[str, Step] = {}
    spool: Spool = field(default_factory=Spool)
    # Grows with every event taken in.
    revision: int = 0

    def step(self, number: int) -> Step:
        return self.steps[number - 1]

    def append(self, step: Step) -> None:
        step.turn.steps.append(step)
        self.by_id[step.id] = step
        self.steps.append(step)
        if isinstance(step, Action):
            self.actions.append(step)
            step.turn.actions.append(step)

    def warn(self, kind: str, message: str) -> None:
        if (notice := Notice(kind, message)) not in self.notices:
            self.notices.append(notice)
