"""Audits one log, or opens one record, for what the index keeps of it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

import orjson

from replay.audit.from_git.catalogue import Catalogue
from replay.audit.packs.unpacking import only_session
from replay.audit.profile.figures import figures_of
from replay.audit.profile.measuring import findings_in
from replay.audit.request import Request
from replay.audit.target import Target
from replay.history.index.database import stamp_of
from replay.history.index.entries import Entry, Extract, Source
from replay.history.index.findings import counted_findings, first_steps, past_finding
from replay.history.index.passages import passages_of
from replay.history.index.traces import trace_of
from replay.history.index.writes import Writes
from replay.history.runs import RunAudit, checkout_of, own_target
from replay.history.scope import home_of
from replay.history.sessions import Instance, PastFinding, SignOff
from replay.parsers.errors import ReplayError
from replay.parsers.events import Json
from replay.parsers.logs import Log, open_log
from replay.parsers.scratch import temporary_folder
from replay.policy.locations import AUDITS_FOLDER
from replay.review.record import Record
from replay.review.records.account import Account
from replay.review.records.record_store import read_record
from replay.review.records.reopening import RecordedAudit
from replay.review.review import Review
from replay.session.titles import title_over
from replay.text.masking import Masker
from replay.text.sanitising import one_line
from replay.worktree.git import Repository

_TASK_LENGTH = 240
# A clock that says more is wrong, and not every platform could show it as a date.
_LATEST = 2**33


def extract(sources: Sequence[Source]) -> list[Extract]:
    """A few at a time: they share what git has said, which would fill memory if it were kept for all."""
    target_at = cache(own_target)
    return [_extract(source, target_at) for source in sources]


def _extract(source: Source, target_at: Callable[[Path], Target]) -> Extract:
    try:
        if source.is_record:
            return _from_record(source)
        top = checkout_of(source.folder) or source.found_under
        target = target_at(Path(top)) if top else None
        if target and source.location:
            return _from_git(source, target)
        return _from_log(source, open_log(Path(source.place), source.name), target)
    except Exception as error:  # one bad log among thousands must not end every command, so it is reported instead
        known = isinstance(error, ReplayError | OSError)
        problem = str(error) if known else f"{source.name} could not be indexed ({type(error).__name__})."
        return Extract("", [], {}, one_line(Masker().mask(problem)))


def _from_git(source: Source, target: Target) -> Extract:
    stored = _catalogue_for(target.repository).at(source.location)
    with temporary_folder("replay-git-") as folder:
        log = only_session(stored.open(folder).logs, source.name, source.location)[0][1]
        return _from_log(source, log, target)._replace(side_files={})


@lru_cache(maxsize=1)
def _catalogue_for(repository: Repository) -> Catalogue:
    """A batch shares its repository, so the refs are listed once for it."""
    return _catalogue_of(repository.top, Catalogue(repository).stamp)


@lru_cache(maxsize=4)
def _catalogue_of(top: Path, _stamp: str) -> Catalogue:
    """Going through every checkpoint for each batch would cost more than the batch."""
    return Catalogue(Repository(top))


def _from_log(source: Source, log: Log, target: Target | None) -> Extract:
    audit = RunAudit([log], target, Request())
    stamps: dict[Path, str] = {}
    for _ in audit.read():
        stamps |= {file: stamp_of(str(file)) for file in log.files[1:] if file not in stamps}
    audit.conclude()
    home = home_of(target.repository) if target else source.folder
    return Extract(home, _entries(Review(audit), home, source), {str(file): stamp for file, stamp in stamps.items()})


def record_at(source: Source) -> Record:
    if source.stamp.isalnum():  # a blob id, as it is committed
        return Record.parse(source.name, Repository(Path(source.folder)).blob(source.stamp) or b"")
    return read_record(Path(source.folder, AUDITS_FOLDER, source.name))


def _from_record(source: Source) -> Extract:
    review = Review(RecordedAudit(record_at(source), None, Request()))
    return Extract(source.place, _entries(review, source.place, source), {})


def _entries(review: Review, home: str, source: Source) -> list[Entry]:
    audit, account = review.audit, Account(review.audit, stays_here=True)
    record = audit.record if isinstance(audit, RecordedAudit) else None
    stored = record.predicate["sessions"] if record else map(account.session, audit.timeline.sessions)
    last_seen = datetime.fromisoformat(record.time).timestamp() if record else source.modified
    writes, entries = Writes(review, account, record), []
    choices = _choices_in(record) if record else {}
    for (session, profile), described in zip(audit.report.profiles.items(), stored, strict=True):
        # A record has the first session's task at greater length.
        task = audit.task if session is audit.timeline.sessions[0] else title_over(session.turns)
        changed = writes.of(session)
        findings = findings_in(audit.findings, session, audit.timeline)
        decided = [past_finding(each, account, choices[each.id]) for each in findings if each.id in choices]
        facts = {
            "instance": list(instance_of(described, PurePosixPath(home).name)),
            "started": min(max(0, session.started or last_seen), _LATEST),
            "ended": min(max(0, session.ended or last_seen), _LATEST),
            "task": account.quote(task, _TASK_LENGTH),
            "task_type": str(review.task_type),
            "type_corrected": review.corrected_task_type is not None,
            "profile": profile.to_json(),
            "figures": figures_of(profile),
            "findings": list(counted_findings(profile, findings, account, choices)),
            "first_steps": first_steps(profile, session),
            "sign_off": record and _sign_off(account, record, decided),
        }
        trace = trace_of(session, account, is_record=record is not None)
        passages = passages_of(review, account, session, task, changed, record)
        packed = [(path, _packed(write)) for path, write in changed]
        entries.append(Entry(trace.agent, trace.id, _packed(trace), _packed(facts), passages, packed))
    return entries


def _packed(value: object) -> bytes:
    """A named tuple becomes a list."""
    return orjson.dumps(value, default=list)


def instance_of(described: Json, repository: str) -> Instance:
    """From a session as a record describes it."""
    settings = "; ".join(f"{name}={value}" for name, value in sorted(described["settings"].items()))
    instructions = "; ".join(sorted(f"{each['file']}@{each['sha256'][:7]}" for each in described["instructions"]))
    model = next(iter(described["models"]), "")
    return Instance(
        *map(one_line, (described["agent"], described["version"], model, settings, instructions, repository))
    )


def _choices_in(record: Record) -> dict[str, str]:
    """By the finding's id."""
    return {each["id"]: each["decision"]["choice"] for each in record.predicate["findings"] if each.get("decision")}


def _sign_off(account: Account, record: Record, decided: list[PastFinding]) -> SignOff:
    return SignOff(
        record.name,
        str(record.verdict),
        record.time,
        [one_line(name) for name in record.reviewers],
        account.quote(record.message, 600),
        account.quote(record.predicate["branch"] or ""),
        decided,
        sorted(record.predecessors),
        record.predicate["follows"],
    )
