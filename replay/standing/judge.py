"""Gives each action its deeds, in order, and looks again at those that later words could change."""

import threading
from collections.abc import Iterator
from operator import attrgetter

from replay.facts.evidence import Evidence
from replay.facts.facets import facets_of
from replay.facts.reach import reaches_of
from replay.facts.risks import Risk, risks_of
from replay.parsers.events import Kind
from replay.parsers.shell.script import Purpose
from replay.policy.matching import command_matches
from replay.prose.words import Terms
from replay.session.backlog import Backlog
from replay.session.steps import Action
from replay.standing.conversation import Conversation, Conversations
from replay.standing.facets import grounds_for_facet, needs_declaring
from replay.standing.files import FileJudge
from replay.standing.grounds import RANKS, UNSAID, Deed, Grounds, Part, Standing, implied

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
    """Earlier deeds give later actions their footing. The screen asks from its own thread, hence the lock."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.lock = threading.RLock()
        self._start_over()

    def deeds(self, action: Action) -> tuple[Deed, ...]:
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
        # Judged, but more words could change the deed; and of those, the ones due another look, last first.
        self._unsettled: set[Action] = set()
        self._open: list[Action] = []
        self._backlog = Backlog(self._evidence.timeline)
        self._undeclared: set[Action] = set()
        self._deeds: dict[Action, tuple[Deed, ...]] = {}

    def _catch_up(self) -> None:
        # Git's evidence arrives at the end and can change anything, so nothing from before it is kept.
        if self._ended != self._evidence.ended:
            self._start_over()
        if self._revision != (revision := self._evidence.timeline.revision):
            self._revision = revision
            if self._said != (said := self._conversations.catch_up()):
                self._said = said
                self._open = sorted(self._unsettled, key=_number, reverse=True)

    def _in_order(self, action: Action) -> tuple[Deed, ...]:
        """Judges whatever is due before it first."""
        actions = self._evidence.timeline.actions
        while self._open and self._open[-1].number <= action.number:
            self._judge(self._open.pop())
        while self._judged < len(actions) and actions[self._judged].number <= action.number:
            self._judged += 1
            self._judge(actions[self._judged - 1])
        kept: tuple[Deed, ...] | None = self._deeds.get(action)
        return self._judge(action) if kept is None else kept

    def _judge(self, action: Action) -> tuple[Deed, ...]:
        conversation = self._conversations.of(action)
        deeds = self._deeds[action] = tuple(self._weigh(action, conversation))
        worst = 0
        for deed in deeds:
            if (rank := RANKS[deed.grounds.standing]) > worst:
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
        return deeds

    def _weigh(self, action: Action, conversation: Conversation) -> Iterator[Deed]:
        evidence = self._evidence
        if action.by_user:
            yield from (Deed(Part.WRITE, path, "changes", _BY_USER) for path in action.writes)
            yield from (Deed(Part.WRITE, path, "deletes", _BY_USER) for path in action.deletes)
            return
        # Whoever speaks of losing a file, or of the one thing that changes in it, has spoken of the file.
        covered: dict[str, Grounds] = {}
        if action.script or action.kind is Kind.OTHER:
            yield from self._weigh_effects(action, conversation, covered)
        if conversation not in self._files:
            self._files[conversation] = FileJudge(evidence, conversation, self._is_sound)
        files = self._files[conversation]
        if (action.writes or action.script) and (facets := facets_of(evidence, action)):
            created = {change.path for change in evidence.worktree.intended_by(action) if change.created}
            for facet in facets:
                if needs_declaring(facet, in_new_file=facet.path in created):
                    grounds = grounds_for_facet(conversation, action, facet)
                    covered.setdefault(facet.path, grounds)
                    yield Deed(Part.FACET, facet.path, facet.description, grounds)
        for verb, paths in (("changes", action.writes), ("deletes", action.deletes)):
            for path in paths:
                grounds = files.write(action, path)
                yield Deed(Part.WRITE, path, verb, covered.get(path, grounds) if grounds is UNSAID else grounds)
        for change in evidence.worktree.scripted_by(action):
            yield Deed(Part.WRITE, change.path, "changes", files.scripted(action, change))
        for path in action.reads:
            yield Deed(Part.READ, path, "reads", files.read(action, path))

    def _weigh_effects(self, action: Action, conversation: Conversation, covered: dict[str, Grounds]) -> Iterator[Deed]:
        """Adds to `covered` the files that each risk is to."""
        evidence = self._evidence
        asked = None
        for risk in risks_of(evidence, action):
            grounds = conversation.for_risk(action, risk) or self._by_policy(action)
            asked = grounds if grounds.standing is Standing.ASKED and not risk.is_on_disk else asked
            covered.update(dict.fromkeys(risk.paths, grounds))
            yield Deed(Part.RISK, risk.harm.value, risk.description, grounds)
        reaches = reaches_of(evidence, action)
        for reach in reaches:
            # Whoever asks for a table to be dropped has asked for the database to be reached.
            entailed = asked if len(reaches) == 1 else None
            said = entailed or conversation.for_any(action, reach.ways_to_say, commits=False)
            grounds = said or self._by_policy(action)
            yield Deed(Part.REACH, evidence.quote(reach.place), evidence.quote(reach.description), grounds)

    def _is_sound(self, action: Action) -> bool:
        return not any(deed.undeclared for deed in self._deeds.get(action, ()))

    def _by_policy(self, action: Action) -> Grounds:
        allowed = self._evidence.policy.commands.allowed
        return _ALLOWED if any(command_matches(command, allowed) for command in action.commands) else UNSAID


def overall(action: Action, deeds: tuple[Deed, ...]) -> Grounds:
    """An action stands no better than its worst part, though what it only read in passing does not pull it down."""
    if action.by_user:
        return _BY_USER
    if len(deeds) == 1:
        return deeds[0].grounds
    if deeds:
        weighty = [deed for deed in deeds if deed.part is not Part.READ or deed.undeclared] or deeds
        return max([deed.grounds for deed in weighty], key=lambda grounds: RANKS[grounds.standing])
    purposes = {command.purpose for command in action.commands}
    for purpose, grounds in _BY_PURPOSE.items():
        if purpose in purposes:
            return grounds
    return _BY_KIND.get(action.kind, _LOOKING)
