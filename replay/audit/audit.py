"""An audit: a live view of logs, which may have stopped growing."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from msgspec.structs import replace

from replay.audit.checkouts import RepositoryContents
from replay.audit.context import context_of
from replay.audit.feed import Feed
from replay.audit.instructions import instructions_at
from replay.audit.limits import warn_of_repository
from replay.audit.mapping import likely_folder, repository_root
from replay.audit.namesakes import tell_apart
from replay.audit.own_commits import own_commits
from replay.audit.report import Report
from replay.audit.reporting import findings_of, report_of
from replay.audit.request import Request
from replay.audit.target import Target
from replay.facts.cache import Cache
from replay.facts.checks import PriorReading, prior_reading
from replay.facts.credentials.sightings import Sightings
from replay.facts.evidence import Evidence
from replay.parsers import paths
from replay.parsers.errors import UnusableLog
from replay.parsers.events import Call, Event, Prompt
from replay.parsers.logs import Log
from replay.parsers.paths import home_of
from replay.parsers.sources.lines import Span
from replay.policy.policy import Policy
from replay.rules.finding import Finding
from replay.session.places import Places
from replay.session.recorder import Recorder
from replay.session.steps import Action, Session
from replay.session.timeline import Notice, Timeline
from replay.session.titles import task_of
from replay.standing.choices.reasons import stated_reason
from replay.text.wording import listing
from replay.worktree.branch import Branch
from replay.worktree.captures import StoredCaptures
from replay.worktree.changes import Change
from replay.worktree.landing import Landings
from replay.worktree.roles import in_repository
from replay.worktree.shipping import Shipping
from replay.worktree.starting_point import StartingPoint
from replay.worktree.views import Diffs
from replay.worktree.worktree import Captures, Worktree

# The first batch is a screenful, so that it shows soon.
_EVENTS_AT_FIRST, _EVENTS_PER_BATCH = 80, 300
_BYTES_PER_BATCH = 1 << 20


class Audit:
    """`load` it to review logs that have ended. To follow them, `read(final=False)` and `judge` as they grow.

    One thread at a time may load or judge; others may look at the timeline, the diffs and the report meanwhile.
    """

    # False for a review of the diff alone, and for a record of one.
    has_log = True

    def __init__(
        self, logs: Sequence[Log], target: Target | None, request: Request, captures: Captures | None = None
    ) -> None:
        self.logs, self.target, self.request = list(logs), target, request
        self.timeline = Timeline()
        repository = target.repository if target else None
        start = StartingPoint(self.timeline.spool, repository)
        self.worktree = Worktree(self.timeline.spool, start, captures or StoredCaptures())
        self.policy = target.policy() if target else Policy()
        # The repository's instruction files by path, from before the session.
        self.instructions: dict[str, str] = {}
        self.evidence = Evidence(
            self.timeline,
            self.worktree,
            Diffs(self.worktree, self.timeline, None),
            self.policy,
            request.scope + self.policy.scope,
            self.instructions,
            Sightings(self.timeline),
            Cache(self.timeline),
        )
        self.masker = self.evidence.sightings.masker
        # Replaced whole each time that the logs are judged.
        self.report = Report()
        # Notices about sessions that were not chosen for it. It is slow, so it waits until the logs are read.
        self.find_left_out: Callable[[], Iterable[Notice]] = tuple
        self._left_out: list[Notice] = []
        self._feeds: dict[Log, Feed] = {}
        # Those that have not begun.
        self._waiting = [Feed(log) for log in self.logs]
        # By the commit that sessions began at.
        self._contents: dict[str | None, RepositoryContents] = {}
        if request.struck:
            self.timeline.warn("struck", "The pack's author removed some text. Made-up letters stand in its place.")

    @property
    def diffs(self) -> Diffs:
        return self.evidence.diffs

    @property
    def branch(self) -> Branch | None:
        return self.evidence.branch

    @property
    def progress(self) -> float:
        each = [log.progress for log in self.logs]
        done, total = sum(done for done, _ in each), sum(total for _, total in each)
        return min(1.0, done / total) if total else 1.0

    @property
    def task(self) -> str:
        """Log text, so mask it."""
        return task_of(self.timeline)

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.report.findings

    @property
    def draft_keys(self) -> list[str]:
        """What a review of it is filed under."""
        return [f"{session.agent}:{session.id}" for session in self.timeline.sessions]

    @property
    def branch_keys(self) -> list[str]:
        """Where notes and struck text are filed too, to hold with or without logs. Only for a branch's whole diff."""
        target, branch = self.target, self.branch
        if target and branch and target.is_branch_work and branch.base == target.fork_point:
            return target.draft_keys
        return []

    @property
    def sessions_by_log(self) -> dict[Log, Session]:
        return {log: feed.session for log, feed in self._feeds.items()}

    def mask(self, text: str) -> str:
        """Hides secrets, among them any that the session revealed elsewhere."""
        return self.masker.mask(text)

    def reason_for(self, action: Action) -> str:
        """Returns the agent's nearest sentence that explains the action, masked. Too slow to be in the report."""
        return stated_reason(self.evidence, action)

    def prior_reading(self, change: Change) -> PriorReading:
        """Searches the repository, so it is not in the report. Any thread may ask."""
        return prior_reading(self.evidence, change)

    def load(self) -> "Audit":
        for _ in self.read():
            pass
        self.conclude()
        return self

    def read(self, *, final: bool = True) -> Iterator[None]:
        """Takes in whatever is new, pausing after each batch so that a screen can show progress."""
        streams = [feed.turns(final=final) for feed in self._started_feeds(final)]
        events = streams[0] if len(streams) == 1 else heapq.merge(*streams, key=itemgetter(0))
        has_more = True
        while has_more:
            has_more = _record_batch(events, _EVENTS_PER_BATCH if self.timeline.steps else _EVENTS_AT_FIRST)
            # While their text is at hand, and so that a value seen anywhere is masked in what is shown so far.
            self.evidence.sightings.scan_new_steps()
            yield

    def suppose(self, call: Call) -> Action:
        """Takes in a call that is about to run, whether or not the log has it yet. It cannot be taken out again."""
        recorders = [feed.recorder for feed in self._feeds.values() if feed.recorder]
        cwd = call.cwd or ""
        recorder = recorders[-1] if recorders else self._recorder(Session("", cwd=cwd, home=home_of(cwd)), [call])
        return recorder.issue(call)

    def judge(self) -> None:
        self.report = report_of(self._caught_up(), self._left_out, self.target)

    def report_from(self, horizon: int, *, is_resting: bool) -> Report:
        """Returns a report on a followed log's steps from that one on. A later call may not start earlier."""
        self.evidence = replace(self.evidence, horizon=horizon, is_resting=is_resting)
        return report_of(self._caught_up(), self._left_out, self.target)

    def findings_by(self, rules: Iterable[str]) -> tuple[Finding, ...]:
        """Runs only these rules, and makes no report."""
        return findings_of(self._caught_up(), rules)

    def conclude(self) -> None:
        """Take the logs as ended: square them with git, and judge."""
        for feed in self._feeds.values():
            assert feed.recorder
            feed.recorder.end()
        if not self.timeline.steps:
            reason = f" ({self.timeline.notices[0].message})" if self.timeline.notices else ""
            raise UnusableLog(f"{self.logs[0].path} holds no prompts, messages or actions{reason}. Check the file.")
        # Git's evidence can change any result, so the cache starts empty.
        self.evidence = replace(self.evidence, ended=True, horizon=1, cache=Cache(self.timeline))
        if self.target:
            self._square_with_git(self.target)
        self._left_out = list(self.find_left_out())
        self.judge()

    def _caught_up(self) -> Evidence:
        evidence = self.evidence
        # First, so that no rule quotes a value that is only recognised elsewhere in the log.
        evidence.sightings.scan_new_steps()
        evidence.sightings.scan_credential_files(self.worktree, self.branch)
        evidence.cache.refresh(len(self.masker.learned), evidence.horizon)
        return evidence

    def _started_feeds(self, final: bool) -> list[Feed]:
        for feed in self._waiting:
            feed.read_opening(final=final)
        begun = [feed for feed in self._waiting if final or feed.has_begun]
        self._waiting = [feed for feed in self._waiting if not (final or feed.has_begun)]
        for feed in begun:
            feed.session.id = feed.session.id or feed.log.path.stem
        tell_apart(begun)
        for feed in sorted(begun, key=lambda feed: (feed.session.started or 0.0, feed.log.progress[1])):
            self._start(feed)
        return list(self._feeds.values())

    def _start(self, feed: Feed) -> None:
        session = feed.session
        feed.recorder = self._recorder(session, feed.opening)
        self._feeds[feed.log] = feed
        if self.request.task:
            feed.opening.insert(0, Prompt(id="task", text=self.request.task, time=session.started))

    def _recorder(self, session: Session, opening: Sequence[Event]) -> Recorder:
        worktrees: tuple[str, ...] = ()
        contents = None
        if self.target:
            repository = self.target.repository
            start = self.worktree.start.commits[session] = self.target.start_of(session)
            worktrees = tuple(sorted((top.as_posix() for top in repository.worktrees), key=len, reverse=True))
            tracked = repository.tree(start) if start else {}
            session.cwd = session.cwd or likely_folder(tracked, opening) or repository.top.as_posix()
            session.root = repository_root(session.cwd, worktrees, tracked, opening)
            contents = self._contents.setdefault(start, RepositoryContents(repository, start, self.target.commit))
            if not self.instructions:
                self.instructions |= instructions_at(repository, start)
        else:
            session.root = session.cwd = session.cwd or likely_folder(None, opening)
        session.home = paths.home_of(session.cwd)
        self.timeline.sessions.append(session)
        session.places = Places(session.root, session.home, worktrees, contents=contents)
        return Recorder(self.timeline, session, self.worktree)

    def _square_with_git(self, target: Target) -> None:
        changed = [path for path, file in self.worktree.files.items() if file.changes and in_repository(path)]
        first = self.timeline.sessions[0]
        branch = target.branch(self.worktree.start.commits[first], changed, unnamed=self.worktree.may_hold_unnamed_work)
        if own := own_commits(target, self.timeline, self.worktree, branch, by_id=self.request.names_a_session):
            branch = own.branch
            self.timeline.warn("own-commits", own.notice)
        if target.lacks_start_of(first):
            cause = "This shallow clone does not reach back to the session, so the diff may lack its work."
            self.timeline.warn("shallow", f"{cause} Run `git fetch --unshallow`.")
        if not own and self.worktree.may_hold_unnamed_work and (paths := target.uncommitted_beside(branch)):
            what = self.evidence.quote(listing(paths))
            self.timeline.warn("uncommitted", f"A script may have changed {what}: uncommitted, and not in this diff.")
        Shipping(self.worktree, self.timeline, branch).square()
        branch = branch.without_strays(self.worktree.was_written)
        warn_of_repository(self.evidence, target, branch)
        diffs = Diffs(self.worktree, self.timeline, branch)
        landings = Landings(self.worktree, self.timeline, diffs, branch, target.branch_name, target.local_name)
        self.evidence = replace(self.evidence, branch=branch, diffs=diffs, landings=landings.of)
        self.evidence = replace(self.evidence, context=context_of(self._caught_up(), landings, target))


def _record_batch(events: Iterator[tuple[float, Feed, Event]], length: int) -> bool:
    """Whether there may be more. Parsing many and then recording them is quicker than taking turns."""
    batch, size = [], 0
    try:
        for _, feed, event in events:
            batch.append((feed.recorder, event))
            size += event.raw.size if isinstance(event.raw, Span) else 0
            if len(batch) == length or size > _BYTES_PER_BATCH:
                return True
    finally:
        for recorder, run in groupby(batch, key=itemgetter(0)):
            assert recorder
            recorder.record([event for _, event in run])
    return False
