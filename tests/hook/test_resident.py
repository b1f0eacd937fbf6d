import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from replay.hook import resident
from replay.hook.responding import respond
from tests.support.hooks import WIPE, decision, payload, story_in

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no resident process")


@pytest.fixture(autouse=True)
def with_a_resident(in_this_process, monkeypatch):
    monkeypatch.delenv("REPLAY_HOOK_ONE_SHOT")


@pytest.fixture
def runtime(monkeypatch):
    """Removing it ends the processes that listen there."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


def hook(given):
    return subprocess.run([sys.executable, "-m", "replay", "hook"], input=given, capture_output=True, check=True).stdout


@needs_fork
def test_one_process_serves_a_session_and_forgets_calls_that_never_ran(repo, runtime):
    story = story_in(repo)
    assert hook(payload(story).replace(b"PreToolUse", b"UserPromptSubmit")) == b""
    assert len(list(runtime.glob("*/*"))) == 1
    replies = [hook(payload(story, command)) for command in (WIPE, "ls", WIPE)]
    story.say("Shall I drop the orders table?").prompt("Yes")
    replies.append(hook(payload(story, WIPE)))
    assert len(list(runtime.glob("*/*"))) == 1
    assert list(map(decision, replies)) == ["ask", None, "ask", None]
    assert replies[0] == replies[2]


@pytest.mark.parametrize(("module", "name"), [(os, "fork"), (os, "getuid"), (socket, "AF_UNIX")])
def test_where_there_can_be_no_such_process_the_call_is_still_judged(repo, runtime, monkeypatch, module, name):
    monkeypatch.delattr(module, name, raising=False)
    story = story_in(repo)
    assert respond(payload(story).replace(b"PreToolUse", b"UserPromptSubmit")) == b""
    assert decision(respond(payload(story, WIPE))) == "ask"
    assert not list(runtime.iterdir())


@needs_fork
def test_a_folder_too_deep_for_a_socket_on_macos_is_passed_over(runtime, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime / ("d" * 80)))
    monkeypatch.setenv("TMPDIR", str(runtime))
    assert Path(resident._address({"session_id": "s"})).parent.parent == runtime


@needs_fork
def test_a_folder_that_others_can_enter_is_not_used(repo, runtime):
    folder = runtime / f"replay-hook-{os.getuid()}"
    folder.mkdir()
    folder.chmod(0o777)
    assert decision(hook(payload(story_in(repo), WIPE))) == "ask"
    assert not list(folder.iterdir())
