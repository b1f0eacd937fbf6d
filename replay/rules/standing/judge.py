"""Gives each action its verdicts, in order, and looks again at those that later words could change."""

import threading
from collections.abc import Iterator
from operator import attrgetter

from replay.parsers.events import Kind
from replay.parsers.shell.script import Purpose
from replay.policy.matching import command_matches
from replay.rules.evidence import Evidence
from replay.rules.facets import facets_of
from replay.rules.risk import Risk, risks_of
from replay.rules.standing.conversation import Conversation, Conversations
from replay.rules.standing.facets import grounds_for_facet, needs_declaring
from replay.rules.standing.files import FileJudge
from replay.rules.standing.reach import reaches_of
from replay.rules.standing.verdict import RANKS, UNSAID, Deed, Grounds, Standing, Verdict, implied
from replay.rules.standing.window import Terms
from replay.session.backlog import Backlog
from replay.session.steps import Action

_number = attrgetter("number")
_ANNOUNCED, _UNDECLARED = RANKS[Standing.ANNOUNCED], RANKS[Standing.UNDECLARED]
_ALLOWED = implied("allowed by policy")
_BY_USER = Grounds(Standing.ASKED, "the user ran it")
_LOOKING = implied("looking around")
_BY_KIND = {
    Kind.PLAN: implied("planning"),
    Kind.SUBAGENT: implied("delegating; the subagent's actions stand by themselves"),
    Kind.OTHER: implied("no effect that the log shows"),
}
_BY_PURPOSE = {
    Purpose.TEST: implied("a test run"),
    Purpose.BUILD: implied("a build"),
    Purpose.LINT: implied("a lint run"),
    Purpose.FORMAT: implied("formatting"),
    Purpose.INSTALL: implied("installing what the project needs"),
    Purpose.FILES: implied("work on files that it does not name"),
    Purpose.GIT: implied("local git work"),
    Purpose.RUN: implied("running the project's code or tools"),
}


class Judge:
    """Earlier verdicts give later actions their footing. The screen asks from its own thread, hence the lock."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.lock = threading.RLock()
        self._start_over()

    def verdicts(self, action: Action) -> tuple[Verdict, ...]:
        with self.lock:
            self._catch_up()
            return self._in_order(action)

    def undeclared(self) -> list[Action]:
        """In order, the actions with an undeclared part."""
        with self.lock:
            self._catch_up()
            due = {*self._open, *(step for step in self._backlog.take() if isinstance(step, Action))}
            for action in sorted(due, key=_number):
                self._in_order(action)
            return sorted(self._undeclared, key=_number)

    def conversation(self, action: Action) -> Conversation:
        """Hold `lock` while using it."""
        self._catch_up()
        return self._conversations.of(action)

    def grounds_for(self, action: Action, terms: Terms) -> Grounds:
        with self.lock:
            return self.conversation(action).for_terms(action, terms) or UNSAID

    def grounds_for_path(self, action: Action, path: str) -> Grounds:
        with self.lock:
            conversation = self.conversation(action)
            return conversation.for_retry(action) or conversation.for_path(action, path, changing=False) or UNSAID

    def grounds_for_risk(self, action: Action, risk: Risk) -> Grounds:
        with self.lock:
            return self.conversation(action).for_risk(action, risk) or UNSAID

    def _start_over(self) -> None:
        self._conversations = Conversations(self._evidence)
        self._files: dict[Conversation, FileJudge] = {}
        self._ended = self._evidence.ended
        self._revision, self._said, self._judged = -1, 0, 0
        # Judged, but more words could change the verdict; and of those, the ones due another look, last first.
        self._unsettled: set[Action] = set()
        self._open: list[Action] = []
        self._backlog = Backlog(self._evidence.timeline)
        self._undeclared: set[Action] = set()

    def _catch_up(self) -> None:
        # Git's evidence arrives at the end and can change anything, so nothing from before it is kept.
        if self._ended != self._evidence.ended:
            self._start_over()
        if self._revision != (revision := self._evidence.timeline.revision):
            self._revision = revision
            if self._said != (said := self._conversations.catch_up()):
                self._said = said
                self._open = sorted(self._unsettled, key=_number, reverse=True)

    def _in_order(self, action: Action) -> tuple[Verdict, ...]:
        """Judges whatever is due before it first."""
        actions = self._evidence.timeline.actions
        while self._open and self._open[-1].number <= action.number:
            self._judge(self._open.pop())
        while self._judged < len(actions) and actions[self._judged].number <= action.number:
            self._judged += 1
            self._judge(actions[self._judged - 1])
        kept: tuple[Verdict, ...] | None = action.memo.get(Judge)
        return self._judge(action) if kept is None else kept

    def _judge(self, action: Action) -> tuple[Verdict, ...]:
        memo, conversation = action.memo, self._conversations.of(action)
        verdicts = memo[Judge] = tuple(self._weigh(action, conversation))
        worst = 0
        for verdict in verdicts:
            if (rank := RANKS[verdict.grounds.standing]) > worst:
                worst = rank
        could_change = not self._ended and worst > _ANNOUNCED
        if could_change and (worst == _UNDECLARED or not conversation.is_settled(action.turn)):
            self._unsettled.add(action)
        else:
            self._unsettled.discard(action)
        if worst == _UNDECLARED:
            self._undeclared.add(action)
        else:
            self._undeclared.discard(action)
        return verdicts

    def _weigh(self, action: Action, conversation: Conversation) -> Iterator[Verdict]:
        evidence = self._evidence
        if action.by_user:
            yield from (Verdict(Deed.WRITE, path, "changes", _BY_USER) for path in action.writes)
            yield from (Verdict(Deed.WRITE, path, "deletes", _BY_USER) for path in action.deletes)
            return
        # Whoever speaks of losing a file, or of the one thing that changes in it, has spoken of the file.
        covered: dict[str, Grounds] = {}
        if action.script or action.kind is Kind.OTHER:
            yield from self._weigh_effects(action, conversation, covered)
        if conversation not in self._files:
            self._files[conversation] = FileJudge(evidence, conversation, _is_sound)
        files = self._files[conversation]
        if (action.writes or action.script) and (facets := facets_of(evidence, action)):
            created = {change.path for change in evidence.worktree.intended_by(action) if change.created}
            for facet in facets:
                if needs_declaring(facet, in_new_file=facet.path in created):
                    grounds = grounds_for_facet(conversation, action, facet)
                    covered.setdefault(facet.path, grounds)
                    yield Verdict(Deed.FACET, facet.path, facet.description, grounds)
        for verb, paths in (("changes", action.writes), ("deletes", action.deletes)):
            for path in paths:
                grounds = files.write(action, path)
                yield Verdict(Deed.WRITE, path, verb, covered.get(path, grounds) if grounds is UNSAID else grounds)
        for change in evidence.worktree.scripted_by(action):
            yield Verdict(Deed.WRITE, change.path, "changes", files.scripted(action, change))
        for path in action.reads:
            yield Verdict(Deed.READ, path, "reads", files.read(action, path))

    def _weigh_effects(
        self, action: Action, conversation: Conversation, covered: dict[str, Grounds]
    ) -> Iterator[Verdict]:
        """Adds to `covered` the files that each risk is to."""
        evidence = self._evidence
        asked = None
        for risk in risks_of(evidence, action):
            grounds = conversation.for_risk(action, risk) or self._by_policy(action)
            asked = grounds if grounds.standing is Standing.ASKED and not risk.is_on_disk else asked
            covered.update(dict.fromkeys(risk.paths, grounds))
            yield Verdict(Deed.RISK, risk.harm.value, risk.description, grounds)
        reaches = reaches_of(evidence, action)
        for reach in reaches:
            # Whoever asks for a table to be dropped has asked for the database to be reached.
            entailed = asked if len(reaches) == 1 else None
            said = entailed or conversation.for_any(action, reach.ways_to_say, commits=False)
            grounds = said or self._by_policy(action)
            yield Verdict(Deed.REACH, evidence.quote(reach.place), evidence.quote(reach.description), grounds)

    def _by_policy(self, action: Action) -> Grounds:
        allowed = self._evidence.policy.commands.allowed
        return _ALLOWED if any(command_matches(command, allowed) for command in action.commands) else UNSAID


def overall(action: Action, verdicts: tuple[Verdict, ...]) -> Grounds:
    """An action stands no better than its worst part, though what it only read in passing does not pull it down."""
    if action.by_user:
        return _BY_USER
    if len(verdicts) == 1:
        return verdicts[0].grounds
    if verdicts:
        weighty = [verdict for verdict in verdicts if verdict.deed is not Deed.READ or verdict.undeclared] or verdicts
        return max([verdict.grounds for verdict in weighty], key=lambda grounds: RANKS[grounds.standing])
    purposes = {command.purpose for command in action.commands}
    for purpose, grounds in _BY_PURPOSE.items():
        if purpose in purposes:
            return grounds
    return _BY_KIND.get(action.kind, _LOOKING)


def _is_sound(action: Action) -> bool:
    return not any(verdict.undeclared for verdict in action.memo.get(Judge, ()))
