"""What reviewers have said about a session."""

from collections.abc import Iterator

from replay.audit.request import Request
from replay.history.handoff.failures import named
from replay.history.history import History
from replay.history.index.extracting import record_at
from replay.history.naming import keys_in
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import Choice
from replay.review.review import Review
from replay.session.steps import Action


def remarks_on(review: Review, history: History) -> list[str]:
    return list(dict.fromkeys([*_sign_offs(review, history), *_notes(review)]))


def _sign_offs(review: Review, history: History) -> Iterator[str]:
    """A log is opened without its records, so what reviewers wrote in them comes from the index."""
    if record := review.latest:
        yield f"{record.verdict.label.capitalize()} by {', '.join(record.reviewers)}. {record.message}"
        return
    own = keys_in(history, review.audit)
    rows = [row for row, source in history.rows.items() if source.is_record and history.key_at(row) in own]
    for row, session in history.sessions_at(rows).items():
        if session.sign_off and session.sign_off.record == history.rows[row].name:
            signed = Review(RecordedAudit(record_at(history.rows[row]), None, Request()))
            yield from (*_sign_offs(signed, history), *_notes(signed))
            if any(each.key == session.key and each.sign_off and each.sign_off.outdated for each in history.sessions):
                yield "The session went on after that sign-off, which does not cover the rest."


def _notes(review: Review) -> Iterator[str]:
    for finding in review.audit.findings:
        if (decision := review.decision(finding)) and decision.choice is Choice.FIX:
            yield f"Needs a fix ({decision.author}): {finding.message}. {decision.reason}"
    for note in review.notes:
        step = review.step_of(note)
        place = ""
        if note.path:
            place = f"{note.path}:{note.line}"
        elif isinstance(step, Action):
            place = f"`{review.audit.masker.quote(named(step), 80)}`"
        yield f"{note.author}{place and ' on ' + place}: {note.text}"
