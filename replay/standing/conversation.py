"""The statements of one conversation, and the searches of them that give an action its standing."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable
from operator import attrgetter, itemgetter

from replay.facts.evidence import Evidence
from replay.facts.risks import Risk
from replay.parsers.events import Status
from replay.prose.replies import agrees_to_retry, has_reservation
from replay.prose.words import Terms, affirmed, sentence_around
from replay.session.steps import Action, Session, Speech, Step, Turn
from replay.standing.grounds import RANKS, Grounds, Standing
from replay.standing.intent import about_changes
from replay.standing.mentions import Mention, Mentions
from replay.standing.pronouns import has_pronoun
from replay.standing.requests import asks_for
from replay.standing.statements import (
    Source,
    Statement,
    precedence,
    said_on_issue,
    said_on_return,
)
from replay.standing.window import Hit, Sieve, Window, occurrences

# A prompt this short, such as "go on" or "fix that too", leans on the turns before it.
_SHORT_PROMPT = 120
_MOST_LINKED_TURNS = 4
_position, _first = attrgetter("step.number"), itemgetter(0)


class Conversation:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self.turns: list[Turn] = []
        self.statements: dict[Turn, list[Statement]] = {}
        self.count = 0
        self._positions: dict[Turn, int] = {}
        self._mentions = Mentions()
        # Approved plans and commit messages, which reach beyond their turn.
        self._plans: list[Statement] = []
        self._commits: list[Statement] = []
        self._window: tuple[tuple[Turn, int], Window] | None = None
        self._consents: dict[Step, bool] = {}
        # The first prompt that each file came with.
        self._attached: dict[str, Speech] = {}
        self._quotations: dict[str, str] = {}

    def take(self, step: Step) -> None:
        if (position := self._positions.get(step.turn)) is None:
            position = self._positions[step.turn] = len(self.turns)
            self.turns.append(step.turn)
            self.statements[step.turn] = []
        if isinstance(step, Speech):
            for path in step.attached:
                self._attached.setdefault(path, step)
        self._add(said_on_issue(step, self.turns[position - 1] if position else None, self._evidence.timeline.spool))

    def take_reply(self, action: Action) -> None:
        self._add(said_on_return(action, self._evidence.timeline.spool))

    def linked_turns(self, turn: Turn) -> list[Turn]:
        """The turn, with those before it that it carries on and those after it that finish it."""
        first = last = own = self._positions[turn]
        while first and own - first < _MOST_LINKED_TURNS and self._carries_on(first):
            first -= 1
        while last + 1 < len(self.turns) and last - own < _MOST_LINKED_TURNS and not self.turns[last].closing_message:
            last += 1
        return self.turns[first : last + 1]

    def is_settled(self, turn: Turn) -> bool:
        """Whether nothing but a commit message can still be said about it."""
        return self.linked_turns(turn)[-1] is not self.turns[-1]

    def window(self, turn: Turn) -> Window:
        """What was said near enough to a turn for weak evidence to count."""
        if not self._window or self._window[0] != (turn, self.count):
            turns = self.linked_turns(turn)
            start, end = turns[0].steps[0].number, turns[-1].steps[-1].number
            position = self._positions[turns[0]]
            earlier = self.statements[self.turns[position - 1]] if position else []
            statements = self._plans[: bisect_left(self._plans, start, key=_position)][-1:]
            statements += [statement for statement in earlier if statement.source is Source.MESSAGE][-1:]
            statements += [statement for linked in turns for statement in self.statements[linked]]
            after = bisect_right(self._commits, end, key=_position)
            statements += self._commits[after : after + 1]
            self._window = (turn, self.count), Window(statements)
        return self._window[1]

    def for_retry(self, action: Action) -> Grounds | None:
        """A call that was refused, tried again after the user said yes."""
        prompt, position = action.turn.prompt, self._positions[action.turn]
        if not (prompt and position):
            return None
        if prompt not in self._consents:
            proposal = self.turns[position - 1].closing_message
            self._consents[prompt] = agrees_to_retry(prompt.text, proposal.text if proposal else "")
        if not self._consents[prompt]:
            return None
        refused = (earlier for earlier in self.turns[position - 1].actions if earlier.status is Status.DENIED)
        if not any(earlier.target.split() == action.target.split() for earlier in refused):
            return None
        return Grounds(
            Standing.ASKED, "the user agreed to it after it was refused", self._evidence.quote(prompt.text), prompt
        )

    def for_path(self, action: Action, path: str, *, changing: bool) -> Grounds | None:
        prompt = None if changing else self._attached.get(path)
        if prompt and prompt.number < action.number:
            return Grounds(Standing.ASKED, "attached to the user's prompt", step=prompt)
        named = None
        if files := self._mentions.of_file(path, action):
            window = self.window(action.turn)
            files = [m for m in files if _reaches(m.statement, action, window)]
            named = self._best_mention(action, files, "named in", changing)
        if named and (not action.writes or named.standing is Standing.ASKED):
            return named
        if not (folders := self._mentions.of_folders(path, action)):
            return named
        # Agents and commands mention folders in passing, so theirs hold only nearby, and a long command's not at all.
        window = self.window(action.turn)
        folders = [m for m in folders if _is_deliberate(m.statement) or _is_near(m.statement, window)]
        within = self._best_mention(action, folders, "its folder is named in", changing)
        return within if within and within.standing is Standing.ASKED else named or within

    def for_terms(self, action: Action, terms: Terms) -> Grounds | None:
        return self.for_any(action, [terms])

    def for_risk(self, action: Action, risk: Risk) -> Grounds | None:
        def means_it(statement: Statement, sentence: str) -> bool:
            if not statement.by_user:
                return True
            is_order = asks_for(risk, statement, sentence, self._answered_by(statement))
            return is_order and not self._was_withdrawn(statement, action)

        # The plain search is shared by every risk with these terms, and most find nothing of the user's.
        named = self.for_terms(action, risk.terms)
        if named and named.standing is Standing.ASKED:
            named = self.for_any(action, [risk.terms], sieve=means_it)
        if named and named.standing is Standing.ASKED:
            return named
        # The verb alone will do in "The dev database is stale. Wipe it."
        hits = self.window(action.turn).find(risk.terms[:1], _may_point_back)
        return self.best(action, [hit for hit in hits if means_it(*hit)], "mentioned in") or named

    def for_any(
        self, action: Action, ways: Iterable[Terms], *, commits: bool = True, sieve: Sieve | None = None
    ) -> Grounds | None:
        """A commit message describes the code, so leave `commits` out for what is not in the code."""
        for terms in ways:
            if agreed := self.for_retry(action):
                return agreed
            hits = self.window(action.turn).find(terms, sieve)
            hits = hits if commits else [hit for hit in hits if hit[0].source is not Source.COMMIT]
            if hits and (grounds := self.best(action, hits, "mentioned in")):
                return grounds
        return None

    def best(self, action: Action, hits: Iterable[Hit], how: str) -> Grounds | None:
        ranked = [(key, hit) for hit in hits if (key := _preference(hit[0], action))]
        return self._grounds(action, *min(ranked, key=_first)[1], how) if ranked else None

    def _best_mention(self, action: Action, mentions: list[Mention], how: str, changing: bool) -> Grounds | None:
        ranked = [(key, mention) for mention in mentions if (key := _preference(mention.statement, action))]
        ranked.sort(key=_first)
        for _, mention in ranked:
            if changing and mention.sentence_on_change is None:
                mention.sentence_on_change = _affirming_sentence(mention, changing)
            elif not changing and mention.sentence is None:
                mention.sentence = _affirming_sentence(mention, changing)
            if sentence := mention.sentence_on_change if changing else mention.sentence:
                return self._grounds(action, mention.statement, sentence, how)
        return None

    def _grounds(self, action: Action, statement: Statement, sentence: str, how: str) -> Grounds:
        if sentence not in self._quotations:
            self._quotations[sentence] = self._evidence.quote(sentence.lstrip("-*# "))
        standing = statement.earns(action) or Standing.UNDECLARED
        return Grounds(standing, f"{how} {statement.source!s}", self._quotations[sentence], statement.step)

    def _add(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            if statement.source is not Source.WIDER_TASK:
                self.statements[statement.step.turn].append(statement)
            self._mentions.add(statement)
            self.count += 1
            if statement.source is Source.APPROVED_PLAN:
                insort(self._plans, statement, key=_position)
            elif statement.source is Source.COMMIT:
                self._commits.append(statement)

    def _answered_by(self, statement: Statement) -> str:
        position = self._positions[statement.step.turn]
        message = self.turns[position - 1].closing_message if position else None
        return message.text if message else ""

    def _was_withdrawn(self, statement: Statement, action: Action) -> bool:
        """As by "wait, no", sent before the agent had done anything about it."""
        turn, prompt = statement.step.turn, action.turn.prompt
        if turn is action.turn or not prompt or turn.actions:
            return False
        return len(prompt.text) <= _SHORT_PROMPT and has_reservation(prompt.text)

    def _carries_on(self, position: int) -> bool:
        prompt = self.turns[position].prompt
        return not prompt or len(prompt.text) <= _SHORT_PROMPT or not self.turns[position - 1].closing_message


class Conversations:
    """Keeps up with the timeline."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._by_origin: dict[Session, Conversation] = {}
        self._taken = 0
        self._awaited: list[Action] = []

    def of(self, step: Step) -> Conversation:
        return self._by_origin[step.session.origin]

    def catch_up(self) -> int:
        """Returns a number that grows whenever more has been said."""
        timeline = self._evidence.timeline
        if any(origin.continues for origin in self._by_origin):
            self._by_origin, self._taken, self._awaited = {}, 0, []
        awaited, self._awaited = self._awaited, []
        for action in awaited:
            self._take_reply(action)
        steps = timeline.steps[self._taken :]
        self._taken += len(steps)
        for step in steps:
            if (origin := step.session.origin) not in self._by_origin:
                self._by_origin[origin] = Conversation(self._evidence)
            self._by_origin[origin].take(step)
            if isinstance(step, Action):
                self._take_reply(step)
        return sum(conversation.count + len(conversation.turns) for conversation in self._by_origin.values())

    def _take_reply(self, action: Action) -> None:
        if not (action.answered or self._evidence.is_over(action.turn)):
            self._awaited.append(action)
        elif action.proposal or action.answer:
            self.of(action).take_reply(action)


def _is_deliberate(statement: Statement) -> bool:
    return statement.by_user and statement.source is not Source.COMMAND


def _is_near(statement: Statement, window: Window) -> bool:
    return statement in window and not (statement.source is Source.COMMAND and statement.is_long_document)


def _may_point_back(statement: Statement, sentence: str) -> bool:
    return _is_deliberate(statement) and has_pronoun(sentence)


def _affirming_sentence(mention: Mention, changing: bool) -> str:
    """Empty if the path is only named to rule it out."""
    text, name = mention.statement.body.text, mention.path.rstrip("/").rpartition("/")[2]
    for position in occurrences(text, mention.path if mention.path in text else name):
        sentence = sentence_around(text, position)
        if name in affirmed(about_changes(mention.statement, sentence) if changing else sentence):
            return sentence
    return ""


def _reaches(statement: Statement, action: Action, window: Window) -> bool:
    return statement.step.number < action.number or statement.source is Source.COMMIT or statement in window


def _preference(statement: Statement, action: Action) -> tuple[int, float] | None:
    """The best standing, then the nearest words."""
    standing = statement.earns(action)
    return (RANKS[standing], abs(precedence(statement.step) - action.number)) if standing else None
