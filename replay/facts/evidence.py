"""Everything that a rule may look at."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from operator import attrgetter

from msgspec import Struct

from replay.facts.cache import Cache
from replay.facts.context import Context
from replay.facts.credentials.sightings import Sightings
from replay.facts.quote import Quote
from replay.policy.matching import command_matches
from replay.policy.policy import Policy
from replay.session.steps import Action, Step, Turn
from replay.session.timeline import Timeline
from replay.text.masking import QUOTE_LENGTH
from replay.worktree.branch import Branch
from replay.worktree.changes import Change
from replay.worktree.landing import Landing
from replay.worktree.views import Diffs
from replay.worktree.worktree import Worktree


class Evidence(Struct, frozen=True, eq=False):
    timeline: Timeline
    worktree: Worktree
    diffs: Diffs
    policy: Policy
    # Globs that the reviewer or policy puts in scope.
    scope: tuple[str, ...]
    # The repository's standing instructions (CLAUDE.md, AGENTS.md, Cursor's rules) by path, from before the session.
    instructions: Mapping[str, str]
    sightings: Sightings
    cache: Cache
    # False while following a log that may still grow.
    ended: bool = False
    # The followed log has rested for so long that its last turn is taken to be over.
    is_resting: bool = False
    # The number of the first step that rules judge. Above 1 only while following a long log: see `live/horizon.py`.
    horizon: int = 1
    # The diff under review. None with no repository, and until the log has ended.
    branch: Branch | None = None
    # With `branch`: where each change ended up, and the steps that belong to other work than that diff.
    landings: Mapping[Change, Landing] = {}
    context: Mapping[Step, Context] = {}

    @property
    def has_stopped(self) -> bool:
        return self.ended or self.is_resting

    def is_over(self, turn: Turn) -> bool:
        return self.has_stopped or turn.closed

    def actions_since(self, number: int = 1) -> list[Action]:
        """Returns those under judgement, from that step on."""
        actions = self.timeline.actions
        return actions[bisect_left(actions, max(number, self.horizon), key=attrgetter("number")) :]

    def quote(self, text: str, length: int = QUOTE_LENGTH) -> str:
        """Returns log text as one short, masked line."""
        return self.sightings.masker.quote(text, length)

    def quote_commands(self, actions: Iterable[Action]) -> list[Quote]:
        """Returns a quotation for each of those that ran a shell command."""
        return [Quote(self.quote(action.target), action, "it ran") for action in actions if action.command]

    def allows(self, action: Action) -> bool:
        """Whether policy allows any of its commands."""
        return any(command_matches(command, self.policy.commands.allowed) for command in action.commands)
