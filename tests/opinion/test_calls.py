"""When the command runs, and how."""

import os
import signal
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.cli import replay, report
from tests.support.models import CONCERN, REQUEST, Model, configure, half_done, with_more_requests
from tests.support.repos import Repo


def wait_for(condition):
    while not condition():
        time.sleep(0.02)


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state != "" and not state.startswith("Z")


def test_nothing_is_asked_without_the_flag(model, log, home):
    configure(home, f"command = '{model.command}'")
    document = report(log)
    assert (document["concerns"], document["second_opinion"]) == ([], None)
    assert replay("export", log).code == 0
    assert not model.calls


def test_an_earlier_opinion_is_not_shown_without_the_flag(model, log):
    report(log, *model.raises(CONCERN).flag)
    assert report(log)["concerns"] == []
    assert "opinion" not in replay("export", log).out


def test_an_audit_does_not_import_it(log):
    code = "import sys; from replay.cli.main import main; main(sys.argv[1:]); sys.exit('replay.opinion' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "audit", log], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "retry" in done.stdout


def test_a_repository_cannot_name_the_command(model, log, tmp_path):
    repo = Repo(tmp_path / "repo", {".replay/config.toml": f"[second_opinion]\ncommand = '{model.command}'\n"})
    assert "second_opinion" in replay("audit", log, "--repo", repo.path).err
    assert not model.calls


def test_a_program_in_the_current_folder_is_not_found_by_name(log, tmp_path, monkeypatch):
    planted = Model(tmp_path / "checkout", "some-model")
    monkeypatch.chdir(planted.folder)
    monkeypatch.setenv("PATH", f".::{os.environ['PATH']}")
    assert "was not found" in replay("audit", log, "--second-opinion", "some-model").err
    assert not planted.calls


def test_it_runs_in_an_empty_folder_that_is_then_removed(model, log):
    report(log, *model.flag)
    (call,) = model.calls
    assert call["files"] == []
    assert call["env"]["PWD"] == call["cwd"]
    assert not Path(call["cwd"]).exists()


def test_files_that_the_flag_names_are_found_from_there(model, log, monkeypatch):
    monkeypatch.chdir(model.folder)
    (model.folder / "run").touch()
    (model.folder / "gpt-4.1").touch()
    report(log, "--second-opinion", "./model run gpt-4.1 behaviour.py 'two words' $HOME")
    assert model.calls[0]["argv"] == ["run", "gpt-4.1", str(model.folder / "behaviour.py"), "two words", "$HOME"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        (["--second-opinion", " "], "is empty"),
        (["--second-opinion", "llm 'x"], "No closing quotation"),
        (["--second-opinion", "llm | jq ."], "No shell reads"),
        (["--second-opinion", "claude --allowedTools Bash"], "takes only --model"),
        (["--second-opinion", "codex -m --yolo"], "takes only --model"),
        (["--ask-again"], "goes with --second-opinion"),
        (["--second-opinion", "llm", "--fix-prompt"], "Leave out --second-opinion"),
    ],
)
def test_a_slip_in_the_command_line_is_an_error(log, arguments, error):
    outcome = replay("export", log, *arguments)
    assert outcome.code == 2
    assert error in outcome.err


@pytest.mark.parametrize("command", ["audit", "export"])
def test_the_prompts_can_be_printed_without_sending(model, log, command):
    printed = replay(command, log, "--print-prompts", *model.flag).out
    assert not model.calls
    assert printed == replay(command, log, "--print-prompts").out
    report(log, *model.flag)
    assert printed.partition("\n")[2] == model.calls[0]["prompt"]


def test_a_re_review_asks_only_about_what_is_new(model):
    story = with_more_requests(half_done(), 1)
    first = report(story.save(), *model.raises(CONCERN).flag)
    assert report(story.save(), *model.flag)["concerns"] == first["concerns"] != []
    assert len(model.calls) == 2

    story.prompt("Put a docstring at the top of upload.py.")
    story.edit("upload.py", "def upload", '"""Uploads."""\ndef upload').say("Added it.")
    assert len(report(story.save(), *model.flag)["concerns"]) == 1
    assert len(model.calls) == 3
    assert "Put a docstring" in model.calls[-1]["prompt"]


def test_the_cache_is_by_command_and_can_be_passed_over(model, log):
    report(log, *model.flag)
    report(log, "--second-opinion", f"{model.command} --large")
    assert len(report(log, *model.raises(CONCERN).flag, "--ask-again")["concerns"]) == 1
    assert len(report(log, *model.flag)["concerns"]) == 1
    assert len(model.calls) == 3


def test_asking_again_in_vain_loses_no_concern(model, log):
    report(log, *model.raises(CONCERN).flag)
    document = report(log, *model.does("sys.exit(1)").flag, "--ask-again")
    assert (len(document["concerns"]), document["second_opinion"]["complete"]) == (1, False)


def test_a_child_that_the_command_leaves_behind_is_stopped(model, log):
    report(log, *model.does("(HERE / 'child').write_text(str(subprocess.Popen(['sleep', '999']).pid))").flag)
    wait_for(lambda: not is_alive((model.folder / "child").read_text()))
    assert len(model.calls) == 1


def test_a_failure_is_not_cached(model, log):
    report(log, *model.prints("Overloaded").flag)
    assert len(report(log, *model.raises(CONCERN).flag)["concerns"]) == 1


def test_a_damaged_cache_is_asked_again(model, log, home):
    report(log, *model.raises(CONCERN).flag)
    (entry,) = (home / ".cache/replay/opinions").iterdir()
    assert entry.stat().st_mode & 0o077 == 0
    entry.write_text("[{")
    assert len(report(log, *model.flag)["concerns"]) == 1


def test_answers_are_shown_though_nothing_can_be_saved(model, log, home):
    (home / ".cache").write_text("")
    (home / ".local").write_text("")
    outcome = replay("audit", log, "--format", "json", *model.raises(CONCERN).flag)
    assert len(outcome.json["concerns"]) == 1
    assert "draft could not be saved" in outcome.err


def test_a_few_calls_run_at_a_time_with_progress(model):
    model.does(
        "mine = HERE / f'running-{os.getpid()}'; mine.touch()\n"
        "while len(list(HERE.glob('call-*'))) < 3: time.sleep(0.02)\n"
        "count = len(list(HERE.glob('running-*'))); mine.unlink()\n"
        "sys.exit(1) if count > 3 else answer()"
    )
    outcome = replay("audit", with_more_requests(half_done(), 6).save(), "--format", "json", *model.flag)
    assert outcome.json["second_opinion"]["answered"] == 7
    assert "about 7 requests" in outcome.err
    assert "7 of 7 done" in outcome.err


def test_it_gives_up_when_the_first_calls_all_fail(model, home):
    configure(home, "calls = 1")
    outcome = replay("audit", with_more_requests(half_done(), 5).save(), *model.does("sys.exit(1)").flag)
    assert len(model.calls) == 3
    assert "requests 1, 2 and 3: the first calls all failed" in outcome.err


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_replay_stops_the_programs_and_keeps_the_answers(model, home, number):
    configure(home, "calls = 1")
    log = with_more_requests(half_done(), 2).save()
    model.does(
        "if 'part0' in work:\n"
        "    child = subprocess.Popen(['sleep', '100'])\n"
        "    (HERE / f'child-{child.pid}').touch(); until('never')\n"
        "answer()"
    )
    code = (
        "import signal, sys; from replay.cli.main import main; signal.signal(signal.SIGHUP, signal.SIG_DFL);"
        "signal.signal(signal.SIGINT, signal.default_int_handler); sys.exit(main())"
    )
    running = subprocess.Popen([sys.executable, "-c", code, "audit", log, *model.flag], stderr=subprocess.DEVNULL)
    wait_for(lambda: list(model.folder.glob("child-*")))
    running.send_signal(number)
    assert running.wait() == (130 if number == signal.SIGINT else -number)
    (child,) = model.folder.glob("child-*")
    wait_for(lambda: not is_alive(child.name.removeprefix("child-")))
    _, stopped = model.calls
    assert not is_alive(stopped["pid"])
    assert not Path(stopped["cwd"]).exists()

    assert report(log, *model.does("answer()").flag)["second_opinion"]["complete"]
    assert len(model.calls) == 4


class TestReadyMadeNames:
    def call_of(self, command, log, tmp_path, monkeypatch):
        program = Model(tmp_path / "bin", command.split()[0])
        monkeypatch.setenv("PATH", f"{program.folder}:{os.environ['PATH']}")
        assert report(log, "--second-opinion", command)["second_opinion"]["complete"]
        (call,) = program.calls
        assert REQUEST in call["prompt"]
        assert call["files"] == []
        return call["argv"], call["env"]

    def test_claude(self, log, tmp_path, monkeypatch):
        argv, environment = self.call_of("claude --model opus", log, tmp_path, monkeypatch)
        values = dict(pairwise(argv))
        assert (values["--tools"], values["--setting-sources"], values["--model"]) == ("", "user", "opus")
        assert values["--settings"] == '{"disableAllHooks":true}'
        assert {"--print", "--no-session-persistence", "--strict-mcp-config"} <= set(argv)
        assert environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"

    def test_codex(self, log, tmp_path, monkeypatch, home):
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text('[mcp_servers.web]\nurl = "x"\n[mcp_servers."a.b"]\ncommand = "y"\n')
        argv, environment = self.call_of("codex", log, tmp_path, monkeypatch)
        assert {"exec", "--ephemeral", "read-only", "shell_tool", "hooks", "code_mode_host", "notify=[]"} <= set(argv)
        assert 'mcp_servers={"a.b"={enabled=false},"web"={enabled=false}}' in argv
        assert environment["CODEX_EXEC_SERVER_URL"] == "none"

    def test_codex_is_not_run_if_its_servers_are_not_known(self, log, home):
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text("[mcp_servers")
        outcome = replay("audit", log, "--second-opinion", "codex")
        assert outcome.code == 0
        assert "was not run: its MCP servers cannot be turned off" in outcome.err
