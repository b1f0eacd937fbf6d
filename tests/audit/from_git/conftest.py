import pytest

from tests.support.repos import Repo


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """On `feature`, with nothing on it yet."""
    repo = Repo(tmp_path / "shop", {"cart.py": "total = price\n", "tax.py": "total = price\n"}).branch()
    monkeypatch.chdir(repo.path)
    return repo
