import json

import pytest

from replay.cli.main import main
from tests.support.repos import Repo

THEIRS = {"permissions": {"deny": ["Bash(rm:*)"]}, "hooks": {"PreToolUse": [{"hooks": [{"command": "lint é"}]}]}}


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Repo(tmp_path)


@pytest.mark.parametrize("saved", [json.dumps(THEIRS), "\ufeff" + json.dumps(THEIRS, indent=4).replace("\n", "\r\n")])
def test_install_keeps_what_is_there_and_uninstall_restores_it(repo, saved):
    path = repo.write({".claude/settings.json": saved}).path / ".claude/settings.json"
    assert main(["hook", "install"]) == 0
    once = path.read_bytes()
    assert main(["hook", "install"]) == 0
    assert path.read_bytes() == once
    theirs, ours = json.loads(once)["hooks"]["PreToolUse"]
    assert theirs == THEIRS["hooks"]["PreToolUse"][0]
    assert ours["hooks"][0]["command"].endswith("replay hook")
    assert (repo.path / ".codex/hooks.json").exists()

    assert main(["hook", "uninstall"]) == main(["hook", "uninstall"]) == 0
    assert json.loads(path.read_bytes()) == THEIRS
    assert not (repo.path / ".codex/hooks.json").exists()


@pytest.mark.parametrize(("saved", "cause"), [("{", "not valid JSON"), ('{"hooks": []}', "not a list of hook groups")])
def test_settings_that_cannot_be_read_are_left_alone(repo, saved, cause, capsys):
    repo.write({".codex/hooks.json": saved})
    assert main(["hook", "install", "--agent", "codex"]) == 2
    assert cause in capsys.readouterr().err
    assert (repo.path / ".codex/hooks.json").read_text() == saved


def test_an_agent_cannot_uninstall_it(repo, monkeypatch):
    main(["hook", "install"])
    monkeypatch.setenv("CLAUDECODE", "1")
    assert main(["hook", "uninstall"]) == 1
    assert (repo.path / ".claude/settings.json").exists()
