"""`replay live` with no terminal: a line for each step and finding as it comes."""

import threading
from collections.abc import Iterator
from typing import TextIO

from replay.audit.audit import Audit
from replay.live.pins import Pins
from replay.live.watch import Watch
from replay.session.steps import Action, Marker, Speech, Step, Voice
from replay.text.sanitising import one_line


def print_lines(watch: Watch, out: TextIO) -> None:
    """Until a pipe closes; a file may always grow."""
    changed, printer = threading.Event(), _Printer(watch)
    watch.start(changed.set)
    try:
        ended = False
        while not ended:
            changed.clear()
            ended = bool(watch.follower and watch.follower.has_ended)
            if watch.error:
                raise watch.error
            out.writelines(f"{one_line(line)}\n" for line in printer.news())
            out.flush()
            watch.drawn.set()
            changed.wait(0 if ended else None)
    finally:
        watch.stop()


class _Printer:
    def __init__(self, watch: Watch) -> None:
        self._watch, self._pins = watch, Pins()
        self._state = self._refusal = ""
        self._log: object = None
        self._printed = 0

    def news(self) -> Iterator[str]:
        follower, audit = self._watch.follower, self._watch.audit
        state = (follower.problem or f"Following {follower.path}") if follower else "Waiting for a session to start."
        if state != self._state:
            self._state = state
            yield state
        if (refusal := self._watch.refusal) not in ("", self._refusal):
            self._refusal = refusal
            yield f"Not followed: {refusal}"
        if not (follower and audit):
            return
        if self._log != (follower, follower.rewrites):
            self._log, self._printed = (follower, follower.rewrites), 0
        steps = audit.timeline.steps[self._printed :]
        self._printed += len(steps)
        yield from (f"{step.number}: {line}" for step in steps if (line := _gist(audit, step)))
        for finding in self._pins.news(audit.findings):
            where = f" at step {finding.steps[-1].number}" if finding.steps else ""
            provisional = " (provisional)" if finding.provisional else ""
            yield f"{finding.severity.upper()} {finding.rule}{where}{provisional}: {finding.message}"


def _gist(audit: Audit, step: Step) -> str:
    if isinstance(step, Action):
        verb = "user ran" if step.by_user else step.verb
        return f"{verb} {audit.masker.quote(step.target)}"
    if isinstance(step, Speech) and step.voice in (Voice.USER, Voice.AGENT):
        return f"{step.voice} {audit.masker.quote(step.text)}"
    return f"{step.milestone} {audit.masker.quote(step.text)}" if isinstance(step, Marker) else ""
