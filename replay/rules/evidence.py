"""Everything that a rule may look at."""

import threading
from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from typing import Any, TypeVar

from msgspec import Struct, field

from replay.policy.policy import Policy
from replay.rules.finding import Context
from replay.session.backlog import Backlog
from replay.session.steps import Action, Step, Turn
from replay.session.timeline import Timeline
from replay.text.masking import Masker, shortened
from replay.text.sanitising import without_colour
from replay.worktree.branch import Branch
from replay.worktree.changes import Change
from replay.worktree.landing import Landing
from replay.worktree.views import Diffs
from replay.worktree.worktree import Worktree

T = TypeVar("T")

QUOTE_LENGTH = 160


class Evidence(Struct, eq=False):
    timeline: Timeline
    worktree: Worktree
    diffs: Diffs
    policy: Policy = field(default_factory=Policy)
    # The diff under review. None with no repository, and until the log has ended.
    branch: Branch | None = None
    # With `branch`: where each change ended up, and the steps that belong to other work than that diff.
    landings: dict[Change, Landing] = {}
    context: dict[Step, Context] = {}
    # Globs that the reviewer or policy puts in scope.
    scope: tuple[str, ...] = ()
    # The repository's standing instructions (CLAUDE.md, AGENTS.md, Cursor's rules) by path, from before the session.
    instructions: dict[str, str] = {}
    masker: Masker = field(default_factory=Masker)
    # False while following a log that may still grow.
    ended: bool = False
    # For an audit opened from its record: the results of `recordable` analyses, which need the log.
    recorded: dict[object, Any] = {}
    _shared: dict[object, Any] = {}
    _sieves: dict[object, "_Sieve"] = {}

    def is_over(self, turn: Turn) -> bool:
        return self.ended or turn.closed

    def quote(self, text: str, length: int = QUOTE_LENGTH) -> str:
        """Log text as one short line. Masked before it is cut, as half a secret is not recognised."""
        line = " ".join(without_colour(self.masker.mask(text[: length + 4096])).split())
        return shortened(line, length)

    def shared(self, build: Callable[["Evidence"], T]) -> T:
        """The one `build(self)` of this audit: for analyses that keep state as the log grows."""
        if build not in self._shared:
            self._shared.setdefault(build, build(self))
        kept: T = self._shared[build]
        return kept

    def actions_with(self, work_out: Callable[["Evidence", Action], object]) -> list[Action]:
        """In order, those of which `work_out` finds something. It is asked again only of one that has been revised."""
        if (sieve := self._sieves.get(work_out)) is None:
            sieve = self._sieves.setdefault(work_out, _Sieve(self.timeline))
        return sieve.sift(self, work_out)


class _Sieve:
    def __init__(self, timeline: Timeline) -> None:
        self._backlog, self._lock = Backlog(timeline), threading.Lock()
        self._kept: dict[Action, None] = {}

    def sift(self, evidence: Evidence, keeps: Callable[[Evidence, Action], object]) -> list[Action]:
        with self._lock:
            for step in self._backlog.take():
                if not isinstance(step, Action):
                    continue
                if keeps(evidence, step):
                    self._kept[step] = None
                elif step in self._kept:
                    del self._kept[step]
            return sorted(self._kept, key=attrgetter("number"))


def recordable(work_out: Callable[[Evidence], T]) -> Callable[[Evidence], T]:
    """An analysis whose result an audit record keeps."""

    @wraps(work_out)
    def recalled(evidence: Evidence) -> T:
        result: T = evidence.recorded[recalled] if recalled in evidence.recorded else work_out(evidence)
        return result

    return recalled


def per_action(work_out: Callable[[Evidence, Action], T]) -> Callable[[Evidence, Action], T]:
    """Keeps a result until its action is revised, so that rules stay cheap when a live log runs them again."""

    @wraps(work_out)
    def remembered(evidence: Evidence, action: Action) -> T:
        memo = action.memo
        if work_out in memo:
            result: T = memo[work_out]
        else:
            result = memo[work_out] = work_out(evidence, action)
        return result

    return remembered
