"""What was asked, and how the work stands."""

from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from msgspec import Struct

from replay.audit.brief.brief import Check, OutsideAct
from replay.audit.brief.chapters import opens_a_chapter, request_in
from replay.audit.brief.checks import IN_ORDER, check_of
from replay.facts.cache import actions_back
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.live.brief.files import ChangedFile, ChangedFiles
from replay.live.brief.outside import OutsideActs
from replay.parsers.events import Gap, Milestone
from replay.session.backlog import Backlog
from replay.session.steps import Action, Marker, Speech, Step, Turn
from replay.session.timeline import Timeline
from replay.standing.claims.history import History
from replay.worktree.roles import is_source

# How many runs of one kind may be under way at once.
_MOST_RUNNING = 10
# In characters.
_FEW_WORDS = 30


class RunningBrief(Struct, frozen=True, eq=False):
    """Its text is masked, apart from paths and the plan."""

    # The request in force, and what the user has typed since, if that only carries it on.
    request: Quote | None = None
    reply: Quote | None = None
    # The last request that says more, if the one in force is only a few words, such as "start the implementation".
    earlier_request: Quote | None = None
    # The call that last set the agent's plan, unless all of that was done for an earlier request.
    planned: Action | None = None
    # The latest first.
    files: tuple[ChangedFile, ...] = ()
    # The last run of each kind that has ended.
    checks: tuple[Check, ...] = ()
    outside: tuple[OutsideAct, ...] = ()
    compactions: int = 0


class Briefing:
    def __init__(self, timeline: Timeline) -> None:
        self._backlog = Backlog(timeline)
        self._files, self._outside = ChangedFiles(), OutsideActs()
        self._request: Speech | None = None
        self._full_request: Speech | None = None
        self._compactions: set[Step] = set()

    def update(self, evidence: Evidence) -> RunningBrief:
        """Call it after each judging."""
        if not evidence.timeline.steps:
            return RunningBrief()
        changed, last = self._backlog.take(), evidence.timeline.steps[-1]
        self._compactions.update(filter(_is_compaction, changed))
        # What the agent goes on to say changes the standing of all that its turn did.
        unfinished = {earlier for turn in {step.turn for step in changed} for earlier in turn.unfinished_before}
        turns = sorted(unfinished, key=attrgetter("number"))
        if any(request.rewound for request in (self._request, self._full_request) if request):
            self._request = self._full_request = None
            for turn in evidence.timeline.turns:
                self._take_request(turn)
        for turn in turns:
            self._take_request(turn)
        files, request, reply = self._files.update(evidence, changed), self._request, last.turn.prompt
        earlier = self._full_request
        return RunningBrief(
            request_in(evidence, request) if request else None,
            request_in(evidence, reply) if reply and reply is not request and not reply.rewound else None,
            request_in(evidence, earlier) if earlier and earlier is not request else None,
            self._planned(evidence, last),
            files,
            tuple(_last_checks(evidence, last, files)),
            self._outside.update(evidence, (action for turn in turns for action in turn.actions)),
            len(self._compactions),
        )

    def _take_request(self, turn: Turn) -> None:
        prompt, known = turn.prompt, self._request
        if not prompt or prompt.rewound:
            return
        if not known or (prompt.number > known.number and opens_a_chapter(turn, [])):
            self._request = prompt
            if prompt.body.size > _FEW_WORDS:
                self._full_request = prompt

    def _planned(self, evidence: Evidence, last: Step) -> Action | None:
        action = next((each for each in actions_back(evidence, last, _sets_the_plan) if not each.rewound), None)
        if not (action and action.plan):
            return None
        is_current = not self._request or action.number > self._request.number
        return action if is_current or any(item.state != "done" for item in action.plan) else None


def _is_compaction(step: Step) -> bool:
    return isinstance(step, Marker) and step.milestone is Milestone.COMPACTION


def _sets_the_plan(evidence: Evidence, action: Action) -> bool:
    return action.plan is not None and not action.subagent


def _last_checks(evidence: Evidence, last: Step, files: Sequence[ChangedFile]) -> Iterator[Check]:
    for purpose in IN_ORDER:
        runs = islice(History(evidence, last).runs(purpose), _MOST_RUNNING)
        if run := next((each for each in runs if _has_ended(each.action)), None):
            since = tuple(file.path for file in files if file.edited_at > run.action.number and is_source(file.path))
            yield check_of(evidence, run, since)


def _has_ended(action: Action) -> bool:
    return action.answered or action.turn.closed or Gap.RESULTS in action.session.gaps
