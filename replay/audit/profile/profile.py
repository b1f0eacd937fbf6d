"""A session's profile. None always means that the log cannot show it, and is never a zero."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple


class Share(NamedTuple):
    part: int
    # Zero when there was nothing to judge.
    whole: int

    @property
    def ratio(self) -> float | None:
        return min(1.0, self.part / self.whole) if self.whole else None


class Profile(NamedTuple):
    """docs/history.md defines each field."""

    completed: bool | None = None
    lost_calls: int | None = None
    actions: int | None = None
    reads: int | None = None
    edits: int | None = None
    file_read: Share | None = None
    tests_read: Share | None = None
    callers_read: Share | None = None
    planning_steps: int | None = None
    plan_done: Share | None = None
    verified: Share | None = None
    first_pass: Share | None = None
    rollbacks: int | None = None
    lines_changed_afterwards: int | None = None
    # By rule.
    findings: dict[str, int] | None = None
    # Step numbers.
    asked: list[int] | None = None
    pushed_back: list[int] | None = None
    tokens: int | None = None
    seconds: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {name: value._asdict() if isinstance(value, Share) else value for name, value in self._asdict().items()}

    @classmethod
    def total(cls, profiles: Sequence["Profile"]) -> "Profile":
        """Of sessions that made one piece of work, which ends as the last of them does."""
        columns = zip(cls._fields, zip(*profiles, strict=True), strict=True)
        fields: dict[str, Any] = {name: None if None in values else _sum(values) for name, values in columns}
        return cls(**fields)._replace(completed=profiles[-1].completed)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Profile":
        """A field that `stored` lacks was not recorded."""
        values: list[Any] = list(map(stored.get, cls._fields))
        for at in _SHARES:
            if share := values[at]:
                values[at] = Share(share["part"], share["whole"])
        return cls._make(values)


def _sum(values: Sequence[Any]) -> object:
    match values[0]:
        case Share():
            return Share(*map(sum, zip(*values, strict=True)))
        case dict():
            return dict(sum(map(Counter, values), Counter[str]()))
        case list():
            return [step for steps in values for step in steps]
    return sum(values)


_SHARES = [
    Profile._fields.index(name) for name in "file_read tests_read callers_read plan_done verified first_pass".split()
]
