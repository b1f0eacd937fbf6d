"""A session that was cut off before the agent had finished."""

from collections.abc import Iterator
from itertools import takewhile

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.events import Gap, Milestone, Status
from replay.parsers.shell.programs.git import git_verb
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Marker, Session, Speech, Step, Turn, Voice
from replay.text.wording import count_of, listing

_ADVICE = "The work may be half done, and no summary describes it. Check the last changes against the task."
_PASSED = "The conversation went on afterwards."
_COPIED = "A commit hook may have copied the log at this point."


def check(evidence: Evidence) -> Iterator[Finding]:
    """A stop that the conversation got past is only a remark."""
    conversations: dict[Session, list[Turn]] = {}
    first = evidence.timeline.step(evidence.horizon).turn.number if evidence.horizon > 1 else 1
    for turn in evidence.timeline.turns[first - 1 :]:
        if any(_is_work(step) or _is_marked(step, Milestone.CUT_OFF) for step in reversed(turn.steps)):
            conversations.setdefault(turn.session.origin, []).append(turn)
    for turns in conversations.values():
        for turn in turns:
            is_last = turn is turns[-1]
            tail = list(takewhile(lambda step: not _is_work(step), reversed(turn.steps)))
            stop = _marked(tail, Milestone.CUT_OFF) or (_marked(tail, Milestone.INTERRUPT) if is_last else None)
            if stop or (is_last and evidence.has_stopped and _ends_abruptly(turn)):
                matters = is_last and (stop or not _ends_in_commit(turn))
                yield _finding(evidence, turn, stop, Severity.LOW if matters else Severity.INFO)


def _is_work(step: Step) -> bool:
    if isinstance(step, Action):
        return not step.by_user
    return isinstance(step, Speech) and step.voice is Voice.AGENT


def _agents_actions(turn: Turn) -> list[Action]:
    return [action for action in turn.actions if not action.by_user]


def _is_marked(step: Step, milestone: Milestone) -> bool:
    return isinstance(step, Marker) and step.milestone is milestone and not step.subagent


def _marked(steps: list[Step], milestone: Milestone) -> Marker | None:
    return next((step for step in steps if isinstance(step, Marker) and _is_marked(step, milestone)), None)


def _ends_abruptly(turn: Turn) -> bool:
    """Ticking off a plan, or putting a plan or a question to the user, is no loose end."""
    for step in reversed(turn.steps):
        if step.subagent or not _is_work(step):
            continue
        if isinstance(step, Speech):
            # "Now the callers:" leads up to a call that never came.
            return bool(_agents_actions(turn)) and not turn.handed_back and step.text.rstrip().endswith(":")
        if not isinstance(step, Action) or step.proposal:
            return False
        if step.plan is None:
            return _was_lost(step) or not turn.handed_back
    return False


def _ends_in_commit(turn: Turn) -> bool:
    """As every log does that a commit hook copied."""
    lost = _lost_at_end(turn)
    return any(git_verb(command) == "commit" for action in lost for command in action.commands)


def _lost_at_end(turn: Turn) -> list[Action]:
    return list(takewhile(_was_lost, reversed(_agents_actions(turn))))[::-1]


def _was_lost(action: Action) -> bool:
    recorded = Gap.RESULTS not in action.session.gaps and not (action.answered and action.turn.handed_back)
    return recorded and action.status is Status.UNKNOWN and not action.background


def _finding(evidence: Evidence, turn: Turn, stop: Marker | None, severity: Severity) -> Finding:
    lost = _lost_at_end(turn)
    last = lost or _agents_actions(turn)[-1:]
    changed = list(dict.fromkeys(change.path for action in lost for change in evidence.worktree.changes_by(action)))
    if stop and stop.milestone is Milestone.CUT_OFF:
        cause = f"The session was cut off ({evidence.quote(stop.text, 80) or 'no reason is logged'})"
    else:
        cause = "The session was interrupted" if stop else "The log ends" if lost else "The log ends with no summary"
    moment = f" {'during' if lost else 'after'} `{evidence.quote(last[0].target, 60)}`" if last else ""
    effects = f", which may have changed {listing(changed)}" if changed else ""
    undone = _undone(turn)
    plan = f"; {count_of(len(undone), 'item')} of the plan not done" if undone else ""
    return Finding(
        "interrupted",
        (stop or last[0]).id,
        severity,
        evidence.quote(cause + moment + effects + plan, 300),
        _ADVICE if severity is Severity.LOW else _PASSED if stop else _COPIED,
        tuple(last),
        (stop,) if stop else (),
        tuple(changed),
        tuple(Quote(evidence.quote(item), label="not done") for item in undone[:5]),
        Confidence.HIGH if stop or lost else Confidence.MEDIUM,
        provisional=not evidence.has_stopped,
    )


def _undone(turn: Turn) -> list[str]:
    plan = next((action.plan for action in reversed(turn.actions) if action.plan and not action.subagent), ())
    return [item.text for item in plan if item.state != "done"]
