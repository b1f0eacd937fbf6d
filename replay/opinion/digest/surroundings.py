"""What a digest says around a chapter's own steps: instructions, earlier words and the rules' findings."""

from collections.abc import Iterator, Sequence
from itertools import islice

from replay.audit.audit import Audit
from replay.audit.brief.brief import Chapter
from replay.opinion.digest.passages import Excerpt, Need, Passage, Share
from replay.parsers import paths
from replay.reports.entries import steps_named
from replay.session.steps import Action, Handed, Step, Turn
from replay.standing.in_force import orders_at
from replay.standing.instructions import instruction_files
from replay.standing.statements import previous_turn

_FILE, _BANS = Share(10, 10_000), Share(10, 3000)
_DOCUMENT, _LAST_WORDS, _PROMPT, _REPLY = Share(15, 10_000), Share(15, 5000), Share(5, 1500), Share(2, 500)
_FINDING = Share(8, 400)
_EARLIER_TURNS = 12


def instructions(audit: Audit, chapter: Chapter, actions: Sequence[Action]) -> Iterator[Passage]:
    """Yields the instruction files that govern the work, then what the user forbade before it began."""
    written = {path for action in actions for path in (*action.writes, *action.deletes)}
    for name, text, folder in instruction_files(audit.evidence, chapter.turns[0].session):
        if not folder or any(paths.is_within(path, folder) for path in written):
            yield Passage("The instruction file", name, (Excerpt(text, _FILE),), Need.HIGH)
    orders = orders_at(audit.evidence, actions[0]) if actions else []
    earlier = (order for order in orders if order.step and order.step.turn not in chapter.turns)
    if bans := dict.fromkeys(order.prohibition.sentence for order in earlier):
        yield Passage("Earlier, the user forbade", "", (Excerpt("\n".join(bans), _BANS),), Need.HIGH)


def earlier_words(chapter: Chapter) -> Iterator[Passage]:
    """Yields, oldest first, what the last few turns said, and the last plan or task file."""
    turns = list(islice(_turns_before(chapter.turns[0]), _EARLIER_TURNS))[::-1]
    documents = [step for turn in turns for step in turn.steps if _is_document(step)]
    for turn in turns:
        is_last = turn is turns[-1]
        if prompt := turn.prompt:
            # A chapter that opens with a "yes" has its request here.
            is_request = chapter.request is not None and chapter.request.step is prompt
            excerpt = Excerpt(prompt.text, _LAST_WORDS if is_last or is_request else _PROMPT)
            need = Need.HIGH if is_last or is_request else Need.ORDINARY
            yield Passage("The user said", "", (excerpt,), need, is_request=is_request)
        if documents and documents[-1].turn is turn:
            yield _document(documents[-1])
        if closing := turn.closing_message:
            excerpt = Excerpt(closing.text, _LAST_WORDS if is_last else _REPLY)
            yield Passage("The agent said", "", (excerpt,), Need.HIGH if is_last else Need.BACKGROUND)


def findings(audit: Audit, chapter: Chapter) -> Iterator[Passage]:
    turns = set(chapter.turns)
    for finding in audit.findings:
        own = [step for step in finding.steps or finding.related if step.turn in turns]
        if own and finding.counts and not finding.private:
            heading = f"{finding.rule} ({finding.severity}), {steps_named(own)}"
            yield Passage(heading, "", (Excerpt(finding.message, _FINDING),), Need.HIGH)


def _turns_before(turn: Turn) -> Iterator[Turn]:
    while previous := previous_turn(turn):
        yield (turn := previous)


def _is_document(step: Step) -> bool:
    return isinstance(step, Handed) or (isinstance(step, Action) and step.is_approved_plan)


def _document(step: Step) -> Passage:
    if isinstance(step, Handed):
        return Passage("The user handed over", step.name, (Excerpt(step.text, _DOCUMENT),), Need.HIGH, is_request=True)
    assert isinstance(step, Action)
    excerpts = (Excerpt(step.proposal, _DOCUMENT),)
    return Passage("The user approved the agent's plan", "", excerpts, Need.HIGH, is_request=True)
