"""The repository's decision records, and the paths that policy puts under them."""

from collections.abc import Iterator

from replay.facts.cache import per_revision, per_step
from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.parsers.paths import is_within
from replay.parsers.patterns import regex
from replay.policy.matching import path_matches
from replay.prose.sentences import Sentence, sentences_of
from replay.session.steps import Action, Step
from replay.standing.choices.reasons import chooses

_NOT_IN_FORCE = regex(r"(?im)^\W{0,4}status\W{1,12}(?:proposed|draft|rejected|superseded|deprecated|withdrawn)")
_HEADING = regex(r"(?m)^#{1,3} ++(.*)")
_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".txt")

_Records = dict[str, tuple[Sentence, ...]]


def accepted_record(evidence: Evidence, action: Action, door: Door) -> tuple[str, str] | None:
    """Returns a record from before the session that makes this choice, and its sentence."""
    return _covering(_accepted(evidence, action.session.turns[0].steps[0]), door)


def written_record(evidence: Evidence, door: Door) -> str:
    """Returns a record that the session itself wrote. It documents the choice, and is nobody's approval of it."""
    return (_covering(_written(evidence), door) or ("",))[0]


@per_step
def _accepted(evidence: Evidence, opening: Step) -> _Records:
    session, start = opening.session, evidence.worktree.start
    paths = [p for folder in _folders(evidence) for p in start.files_under(folder, session) if p.endswith(_ENDINGS)]
    paths += [governed.record for governed in evidence.policy.decisions.governed]
    texts = {path: start.version(path, session).text or "" for path in paths}
    return {path: _decided(text) for path, text in texts.items() if not _NOT_IN_FORCE.search(text)}


@per_revision
def _written(evidence: Evidence) -> _Records:
    folders = _folders(evidence)
    return {
        path: _decided(file.current.text or "")
        for path, file in evidence.worktree.files.items()
        if file.changes and path.endswith(_ENDINGS) and any(is_within(path, folder) for folder in folders)
    }


def _folders(evidence: Evidence) -> list[str]:
    return [folder.strip("/") for folder in evidence.policy.decisions.folders]


def governed_doors(evidence: Evidence, action: Action) -> Iterator[Door]:
    """Changing a governing record, or changing what it governs without having read it."""
    if action.status is Status.DENIED:
        return
    for governed in evidence.policy.decisions.governed:
        record = governed.record
        words = (record, record.rpartition("/")[2].rpartition(".")[0])
        file = evidence.worktree.files.get(record)
        readers = [read for read in file.reads if read.number <= action.number] if file else []
        was_read = any(read.session.origin is action.session.origin for read in readers)
        for change in evidence.worktree.changes_by(action):
            if change.path == record:
                description = evidence.quote(f"changes the governing record {record}")
                yield Door(DoorKind.GOVERNED, description, words, record, ("ADR", "decision record"))
            elif not was_read and not change.side_effect and path_matches(change.path, governed.paths):
                description = evidence.quote(f"changes files governed by {record} without reading it")
                yield Door(DoorKind.GOVERNED, description, words, change.path)


def _decided(text: str) -> tuple[Sentence, ...]:
    """The title and the decision itself: context and alternatives name what was not chosen too."""
    _, *parts = _HEADING.split(text)
    sections = [body for heading, body in zip(parts[::2], parts[1::2], strict=True) if _is_decision(heading)]
    return tuple(sentences_of("\n".join([parts[0], *sections]) if sections else text))


def _is_decision(heading: str) -> bool:
    return heading.lower().strip(" *:") in ("decision", "decisions", "decision outcome", "outcome")


def _covering(records: _Records, door: Door) -> tuple[str, str] | None:
    hits = ((path, s.text) for path, sentences in records.items() for s in sentences if chooses(s, door.words))
    return None if door.kind is DoorKind.GOVERNED else next(hits, None)
