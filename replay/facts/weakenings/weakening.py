"""One way in which a check now catches less."""

from enum import Enum
from typing import NamedTuple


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

    @property
    def subject(self) -> str:
        return self.name or self.path.rpartition("/")[2]
