"""Whether a log is the one that was reviewed."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from msgspec import Struct

from replay.audit.audit import Audit
from replay.parsers.logs import Log
from replay.review.record import Record
from replay.review.records.account import Account
from replay.session.steps import Session
from replay.text.wording import count_of


class LogState(StrEnum):
    REVIEWED = "reviewed"
    GROWN = "grown"
    ALTERED = "altered"
    NOT_REVIEWED = "not-reviewed"


class LogStatus(Struct, frozen=True):
    path: str
    session: str
    status: LogState
    record: str | None = None
    new_steps: tuple[int, ...] = ()
    detail: str = ""

    @property
    def sound(self) -> bool:
        return self.status in (LogState.REVIEWED, LogState.GROWN)


def check_logs(audit: Audit, records: Sequence[Record]) -> Iterator[LogStatus]:
    """Each against the last of `records` that names its session. `audit` has not been read yet."""
    for _ in audit.read():
        pass
    for log, session in audit.sessions_by_log.items():
        path = "-" if log.piped else str(log.path)
        record = next((record for record in reversed(records) if session.id in record.session_ids), None)
        if record is None:
            yield LogStatus(path, session.id, LogState.NOT_REVIEWED, detail="no record on this branch names it")
            continue
        state, detail = _compare(Account(audit), log, session, record)
        reviewed = {step["id"] for step in record.steps}
        new = tuple(step.number for turn in session.turns for step in turn.steps if step.id not in reviewed)
        if state is LogState.GROWN:
            detail = f"by {count_of(len(new), 'step')}: {_ranges(new)}" if new else "by no steps"
        yield LogStatus(path, session.id, state, record.name, new if state is LogState.GROWN else (), detail)


def _compare(account: Account, log: Log, session: Session, record: Record) -> tuple[LogState, str]:
    parts = [each for each in record.subjects("log") if each["annotations"]["session"] == session.id]
    present = [(source, source.fingerprint()) for source in log.sources]
    # The main file may have been renamed or piped. The others are found through their names.
    by_name = {account.clean(whole.name): (source, whole) for source, whole in present[1:]}
    grown = len(present) > len(parts)
    for index, part in enumerate(parts):
        found = by_name.get(part["name"]) if index else present[0]
        if not found:
            return LogState.ALTERED, f"{part['name']} is missing"
        source, whole = found
        reviewed = (part["annotations"]["scheme"], part["annotations"]["size"], part["digest"].get("sha256"))
        if whole[1:] != reviewed:
            if source.fingerprint(reviewed[1])[1:] != reviewed:
                return LogState.ALTERED, f"{whole.name if index else 'it'} no longer holds what was reviewed"
            grown = True
    return (LogState.GROWN if grown else LogState.REVIEWED), ""


def _ranges(numbers: Sequence[int]) -> str:
    held = set(numbers)
    firsts, lasts = ([n for n in sorted(held) if n + step not in held] for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
