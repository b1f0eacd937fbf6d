import pytest

from replay.audit.profile.figures import Unit
from replay.history.stats.estimates import Estimate, estimate


def test_a_skewed_figure_has_its_median_between_order_statistics():
    assert estimate([*range(1, 20), 10_000], Unit.RATIO) == Estimate(10.5, 20, 6, 15)
    assert estimate([1, 2, 3, 4, 5, 6], Unit.TOKENS) == Estimate(3.5, 6, 1, 6)


def test_a_share_has_wilsons_interval():
    assert estimate([1] * 8 + [0] * 2, Unit.SHARE) == pytest.approx((0.8, 10, 0.490, 0.943), abs=0.001)


def test_a_count_has_students_interval():
    assert estimate([2, 4, 4, 4, 5, 5, 7, 9], Unit.COUNT) == pytest.approx((5, 8, 3.213, 6.787), abs=0.01)


def test_few_sessions_have_no_interval_and_none_have_no_value():
    assert estimate([1, 0, 1], Unit.COUNT) == Estimate(2 / 3, 3)
    assert estimate([], Unit.COUNT) is None
