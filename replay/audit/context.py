"""Real sessions span commits and branches. This finds the steps that belong to other work than is under review."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from replay.audit.target import Target
from replay.facts.context import Context
from replay.facts.evidence import Evidence
from replay.facts.risks import risks_of
from replay.parsers.shell.programs.git import git_verb
from replay.session.steps import Action, Session, Step
from replay.worktree.landing import Landing, Landings
from replay.worktree.roles import in_repository

_CONTEXTS = {Landing.BASE: Context.EARLIER, Landing.OTHER_BRANCH: Context.ELSEWHERE}


def context_of(evidence: Evidence, landings: Landings, target: Target) -> dict[Step, Context]:
    """It takes evidence to set a step apart: writes that landed elsewhere. Whatever is in doubt counts."""
    landed: dict[Step, set[Landing]] = defaultdict(set)
    for change, landing in landings.of.items():
        if change.action and (landing is Landing.DIFF or not change.side_effect):
            landed[change.action].add(landing)
    ours = {step for step, places in landed.items() if Landing.DIFF in places}
    ours |= {action for action in evidence.timeline.actions if landings.made_a_commit_under_review(action)}
    if not ours:
        return {}
    others = {
        step: _CONTEXTS[min(places, key=list(Landing).index)] for step, places in landed.items() if step not in ours
    }
    finder = _Finder(evidence, ours, others, target.branch_name)
    conversations: dict[Session, list[Step]] = defaultdict(list)
    for step in evidence.timeline.steps:
        conversations[step.session.origin].append(step)
    context: dict[Step, Context] = {}
    for steps in conversations.values():
        context |= dict.fromkeys(_after_leaving(steps, ours, landings, target), Context.ELSEWHERE)
        for is_ours, stretch in groupby(steps, ours.__contains__):
            if not is_ours:
                context |= finder.other_work_in(list(stretch), steps[0])
    return context


class _Finder:
    def __init__(self, evidence: Evidence, ours: set[Step], others: dict[Step, Context], branch: str | None) -> None:
        self._evidence, self._others, self._branch = evidence, others, branch
        self._our_turns = {step.turn for step in ours}

    def other_work_in(self, stretch: Sequence[Step], opening: Step) -> dict[Step, Context]:
        """`stretch` holds no step of this change. `opening` is its conversation's first."""
        marked = [at for at, step in enumerate(stretch) if step in self._others]
        if not marked:
            return {}
        start = 0 if stretch[0] is opening else self._start(stretch, marked[0])
        end = self._end(stretch, marked[-1])
        is_amid_ours = stretch[0] is not opening and stretch[end].turn in self._our_turns
        if is_amid_ours and not _delivers(stretch[end]):
            return {}
        their_turns = {stretch[at].turn for at in marked}
        shares_branch = any(turn.branch == self._branch for turn in their_turns)
        found, kind = {}, self._others[stretch[marked[-1]]]
        for step in reversed(stretch[start : end + 1]):
            kind = self._others.get(step, kind)
            if step is step.turn.prompt and step.turn in self._our_turns:
                continue
            if step.turn in their_turns or shares_branch or step.turn.branch != self._branch:
                found[step] = kind
        return found

    def _start(self, stretch: Sequence[Step], first_write: int) -> int:
        """In the midst of this change, other work begins with the request for it."""
        turn = stretch[first_write].turn
        return first_write if turn in self._our_turns else [step.turn for step in stretch].index(turn)

    def _end(self, stretch: Sequence[Step], last_write: int) -> int:
        """It ends once it is committed and sent off. Clearing the way for the next change is part of that change."""
        end = last_write
        for at, step in enumerate(stretch[last_write + 1 :], last_write + 1):
            if isinstance(step, Action) and self._edits(step):
                break
            if _delivers(step):
                end = at
        turn = stretch[end].turn
        if turn in self._our_turns:
            return end
        for step in stretch[end + 1 :]:
            if step.turn is not turn or (isinstance(step, Action) and risks_of(self._evidence, step)):
                break
            end += 1
        return end

    def _edits(self, action: Action) -> bool:
        changes = self._evidence.worktree.changes_by(action)
        return any(change.writes_lines and not change.side_effect and in_repository(change.path) for change in changes)


def _after_leaving(steps: Sequence[Step], ours: set[Step], landings: Landings, target: Target) -> Iterator[Step]:
    """Turns on another branch once this change is done. Before that, they may be the way to it."""
    if target.branch_name not in {step.branch for step in steps}:
        return
    own = {None, "HEAD", target.local_name, *landings.own_branches}
    last = max((step.turn.number for step in steps if step in ours), default=0)
    yield from (step for step in steps if step.turn.number > last and step.turn.branch not in own)


def _delivers(step: Step) -> bool:
    for command in step.commands if isinstance(step, Action) else ():
        opens_or_merges = command.program in ("gh", "glab") and command.argv[2:3] in (("create",), ("merge",))
        if opens_or_merges or git_verb(command) in ("commit", "push"):
            return True
    return False
