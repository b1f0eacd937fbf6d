"""Puts a record together from an audit and what its reviewers made of it."""

from replay.audit.audit import Audit
from replay.parsers.errors import Refused
from replay.parsers.events import Json
from replay.review.identity import git_identity
from replay.review.record import Record
from replay.review.records.account import TASK_LENGTH, Account
from replay.review.records.files import changes_in
from replay.review.records.recorded_diffs import RecordedBranch
from replay.review.records.reopening import RecordedAudit
from replay.review.records.words import reworded
from replay.review.remarks import Decision, Note, Verdict, merged, now, to_json
from replay.review.review import Review
from replay.review.viewed import Viewed, viewed_so_far
from replay.text.release import release
from replay.text.sanitising import one_line
from replay.text.secrets import is_credential_file
from replay.text.striking import Striker
from replay.text.wording import listing
from replay.worktree.branch import Branch

# What a second reviewer's record takes over from the one that they opened.
_ACCOUNT = (
    "repository", "branch", "base", "head", "scope", "brief", "sessions", "metrics", "findings", "doors", "ledger",
    "files", "deletions", "subagents", "actions", "messages", "second_opinions",
)  # fmt: skip


def compose(
    review: Review, verdict: Verdict, message: str, *, scripted: bool, replaces: list[str], follows: list[str]
) -> Record:
    audit, account = review.audit, Account(review.audit, struck=review.struck)
    assert audit.target
    approved = verdict is Verdict.APPROVE
    if isinstance(audit, RecordedAudit):
        subjects, fields = _taken_over(audit, approved)
        fields = reworded(fields, account.clean)
    else:
        subjects, fields = [*_file_subjects(audit, approved), *account.logs()], account.fields()
    findings = [finding for finding in audit.findings if not finding.private]
    fields["findings"] = [
        stored | {"decision": _decision(account, review.decision(finding))}
        for stored, finding in zip(fields["findings"], findings, strict=True)
    ]
    predicate = {
        "verdict": verdict,
        "message": account.clean(message.strip()),
        "reviewers": [one_line(name) for name in review.reviewers],
        "git_identity": git_identity(audit.target.repository.top),
        "time": now(),
        "method": "script" if scripted else "screen",
        "written_by": f"replay {release()}",
        "replaces": replaces,
        "follows": follows,
        "task": {
            "text": account.quote(audit.task, TASK_LENGTH),
            "type": review.task_type,
            "type_corrected": review.corrected_task_type is not None,
        },
        "notices": [
            {"kind": notice.kind, "message": account.clean(notice.message)}
            | ({"acknowledged_by": one_line(by)} if (by := review.acknowledged_by(notice)) else {})
            for notice in audit.report.notices
        ],
        "notes": [
            _note(account, note) for note in merged([*review.earlier.notes_beside.values(), *review.notes]).values()
        ],
        "viewed": _viewed(account, viewed_so_far(review)),
        **fields,
    }
    if opinions := _second_opinions(account, review):
        predicate["second_opinions"] = opinions
    return Record.of(subjects, reworded(predicate, Striker(review.struck).strike))


def _taken_over(audit: RecordedAudit, approved: bool) -> tuple[list[Json], Json]:
    """Digests are worked out afresh from the diff that was shown. Copied ones could be of any change at all."""
    record, branch = audit.record, audit.branch
    assert isinstance(branch, RecordedBranch)
    changes = [change for file in branch.files.values() for change in branch.shown(file)]
    strays = {path for path, reviewed in record.files.items() if "stray" in reviewed}
    subjects = [change.subject(stray=change.file.path in strays, approved=approved) for change in changes]
    fields = {key: record.predicate[key] for key in _ACCOUNT if key in record.predicate}
    # Line numbers are those of the blobs that were first reviewed.
    renumbered = {change.file.path for change in changes if change.branch is not branch}
    fields["files"] = [f | {"added": [], "removed": []} if f["path"] in renumbered else f for f in fields["files"]]
    return [*subjects, *record.subjects("log")], {"reviewed_from": record.name, **fields}


def _file_subjects(audit: Audit, approved: bool) -> list[Json]:
    assert audit.branch and audit.target
    branch, subjects, overtaken = audit.branch, [], []
    # The work tree is read when it is needed, and may no longer be what the reviewer was shown.
    present = branch.files if branch.head else Branch(branch.repository, branch.base, None, branch.left_out).files
    committed = branch.repository.tree(audit.target.commit) if audit.target.commit else {}
    for path, change in changes_in(branch).items():
        shown = (change.rename or change).file
        stray = committed.get(path) == change.file.old and not audit.worktree.was_written(path)
        if shown.path in present and present[shown.path].new == shown.new:
            subjects.append(change.subject(stray=stray, approved=approved))
        elif not stray:
            overtaken.append(path)
    if overtaken:
        raise Refused(f"{listing(overtaken)} changed after this audit was opened. Open it again: the draft is kept.")
    return subjects


def _note(account: Account, note: Note) -> Json:
    stored = to_json(note) | _worded(account, note.text, note.author)
    # The record's own finding holds that, where it is safe to.
    stored.pop("evidence", None)
    if note.resolved_by:
        stored["resolved_by"] = one_line(note.resolved_by)
    if note.replies:
        stored["replies"] = [each | _worded(account, each["text"], each["author"]) for each in stored["replies"]]
    if note.concern:
        stored["concern"] |= {name: account.clean(stored["concern"][name]) for name in ("message", "quote", "command")}
    if note.path and is_credential_file(note.path):
        return {key: value for key, value in stored.items() if key not in ("blob", "excerpt")}
    return stored | ({"excerpt": account.clean(note.excerpt)} if note.excerpt else {})


def _second_opinions(account: Account, review: Review) -> list[Json]:
    """Which commands were asked. Of what they said, a record keeps only what the reviewer took up."""
    return [
        {
            "command": account.clean(opinion.command),
            "time": opinion.time,
            "requests": opinion.requests,
            "answered": opinion.answered,
            "concerns": len(opinion.concerns),
        }
        for opinion in review.opinions.asked()
    ]


def _worded(account: Account, text: str, author: str) -> Json:
    return {"text": account.clean(text), "author": one_line(author)}


def _viewed(account: Account, viewed: Viewed) -> Json:
    return viewed._asdict() | {"paths": list(map(account.clean, viewed.paths))}


def _decision(account: Account, decision: Decision | None) -> Json | None:
    if decision is None:
        return None
    reason, author = account.clean(decision.reason), one_line(decision.author)
    return {"choice": decision.choice, "reason": reason, "author": author, "time": decision.time}
