"""Sorts a review's findings and notes into those that are open and those that are settled."""

from typing import NamedTuple

from replay.policy.severity import Severity
from replay.reports.contents import Contents
from replay.reports.entries import Entry, Remark, entry_of, place_of, remarks_of
from replay.review.remarks import Choice, Note


class Thread(NamedTuple):
    """A note that is shown on its own."""

    note: Note
    place: str
    # The note, and then its replies.
    remarks: list[Remark]


class Agenda:
    def __init__(self, contents: Contents) -> None:
        self._quoter, self._review = contents.quoter, contents.review
        self.open_findings: list[Entry] = []
        self.settled_findings: list[Entry] = []
        self._shown_with_findings: set[str] = set()
        outstanding = self._review.outstanding
        # A call for a fix stands in the way of an approval even if its finding does not count.
        in_the_way = {finding.id for finding in outstanding.undecided + outstanding.to_fix if not finding.private}
        for finding in contents.audit.findings:
            if finding.counts or finding.id in in_the_way:
                self._add(entry_of(self._quoter, finding))
        self.open_findings.sort(key=_urgency)
        alone = [self._thread(note) for note in self._review.notes if note.id not in self._shown_with_findings]
        self.blocking_notes = [thread for thread in alone if thread.note.blocks_approval]
        self.other_notes = [thread for thread in alone if thread.note.is_open and not thread.note.blocking]
        self.resolved_notes = [thread for thread in alone if not thread.note.is_open]

    def _add(self, entry: Entry) -> None:
        """A blocking note is never folded away with its finding, and a resolved one always is folded."""
        is_open = entry.choice in (None, Choice.FIX)
        notes = [note for note in self._review.notes_on(entry.finding) if not note.blocks_approval]
        if is_open:
            notes = [note for note in notes if note.is_open]
        self._shown_with_findings.update(note.id for note in notes)
        entry = entry._replace(notes=[remark for note in notes for remark in remarks_of(self._quoter, note, "")])
        (self.open_findings if is_open else self.settled_findings).append(entry)

    def _thread(self, note: Note) -> Thread:
        finding = self._review.finding_of(note)
        place = f"`{finding.id}`" if finding else place_of(self._review, note)
        return Thread(note, self._quoter.line(place), remarks_of(self._quoter, note, place))


def _urgency(entry: Entry) -> tuple[bool, bool]:
    """Findings come worst first. One that needs a fix moves ahead of all but the high ones."""
    return entry.finding.severity is not Severity.HIGH, entry.choice is not Choice.FIX
