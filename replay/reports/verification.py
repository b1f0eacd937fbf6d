"""What `replay verify` prints. Records and paths come from the branch, so they are as untrusted as a log."""

from collections import Counter
from json import dumps

from msgspec.structs import asdict

from replay.parsers.events import Json
from replay.reports.markup import code, prose, table_row
from replay.review.records.files import Match
from replay.review.verifying.coverage import EXEMPT, UNTRACKED, FileStatus
from replay.review.verifying.logs import LogState, LogStatus
from replay.review.verifying.verification import RecordState, RecordStatus, Verification
from replay.text.sanitising import one_line
from replay.text.wording import count_of, listing

SCHEMA = 1
_FILE_WORDS = {
    Match.IDENTICAL: "identical to what was approved",
    Match.REBASED: "same changed lines on a new base",
    Match.CHANGED: "changed since review",
    Match.NOT_COVERED: "not covered",
    EXEMPT: "needs no audit",
}
_LOG_WORDS = {
    LogState.REVIEWED: "is the log that was reviewed",
    LogState.GROWN: "has grown since review",
    LogState.ALTERED: "was altered",
    LogState.NOT_REVIEWED: "was not reviewed",
}
_NO_LOG = "no log was seen"
_NEXT_STEP = "Review it with `replay audit`, sign off, and commit the record."
_ONLY_UNTRACKED = "Only untracked files are not covered. If they are not to be merged, commit the record without them."
# Keeps a comment well inside GitHub's limit.
_MOST_ROWS = 100


def text(result: Verification) -> str:
    width = max((len(_FILE_WORDS[file.status]) for file in result.files), default=0)
    sections = {
        "Problems": result.problems,
        "Files": [
            f"{'ok  ' if file.covered else 'FAIL'}  {_FILE_WORDS[file.status]:{width}}  {one_line(_with_detail(file))}"
            for file in _worst_first(result)
        ],
        "Records": [line for each in result.records for line in (each.attestation.record.name, f"  {_record(each)}")],
        "Logs": list(map(_log, result.logs)),
        "Notices": result.notices,
    }
    blocks = [f"{_headline(result)}\n{_compared(result)}"]
    for title, lines in sections.items():
        shown = lines if title in ("Files", "Records") else list(map(one_line, lines))
        blocks += ["\n  ".join([title, *shown])] if lines else []
    if failing := [file for file in result.files if not file.covered]:
        is_approved = any(file.records for file in result.files) and all(file.detail == UNTRACKED for file in failing)
        blocks.append(_ONLY_UNTRACKED if is_approved else _NEXT_STEP)
    return "\n\n".join(blocks) + "\n"


def markdown(result: Verification) -> str:
    files = _worst_first(result)
    rows = [
        table_row("ok" if f.covered else "**fail**", code(one_line(f.path)), _FILE_WORDS[f.status], prose(f.detail))
        for f in files[:_MOST_ROWS]
    ]
    table = [table_row("", "File", "Status", "Detail"), table_row(*["---"] * 4), *rows] if rows else []
    lists = {
        "Problems": result.problems,
        "Records": [f"{each.attestation.record.name}: {_record(each)}" for each in result.records],
        "Logs": list(map(_log, result.logs)),
        "Notices": result.notices,
    }
    blocks = [f"## {_headline(result)}", prose(_compared(result)), "\n".join(table), _left_out(len(files), "file")]
    for title, lines in lists.items():
        items = "\n".join(f"- {prose(one_line(line))}" for line in lines[:_MOST_ROWS])
        blocks += [f"### {title}", items, _left_out(len(lines), "line")] if lines else []
    return "\n\n".join(filter(None, blocks)) + "\n"


def json(result: Verification) -> str:
    policy = {name: value for name, value in asdict(result.policy).items() if name != "decide"}
    report = {
        "schema": SCHEMA,
        "passed": result.passed,
        "target": result.target.name,
        "base": result.branch.base,
        "head": result.branch.head,
        "policy": policy,
        "files": list(map(asdict, result.files)),
        "records": list(map(_record_json, result.records)),
        "logs": list(map(asdict, result.logs)),
        "problems": result.problems,
        "notices": result.notices,
    }
    return dumps(report, indent=2) + "\n"


def _headline(result: Verification) -> str:
    if result.passed:
        needing = sum(file.status != EXEMPT for file in result.files)
        if not needing:
            return "Verified: nothing in the diff needs an audit"
        approvals = [each.attestation for each in result.records if each.state is RecordState.IN_FORCE]
        relied_on = {name for file in result.files for name in file.records}
        approvals = [each for each in approvals if each.record.name in relied_on]
        doubts = {"key not listed" if each.signer else "unsigned" for each in approvals if not each.listed}
        doubts |= {_NO_LOG for each in approvals if not each.record.has_log}
        return f"Verified: {count_of(needing, 'file')} approved" + (f" ({', '.join(sorted(doubts))})" if doubts else "")
    failing = Counter(file.status for file in result.files if not file.covered)
    reasons = [f"{count_of(count, 'file')} {_FILE_WORDS[status]}" for status, count in failing.items()]
    others = ((len(result.problems), "problem"), (sum(not log.sound for log in result.logs), "mismatched log"))
    return "Not verified: " + ", ".join(reasons + [count_of(count, noun) for count, noun in others if count])


def _compared(result: Verification) -> str:
    target, branch = result.target, result.branch
    head = f"{target.branch_name or 'HEAD'} ({branch.head[:8]})" if branch.head else "the work tree"
    return one_line(f"{target.name} ({(branch.base or '')[:8]}) → {head}")


def _worst_first(result: Verification) -> list[FileStatus]:
    return sorted(result.files, key=lambda file: file.covered)


def _with_detail(file: FileStatus) -> str:
    return f"{file.path} ({file.detail})" if file.detail else file.path


def _record(status: RecordStatus) -> str:
    record, signer = status.attestation.record, status.attestation.signer
    if signer is None:
        signed = "unsigned"
    elif signer.principals:
        signed = f"signed by {listing(signer.principals)}"
    else:
        signed = f"signed with a key that is not listed ({signer.fingerprint})"
    how = "by a script" if record.scripted else "on the screen"
    how += "" if record.has_log else f", {_NO_LOG}"
    state = {RecordState.REPLACED: "; replaced ", RecordState.NOT_COUNTED: "; not counted: "}.get(status.state, "")
    said = f"{record.verdict.label} by {listing(record.reviewers)} on {record.time[:10]}"
    return one_line(f"{said}, {how}, {signed}{state}{status.detail}")


def _record_json(status: RecordStatus) -> Json:
    record, signer = status.attestation.record, status.attestation.signer
    said = {key: record.predicate[key] for key in ("verdict", "reviewers", "time", "method", "message")}
    return {
        "name": record.name,
        **said,
        "log_seen": record.has_log,
        "signer": signer and signer._asdict(),
        "state": status.state,
        "detail": status.detail,
    }


def _log(log: LogStatus) -> str:
    joint = ", " if log.status is LogState.GROWN else ": "
    return f"{log.path} {_LOG_WORDS[log.status]}{log.detail and joint + log.detail}"


def _left_out(count: int, noun: str) -> str:
    return f"{count_of(count - _MOST_ROWS, f'more {noun}')} left out." if count > _MOST_ROWS else ""
