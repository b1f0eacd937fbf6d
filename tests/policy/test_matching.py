import pytest

from replay.parsers.errors import ReplayError
from replay.policy.matching import path_matches


@pytest.mark.parametrize("path", ["caf\udce9/plans.py", "two\nlines/plans.py"])
def test_a_glob_matches_in_a_folder_of_any_name(path):
    assert [path_matches(path, (glob,)) for glob in ("plans.py", "**/*.py", "*.js")] == [True, True, False]


def test_a_broken_glob_is_named():
    with pytest.raises(ReplayError, match=r"'\[z-a\]' is not a gitignore-style glob"):
        path_matches("a.py", ("docs/", "[z-a]"))
