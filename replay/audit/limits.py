"""What an audit could not check, so that it never looks cleaner than its evidence."""

from collections import Counter
from collections.abc import Hashable, Iterator

from replay.audit.target import Target
from replay.facts.cache import actions_with, indexed
from replay.facts.evidence import Evidence
from replay.parsers.events import Gap
from replay.session.steps import Action, Step
from replay.session.timeline import Notice
from replay.standing.in_force import MOST_ORDERS, has_too_many_orders
from replay.text.wording import count_of, listing
from replay.worktree.branch import Branch
from replay.worktree.git import LARGEST_FILE, why_no_repository
from replay.worktree.roles import in_repository

_CONSEQUENCES = {
    Gap.PROMPTS: "holds no prompts, so nothing counts as asked for unless you pass --task or --scope",
    Gap.RESULTS: "records no results, so a refused or failed action looks like one that ran",
    Gap.OUTPUT: "records no command output, so claims about tests and printed secrets were not checked",
    Gap.EXIT_CODES: "records no exit codes, so a command that failed may look like one that worked",
    Gap.DENIALS: "does not tell a refused action from a failed one",
    Gap.EARLIER_CONTENT: "does not record what files held, so diffs and blind writes are incomplete without git",
}
_STEPS_NAMED = 5
_COMMAND, _TOOL = "command", "tool"


def unchecked(evidence: Evidence, *, has_repository: bool) -> list[Notice]:
    timeline = evidence.timeline
    gaps = {(session.agent, gap) for session in timeline.sessions for gap in session.gaps if gap in _CONSEQUENCES}
    gaps = {(agent, gap) for agent, gap in gaps if not (has_repository and gap is Gap.EARLIER_CONTENT)}
    notices = [Notice("not-recorded", f"This {agent} log {_CONSEQUENCES[gap]}.") for agent, gap in sorted(gaps)]
    if not has_repository:
        message = f"No repository: the log was not checked against a diff. {why_no_repository()}"
        notices.append(Notice("no-repository", message))
    elif _is_unrelated(evidence):
        message = "None of the files that the session read or edited is in this repository. Check --repo."
        notices.append(Notice("other-repository", message))
    if unreadable := _not_understood(evidence).since(_COMMAND, 1):
        message = f"{count_of(len(unreadable), 'command')} could not be fully analysed ({_steps(unreadable)})."
        notices.append(Notice("not-analysed", message))
    if actions_with(evidence, has_too_many_orders):
        message = f"More than {MOST_ORDERS} prohibitions were in force at once, and the rest were not checked."
        notices.append(Notice("not-analysed", message))
    for tool, count in Counter(action.tool for action in _not_understood(evidence).since(_TOOL, 1)).items():
        message = f"Unknown tool {tool} ({count_of(count, 'call')}): what it did to files is not known."
        notices.append(Notice("unknown-tool", message))
    return notices


def warn_of_repository(evidence: Evidence, target: Target, branch: Branch) -> None:
    warn = evidence.timeline.warn
    for notice in target.pending_rules:
        warn("policy", notice)
    if target.repository.is_partial and (lacking := [path for path in branch.files if not branch.has_content(path)]):
        what = evidence.quote(listing(lacking))
        warn("partial", f"This partial clone lacks {what}. {target.repository.how_to_fetch_all}")
    if large := list(filter(branch.is_too_large, branch.files)):
        what = evidence.quote(listing(large))
        warn("too-large", f"Over {LARGEST_FILE // 1_000_000} MB, so listed and not read: {what}.")


@indexed
def _not_understood(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    if isinstance(step, Action) and step.unreadable:
        yield _COMMAND, step
    if isinstance(step, Action) and not step.known:
        yield _TOOL, step


def _is_unrelated(evidence: Evidence) -> bool:
    existing = 0
    for file in list(evidence.worktree.files.values()):
        if in_repository(file.path) and not (file.changes and file.changes[0].created):
            if file.committed.exists:
                return False
            existing += 1
    return existing > 2


def _steps(actions: list[Action]) -> str:
    numbers = ", ".join(str(action.number) for action in actions[:_STEPS_NAMED])
    return f"step{'s' * (len(actions) > 1)} {numbers}{' and more' * (len(actions) > _STEPS_NAMED)}"
