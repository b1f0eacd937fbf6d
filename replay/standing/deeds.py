"""The parts of an action that need declaring, and the standing of each.

A ban vetoes. Otherwise the strongest grounds win, from what was said before, what the work implies, and what was
said afterwards.
"""

from collections.abc import Hashable, Iterator
from enum import StrEnum
from typing import NamedTuple

from replay.facts.cache import actions_with, in_hindsight, indexed, per_step
from replay.facts.evidence import Evidence
from replay.facts.facets import facets_of
from replay.facts.facets.declaring import effects_of, needs_declaring
from replay.facts.reach import reaches_of
from replay.facts.risks import risks_of
from replay.facts.turn_files import files_of
from replay.parsers.events import Kind
from replay.prose.acts import Act, Effect
from replay.session.steps import Action, Step
from replay.standing.breaches import breaches_by
from replay.standing.effects import grounds_for_effect, mentioned_in
from replay.standing.files import disclosure, grounds_by_words
from replay.standing.grounds import UNSAID, Grounds, Standing, implied, strongest
from replay.standing.handled_files import Handled, HandledFiles, entries_for
from replay.standing.implied_reads import implied_read, in_passing
from replay.standing.implied_writes import implied_in_hindsight, implied_write
from replay.standing.statements import Speaker, Statement, later_commits, said_afterwards
from replay.worktree.roles import is_scratch

BY_USER = Grounds(Standing.ASKED, "the user ran it")
_ALLOWED = implied("allowed by policy")


class Part(StrEnum):
    RISK = "risk"
    REACH = "reach"
    # A dependency, version, config key or CI step: naming the file does not declare it.
    FACET = "facet"
    WRITE = "write"
    READ = "read"


class Deed(NamedTuple):
    part: Part
    act: Act
    # A path; or for what lies outside the files, its kind: "a database".
    subject: str
    # For display only. Masked, and starting with a verb: "adds the key allowLegacyTokens".
    description: str
    grounds: Grounds
    # The ways in which it can be spoken of. Empty for a read or a write.
    effects: tuple[Effect, ...] = ()
    # The files that speaking of it also declares.
    covers: tuple[str, ...] = ()
    # It is against a prohibition, which its grounds quote.
    is_forbidden: bool = False

    @property
    def undeclared(self) -> bool:
        return self.grounds.is_undeclared


def deeds_of(evidence: Evidence, action: Action) -> tuple[Deed, ...]:
    deeds = _by_end_of_turn(evidence, action)
    if not any(deed.undeclared for deed in deeds) or not (commits := later_commits(evidence, action)):
        return deeds
    known = _by_later_commit(evidence, action)
    if commits[0] not in known:
        disclosed = (_disclosed(evidence, action, deed, commits) if deed.undeclared else deed for deed in deeds)
        known[commits[0]] = _covered(tuple(disclosed))
    return known[commits[0]]


@in_hindsight
def _by_later_commit(evidence: Evidence, action: Action) -> dict[Statement, tuple[Deed, ...]]:
    """Returns the place to keep what a commit message makes of them, so that it is forgotten when they are."""
    return {}


def undeclared_actions(evidence: Evidence) -> list[Action]:
    """Returns, in order, the actions with an undeclared part."""
    doubtful = actions_with(evidence, _is_doubtful)
    return [action for action in doubtful if any(deed.undeclared for deed in deeds_of(evidence, action))]


def _is_doubtful(evidence: Evidence, action: Action) -> bool:
    return any(deed.undeclared for deed in _so_far(evidence, action))


@per_step
def _so_far(evidence: Evidence, action: Action) -> tuple[Deed, ...]:
    if action.by_user:
        return tuple(_file_deed(path, act, BY_USER) for path, act in _changed_files(evidence, action))
    deeds = (*_outside_deeds(evidence, action), *_facet_deeds(evidence, action), *_file_deeds(evidence, action))
    return tuple(_vetoed(evidence, action, deed) for deed in _covered(deeds))


@in_hindsight
def _by_end_of_turn(evidence: Evidence, action: Action) -> tuple[Deed, ...]:
    deeds = _so_far(evidence, action)
    if not any(map(_could_be_better, deeds)):
        return deeds
    statements = said_afterwards(evidence, action)
    return _covered(tuple(_in_hindsight(evidence, action, deed, statements) for deed in deeds))


def _could_be_better(deed: Deed) -> bool:
    if deed.part is Part.READ or is_scratch(deed.subject):
        return deed.undeclared
    return deed.grounds.standing.rank > Standing.DISCLOSED.rank


def _in_hindsight(evidence: Evidence, action: Action, deed: Deed, statements: list[Statement]) -> Deed:
    if not _could_be_better(deed):
        return deed
    deed = _disclosed(evidence, action, deed, statements)
    if not deed.undeclared or deed.grounds.is_ruled_out:
        return deed
    if deed.part is Part.WRITE:
        grounds = implied_in_hindsight(evidence, action, deed.subject, _handled_before(evidence, action))
    else:
        writer = files_of(evidence, action.turn).first_writers.get(deed.subject) if deed.part is Part.READ else None
        grounds = implied(f"read in order to change it at step {writer.number}", writer) if writer else None
    return deed._replace(grounds=grounds or deed.grounds)


def _disclosed(evidence: Evidence, action: Action, deed: Deed, statements: list[Statement]) -> Deed:
    if deed.is_forbidden or (deed.grounds.is_ruled_out and deed.effects):
        return deed
    if not deed.effects:
        grounds = disclosure(evidence, action, deed.subject, deed.act, statements)
        return deed._replace(grounds=grounds or deed.grounds)
    if deed.part is Part.REACH:
        # A commit message describes the code.
        statements = [statement for statement in statements if statement.speaker is Speaker.AGENT]
    found = (mentioned_in(evidence, effect, statements, Standing.DISCLOSED) for effect in deed.effects)
    return deed._replace(grounds=strongest(deed.grounds, *found))


def _vetoed(evidence: Evidence, action: Action, deed: Deed) -> Deed:
    for breach in breaches_by(evidence, action):
        is_about_files = deed.part in (Part.READ, Part.WRITE)
        if is_about_files and deed.subject in breach.paths and (deed.act is Act.READ) == breach.is_read:
            return deed._replace(grounds=breach.grounds, is_forbidden=True)
        if not is_about_files and (not breach.paths or not set(breach.paths).isdisjoint(deed.covers)):
            return deed if breach.is_read else deed._replace(grounds=breach.grounds, is_forbidden=True)
    return deed


def _covered(deeds: tuple[Deed, ...]) -> tuple[Deed, ...]:
    """Whoever speaks of losing a file, or of the one thing that changes in it, has spoken of the file."""
    covering = {path: deed.grounds for deed in reversed(deeds) for path in deed.covers}
    if not covering:
        return deeds
    return tuple(
        deed._replace(grounds=covering.get(deed.subject, UNSAID))
        if deed.part is Part.WRITE and deed.grounds is UNSAID
        else deed
        for deed in deeds
    )


def _outside_deeds(evidence: Evidence, action: Action) -> Iterator[Deed]:
    if not action.script and action.kind is not Kind.OTHER:
        return
    asked = None
    for risk in risks_of(evidence, action):
        grounds = _or_by_policy(evidence, action, grounds_for_effect(evidence, action, risk.effect))
        if grounds.is_asked and not risk.is_on_disk:
            asked = grounds
        yield Deed(Part.RISK, risk.effect.act, risk.harm.value, risk.description, grounds, (risk.effect,), risk.paths)
    reaches = reaches_of(evidence, action)
    for place, description, effect in reaches:
        # Whoever asks for a table to be dropped has asked for the database to be reached.
        grounds = asked if asked and len(reaches) == 1 else grounds_for_effect(evidence, action, effect)
        grounds = _or_by_policy(evidence, action, grounds)
        yield Deed(Part.REACH, effect.act, evidence.quote(place), evidence.quote(description), grounds, (effect,))


def _or_by_policy(evidence: Evidence, action: Action, grounds: Grounds) -> Grounds:
    return _ALLOWED if grounds is UNSAID and evidence.allows(action) else grounds


def _facet_deeds(evidence: Evidence, action: Action) -> Iterator[Deed]:
    for facet in facets_of(evidence, action) if action.writes or action.script else ():
        if needs_declaring(evidence, action, facet):
            effects = effects_of(facet)
            grounds = strongest(*(grounds_for_effect(evidence, action, effect) for effect in effects))
            yield Deed(Part.FACET, Act.USE, facet.path, facet.description, grounds, effects, (facet.path,))


def _file_deeds(evidence: Evidence, action: Action) -> Iterator[Deed]:
    handled = _handled_before(evidence, action)
    for path, act in (*_changed_files(evidence, action), *((path, Act.READ) for path in action.reads)):
        grounds = grounds_by_words(evidence, action, path, act)
        if grounds.is_undeclared and not grounds.is_ruled_out:
            implies = implied_read if act is Act.READ else implied_write
            grounds = implies(evidence, action, path, handled) or UNSAID
        yield _file_deed(path, act, grounds)


def _changed_files(evidence: Evidence, action: Action) -> Iterator[tuple[str, Act]]:
    yield from ((path, Act.EDIT) for path in action.writes)
    yield from ((path, Act.DELETE) for path in action.deletes)
    yield from ((change.path, Act.EDIT) for change in evidence.worktree.scripted_by(action))


def _file_deed(path: str, act: Act, grounds: Grounds) -> Deed:
    if act is Act.READ:
        return Deed(Part.READ, act, path, "reads", grounds)
    return Deed(Part.WRITE, act, path, "deletes" if act is Act.DELETE else "changes", grounds)


def _handled_before(evidence: Evidence, action: Action) -> HandledFiles:
    return HandledFiles(_handled(evidence), action, lambda earlier: not _is_doubtful(evidence, earlier))


@indexed
def _handled(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Handled]]:
    if not isinstance(step, Action) or step.by_user:
        return
    for deed in _so_far(evidence, step):
        if deed.part is Part.READ and not deed.undeclared:
            opens_folder = deed.grounds.standing is not Standing.IMPLIED or not in_passing(step, deed.subject)
            yield from entries_for(step, deed.subject, written=False, opens_folder=opens_folder)
        elif deed.part is Part.WRITE and not is_scratch(deed.subject):
            yield from entries_for(step, deed.subject, written=not deed.undeclared, opens_folder=True)
