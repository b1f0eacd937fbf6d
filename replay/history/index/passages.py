"""The words of a session that are worth finding again."""

from collections.abc import Iterator, Sequence

from replay.audit.profile.measuring import findings_in
from replay.history.index.entries import Passage, Topic, Write
from replay.parsers.events import Status
from replay.review.record import Record
from replay.review.records.account import Account
from replay.review.records.rebuilding import NOT_KEPT
from replay.review.review import Review
from replay.session.steps import Session, Step
from replay.session.titles import opening_request
from replay.text.sanitising import one_line

_LENGTH = 2000
_COMMAND_LENGTH = 300

_Said = tuple[Topic, Step | None, str]


def passages_of(
    review: Review,
    account: Account,
    session: Session,
    task: str,
    writes: Sequence[tuple[str, Write]],
    record: Record | None,
) -> list[Passage]:
    """Each text once, at its first step."""
    timeline = review.audit.timeline
    said: list[_Said] = [(Topic.TASK, opening_request(session.turns), task), *_conversation(session)]
    said += [(Topic.REASON, timeline.step(w.step), f"{path}: {w.reason}") for path, w in writes if w.reason]
    said += [*_decisions(review, session), *_remarks(review, session)]
    if record:
        said.append((Topic.NOTE, None, record.message))
    passages: dict[str, Passage] = {}
    for topic, step, text in said:
        if quoted := account.quote(text, _COMMAND_LENGTH if topic is Topic.COMMAND else _LENGTH):
            number, step_id = (step.number, one_line(step.id)) if step else (None, None)
            passages.setdefault(quoted, Passage(topic, number, step_id, quoted))
    return list(passages.values())


def _conversation(session: Session) -> Iterator[_Said]:
    yield from ((Topic.PROMPT, prompt, prompt.text) for prompt in session.prompts)
    for turn in session.turns:
        for action in turn.actions:
            if action.command:
                yield Topic.COMMAND, action, action.command
            elif action.proposal and action.status is Status.OK:
                yield Topic.DECISION, action, f"{action.answer} {action.proposal}"
        if (closing := turn.closing_message) and closing.text != NOT_KEPT:
            yield Topic.SUMMARY, closing, closing.text


def _decisions(review: Review, session: Session) -> Iterator[_Said]:
    for decision in review.audit.report.doors:
        if decision.steps and decision.steps[0].session is session:
            words = [f"{decision.summary}.", decision.reason, *decision.alternatives]
            yield Topic.DECISION, decision.steps[0], " ".join(words)


def _remarks(review: Review, session: Session) -> Iterator[_Said]:
    first = review.audit.timeline.sessions[0]
    for note in review.notes:
        step = review.step_of(note)
        if (step.session if step else first) is session:
            yield Topic.NOTE, step, f"{note.path}: {note.text}" if note.path else note.text
    for finding in findings_in(review.audit.findings, session, review.audit.timeline):
        if (decision := review.decision(finding)) and decision.reason:
            yield Topic.NOTE, finding.first_step, f"{decision.reason} ({decision.choice.label}: {finding.message})"
