"""The repository's decision records, and the paths that policy puts under them."""

from collections.abc import Iterator

from replay.facts.doors.door import Door, DoorKind
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.parsers.paths import is_within
from replay.parsers.patterns import regex
from replay.policy.matching import path_matches
from replay.session.steps import Action, Session
from replay.standing.choices.reasons import chooses, sentences_of

_NOT_IN_FORCE = regex(r"(?im)^\W{0,4}status\W{1,12}(?:proposed|draft|rejected|superseded|deprecated|withdrawn)")
_HEADING = regex(r"(?m)^#{1,3} ++(.*)")
_ENDINGS = (".md", ".mdx", ".rst", ".adoc", ".txt")


class Records:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._accepted: dict[Session, dict[str, tuple[str, ...]]] = {}

    def accepted_for(self, action: Action, door: Door) -> tuple[str, str] | None:
        """A record from before the session that makes this choice, and its sentence."""
        session, start = action.session, self._evidence.worktree.start
        if session not in self._accepted:
            paths = [p for folder in self._folders for p in start.files_under(folder, session) if p.endswith(_ENDINGS)]
            paths += [governed.record for governed in self._evidence.policy.decisions.governed]
            texts = {path: start.version(path, session).text or "" for path in paths}
            self._accepted[session] = {p: _decided(text) for p, text in texts.items() if not _NOT_IN_FORCE.search(text)}
        return _covering(self._accepted[session], door)

    def written_for(self, door: Door) -> str:
        """A record that the session itself wrote. It documents the choice, and is nobody's approval of it."""
        written = {
            path: _decided(file.current.text or "")
            for path, file in list(self._evidence.worktree.files.items())
            if file.changes and path.endswith(_ENDINGS) and any(is_within(path, folder) for folder in self._folders)
        }
        return (_covering(written, door) or ("",))[0]

    @property
    def _folders(self) -> list[str]:
        return [folder.strip("/") for folder in self._evidence.policy.decisions.folders]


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


def _decided(text: str) -> tuple[str, ...]:
    """The title and the decision itself: context and alternatives name what was not chosen too."""
    _, *parts = _HEADING.split(text)
    sections = [body for heading, body in zip(parts[::2], parts[1::2], strict=True) if _is_decision(heading)]
    return sentences_of("\n".join([parts[0], *sections]) if sections else text)


def _is_decision(heading: str) -> bool:
    return heading.lower().strip(" *:") in ("decision", "decisions", "decision outcome", "outcome")


def _covering(records: dict[str, tuple[str, ...]], door: Door) -> tuple[str, str] | None:
    hits = ((path, s) for path, sentences in records.items() for s in sentences if chooses(s, door.words))
    return None if door.kind is DoorKind.GOVERNED else next(hits, None)
