"""Puts each chapter's digest together, masked as an export is, inside the question that is asked of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.audit.brief.brief import Chapter
from replay.opinion.digest import surroundings
from replay.opinion.digest.fitting import fitted, laid_out
from replay.opinion.digest.hunks import ShippedHunks
from replay.opinion.digest.passages import Need, Part, Passage
from replay.opinion.digest.steps import passage_of
from replay.reports.quoting import Quoter
from replay.review.review import Review
from replay.session.steps import Action
from replay.text.masking import shortened
from replay.text.sanitising import one_line
from replay.text.wording import count_of

_SUBJECT_LENGTH = 200
_GAPS = "\n({} of this work did not fit, and the step numbers skip them. Do not conclude that a thing was not done.)\n"
# Room for the count in that sentence.
_COUNT_LENGTH = 20
# The findings get one part in this many. It is fixed, so that they have no say in how the rest is cut.
_FINDINGS_SHARE = 20


class Digest(NamedTuple):
    chapter: Chapter
    # All that is sent.
    prompt: str
    # The same without the rules' findings, which later work rewords. Answers are cached by this.
    substance: str
    # As they stand in the prompt.
    passages: list[Passage]
    # How many steps did not fit, not counting reads, searches and to-do lists.
    left_out: int


def digests_of(review: Review, size: int) -> list[Digest]:
    """Returns one for each chapter in which the agent did or said anything. No prompt is longer than `size`."""
    audit, quoter = review.audit, Quoter(review, public=True)
    hunks = ShippedHunks(audit)
    chapters = [chapter for chapter in audit.report.brief.chapters if audit.logs and _has_work(chapter)]
    parts = {chapter: _parts(audit, chapter, hunks) for chapter in chapters}
    quoter.expect({text for own in parts.values() for part in own for text in _texts(part)})
    # Instructions and earlier words stand in many digests.
    clean = lru_cache(maxsize=256)(quoter.paragraphs)
    return [_digest(chapter, [_masked(part, clean) for part in own], size) for chapter, own in parts.items()]


def printed(digests: Iterable[Digest]) -> str:
    """Returns the prompts for a person to read, each under a line that is not sent."""
    return "\n".join(
        f"━━━ Request {each.chapter.number}: {len(each.prompt):,} characters ━━━\n{each.prompt}" for each in digests
    )


def why_none(audit: Audit) -> str:
    return "the agent did nothing in this change" if audit.logs else "the prompt is made from the session's log"


def _has_work(chapter: Chapter) -> bool:
    return any(turn.actions or turn.closing_message for turn in chapter.turns)


def _parts(audit: Audit, chapter: Chapter, hunks: ShippedHunks) -> list[Part]:
    steps = [step for step in chapter.steps if not (isinstance(step, Action) and step in audit.report.context)]
    actions = [step for step in steps if isinstance(step, Action)]
    work = list(filter(None, (passage_of(audit, step, hunks) for step in steps)))
    if elsewhere := len(chapter.steps) - len(steps):
        heading = f"({count_of(elsewhere, 'action')} of this work went into other changes, and are not shown.)"
        work.insert(0, Passage(heading, need=Need.ESSENTIAL))
    return [
        Part("Standing instructions", list(surroundings.instructions(audit, chapter, actions))),
        Part("Earlier in the conversation (background, not under review)", list(surroundings.earlier_words(chapter))),
        Part("The work under review", work),
        Part("What the rules have already reported", list(surroundings.findings(audit, chapter))),
    ]


def _texts(part: Part) -> Iterator[str]:
    for passage in part.passages:
        yield from (passage.subject, *(excerpt.text for excerpt in passage.excerpts))


def _masked(part: Part, clean: Callable[[str], str]) -> Part:
    """Whole texts are masked, and cut afterwards, as half a secret is not recognised."""

    def mask(passage: Passage) -> Passage:
        said = (each for each in passage.excerpts if each.text.strip())
        excerpts = tuple(each._replace(text=clean(each.text).strip("\n")) for each in said)
        subject = shortened(one_line(clean(passage.subject)), _SUBJECT_LENGTH)
        return passage._replace(subject=subject, excerpts=excerpts)

    return Part(part.title, list(map(mask, part.passages)))


def _digest(chapter: Chapter, parts: list[Part], size: int) -> Digest:
    before, after = (files("replay.opinion.digest") / "question.txt").read_text(encoding="utf-8").split("{digest}\n")
    *account, findings = parts
    for_findings = size // _FINDINGS_SHARE
    kept = fitted(account, size - for_findings - len(before) - len(after) - len(_GAPS) - _COUNT_LENGTH)
    passages = [passage for part in kept for passage in part.passages]
    shown = {passage.step for passage in passages}
    missing = [passage for part in parts for passage in part.passages if passage.step and passage.step not in shown]
    gaps = _GAPS.format(count_of(len(missing), "step")) if missing else ""
    left_out = sum(passage.need is not Need.BACKGROUND for passage in missing)
    start = before + laid_out(kept) + gaps
    return Digest(
        chapter, start + laid_out(fitted([findings], for_findings)) + after, start + after, passages, left_out
    )
