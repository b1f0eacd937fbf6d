import pytest

from replay.review.task_types import infer_task_type


@pytest.mark.parametrize(
    ("task", "changed", "expected"),
    [
        ("Refactor the auth module and fix the names", ["a.py"], "refactor"),
        ("The export crashes on empty input", ["a.py"], "fix"),
        ("Add unit tests for the cart", ["a.py", "tests/test_a.py"], "tests"),
        ("Add a prefix option", ["a.py"], "feature"),
        ("Fix the flaky test", ["tests/test_a.py"], "fix"),
        ("Cover the cart", ["tests/test_a.py"], "tests"),
        ("Fix the typo", ["README.md"], "docs"),
        ("What does this do?", [], "other"),
    ],
)
def test_infers(task, changed, expected):
    assert infer_task_type(task, changed) == expected
