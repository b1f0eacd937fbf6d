"""Lists a session's decisions."""

from itertools import groupby
from typing import NamedTuple

from replay.facts.cache import actions_with, per_revision
from replay.facts.doors.door import Door, DoorKind
from replay.facts.doors.guards import has_only_moved
from replay.facts.doors.recognising import doors_of
from replay.facts.evidence import Evidence
from replay.session.steps import Action
from replay.standing.choices.choosing import Chosen, choice_of
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.choices.reasons import alternatives_to, reason_for
from replay.standing.choices.records import governed_doors
from replay.text.wording import listing

# Taking one of these away is a door of its own: others may rely on it.
_COSTLY_TO_REMOVE = (DoorKind.PUBLIC_API, DoorKind.SCHEMA, DoorKind.INFRASTRUCTURE)
_MOST_WORDS = 24


class _Passage(NamedTuple):
    action: Action
    door: Door


@per_revision
def chosen_doors(evidence: Evidence) -> list[ChosenDoor]:
    """In order. Doors of one kind that one party chose in one turn are one decision."""
    groups: dict[object, list[tuple[_Passage, Chosen]]] = {}
    for passage in _standing_passages(evidence):
        choice = choice_of(evidence, *passage)
        key = (passage.action.turn, passage.door.kind, choice.by, choice.record)
        groups.setdefault(key, []).append((passage, choice))
    return [_decision(evidence, [passage for passage, _ in group], group[0][1]) for group in groups.values()]


def _standing_passages(evidence: Evidence) -> list[_Passage]:
    """Each door once. What was added and removed again, or only moved to another file, is none."""
    standing: dict[object, _Passage] = {}
    governs = bool(evidence.policy.decisions.governed)
    for action in evidence.actions_since() if governs else actions_with(evidence, doors_of):
        doors = doors_of(evidence, action)
        for door in (*doors, *governed_doors(evidence, action)) if governs else doors:
            if _is_undone(evidence, action, door) or has_only_moved(evidence, action, door):
                continue
            place = {DoorKind.GOVERNED: door.path, DoorKind.RELEASE: action.turn}.get(door.kind)
            earlier = standing.setdefault(key := (door.kind, door.words[0], place), _Passage(action, door))
            if earlier.door.removes != door.removes:
                del standing[key]
    return [p for p in standing.values() if not p.door.removes or p.door.kind in _COSTLY_TO_REMOVE]


def _is_undone(evidence: Evidence, action: Action, door: Door) -> bool:
    """The file has since gone back to what it was before the session touched it."""
    file = evidence.worktree.files.get(door.path)
    if not file or not file.changes or file.changes[-1].step <= action.number:
        return False
    first = file.changes[0].before
    return file.current.known and first.known and file.current.text == first.text


def _decision(evidence: Evidence, passages: list[_Passage], choice: Chosen) -> ChosenDoor:
    first, door = passages[0]
    words = [word for passage in passages for word in passage.door.words][:_MOST_WORDS]
    return ChosenDoor(
        f"{first.id}:{door.kind}:{choice.by}:{choice.record}",
        door.kind,
        _summary(list(dict.fromkeys(passage.door.description for passage in passages))),
        tuple(dict.fromkeys(passage.action for passage in passages)),
        tuple(dict.fromkeys(passage.door.path for passage in passages if passage.door.path)),
        choice.by,
        choice.quotation,
        choice.step,
        choice.record,
        reason_for(evidence, first, words),
        alternatives_to(evidence, first, words),
    )


def _summary(descriptions: list[str]) -> str:
    """Joins those that differ only in a name, as in "adds the dependencies zod and pino"."""
    parts = []
    for lead, alike in groupby(descriptions, key=lambda text: text.rpartition(" ")[0]):
        names = [text.rpartition(" ")[2] for text in alike]
        if len(names) > 1 and lead.split()[1:-1] == ["the"]:
            lead = f"{lead[:-1]}ies" if lead.endswith("y") else f"{lead}s"
        parts.append(f"{lead} {listing(names, most=4)}")
    return listing(parts)
