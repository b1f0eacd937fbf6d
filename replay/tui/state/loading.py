"""Loads an audit on a thread of its own."""

import gc
import sys
import threading
from collections.abc import Callable

from replay.audit.audit import Audit

# How long the first steps may take to be drawn before loading goes on regardless.
_FIRST_FRAME_SECONDS = 1.0
# The screen waits this long for the interpreter after each of its many system calls.
_SWITCH_SECONDS = 0.0005


class Loader:
    """On that thread, `changed` is called after the first steps and at the end, and `prepare` just before the end."""

    def __init__(self, audit: Audit, prepare: Callable[[], object], changed: Callable[[], object]) -> None:
        self._audit, self._prepare, self._changed = audit, prepare, changed
        self.reading, self.done = True, False
        self.error: Exception | None = None
        # Set it once the first steps are drawn: until then loading waits, as it would slow the drawing down.
        self.drawn = threading.Event()
        self._stopped = False

    def start(self) -> None:
        # A daemon, so that quitting never waits for a rule.
        threading.Thread(target=self._run, name="loader", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self.drawn.set()
        gc.unfreeze()

    def _run(self) -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            self._load()
        except Exception as error:  # raised again on the screen's thread
            self.error = error
        sys.setswitchinterval(usual)
        self.done = True
        if not self._stopped:
            self._changed()

    def _load(self) -> None:
        audit = self._audit
        for batch, _ in enumerate(audit.read()):
            if not batch:
                self._changed()
                self.drawn.wait(_FIRST_FRAME_SECONDS)
            if self._stopped:
                return
            # What has been read is kept, and a collection that went through all of it would hold up a key.
            gc.freeze()
        self.reading = False
        audit.conclude()
        self._prepare()
        gc.freeze()
