import gc
import os

import pytest

from benchmarks.isolation import AGENT_VARIABLES


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A scratch home folder, so that no test sees the real one's logs, drafts, keys or git settings."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith((*AGENT_VARIABLES, "XDG_", "GIT_", "SSH_", "TEXTUAL_THEME", "REPLAY_")) or name.endswith(
            "_COLOR"
        ):
            monkeypatch.delenv(name)
    (folder / ".gitconfig").write_text(
        "[user]\nname = Reviewer\nemail = reviewer@example.com\n[init]\ndefaultBranch = main\n"
    )
    monkeypatch.setenv("HOME", str(folder))
    # Windows looks here for the home folder.
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(autouse=True)
def collecting():
    """Commands keep what they have made from the collector, for the rest of their process."""
    gc.unfreeze()
