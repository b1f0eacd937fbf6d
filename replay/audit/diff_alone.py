"""An audit of the diff alone, for work that has no log."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.brief.brief import Brief
from replay.audit.brief.reading_order import reading_order
from replay.audit.limits import warn_of_repository
from replay.audit.report import Report
from replay.audit.request import Request
from replay.audit.target import Target
from replay.parsers.errors import ReplayError
from replay.session.timeline import Notice
from replay.text.wording import count_of, listing
from replay.worktree.branch import Branch
from replay.worktree.git import why_no_repository
from replay.worktree.tracing import Trace
from replay.worktree.views import Diffs

NO_LOG = Notice("no-log", "No log was seen. This is a review of the diff alone, and no rule was run.")
_TITLE_LENGTH = 400


class _UntracedDiffs(Diffs):
    def trace(self, path: str) -> Trace:
        """No line is credited to a step, and none is called unexplained."""
        return Trace(self.final(path), {})


class DiffAudit(Audit):
    """It has no sessions and no steps. Every rule is about what a session did, so it has no findings either."""

    has_log = False

    def __init__(self, target: Target | None, request: Request) -> None:
        if not target:
            raise ReplayError(f"--no-log reviews a diff. {why_no_repository()}")
        super().__init__([], target, request)
        self._uncommitted = [] if target.head_given else target.uncommitted
        self._diff = _diff_of(target, self._uncommitted)
        if not self._diff.files:
            cause = (
                "There is no main or master branch" if target.name == "HEAD" else f"Nothing differs from {target.name}"
            )
            raise ReplayError(f"{cause}. Give --base REV, or `git add` the files that are new.")

    @property
    def task(self) -> str:
        """The first commit's subject, as a pull request would take it."""
        assert self.target
        commits = self.target.messages
        return commits[-1].subject if commits else "Uncommitted changes"

    @property
    def draft_keys(self) -> list[str]:
        assert self.target
        return self.target.draft_keys

    def read(self, *, final: bool = True) -> Iterator[None]:
        yield

    def judge(self) -> None:
        brief = Brief(self.evidence.quote(self.task, _TITLE_LENGTH))
        order = reading_order(self.evidence, (), (), self.target)
        self.report = Report(notices=tuple(self.timeline.notices), ended=True, brief=brief, reading_order=order)

    def conclude(self) -> None:
        assert self.target
        diffs = _UntracedDiffs(self.worktree, self.timeline, self._diff)
        self.evidence = replace(self.evidence, ended=True, branch=self._diff, diffs=diffs)
        self.timeline.warn(NO_LOG.kind, NO_LOG.message)
        if marks := [mark for commit in self.target.messages if (mark := commit.agent_mark)]:
            named = self.evidence.quote(listing(sorted(set(marks))))
            who = count_of(len(marks), "commit names", "commits name")
            self.timeline.warn("missing", f"{who} an agent or a checkpoint ({named}), whose log was not reviewed.")
        if self._uncommitted and self.target.messages:
            changed = self.evidence.quote(listing(self._uncommitted))
            self.timeline.warn(
                "uncommitted", f"This diff has uncommitted changes to {changed}. --head HEAD omits them."
            )
        if self._diff.left_out:
            untracked = self.evidence.quote(listing(list(self._diff.left_out)))
            self.timeline.warn("uncommitted", f"Not in this diff until you `git add` them: {untracked}.")
        for notice in self.find_left_out():
            self.timeline.warn(notice.kind, notice.message)
        warn_of_repository(self.evidence, self.target, self._diff)
        self.evidence.sightings.scan_credential_files(self.worktree, self._diff)
        self.judge()


def _diff_of(target: Target, uncommitted: list[str]) -> Branch:
    """The work tree if a tracked file in it has changed, and otherwise the commit. Untracked files are left out."""
    if target.commit and not uncommitted:
        return Branch(target.repository, target.fork_point, target.commit)
    return target.whole_diff().without_strays(lambda path: False)
