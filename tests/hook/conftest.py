import shutil

import pytest

from tests.support.repos import Repo


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setenv("REPLAY_HOOK_ONE_SHOT", "1")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"package.json": '{\n  "dependencies": {\n    "a": "1"\n  }\n}\n'})


@pytest.fixture(autouse=True)
def on_path(monkeypatch):
    """Returns a function that says whether `replay` is on PATH. At first it is."""
    which = shutil.which

    def put(is_there):
        found = "replay" if is_there else None
        monkeypatch.setattr(shutil, "which", lambda name: found if name == "replay" else which(name))

    put(True)
    return put
