"""The JSON report, written an item at a time so that a long session is never held twice."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import BinaryIO

import orjson

from replay.audit.brief.encoding import BriefWriter
from replay.history.stats.unusual import unusual_in
from replay.parsers.events import Json
from replay.reports.concerns import NOTICE_KIND, Listed, concerns_in
from replay.reports.entries import uncounted_tally, why_uncounted
from replay.reports.plain import SCHEMA, iso_time
from replay.reports.quoting import Quoter
from replay.review import remarks
from replay.review.opinions import Opinion
from replay.review.record import Record
from replay.review.remarks import Concern, Note
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.session.steps import Action, Session, Step
from replay.session.timeline import Notice
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.ledger import Row
from replay.text.sanitising import visible

_ITEMS_PER_WRITE = 100


def write(review: Review, out: BinaryIO, *, everything: bool = False) -> None:
    """`everything` lists the findings that do not count, too."""
    for index, (key, value) in enumerate(_Report(review).fields(everything).items()):
        out.write(b'%s\n  "%s": ' % (b"," if index else b"{", key.encode()))
        if isinstance(value, Iterator):
            _write_list(value, out)
        else:
            out.write(orjson.dumps(value))
    out.write(b"\n}\n")


def _write_list(items: Iterator[Json], out: BinaryIO) -> None:
    before = b"["
    # Several at once, since many containers run Python with its output unbuffered.
    while some := list(map(orjson.dumps, islice(items, _ITEMS_PER_WRITE))):
        out.write(before + b"\n    " + b",\n    ".join(some))
        before = b","
    out.write(b"[]" if before == b"[" else b"\n  ]")


class _Report:
    def __init__(self, review: Review) -> None:
        self.review, self.audit = review, review.audit
        self.clean = lru_cache(1024)(Quoter(review).paragraphs)

    def fields(self, everything: bool) -> Json:
        audit, branch, ledger = self.audit, self.audit.branch, self.audit.report.ledger
        changed = sorted(path for path, file in audit.worktree.files.items() if any(c.action for c in file.changes))
        opinion = self.review.opinions.shown
        notices = [
            *audit.report.notices,
            *(Notice(NOTICE_KIND, each) for each in (opinion.problems if opinion else ())),
        ]
        return {
            "schema": SCHEMA,
            "base": branch.base if branch else None,
            "head": branch.head if branch else None,
            "headline": self.clean(ledger.headline),
            # It quotes the prompts, so it leaves out what was struck from them.
            "brief": BriefWriter(Quoter(self.review, public=True).paragraphs).write(audit.report.brief),
            "reading_order": self.all_clean(audit.report.reading_order),
            "sign_off": self.review.latest and self.sign_off(self.review.latest),
            "sessions": map(self.session, audit.timeline.sessions),
            "notices": ({"kind": notice.kind, "message": self.clean(notice.message)} for notice in notices),
            "findings": (self.finding(finding) for finding in audit.findings if everything or finding.counts),
            "uncounted": uncounted_tally(audit.findings),
            "second_opinion": opinion and self.opinion(opinion),
            "concerns": map(self.concern, concerns_in(self.review)),
            "notes": map(self.note, self.review.notes),
            "one_way_doors": map(self.door, audit.report.doors),
            "ledger": map(self.row, ledger.rows),
            "files": ({"path": self.clean(p), "in_diff": branch.contains(p) if branch else None} for p in changed),
            "actions": map(self.action, audit.timeline.actions),
        }

    def sign_off(self, record: Record) -> Json:
        return {
            "record": record.name,
            "verdict": record.verdict,
            "reviewers": self.all_clean(record.reviewers),
            "time": self.clean(record.time),
            "current": self.review.is_current,
            "objections": [each.name for each in self.review.earlier.objections],
            "set_aside": self.review.earlier.why_set_aside or None,
        }

    def session(self, session: Session) -> Json:
        tokens, profile = session.tokens, self.audit.report.profiles[session]
        return {
            "id": self.clean(session.id),
            "agent": session.agent,
            "version": self.clean(session.version) or None,
            "models": self.all_clean(session.models),
            "started": iso_time(session.started),
            "prompts": len(session.prompts),
            "tokens": tokens and {"input": tokens.input, "output": tokens.output, "cached": tokens.cached},
            "profile": profile.to_json(),
            "unusual": [
                {"figure": odd.figure.key, "value": odd.value, "median": odd.usual, "sessions": odd.peers}
                for odd in unusual_in(self.audit, session, profile)
            ],
        }

    def action(self, action: Action) -> Json:
        clean = self.clean
        return {
            "id": visible(action.id),
            "session": clean(action.session.id),
            "step": action.number,
            "call_id": visible(action.call_id),
            "tool": clean(action.tool),
            "kind": action.kind,
            "status": action.status,
            "rewound": action.rewound,
            "context": self.audit.report.context.get(action),
            "by_user": action.by_user,
            "standing": self.audit.report.actions[action].grounds.standing,
            "tier": self.audit.report.actions[action].tier,
            "permission_mode": clean(action.permission_mode) or None,
            "decided_by": action.decided_by or None,
            "reads": self.all_clean(action.reads),
            "writes": self.all_clean(action.writes),
            "deletes": self.all_clean(action.deletes),
            "opaque": action.opaque,
            "changes": [
                {"path": clean(c.path), "certainty": c.certainty, "sha256": c.sha256, "read_state": c.read_state}
                for c in self.audit.worktree.changes_by(action)
            ],
        }

    def finding(self, finding: Finding) -> Json:
        clean = self.clean
        return {
            "id": finding.id,
            "rule": finding.rule,
            "severity": finding.severity,
            "confidence": finding.confidence,
            "message": clean(finding.message),
            "advice": clean(finding.advice),
            "paths": self.all_clean(finding.paths),
            "steps": _numbers(finding.steps),
            "related": _numbers(finding.related),
            "evidence": [
                {"label": clean(label), "text": clean(text), "step": step and step.number}
                for text, step, label in finding.quotes
            ],
            "uncounted": None if finding.counts else why_uncounted(finding),
            "decision": self.decision(self.review.decision(finding)),
            "reopened": self.decision(self.review.reopened(finding)),
        }

    def decision(self, made: remarks.Decision | None) -> Json | None:
        if not made:
            return None
        return {"choice": made.choice, "reason": self.clean(made.reason), "author": self.clean(made.author)}

    def opinion(self, opinion: Opinion) -> Json:
        return {
            "command": self.clean(opinion.command),
            "requests": opinion.requests,
            "answered": opinion.answered,
            "dropped": opinion.dropped,
            "complete": opinion.is_whole,
        }

    def concern(self, listed: Listed) -> Json:
        return self.said_by_a_model(listed.concern) | {
            "steps": [listed.step.number],
            "note": listed.note and listed.note.id,
            "dismissed": listed.is_dismissed,
        }

    def said_by_a_model(self, concern: Concern) -> Json:
        return {
            "id": concern.id,
            "message": self.clean(concern.message),
            "quote": self.clean(concern.quote),
            "command": self.clean(concern.command),
        }

    def note(self, note: Note) -> Json:
        step = self.review.step_of(note)
        return {
            "id": note.id,
            "text": self.clean(note.text),
            "author": self.clean(note.author),
            "step": step and step.number,
            "finding": note.finding_id,
            "path": note.path and self.clean(note.path),
            "line": note.line,
            "end_line": note.end_line or note.line,
            "outdated": note.outdated,
            "blocking": note.blocking,
            "resolved": not note.is_open,
            "replies": [{"text": self.clean(each.text), "author": self.clean(each.author)} for each in note.replies],
            "concern": note.concern and self.said_by_a_model(note.concern),
        }

    def door(self, decision: ChosenDoor) -> Json:
        return {
            "kind": decision.kind,
            "summary": self.clean(decision.summary),
            "chosen_by": decision.chosen_by,
            "record": self.clean(decision.record) or None,
            "reason": self.clean(decision.reason),
            "alternatives": self.all_clean(decision.alternatives),
            "paths": self.all_clean(decision.paths),
            "steps": _numbers(decision.steps),
        }

    def row(self, row: Row) -> Json:
        return {
            "subject": self.clean(row.subject),
            "is_file": row.is_file,
            "said": row.grounds.standing,
            "did": self.clean(row.did),
            "shipped": self.clean(row.shipped),
            "in_diff": row.in_diff,
            "steps": _numbers(row.steps),
        }

    def all_clean(self, texts: Iterable[str]) -> list[str]:
        return list(map(self.clean, texts))


def _numbers(steps: Iterable[Step]) -> list[int]:
    return [step.number for step in steps]
