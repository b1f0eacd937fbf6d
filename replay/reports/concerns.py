"""A second opinion as the reports and the screen tell it. Its words are not yet masked."""

from typing import NamedTuple

from replay.review.opinions import Opinion
from replay.review.remarks import Concern, Note
from replay.review.review import Review
from replay.session.steps import Step
from replay.text.wording import count_of, numbers_named

NOTICE_KIND = "second-opinion"
CAVEAT = "Concerns are a model's opinion. They can be wrong, and they block nothing."


class Listed(NamedTuple):
    """A concern, with what became of it."""

    concern: Concern
    step: Step
    # The note in which the reviewer took it up.
    note: Note | None
    is_dismissed: bool
    # The numbers of the later chapters that changed its chapter's files. The model saw none of them.
    later: tuple[int, ...]

    @property
    def is_open(self) -> bool:
        return not (self.note or self.is_dismissed)

    @property
    def status(self) -> str:
        if self.note:
            return f"taken up by {self.note.author}"
        return "dismissed" if self.is_dismissed else ""

    @property
    def hindsight(self) -> str:
        return f"{numbers_named('request', self.later)} changed the same files later" if self.later else ""


def concerns_in(review: Review) -> list[Listed]:
    """Those that later work cannot have settled come first, and among equals the latest."""
    opinions, chapters = review.opinions, review.audit.report.brief.chapters
    listed = []
    for concern in opinions.shown.concerns if opinions.shown else ():
        step = review.audit.timeline.by_id[concern.step_id]
        own = next(chapter for chapter in chapters if step.turn in chapter.turns)
        later = tuple(each.number for each in chapters[own.number :] if not set(each.paths).isdisjoint(own.paths))
        listed.append(Listed(concern, step, review.note_from(concern), opinions.is_dismissed(concern), later))
    return sorted(listed, key=lambda each: (bool(each.later), -each.step.turn.number))


def summary_of(opinion: Opinion) -> str:
    """It says "no concerns" only if every call was answered, and nothing was dropped or left out."""
    requests = count_of(opinion.requests, "request")
    if not (opinion.answered or opinion.concerns):
        return "no answer" if opinion.requests else "not asked"
    if opinion.is_whole:
        return f"{count_of(len(opinion.concerns), 'concern') if opinion.concerns else 'no concerns'} about {requests}"
    parts = [count_of(len(opinion.concerns), "concern")] if opinion.concerns else []
    if opinion.dropped:
        parts.append(f"{opinion.dropped} dropped")
    if opinion.unseen:
        parts.append(f"{count_of(opinion.unseen, 'step')} not seen")
    return f"incomplete ({', '.join([f'{opinion.answered} of {requests} answered', *parts])})"
