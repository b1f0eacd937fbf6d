import json
import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from replay.cli.main import main
from replay.hook.command_line import by_path
from replay.policy.hook_entries import NEVER_FAILING, names_an_installation
from tests.support.hooks import decision

SHELLS = [("sh", "-c"), ("bash", "-c"), ("zsh", "-c"), ("fish", "-c"), ("pwsh", "-Command"), ("powershell", "-Command")]
SIGNING = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "replay sign"}}


@pytest.fixture(params=[shell for shell in SHELLS if shutil.which(shell[0])], ids=lambda shell: shell[0])
def run(request):
    shell = [shutil.which(request.param[0]), request.param[1]]
    return lambda command: subprocess.run([*shell, command], input=json.dumps(SIGNING), capture_output=True, text=True)


def test_a_teammate_who_has_no_replay_is_not_blocked(repo, run, monkeypatch):
    main(["hook", "install", "--repo", str(repo.path), "--end-of-turn"])
    hooks = json.loads((repo.path / ".claude/settings.json").read_text())["hooks"]
    [command] = {groups[0]["hooks"][0]["command"] for groups in hooks.values()}
    others = (folder for folder in os.get_exec_path() if not list(Path(folder).glob("replay*")))
    monkeypatch.setenv("PATH", os.pathsep.join(others))
    done = run(command)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a symbolic link")
@pytest.mark.parametrize("folder", ["plain", "Program Files (x86)", "it's é", "a$b `c"])
def test_an_installation_is_found_under_any_name(tmp_path, run, folder):
    (tmp_path / folder).symlink_to(sys.prefix)
    command = by_path(tmp_path / folder / Path(sys.executable).relative_to(sys.prefix))
    assert names_an_installation(command)
    assert decision(run(command + NEVER_FAILING).stdout) == "deny"


def test_a_windows_path_has_no_backslash_for_bash_and_no_opening_quote_for_powershell():
    command = by_path(PureWindowsPath(r"C:\Program Files\Python311\python.exe"))
    assert command == 'C:/"Program Files"/Python311/python.exe -P -m replay hook'
    assert names_an_installation(command)
