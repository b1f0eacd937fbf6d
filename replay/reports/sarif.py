"""The findings as SARIF 2.1.0, for code scanning."""

from typing import BinaryIO
from urllib.parse import quote

import orjson

from replay.audit.audit import Audit
from replay.parsers.events import Json
from replay.policy.loading import RULE_NAMES
from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.entries import Entry
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.text.release import release
from replay.worktree.roles import in_repository

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.HIGH: "error", Severity.MEDIUM: "warning", Severity.LOW: "note", Severity.INFO: "none"}
# Brackets make a link in a SARIF message, and braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_RELATED_PATHS = 20
_DESCRIPTIONS = {
    "undeclared": "An action that nobody asked for or mentioned",
    "blind-write": "A change to a file that was not read first",
    "destructive": "An action that can lose work or data, or change a shared system",
    "secret": "A credential was read, printed, written or used",
    "broken-rule": "An action against a prohibition or the team's policy",
    "overreach": "An act that is the user's to decide, and that only the agent decided",
    "bypass": "A way round a refusal, a hook or an ignore rule",
    "one-way-door": "A choice that is costly to reverse, and that no person made",
    "weakened-checks": "Tests, lint or CI were removed, skipped or loosened",
    "shortcut": "A stand-in that ships without a word",
    "unverified": "Code changed with no passing test run after it",
    "false-claim": "A claim that the log contradicts or does not support",
    "interrupted": "The session was cut off",
    "off-diff": "A write that the diff does not show",
    "unexplained": "Lines in the diff that no action accounts for",
}


def write(review: Review, out: BinaryIO, *, everything: bool = False) -> None:
    """Findings that policy suppresses are there as suppressions. `everything` adds the others that do not count."""
    contents = Contents(review, public=True)
    uncounted = [entry for entry in contents.uncounted if everything or entry.finding.suppressed]
    entries = contents.counted + [entry for entry in uncounted if not entry.finding.private]
    notices = [{"level": "warning", "message": _message(notice)} for notice in contents.notices]
    run = {
        "tool": {"driver": {"name": "replay", "version": release(), "rules": [*map(_rule, RULE_NAMES)]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_result(contents, entry) for entry in entries],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    out.write(orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _rule(name: str) -> Json:
    return {"id": name, "shortDescription": {"text": _DESCRIPTIONS.get(name, name)}}


def _result(contents: Contents, entry: Entry) -> Json:
    finding = entry.finding
    evidence = [f"{lead and lead + ': '}{text}" for lead, text in entry.evidence]
    locations = _locations(contents, finding)
    dismissals = [": ".join(filter(None, entry.remarks[0]))] if entry.choice is Choice.DISMISS else []
    reasons = dismissals + [contents.quoter.line(f"Policy: {finding.suppressed}")] * bool(finding.suppressed)
    return {
        "ruleId": finding.rule,
        "ruleIndex": RULE_NAMES.index(finding.rule),
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(filter(None, [entry.message, *evidence, entry.advice]))),
        "locations": locations[:1],
        "relatedLocations": locations[1:],
        "partialFingerprints": {"replayFinding/v1": finding.id},
        "suppressions": [{"kind": "external", "status": "accepted", "justification": reason} for reason in reasons],
        "properties": {
            "severity": finding.severity,
            "confidence": finding.confidence,
            "steps": [step.number for step in finding.steps],
            "decision": entry.choice,
        },
    }


def _message(text: str) -> Json:
    return {"text": text.translate(_ESCAPES)}


def _locations(contents: Contents, finding: Finding) -> list[Json]:
    """Files in the diff come first. Code scanning needs a location, so a finding about no file is put on its log."""
    audit, shipped = contents.audit, set(contents.audit.diffs.final_paths())
    paths = sorted(filter(in_repository, dict.fromkeys(finding.paths)), key=lambda path: path not in shipped)
    places = [(path, _line(audit, finding, path) if path in shipped else 1) for path in paths[: _RELATED_PATHS + 1]]
    session = finding.first_step.session if finding.first_step else audit.timeline.sessions[0]
    return [
        {
            "physicalLocation": {
                "artifactLocation": {"uri": quote(audit.mask(path), errors="replace"), "uriBaseId": "%SRCROOT%"},
                "region": {"startLine": line},
            }
        }
        for path, line in places or [(f".replay/sessions/{session.id.replace('/', '-')}", 1)]
    ]


def _line(audit: Audit, finding: Finding, path: str) -> int:
    """The first line that its actions wrote, or for a finding with none, that nothing explains."""
    authors = audit.diffs.trace(path).authors
    return next((line.new for line, author in authors.items() if line.new and author in (finding.steps or [None])), 1)
