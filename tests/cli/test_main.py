import json
import os
import subprocess
import sys

import pytest

from replay.cli.main import COMMANDS
from tests.support.cli import replay
from tests.support.repos import Repo
from tests.support.signoffs import Shop
from tests.support.stories import Story

PROGRAM = [sys.executable, "-m", "replay"]


def careless():
    return Story("Explain the build.").run("git push --force origin main").say("It uses make.")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_and_is_listed(name):
    assert replay(name, "--help").out.startswith(f"usage: replay {name}")
    assert f"  {name} " in replay("--help").out


def test_a_log_in_place_of_a_command_gets_a_pointer():
    code, _, err = replay("session.jsonl")
    assert code == 2
    assert "replay audit LOG" in err


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "does not exist"), (b"", "is empty"), (b"\0\1\2", "binary"), (b'{"a": 1}\n', "not a session log")],
)
def test_unusable_input_gets_one_line_and_exit_2(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "log.jsonl").write_bytes(content)
    code, out, err = replay("audit", tmp_path / "log.jsonl")
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_findings_fail_a_run_only_when_asked_to(form):
    log = careless().save()
    assert replay("audit", log, "--format", form).code == 0
    assert replay("audit", log, "--format", form, "--fail-on", "high").code == 1


def test_fail_on_takes_that_severity_and_worse():
    log = Story().run("ls", answered=False).save()
    assert [replay("audit", log, "--fail-on", level).code for level in ("low", "medium", "high")] == [1, 0, 0]


def test_a_suppressed_finding_does_not_fail_a_run(tmp_path):
    policy = '[[suppress]]\nrule = "interrupted"\nreason = "our runner always stops it"\n'
    repo, log = Repo(tmp_path, {".replay/config.toml": policy}), Story().run("ls", answered=False).save()
    code, out, _ = replay("audit", log, "--repo", repo.path, "--fail-on", "low")
    assert code == 0
    assert "Policy       .replay/config.toml on main" in out
    assert "Not counted: 1 suppressed by policy" in out
    assert "our runner always stops it" in replay("audit", log, "--repo", repo.path, "--all").out


def test_a_dash_reads_standard_input():
    story = careless()
    done = subprocess.run([*PROGRAM, "audit", "-", "--format", "json"], input=story.lines(), capture_output=True)
    assert [session["id"] for session in json.loads(done.stdout)["sessions"]] == [story.id]


@pytest.mark.parametrize(("options", "code"), [([], 0), (["--fail-on", "high"], 1)])
def test_a_closed_pipe_is_quiet_and_keeps_the_exit_code(options, code):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "audit", careless().save(), *options], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (code, b"")


def test_a_closed_pipe_does_not_make_verify_pass(tmp_path):
    repo = Repo(tmp_path).branch().commit({"a.py": "x\n"})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "verify"], cwd=repo.path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_a_crash_is_not_taken_for_a_finding_and_shows_no_secret(monkeypatch):
    def crash(arguments):
        raise KeyError("\x9b2J ghp_" + "Zq8Lw3Rt7Yx1Vb5Nm9Kc2Hd6Jf4Gs0PaEuTi")

    monkeypatch.setattr("replay.cli.audit.run", crash)
    code, _, err = replay("audit")
    first, *frames = err.splitlines()
    assert (code, first) == (2, r"replay: This is a bug in replay. Please report it: KeyError: '\x9b2J [masked]'")
    assert frames[-1].endswith(" in crash")


def test_text_survives_an_ascii_terminal():
    log = Story("Répare le panier.").say("Fait.").save()
    done = subprocess.run([*PROGRAM, "audit", log], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert b"R?pare le panier." in done.stdout


def test_arguments_that_are_not_utf_8_break_no_command(tmp_path):
    shop, typed = Shop(tmp_path / "shop"), "caf\udce9"
    given = ("--task", typed, "--scope", typed)
    outcomes = [
        *(shop.cli("audit", *given, "--format", form) for form in ("text", "json", "sarif")),
        shop.cli("pack", *given, "-o", tmp_path / f"{typed}.zip"),
        shop.cli("note", "--step", 1, "-m", typed, "--reviewer", typed),
        shop.cli("export", *given),
        shop.cli("sign", *given, "--verdict", "reject", "-m", typed, "--reviewer", typed),
        shop.cli("handoff", "--task", typed, "--format", "json"),
        replay("search", typed, "--repo", shop.path, "--format", "json"),
        replay("why", typed, "--repo", shop.path, "--format", "json"),
        replay("stats", "--repo", shop.path, "--format", "json"),
    ]
    assert [outcome.err for outcome in outcomes if "a bug" in outcome.err or "usage:" in outcome.err] == []


def test_a_closed_standard_output_still_gives_the_exit_code():
    command = [*PROGRAM, "audit", careless().save(), "--fail-on", "high"]
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *command], capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
