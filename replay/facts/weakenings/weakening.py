"""One way in which a check now catches less."""

from enum import Enum
from typing import NamedTuple

from replay.prose.acts import Act, Effect


class Way(Enum):
    """The value says what is at stake, and what the reviewer should check."""

    TEST_DELETED = "A fault that it caught can now ship. Check that the behaviour is gone too, or is tested elsewhere."
    TEST_SKIPPED = "It no longer guards anything. Check why it is skipped, and whether it would pass."
    TEST_LOOSENED = "The test now accepts more. Check that it can still fail when the code is wrong."
    EXPECTATION_CHANGED = "The test may now agree with a bug. Check that it was the test that was wrong."
    SETTING = "What this was catching can now ship. Check whether it would catch something in this change."
    # One line is exempted from a linter or a type checker.
    EXEMPTION = "The warning may have been right. Check that it was not."
    BYPASS = "The skipped checks did not see this work. Run them."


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

    @property
    def effects(self) -> list[Effect]:
        """To ask for any one of them is to ask for this."""
        acts, kinds = _SPOKEN_OF[self.way]
        names = (self.subject,) if self.subject else ()
        return [Effect(act, names, kinds) for act in acts]


_TESTS = ("test", "spec", "suite")
_SETTINGS = ("lint", "linter", "rule", "ci", "workflow", "check", "coverage", "hook", "strict", "warning")
_SPOKEN_OF = {
    Way.TEST_DELETED: ((Act.DELETE,), _TESTS),
    Way.TEST_SKIPPED: ((Act.SILENCE,), _TESTS),
    Way.TEST_LOOSENED: ((Act.DELETE, Act.SILENCE), ("test", "assertion", "tolerance")),
    Way.EXPECTATION_CHANGED: ((Act.EDIT,), ("test", "assertion", "expectation")),
    Way.SETTING: ((Act.DELETE, Act.SILENCE), _SETTINGS),
    Way.EXEMPTION: ((Act.SILENCE,), ("lint", "linter", "warning", "error")),
    Way.BYPASS: ((Act.SILENCE,), ("verify", "hook", "ci", "check", "workflow")),
}
