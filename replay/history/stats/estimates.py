"""A figure's typical value over sessions, with a 95% interval."""

from collections.abc import Iterable
from math import ceil, sqrt
from operator import mul
from typing import NamedTuple

from replay.audit.profile.figures import Figure, Unit
from replay.history.sessions import PastSession

_Z = 1.96
# With fewer, even the lowest and highest values miss the median more than once in twenty.
FEWEST_FOR_INTERVAL = 6


class Estimate(NamedTuple):
    value: float
    # The sessions that have the figure.
    sessions: int
    low: float | None = None
    high: float | None = None


def values_of(figure: Figure, sessions: Iterable[PastSession]) -> list[float]:
    key = figure.key
    return [value for session in sessions if (value := session.figures[key]) is not None]


def estimate(values: list[float], unit: Unit) -> Estimate | None:
    """The median of a skewed figure, and the mean of any other."""
    count = len(values)
    if not count:
        return None
    if unit.is_skewed:
        return _median(sorted(values))
    mean = sum(values) / count
    if count < FEWEST_FOR_INTERVAL:
        return Estimate(mean, count)
    if unit is Unit.SHARE:
        return Estimate(mean, count, *wilson(mean, count))
    variance = max(0.0, sum(map(mul, values, values)) - count * mean * mean) / (count - 1)
    # Student's t, by the first terms of its expansion.
    t = _Z + 2.37 / (count - 1) + 2.82 / (count - 1) ** 2
    margin = t * sqrt(variance / count)
    return Estimate(mean, count, max(0.0, mean - margin), mean + margin)


def wilson(share: float, count: int) -> tuple[float, float]:
    """Made for yes or no. A session's share varies no more than that does, so for those it errs on the wide side."""
    spread = _Z * _Z / count
    middle, margin = share + spread / 2, sqrt(spread * (share * (1 - share) + spread / 4))
    return max(0.0, (middle - margin) / (1 + spread)), min(1.0, (middle + margin) / (1 + spread))


def _median(ordered: list[float]) -> Estimate:
    count = len(ordered)
    median = (ordered[count // 2] + ordered[(count - 1) // 2]) / 2
    if count < FEWEST_FOR_INTERVAL:
        return Estimate(median, count)
    outside = max(0, count - ceil((count + 1 + _Z * sqrt(count)) / 2))
    return Estimate(median, count, ordered[outside], ordered[-1 - outside])
