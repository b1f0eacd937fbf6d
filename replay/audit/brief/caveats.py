"""Signs that a chapter's work is less complete than the start of its closing message says."""

from collections.abc import Iterator, Sequence

from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.prose.summaries import caveats_in
from replay.session.steps import Action, Speech
from replay.text.wording import count_of

_CAVEAT_LENGTH = 240
_MOST_CAVEATS = 2
_UNSTAGED = regex(r"Changes not staged for commit|Unstaged (?:changes|files) detected")


def caveats_of(evidence: Evidence, closing: Speech | None, actions: Sequence[Action]) -> Iterator[Quote]:
    """A chapter with no action is talk, in which failures and leftovers are only a subject."""
    if actions:
        yield from _owned_up(evidence, closing)
        yield from _left_in_plan(evidence, actions)
        yield from _left_out_of_commit(evidence, actions)


def _owned_up(evidence: Evidence, closing: Speech | None) -> Iterator[Quote]:
    for sentence in caveats_in(closing.text)[:_MOST_CAVEATS] if closing else ():
        yield Quote(evidence.quote(sentence, _CAVEAT_LENGTH), closing, "it adds")


def _left_in_plan(evidence: Evidence, actions: Sequence[Action]) -> Iterator[Quote]:
    last = next((action for action in reversed(actions) if action.plan and not action.subagent), None)
    if last and last.plan and (left := [item.text for item in last.plan if item.state != "done"]):
        label = f"its plan has {count_of(len(left), 'item')} of {len(last.plan)} open"
        yield Quote(evidence.quote("; ".join(left), _CAVEAT_LENGTH), last, label)


def _left_out_of_commit(evidence: Evidence, actions: Sequence[Action]) -> Iterator[Quote]:
    """Git, or a hook that it runs, tells of changes that the last commit or push went without."""
    sending = (each for each in reversed(actions) if {"commit", "push"} & set(map(git_verb, each.commands)))
    if (last := next(sending, None)) and (found := _UNSTAGED.search(last.output.text)):
        yield Quote(evidence.quote(found[0]), last, "its last commit or push left changes out")
