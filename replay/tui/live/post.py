"""Everything that the live pane shows follows from a Post."""

import time

from replay.live.brief.running import RunningBrief
from replay.live.pins import Pins
from replay.live.watch import Watch
from replay.policy.severity import Severity
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.tui.state.review_state import ReviewState, Tab

_REACTION_SECONDS = 0.4


class Post:
    def __init__(self, watch: Watch, reviewers: tuple[str, ...], bell: str | None) -> None:
        self.watch, self._reviewers, self._bell = watch, reviewers, bell
        self.state: ReviewState | None = None
        self.pinned: list[Finding] = []
        # The one that a key acts on: the worst, unless the user has moved to another.
        self.in_hand: Finding | None = None
        self._displaced_at = 0.0
        # How many steps there were when the user moved back. None while following.
        self.paused_at: int | None = None
        self._pins = Pins()
        self._follower = watch.follower
        self._findings: object = None
        self._is_armed = False

    @property
    def brief(self) -> RunningBrief:
        return self._follower.brief if self._follower else RunningBrief()

    @property
    def step_in_detail(self) -> Step | None:
        """While following, the last edit that the diff will show, or else the last step."""
        if self.paused_at is None and self.brief.files:
            return self.brief.files[0].action
        return self.state.step if self.state else None

    @property
    def unseen(self) -> int:
        steps = len(self.state.audit.timeline.steps) if self.state else 0
        return 0 if self.paused_at is None else steps - self.paused_at

    @property
    def just_changed_hands(self) -> bool:
        """A key pressed now was meant for the finding that was in hand before."""
        return time.monotonic() - self._displaced_at < _REACTION_SECONDS

    def update(self) -> bool:
        """Takes in what the watch has found. Returns whether to ring the bell."""
        watch = self.watch
        follower, was_armed = watch.follower, self._is_armed and watch.follower is self._follower
        self._is_armed = bool(follower and watch.caught_up is follower)
        if follower is not self._follower:
            self._follower, self.state, self.paused_at, self.pinned, self.in_hand = follower, None, None, [], None
        audit = follower.audit if follower else None
        if not (audit and audit.timeline.steps):
            return False
        if not self.state or self.state.audit is not audit:
            self._take(ReviewState(Review(audit, self._reviewers)))
        assert self.state
        if self.state.mask.loading and self._is_armed:
            self.state.mask.loading = False
            self.state.revise()
        if self.paused_at is None:
            self.state.step = audit.timeline.steps[-1]
        if self._findings is audit.findings:
            return False
        self._findings = audit.findings
        held = self.in_hand
        self.in_hand = None if self.paused_at is None else held
        self.revise()
        if held and self.in_hand and held.id != self.in_hand.id:
            self._displaced_at = time.monotonic()
        bell = self._bell or audit.policy.live.bell
        news = self._pins.news(self.pinned, Severity.HIGH if bell == "never" else Severity(bell))
        return bool(news) and was_armed and bell != "never"

    def revise(self) -> None:
        """After the findings, or what was decided about them, have changed."""
        if self.state:
            self.state.revise()
            self.pinned = self._pins.pinned(self.state.review)
            held = self.in_hand.id if self.in_hand else None
            self.in_hand = next((f for f in self.pinned if f.id == held), next(iter(self.pinned), None))

    def acknowledge(self, findings: list[Finding]) -> None:
        self._pins.acknowledge(findings)
        self.revise()

    def select(self, step: Step) -> None:
        """Moving back pauses following."""
        assert self.state
        steps = self.state.audit.timeline.steps
        self.state.step = step
        self.paused_at = None if step is steps[-1] else self.paused_at or len(steps)
        here = next((finding for finding in self.pinned if step in finding.steps), self.in_hand)
        self.in_hand = next(iter(self.pinned), None) if self.paused_at is None else here

    def open(self, finding: Finding) -> None:
        if finding.steps:
            self.pause_on(finding.steps[-1])
        self.in_hand = finding

    def pause_on(self, step: Step) -> None:
        """Pauses even on the last step, as following shows the brief in place of a step's detail."""
        assert self.state
        self.state.step = step
        self.paused_at = self.paused_at or len(self.state.audit.timeline.steps)

    def follow(self) -> None:
        if self.state:
            self.select(self.state.audit.timeline.steps[-1])

    def _take(self, state: ReviewState) -> None:
        """The same log comes as another audit when it is rewritten."""
        earlier = self.state.step if self.state else None
        state.ready = state.stacked = True
        state.tab = Tab.STEPS
        state.step = state.audit.timeline.by_id.get(earlier.id) if earlier else None
        self.paused_at = self.paused_at if state.step else None
        self.state, self._findings = state, None
