"""Finds where a series moves to a new level. It goes by ranks, so no single session can make or hide a shift."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from math import exp, inf, log, pi, sqrt
from typing import NamedTuple

FEWEST_A_SIDE = 8
# How much worse a split may fit, as a fall in its squared score, and still be where the shift is.
_LEEWAY = 7.0


class Shift(NamedTuple):
    # The chance of as strong a split anywhere in a series that did not change.
    p: float
    # How many values come before it: the best fit first, then those that fit nearly as well.
    splits: list[int]
    rose: bool


def find_shift(values: Sequence[float]) -> Shift | None:
    """None if the series is too short to tell."""
    count = len(values)
    if count < 2 * FEWEST_A_SIDE:
        return None
    ranks = _centred_ranks(values)
    sums, squares = [0.0, *accumulate(ranks)], [0.0, *accumulate(rank * rank for rank in ranks)]
    scores = {at: _score(at, count, sums, squares) for at in range(FEWEST_A_SIDE, count - FEWEST_A_SIDE + 1)}
    best = max(scores.values())
    splits = sorted((at for at in scores if scores[at] >= best - _LEEWAY), key=lambda at: -scores[at])
    return Shift(_chance(sqrt(best), count), splits, sums[splits[0]] < 0)


def _centred_ranks(values: Sequence[float]) -> list[float]:
    rank_of, below = {}, 0
    for value, ties in groupby(sorted(values)):
        count = len(list(ties))
        rank_of[value] = below + (count - len(values)) / 2
        below += count
    return [rank_of[value] for value in values]


def _score(left: int, count: int, sums: list[float], squares: list[float]) -> float:
    """The square of Mann and Whitney's z, or of Welch's t on the ranks if that is less.

    The first alone takes a few rare events that happen to fall together for a shift.
    """
    right, total = count - left, sums[left]
    if not total:
        return 0.0
    pooled = total * total * count * (count - 1) / (left * right * squares[-1])
    sides = ((left, squares[left]), (right, squares[-1] - squares[left]))
    error = sum((square - total * total / size) / (size - 1) / size for size, square in sides)
    return min(pooled, (total / left + total / right) ** 2 / error if error > 0 else inf)


def _chance(z: float, count: int) -> float:
    """Miller and Siegmund's approximation for the largest score over all splits."""
    if z <= 1:
        return 1.0
    density = exp(-z * z / 2) / sqrt(2 * pi)
    span = 2 * log((count - FEWEST_A_SIDE) / FEWEST_A_SIDE)
    return min(1.0, density * ((z - 1 / z) * span + 4 / z))
