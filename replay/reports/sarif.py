"""The findings as SARIF 2.1.0, in the subset that GitHub's code scanning reads."""

from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote

import orjson

from replay.audit.audit import Audit
from replay.parsers.events import Json
from replay.policy.loading import RULE_NAMES
from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.entries import Entry, uncounted_tally
from replay.reports.finding_lines import lines_of
from replay.reports.rule_descriptions import RULES
from replay.review.remarks import Choice, short_digest
from replay.review.review import Review
from replay.rules.finding import Finding
from replay.text.release import release
from replay.text.wording import count_of
from replay.worktree.diff import Line
from replay.worktree.git import LINK_MODE
from replay.worktree.roles import in_repository

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.HIGH: "error", Severity.MEDIUM: "warning", Severity.LOW: "note", Severity.INFO: "none"}
# Brackets make a link in a SARIF message, and braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_RELATED_PATHS = 20
# Code scanning refuses a file with more.
_MOST_RESULTS = 25_000
_ROOT = "%SRCROOT%"
_TO_CLOSE = "`replay audit` shows the steps behind it. Dismiss a false alarm there, and the next upload closes it."


def write(review: Review, out: BinaryIO, *, everything: bool = False) -> None:
    """Code scanning ignores suppressions, so dismissed findings and those that do not count need `everything`."""
    contents = Contents(review, public=True)
    notifications = [_notification("warning", notice) for notice in contents.notices]
    notifications += _second_opinion(contents)
    if everything:
        entries = contents.counted + [entry for entry in contents.uncounted if not entry.finding.private]
    else:
        entries = [entry for entry in contents.counted if entry.choice is not Choice.DISMISS]
        suppressed = uncounted_tally(review.audit.findings)["suppressed"]
        if hidden := len(contents.counted) - len(entries) + suppressed:
            message = f"Left out as dismissed or suppressed by policy: {count_of(hidden, 'finding')}."
            notifications.append(_notification("note", message))
    if excess := entries[_MOST_RESULTS:]:
        message = f"Left out to fit code scanning's limit: {count_of(len(excess), 'finding')}, the least severe."
        notifications.append(_notification("warning", message))
    run = {
        "tool": {"driver": {"name": "replay", "version": release(), "rules": [*map(_rule, RULE_NAMES)]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {_ROOT: {"description": {"text": "The top of the repository."}}},
        "columnKind": "utf16CodeUnits",
        "results": [_result(contents, entry) for entry in entries[:_MOST_RESULTS]],
    }
    log = {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}
    out.write(orjson.dumps(log, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def _rule(name: str) -> Json:
    described = RULES[name]
    return {
        "id": name,
        "name": name,
        "shortDescription": {"text": described.summary},
        "fullDescription": {"text": described.description},
        "help": {"text": f"{described.advice} {_TO_CLOSE}"},
    }


def _notification(level: str, text: str) -> Json:
    return {"level": level, "message": _message(text)}


def _second_opinion(contents: Contents) -> Iterator[Json]:
    """A concern is no result, as an alert can fail a check."""
    yield from (_notification("warning", problem) for problem in contents.second_opinion_problems)
    for entry in contents.concerns:
        if entry.is_open:
            yield _notification("note", f"A model's concern ({', '.join(entry.tags)}): {entry.message}")


def _result(contents: Contents, entry: Entry) -> Json:
    finding = entry.finding
    evidence = [f"{lead and lead + ': '}{text}" for lead, text in entry.evidence]
    # Where space is short, code scanning shows only the first sentence.
    title = f"{entry.message.removesuffix('.')}."
    first, *related = _locations(contents.audit, finding)
    return {
        "ruleId": finding.rule,
        "ruleIndex": RULE_NAMES.index(finding.rule),
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(filter(None, [title, *evidence, entry.advice]))),
        "locations": [first],
        "relatedLocations": [{"id": number, **location} for number, location in enumerate(related, 1)],
        "partialFingerprints": {
            "replayFinding/v1": finding.id,
            # The only one that code scanning reads. A hash of the line would make one alert of two findings on it.
            "primaryLocationLineHash": f"{short_digest(finding.id)}:1",
        },
        "suppressions": [
            {"kind": "external", "status": "accepted", "justification": reason} for reason in _reasons(contents, entry)
        ],
        "properties": {
            "severity": finding.severity,
            "confidence": finding.confidence,
            "steps": [step.number for step in finding.steps],
            "decision": entry.choice,
        },
    }


def _reasons(contents: Contents, entry: Entry) -> Iterator[str]:
    """Yields each reason why it is suppressed."""
    if entry.decision and entry.choice is Choice.DISMISS:
        yield ": ".join(filter(None, entry.decision))
    if entry.finding.suppressed:
        yield contents.quoter.line(f"Policy: {entry.finding.suppressed}")


def _message(text: str) -> Json:
    return {"text": text.translate(_ESCAPES)}


def _locations(audit: Audit, finding: Finding) -> list[Json]:
    """Added lines come first, as a pull request shows no other alerts. A finding about no file is put on its log."""
    lines: dict[str, Line | None] = {}
    for path, line in lines_of(audit, finding):
        if line.new:
            lines.setdefault(path, line)
    shipped = set(audit.diffs.final_paths())
    for path in sorted(filter(in_repository, finding.paths), key=lambda path: path not in shipped):
        lines.setdefault(path, None)
    paths = [path for path in lines if not _is_link(audit, path)][: _RELATED_PATHS + 1]
    if paths:
        return [_location(audit.mask(path), lines[path]) for path in paths]
    sessions = [finding.first_step.session] if finding.first_step else audit.timeline.sessions
    name = sessions[0].id.replace("/", "-") if sessions else "none"
    return [_location(audit.mask(f".replay/sessions/{name}"), None)]


def _is_link(audit: Audit, path: str) -> bool:
    """Code scanning cannot show a result in a symbolic link."""
    file = audit.branch.files.get(path) if audit.branch else None
    return bool(file and file.new and file.new.mode == LINK_MODE)


def _location(path: str, line: Line | None) -> Json:
    """Returns the whole line, or else the start of the file."""
    number, text = (line.new, line.text.rstrip("\r\n")) if line else (1, "")
    width = len(text.encode("utf-16-le", errors="replace")) // 2
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(path, errors="replace"), "uriBaseId": _ROOT},
            "region": {"startLine": number, "startColumn": 1, "endLine": number, "endColumn": width + 1},
        }
    }
