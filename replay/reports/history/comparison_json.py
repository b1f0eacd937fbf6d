"""`replay compare` as JSON."""

from typing import BinaryIO

from replay.history.comparison import Comparison, Move, Run
from replay.history.results import size_of
from replay.reports.history.comparison_words import clean, diff_lines, notices_of, quote
from replay.reports.plain import write_document


def write_json(comparison: Comparison, out: BinaryIO) -> None:
    a, b = comparison
    stretches = [
        {"shared": each.shared, "a": [_move_json(a, m) for m in each.a], "b": [_move_json(b, m) for m in each.b]}
        for each in comparison.stretches
    ]
    files = [
        {
            "path": clean(comparison, file.path),
            "status": file.status,
            "a": file.a and size_of(file.a),
            "b": file.b and size_of(file.b),
            "diff": None if file.hunks is None else "\n".join(diff_lines(comparison, file)),
        }
        for file in comparison.files
    ]
    write_document(
        {"a": _run_json(comparison, a), "b": _run_json(comparison, b), "approach": stretches, "files": files}, out
    )


def _move_json(run: Run, move: Move) -> dict[str, object]:
    return {"step": move.step, "action": quote(run, move.words, 300)}


def _run_json(comparison: Comparison, run: Run) -> dict[str, object]:
    return {
        "sessions": [
            {
                "id": quote(run, each.id, 200),
                "agent": quote(run, each.agent, 200),
                "models": [quote(run, m, 200) for m in each.models],
            }
            for each in run.audit.timeline.sessions
        ],
        "task": quote(run, run.audit.task, 600),
        "ahead_on": [what for what, _, _ in comparison.strengths_of(run)],
        "profile": run.profile.to_json(),
        "findings": [
            {
                "rule": f.rule,
                "severity": f.severity,
                "message": quote(run, f.message, 300),
                "steps": [s.number for s in f.steps],
            }
            for f in run.findings
        ],
        "notices": notices_of(run),
    }
