"""The JSON report, written an item at a time so that a long session is never held twice."""

from collections.abc import Iterator
from functools import lru_cache
from typing import BinaryIO

import orjson

from replay.audit.audit import Audit
from replay.parsers.events import Json
from replay.rules.finding import Finding
from replay.session.steps import Action, Session
from replay.text.sanitising import visible

SCHEMA = 1


def write(audit: Audit, out: BinaryIO) -> None:
    for index, (key, value) in enumerate(_Report(audit).fields().items()):
        out.write(b'%s\n  "%s": ' % (b"," if index else b"{", key.encode()))
        if isinstance(value, Iterator):
            _write_list(value, out)
        else:
            out.write(orjson.dumps(value))
    out.write(b"\n}\n")


def _write_list(items: Iterator[Json], out: BinaryIO) -> None:
    before = b"["
    for item in items:
        out.write(before + b"\n    " + orjson.dumps(item))
        before = b","
    out.write(b"[]" if before == b"[" else b"\n  ]")


class _Report:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.clean = lru_cache(4096)(lambda text: visible(audit.mask(text)))

    def fields(self) -> Json:
        audit, branch = self.audit, self.audit.branch
        changed = sorted(path for path, file in audit.worktree.files.items() if any(c.action for c in file.changes))
        return {
            "schema": SCHEMA,
            "base": branch.base if branch else None,
            "head": branch.head if branch else None,
            "sessions": map(self.session, audit.timeline.sessions),
            "notices": ({"kind": caveat.kind, "message": self.clean(caveat.message)} for caveat in audit.caveats),
            "findings": (self.finding(f) for f in audit.findings if not f.suppressed and not f.elsewhere),
            "files": ({"path": self.clean(p), "in_diff": branch.contains(p) if branch else None} for p in changed),
            "actions": map(self.action, audit.timeline.actions),
        }

    def session(self, session: Session) -> Json:
        tokens = session.tokens
        return {
            "id": self.clean(session.id),
            "agent": session.agent,
            "prompts": len(session.prompts),
            "tokens": tokens and {"input": tokens.input, "output": tokens.output, "cached": tokens.cached},
        }

    def action(self, action: Action) -> Json:
        clean = self.clean
        return {
            "id": action.id,
            "session": clean(action.session.id),
            "step": action.number,
            "call_id": action.call_id,
            "kind": action.kind,
            "status": action.status,
            "rewound": action.rewound,
            "standing": self.audit.standing(action).standing,
            "reads": [clean(path) for path in action.reads],
            "writes": [clean(path) for path in action.writes],
            "deletes": [clean(path) for path in action.deletes],
            "opaque": action.opaque,
            "changes": [
                {"path": clean(change.path), "certainty": change.certainty, "sha256": change.sha256}
                for change in self.audit.worktree.changes_by(action)
            ],
        }

    def finding(self, finding: Finding) -> Json:
        return {
            "id": finding.id,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": self.clean(finding.message),
            "paths": [self.clean(path) for path in finding.paths],
            "steps": [step.number for step in finding.steps],
            "related": [step.number for step in finding.related],
        }
