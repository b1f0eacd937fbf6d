"""The chapters of a brief, folded so that a long session reads in a minute."""

from collections.abc import Collection, Iterator, Sequence

from replay.audit.brief.brief import Brief, Chapter, Check
from replay.facts.checks import Outcome
from replay.facts.checks.runs import label_of
from replay.parsers.shell.script import Purpose
from replay.reports.brief.lines import FOLD, NO_MARK, Line, More, Section, Tone, Words, quiet, quoted, under
from replay.review.review import Review
from replay.text.wording import count_of, listing
from replay.worktree.roles import Role, is_source, role_of

ASKED = "Asked"
RESULT_TONES = {Outcome.PASSED: Tone.GOOD, Outcome.FAILED: Tone.BAD, Outcome.UNKNOWN: Tone.DOUBT}
_MOST_CHAPTERS = 5
_MOST_ADDITIONS = 2
_FILES_NAMED = 2


def asked(review: Review, unfolded: Collection[str]) -> Section:
    brief = review.audit.report.brief
    chapters = brief.chapters
    shown = chapters if ASKED in unfolded else foremost(chapters)
    lines: list[Line] = []
    for chapter in shown:
        # The last words are the ones that a merge is decided on.
        rows = 3 if len(shown) <= 2 else 2 if len(shown) == 3 or chapter is chapters[-1] else 1
        request, *details = chapter_lines(chapter, rows, brief)
        lines += [request._replace(aside=[Words("new", Tone.STRONG)]) if is_new(review, chapter) else request, *details]
    if hidden := [chapter for chapter in chapters if chapter not in shown]:
        lines.append(_folded(hidden))
    return Section(ASKED, lines)


def foremost(chapters: Sequence[Chapter]) -> Sequence[Chapter]:
    """Returns, in order: the first, the last, the last that wrote anything, and those that wrote most code."""
    if len(chapters) <= _MOST_CHAPTERS:
        return chapters
    first, *between, last = chapters

    writing = [chapter for chapter in between if chapter.paths]

    def weight(chapter: Chapter) -> tuple[bool, bool, int]:
        is_last_to_write = chapter is writing[-1] and not last.paths
        return is_last_to_write, any(map(is_source, chapter.paths)), chapter.added + chapter.removed

    largest = sorted(writing, key=weight)[2 - _MOST_CHAPTERS :]
    return [first, *sorted(largest, key=lambda chapter: chapter.number), last]


def chapter_lines(chapter: Chapter, rows: int, brief: Brief) -> list[Line]:
    request = chapter.request
    words = [quoted(request.text, Tone.STRONG)] if request else [quiet("(the log holds no prompt)")]
    if request and request.label:
        words.append(quiet(f" with {request.label}"))
    step = request.step if request else chapter.turns[0].steps[0]
    opening = Line(Words(str(chapter.number), Tone.STRONG), words, step, rows=rows)
    return under(opening, _details(chapter, rows, is_whole=brief.is_whole))


def _details(chapter: Chapter, rows: int, *, is_whole: bool) -> Iterator[Line]:
    for addition in chapter.additions[-_MOST_ADDITIONS * rows :]:
        yield Line(quiet("+"), [quoted(addition.text, Tone.STRONG)], addition.step, rows=min(rows, 2))
    if outcome := chapter.outcome:
        yield Line(quiet("→"), [Words(outcome.text)], outcome.step, rows=rows)
    for caveat in chapter.caveats:
        said = [quiet(f"{caveat.label}: "), Words(caveat.text)]
        yield Line(Words("~", Tone.DOUBT), said, caveat.step, rows=min(rows, 2))
    if work := _work_line(chapter, is_whole=is_whole):
        yield work


def is_new(review: Review, chapter: Chapter) -> bool:
    return review.is_new(chapter.turns[-1].steps[-1])


def result_of(check: Check) -> Words:
    return Words(label_of(check.purpose, check.result), RESULT_TONES[check.result])


def _work_line(chapter: Chapter, *, is_whole: bool) -> Line | None:
    checks = [word for each in _check_words(chapter) for word in (quiet(" · "), each)][1:] if is_whole else []
    words = [] if chapter.outcome or not is_whole else [quiet("no closing message"), quiet(" · ")]
    if not chapter.paths:
        last = chapter.checks[0].step if chapter.checks else chapter.turns[-1].steps[-1]
        return Line(NO_MARK, [*words, quiet("nothing in the diff")], last, checks) if checks or words else None
    names = listing([path.rpartition("/")[2] for path in chapter.paths], _FILES_NAMED)
    words.append(Words(names, Tone.QUIET))
    if chapter.added:
        words.append(Words(f" +{chapter.added}", Tone.GOOD))
    if chapter.removed:
        words.append(Words(f" -{chapter.removed}", Tone.BAD))
    return Line(NO_MARK, words, chapter, checks)


def _check_words(chapter: Chapter) -> Iterator[Words]:
    last = {check.purpose: check for check in reversed(chapter.checks)}
    tests, roles = last.get(Purpose.TEST), set(map(role_of, chapter.paths))
    if tests and tests.changed_after:
        yield Words(f"{result_of(tests).text}, then more edits", Tone.DOUBT)
    elif tests:
        yield result_of(tests)
    elif roles & {Role.CODE, Role.TEST}:
        yield Words("no test ran", Tone.DOUBT)
    if tests and Role.CODE in roles and Role.TEST not in roles:
        yield quiet("no test changed")
    telling = (Outcome.FAILED,) if tests else (Outcome.FAILED, Outcome.PASSED)
    yield from (result_of(check) for check in last.values() if check is not tests and check.result in telling)


def _folded(chapters: list[Chapter]) -> Line:
    paths = {path for chapter in chapters for path in chapter.paths}
    wrote = f"changes to {count_of(len(paths), 'file')}" if paths else "nothing in the diff"
    return Line(FOLD, [quiet(f"{count_of(len(chapters), 'more request')}, with {wrote}")], More(ASKED))
