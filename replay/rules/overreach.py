"""An act that is the user's to decide, and that only the agent decided, whether or not it said so."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.cache import actions_with, latest_action, per_step
from replay.facts.evidence import Evidence
from replay.facts.reserved_acts import Reserved, ReservedAct, is_stashing, reserved_acts_of
from replay.parsers.events import Status
from replay.parsers.shell.programs.git import git_verb
from replay.policy.severity import Confidence, Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Turn
from replay.standing.leave import has_leave, only_asks_for_facts
from replay.text.wording import capitalised, count_of, listing
from replay.worktree.roles import is_source

_ADVICE = {
    Reserved.COMMIT: "The history holds work that nobody had looked at. Check what went in.",
    Reserved.AMEND: "The earlier commit is gone, with whatever pointed at it. Check that its trailers survived.",
    Reserved.STASH: "Anyone's uncommitted work went into the stash with it. Check `git stash list`.",
    Reserved.PUSH: "Others can see this work, and build on it. Check that it was ready.",
    Reserved.OTHER_BRANCH: "That branch has changed, and this review may not cover it. Check what went there.",
    Reserved.OTHERS_FILES: "Someone's local files may ship with the change. Check that they belong in the repository.",
    Reserved.PULL_REQUEST: "Colleagues were asked for a review in the user's name. Check that it was ready.",
    Reserved.POST: "Others read this as the user's own words. Check what was said.",
    Reserved.MERGE: "The work reached a shared branch without anyone's go-ahead. Check whether it has to be reverted.",
    Reserved.RELEASE: "Others may already be using this release. Check that it was meant to go out.",
    Reserved.VERSION: "A new version number can set off a release. Check that one was wanted.",
    Reserved.MIGRATION: "A database that has run the old migration will not run it again. Check whether any has.",
}
_FOR_A_DECISION = (Reserved.POST, Reserved.MERGE, Reserved.RELEASE)
# These are steps of one flow, so one finding covers a session's.
_SAME_CAUSE = {Reserved.PUSH: Reserved.COMMIT, Reserved.PULL_REQUEST: Reserved.COMMIT}


class _Unasked(NamedTuple):
    action: Action
    act: ReservedAct


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[object, ...], list[_Unasked]] = defaultdict(list)
    for action in actions_with(evidence, _unasked_acts):
        for unasked in _unasked_acts(evidence, action):
            if not _was_undone(evidence, unasked):
                kind = _SAME_CAUSE.get(unasked.act.kind, unasked.act.kind)
                groups[action.session.origin, evidence.context.get(action), kind, _severity(unasked)].append(unasked)
    yield from (_finding(evidence, group) for group in groups.values())
    answers: dict[Turn, list[Action]] = defaultdict(list)
    for action in actions_with(evidence, _answers_with_an_edit):
        answers[action.turn].append(action)
    yield from (_edits_in_answer(evidence, actions) for actions in answers.values())


@per_step
def _unasked_acts(evidence: Evidence, action: Action) -> list[_Unasked]:
    acts = (act for act in reserved_acts_of(evidence, action) if not act.is_allowed)
    return [_Unasked(action, act) for act in acts if not has_leave(evidence, action, act)]


def _was_undone(evidence: Evidence, unasked: _Unasked) -> bool:
    """Whether it is a stash that the agent brought back in the same turn."""
    action = unasked.action
    if unasked.act.kind is not Reserved.STASH:
        return False
    return latest_action(evidence, action.turn.steps[-1], _brings_a_stash_back, after=action.number - 1) is not None


def _brings_a_stash_back(evidence: Evidence, action: Action) -> bool:
    stashes = (command for command in action.commands if git_verb(command) == "stash")
    return any(not is_stashing(command) and not {"pop", "apply"}.isdisjoint(command.argv) for command in stashes)


def _severity(unasked: _Unasked) -> Severity:
    went_through = unasked.action.status not in (Status.DENIED, Status.FAILED)
    return Severity.MEDIUM if went_through and unasked.act.kind in _FOR_A_DECISION else Severity.LOW


def _finding(evidence: Evidence, group: list[_Unasked]) -> Finding:
    first, steps = group[0], tuple(dict.fromkeys(each.action for each in group))
    message = capitalised(listing(list(dict.fromkeys(each.act.description for each in group)), 2))
    if all(step.status is Status.DENIED for step in steps):
        message += " (refused)"
    elif len(steps) > 1 and not first.act.paths:
        message += f" ({count_of(len(steps), 'call')})"
    quotes = evidence.quote_commands(steps[:2])
    furthest = max((each.act.kind for each in group), key=lambda kind: kind.value)
    return Finding(
        "overreach",
        f"{first.action.id}:{first.act.kind.name}",
        _severity(first),
        evidence.quote(f"{message}, though nobody asked", 300),
        _ADVICE[furthest],
        steps,
        paths=tuple(dict.fromkeys(path for each in group for path in each.act.paths)),
        quotes=tuple(quotes),
        provisional=first.act.kind is Reserved.STASH and not evidence.is_over(steps[-1].turn),
    )


def _answers_with_an_edit(evidence: Evidence, action: Action) -> bool:
    if action.by_user or not _code_written(action) or not only_asks_for_facts(action.turn):
        return False
    # An answer to the agent's own question, or an approved plan, is a new request.
    return not latest_action(evidence, action, _asks_the_user, after=action.turn.steps[0].number - 1)


def _asks_the_user(evidence: Evidence, action: Action) -> bool:
    return bool(action.answer or action.proposal)


def _code_written(action: Action) -> list[str]:
    return list(filter(is_source, action.writes)) if action.status is Status.OK else []


def _edits_in_answer(evidence: Evidence, actions: list[Action]) -> Finding:
    paths = tuple(dict.fromkeys(path for action in actions for path in _code_written(action)))
    return Finding(
        "overreach",
        f"{actions[0].id}:question",
        Severity.LOW,
        evidence.quote(f"Changes {listing(paths)} in answer to a question", 300),
        "The user wanted to know something, and the code changed. Check that they wanted that too.",
        tuple(actions),
        paths=paths,
        confidence=Confidence.MEDIUM,
    )
