"""Works out the profile of each session in an audit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from replay.audit.profile import dialogue, edits
from replay.audit.profile.profile import Profile, Share
from replay.facts.evidence import Evidence
from replay.parsers.events import Gap, Kind, PlanItem, Status
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Session
from replay.session.timeline import Timeline

# These agents have no tool for plans, and the last is handed its files instead of reading them.
_NO_PLANS = frozenset({"swe-agent", "mini-swe-agent", "pi", "aider"})
_NO_READS = frozenset({"aider"})
# A longer silence is the agent waiting for a person.
_LONGEST_STEP = 30 * 60


def actions_of(session: Session) -> list[Action]:
    return [action for turn in session.turns for action in turn.actions]


def findings_in(findings: Iterable[Finding], session: Session, timeline: Timeline) -> list[Finding]:
    """Returns those that count. One about the diff as a whole goes to the last session."""
    return findings_by_session(findings, timeline)[session]


def findings_by_session(findings: Iterable[Finding], timeline: Timeline) -> dict[Session, list[Finding]]:
    by_session = defaultdict(list)
    for finding in findings:
        if finding.counts:
            by_session[finding.first_step.session if finding.first_step else timeline.sessions[-1]].append(finding)
    return by_session


def stops_among(findings: Iterable[Finding]) -> dict[Session, Finding]:
    """Returns, for each session that did not finish, the finding that says so."""
    stops: dict[Session, Finding] = {}
    for finding in findings:
        if finding.rule == "interrupted" and finding.severity is not Severity.INFO and finding.first_step:
            stops.setdefault(finding.first_step.session, finding)
    return stops


def last_plan(actions: Sequence[Action]) -> tuple[PlanItem, ...]:
    return next((action.plan for action in reversed(actions) if action.plan and not action.subagent), ())


def profile_of(evidence: Evidence, session: Session, findings: Iterable[Finding], stop: Finding | None) -> Profile:
    """`findings` are the session's own that count."""
    actions = actions_of(session)
    changes, runs = edits.edits_of(evidence.worktree, actions), edits.test_runs(evidence, actions)
    has_results, has_reads = Gap.RESULTS not in session.gaps, session.agent not in _NO_READS
    # A log alone shows only the tests and callers that were read, which would always score well.
    searchable = has_reads and evidence.worktree.start.commits.get(session)
    tests_read, callers_read = edits.relatives_read(evidence, changes) if searchable else (None, None)
    planning = sum(action.kind is Kind.PLAN and not action.is_question for action in actions)
    has_plans = planning or session.agent not in _NO_PLANS
    lost = sum(action.status is Status.UNKNOWN for action in stop.steps) if stop else 0
    return Profile(
        completed=stop is None,
        lost_calls=lost if has_results else None,
        actions=len(actions),
        reads=sum(len(action.reads) for action in actions if _was_shown(action)) if has_reads else None,
        edits=len(changes),
        file_read=edits.file_read(changes),
        tests_read=tests_read,
        callers_read=callers_read,
        planning_steps=planning if has_plans else None,
        plan_done=_plan_done(actions) if has_plans else None,
        verified=edits.verified(changes, runs) if has_results else None,
        first_pass=edits.first_pass(changes, runs) if has_results else None,
        rollbacks=edits.rollbacks(evidence, session, actions),
        lines_changed_afterwards=edits.lines_changed_afterwards(evidence, changes) if evidence.branch else None,
        findings=dict(Counter(finding.rule for finding in findings).most_common()),
        asked=dialogue.asked(session),
        pushed_back=dialogue.pushed_back(session),
        tokens=session.tokens.input + session.tokens.output if session.tokens else None,
        seconds=_working_time(session),
    )


def _was_shown(action: Action) -> bool:
    return action.status is not Status.DENIED and (action.status is not Status.FAILED or action.kind is Kind.SHELL)


def _plan_done(actions: Sequence[Action]) -> Share:
    """Each turn's last list counts, so an item that was only reworded on the way is not left undone."""
    final = {action.turn: action.plan for action in actions if action.plan and not action.subagent}
    done = {item.text: item.state == "done" for plan in final.values() for item in plan}
    return edits.share_of(done.values())


def _working_time(session: Session) -> int | None:
    if Gap.TIMES in session.gaps or session.started is None:
        return None
    # By whole seconds, as the session's length is, or it could come out the longer of the two.
    turns = (sorted(int(step.time) for step in turn.steps if step.time is not None) for turn in session.turns)
    gaps = (later - earlier for times in turns for earlier, later in pairwise(times))
    return sum(gap for gap in gaps if gap <= _LONGEST_STEP)
