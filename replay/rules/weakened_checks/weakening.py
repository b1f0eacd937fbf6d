"""One way in which a check now catches less."""

from collections import Counter
from enum import Enum
from typing import NamedTuple

from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines


class Way(Enum):
    """The value says what the reviewer should check."""

    TEST_DELETED = "Check that the behaviour is gone too, or is tested elsewhere."
    TEST_SKIPPED = "Check why it is skipped, and whether it would pass."
    TEST_LOOSENED = "Check that the test can still fail when the code is wrong."
    SETTING = "Check what this was catching, and whether it would catch something in this change."
    # One line is exempted from a linter or a type checker.
    EXEMPTION = "Check that the warning was wrong."
    BYPASS = "Run what was bypassed."


class Weakening(NamedTuple):
    way: Way
    # Empty for a command.
    path: str
    # Log text, unmasked, as are the rest: "deletes the test test_total".
    description: str
    # The test, step or setting, as a person would name it.
    name: str = ""
    # It holds for as long as the file has the one and lacks the other.
    added: str = ""
    removed: str = ""


class Lines(NamedTuple):
    """What a change added and removed, without indentation. Lines that only moved are in neither."""

    added: list[str]
    removed: list[str]

    @classmethod
    def of(cls, change: Change) -> "Lines":
        hunks = change.diff().hunks
        added, removed = (Counter(map(str.strip, signed_lines(hunks, sign))) for sign in "+-")
        # No check is switched off by a line this long, and the patterns need not be quick on one.
        return cls(*([line[:400] for line in side.elements() if line] for side in (added - removed, removed - added)))
