"""Opens a record as an audit, with no log."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.audit.brief.briefing import outline_of
from replay.audit.brief.encoding import BriefReader
from replay.audit.brief.reading_order import reading_order
from replay.audit.request import Request
from replay.audit.target import Target
from replay.parsers.errors import ReplayError
from replay.parsers.events import Json
from replay.review.record import BadRecord, Record
from replay.review.records.rebuilding import action_at, fill_timeline, report_from, step_at
from replay.review.records.record_store import read_record
from replay.review.records.recorded_diffs import RecordedBranch, RecordedDiffs
from replay.review.records.succession import allowed_signers
from replay.review.signatures import AllowedSigners
from replay.session.steps import Action
from replay.text.wording import listing
from replay.worktree.changes import ABSENT, SOMETHING, Change, ReadState
from replay.worktree.diff import Certainty
from replay.worktree.git import Repository, find_repository, why_no_repository
from replay.worktree.tracked_file import TrackedFile


class RecordedAudit(Audit):
    """No rule runs again: findings and standings are the record's, and so are a `Review`'s notes and decisions."""

    def __init__(self, record: Record, target: Target | None, request: Request) -> None:
        super().__init__([], target, request)
        self.record, self.has_log = record, record.has_log
        # When it was opened because the branch has no log: the files whose change is no longer what it describes.
        self.outdated: list[str] = []
        # None if the record is unsigned.
        self.signer = (allowed_signers(target) if target else AllowedSigners(None)).signer_of(record)
        try:
            self._rebuild()
        except (LookupError, TypeError, ValueError) as error:
            raise BadRecord(f"{record.name} refers to something that it does not hold ({error}).") from None

    @property
    def task(self) -> str:
        return str(self.record.predicate["task"]["text"])

    @property
    def draft_keys(self) -> list[str]:
        """Apart from the sessions' own, so that the record shows as it was signed."""
        return [f"record:{self.record.name}"]

    def reason_for(self, action: Action) -> str:
        reasons = (reason for file in self.record.predicate["files"] for reason in file["reasons"])
        return next((str(reason["text"]) for reason in reasons if reason["step"] == action.number), "")

    def read(self, *, final: bool = True) -> Iterator[None]:
        yield

    def judge(self) -> None:
        self.report = replace(self.report, notices=tuple(self.timeline.notices))

    def conclude(self) -> None:
        files = self.branch.files if self.branch else {}
        if not self.target:
            self.timeline.warn("no-repository", f"No repository, so there is no diff. {why_no_repository()}")
        elif lost := [path for path in files if self.diffs.final(path).certainty is Certainty.UNKNOWN]:
            self.timeline.warn("missing", f"git no longer has the reviewed content of {listing(lost)}.")
        self.judge()

    def _rebuild(self) -> None:
        record, timeline = self.record, self.timeline
        fill_timeline(timeline, record)
        for notice in record.predicate["notices"]:
            timeline.warn(notice["kind"], notice["message"])
        for stored in record.predicate["actions"]:
            self._restore(action_at(timeline, stored["step"]), stored)
        branch = RecordedBranch(self.target, record) if self.target else None
        diffs = RecordedDiffs(self.worktree, branch, timeline, record)
        self.evidence = replace(self.evidence, ended=True, branch=branch, diffs=diffs)
        report = report_from(timeline, record)
        self.evidence = replace(self.evidence, context=report.context)
        stored = record.predicate.get("brief")
        brief = BriefReader(timeline).read(stored) if stored else outline_of(self.evidence, self.task, report.doors)
        order = reading_order(self.evidence, brief.chapters, report.findings, self.target)
        self.report = replace(report, brief=brief, reading_order=order)

    def _restore(self, action: Action, stored: Json) -> None:
        for path in action.reads:
            self.worktree.files.setdefault(path, TrackedFile(path)).reads.append(action)
        for each in stored.get("changes", ()):
            before, after = (ABSENT if each.get(side) else SOMETHING for side in ("created", "deleted"))
            change = Change(each["file"], action, action.number, before, after, Certainty.UNKNOWN)
            change.read_state = ReadState(each["read_state"]) if "read_state" in each else None
            change.read_at = step_at(self.timeline, each.get("read_at"))
            self.worktree.restore(change)


def open_record(request: Request) -> RecordedAudit:
    """For a request whose one log is a record. The repository is `--repo`, the record's own, or the current one."""
    if len(request.logs) > 1:
        raise ReplayError("A record is opened on its own. Name one record, or only logs.")
    path = Path(request.logs[0])
    if not path.is_file():
        raise ReplayError(f"{path} does not exist. Records are kept in .replay/audits/.")
    repository = (not request.repo and Repository.find(path.absolute().parent)) or find_repository(request.repo)
    target = Target.resolve(repository, request.base, request.head) if repository else None
    return RecordedAudit(read_record(path), target, request)
