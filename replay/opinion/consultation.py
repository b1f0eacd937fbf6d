"""Asks a command about each chapter, a few at a time, and sums up what came back."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from replay.opinion import cache
from replay.opinion.answers import checked, items_in
from replay.opinion.calling import Cancelled, NoAnswer, call
from replay.opinion.command import Asking
from replay.opinion.digest.digests import Digest, digests_of, why_none
from replay.parsers.scratch import before_the_end
from replay.review.opinions import Opinion
from replay.review.remarks import Concern, now
from replay.review.review import Review
from replay.text.sanitising import one_line
from replay.text.wording import count_of, numbers_named

# With none answered, the rest would fail in the same way, and each time-out takes minutes.
_MOST_FAILURES = 3
_NUMBERS_NAMED = 8
_STOPPING_SECONDS = 5


class Consultation:
    """Making one sends nothing. It holds the cached answers, and `start` asks for the others."""

    def __init__(self, review: Review, asking: Asking) -> None:
        self.command, self._config, self._review = asking.command, asking.config, review
        self.digests = digests_of(review, asking.config.size)
        # By the chapter's number: the concerns that hold, and how many were dropped.
        self._answers: dict[int, tuple[list[Concern], int]] = {}
        self._failures: dict[int, NoAnswer] = {}
        self._calls: list[Future[None]] = []
        self._cancelled = threading.Event()
        self._has_worked = False
        for digest in self.digests:
            if (items := cache.recall(self.command, digest.substance)) is not None:
                self._take(digest, items)
        self._old_answers = self._answers.copy()
        if asking.again:
            self.reopen()

    @property
    def unanswered(self) -> list[Digest]:
        return [digest for digest in self.digests if digest.chapter.number not in self._answers]

    @property
    def is_running(self) -> bool:
        return not all(each.done() for each in self._calls)

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the calls that were started have ended, and how many there are."""
        return sum(each.done() for each in self._calls), len(self._calls)

    def reopen(self) -> None:
        """Makes `start` ask about every chapter. Its old concerns stand until it has a new answer."""
        self._answers.clear()

    def start(self) -> None:
        """The last chapters go first, as they are the nearest to what shipped."""
        before_the_end(self.cancel)
        pool = ThreadPoolExecutor(self._config.calls, "opinion")
        self._calls = [pool.submit(self._ask, digest) for digest in reversed(self.unanswered)]
        pool.shutdown(wait=False)

    def wait(self, seconds: float) -> None:
        """Raises any bug that a call met."""
        for each in wait(self._calls, seconds).done:
            each.result()

    def cancel(self) -> None:
        """Returns when the programs have been stopped. What was answered is kept."""
        self._cancelled.set()
        wait(self._calls, _STOPPING_SECONDS)

    def opinion(self) -> Opinion:
        """As it stands, so also while calls run."""
        is_running, answers = self.is_running, self._answers.copy()
        dropped = sum(count for _, count in answers.values())
        cut_short = [digest for digest in self.digests if digest.left_out and digest.chapter.number in answers]
        return Opinion(
            self.command.text,
            now(),
            len(self.digests),
            len(answers),
            tuple(each for _, (concerns, _) in sorted((self._old_answers | answers).items()) for each in concerns),
            dropped,
            sum(digest.left_out for digest in cut_short),
            tuple(self._problems(dropped, cut_short, is_running=is_running)),
        )

    def _ask(self, digest: Digest) -> None:
        if self._cancelled.is_set() or (len(self._failures) >= _MOST_FAILURES and not self._has_worked):
            return
        try:
            items = items_in(call(self.command, digest.prompt, self._config.timeout, self._cancelled), digest.prompt)
        except Cancelled:
            return
        except NoAnswer as failure:
            self._failures[digest.chapter.number] = failure
        except OSError as error:
            self._failures[digest.chapter.number] = NoAnswer(f"could not be run: {error.strerror}")
        else:
            self._has_worked = True
            cache.keep(self.command, digest.substance, items)
            self._take(digest, items)

    def _take(self, digest: Digest, items: list[object]) -> None:
        self._answers[digest.chapter.number] = checked(items, digest, self.command.text, self._review.audit.masker)

    def _problems(self, dropped: int, cut_short: list[Digest], *, is_running: bool) -> Iterator[str]:
        if not self.digests:
            yield f"No second opinion was asked for: {why_none(self._review.audit)}."
        yield from self._failed()
        unasked = [each.chapter.number for each in self.unanswered if each.chapter.number not in self._failures]
        if unasked and not is_running:
            reason = "it was cancelled" if self._cancelled.is_set() else "the first calls all failed"
            yield _no_opinion_on(unasked, reason)
        if dropped:
            yield f"Dropped {count_of(dropped, 'concern')} that did not quote a step under review, or the request."
        for digest in cut_short:
            steps = count_of(digest.left_out, "step")
            yield f"The model did not see {steps} of request {digest.chapter.number}, which was too long."

    def _failed(self) -> Iterator[str]:
        """Yields one sentence for each cause."""
        alike: dict[str, dict[int, NoAnswer]] = defaultdict(dict)
        for number, failure in sorted(self._failures.copy().items()):
            alike[failure.cause][number] = failure
        for cause, failures in alike.items():
            detail = self._review.audit.masker.quote(next(iter(failures.values())).detail)
            sentence = _no_opinion_on(list(failures), f"`{self.command.text}` {cause}")
            yield one_line(f"{sentence} It said: {detail}" if detail else sentence)


def _no_opinion_on(numbers: list[int], reason: str) -> str:
    return f"No second opinion on {numbers_named('request', numbers, _NUMBERS_NAMED)}: {reason}."
