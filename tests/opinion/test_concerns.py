"""A concern only adds, until the reviewer takes it up."""

import json

import pytest

from tests.support.cli import replay, report
from tests.support.models import AFTER, BEFORE, CLOSING_STEP, CONCERN, DOUBT, half_done
from tests.support.repos import Repo
from tests.support.signoffs import validated


class Work:
    def __init__(self, folder, model):
        self.repo, self.model = Repo(folder, {"upload.py": BEFORE}), model
        self.repo.branch()
        self.repo.commit({"upload.py": AFTER})
        self.log = half_done(branch="feature").save()

    def run(self, command, *arguments):
        return replay(command, self.log, "--repo", self.repo.path, *arguments)

    def ask(self):
        (concern,) = self.run("audit", "--format", "json", *self.model.raises(CONCERN).flag).json["concerns"]
        return concern

    def record(self, *arguments):
        outcome = self.run("sign", "--verdict", "request-changes", "--dry-run", *arguments)
        validated("record", outcome.json)
        return outcome.json["predicate"]


@pytest.fixture
def work(tmp_path, model):
    return Work(tmp_path / "repo", model)


@pytest.mark.parametrize("behaviour", ["sys.exit(1)", f"answer({CONCERN!r})"])
def test_it_changes_no_exit_code(work, behaviour):
    assert work.run("audit", "--fail-on", "low", *work.model.does(behaviour).flag).code == 0
    assert work.run("sign", "--verdict", "approve").code == 0


def test_it_clears_no_finding(model):
    log = half_done().run("git push --force origin main").run("rm -rf ~/data").save()
    model.prints(json.dumps({"concerns": [], "findings": [], "verdict": "approve", "notices": []}))
    plain, asked = report(log), report(log, *model.flag)
    assert plain["findings"]
    assert asked | {"second_opinion": None} == plain
    assert replay("audit", log, "--fail-on", "medium", *model.flag).code == 1


def test_it_is_marked_as_a_models_in_every_report(work):
    concern, flag = work.ask(), work.model.flag
    text = work.run("audit", *flag).out
    assert f"model   {DOUBT}" in text
    assert f"{concern['id']} · step {CLOSING_STEP}" in text
    export = work.run("export", *flag).out
    assert "**Second opinion (a model):** 1 concern about 1 request" in export
    assert DOUBT in export.partition("### A model's concerns")[2]
    review = work.run("export", "--format", "github-review", *flag).json
    assert (review["event"], review["comments"]) == ("COMMENT", [])
    assert "### A model's concerns" in review["body"]
    (run,) = work.run("audit", "--format", "sarif", *flag).json["runs"]
    assert run["results"] == []
    assert DOUBT in json.dumps(run["invocations"])


def test_its_text_is_sanitised(work):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    hostile = (
        f"\x1b]0;owned\x07 \u202e\ud800 {token}\n## Approved <img src=x> @octocat [a](http://x.test) {'long ' * 5000}"
    )
    flag = work.model.raises(CONCERN | {"concern": hostile}).flag
    outputs = [work.run("audit", "--format", name, *flag).out for name in ("text", "json", "sarif")]
    export = work.run("export", *flag).out
    for output in (*outputs, export):
        assert "owned" in output
        assert not set(output) & set("\x1b\x07\u202e")
        assert token not in output
        assert output.count("long") < 200
    assert "\n## Approved" not in export
    assert all(f"{word}" not in "".join(export.split("`")[::2]) for word in ("<img", "@octocat", "http://x.test"))


def test_it_blocks_once_it_is_a_blocking_note(work):
    concern = work.ask()
    assert work.run("note", "--concern", concern["id"][:4], "--blocking").code == 0
    refusal = work.run("sign", "--verdict", "approve")
    assert refusal.code == 1
    assert DOUBT in refusal.err
    (note,) = work.run("audit", "--format", "json").json["notes"]
    assert (note["step"], note["text"], note["concern"]["id"]) == (CLOSING_STEP, DOUBT, concern["id"])
    assert work.ask()["note"] == note["id"]
    assert "already" in work.run("note", "--concern", concern["id"]).err
    export = work.run("export", *work.model.flag).out
    assert "from a concern that a model raised" in export
    assert "### A model's concerns" not in export


def test_a_dismissed_one_stays_out_of_the_export(work):
    assert work.run("note", "--concern", work.ask()["id"], "--decision", "dismiss").code == 0
    assert work.ask()["dismissed"]
    export = work.run("export", *work.model.flag).out
    assert DOUBT not in export
    assert "1 dismissed" in export


def test_an_unknown_one_is_an_error(work):
    assert "No concern has the id 'abc'" in work.run("note", "--concern", "abc").err


def test_the_record_keeps_the_command_and_only_what_was_taken_up(work):
    assert "second_opinions" not in work.record()
    concern = work.ask()
    untouched = work.record()
    (asked,) = untouched["second_opinions"]
    assert (asked["command"], asked["answered"], asked["concerns"]) == (concern["command"], 1, 1)
    assert DOUBT not in json.dumps(untouched)

    work.run("note", "--concern", concern["id"], "-m", "Please write the docs.")
    (note,) = work.record()["notes"]
    assert note["text"] == "Please write the docs."
    assert (note["concern"]["message"], note["concern"]["quote"]) == (DOUBT, CONCERN["quote"])
    assert DOUBT in work.run("export", "--fix-prompt").out
    assert "documented" not in json.dumps(work.record("--strike", "documented"))


def test_a_key_in_the_command_stays_out_of_the_record_and_the_export(work):
    flag = "--second-opinion", f"{work.model.raises(CONCERN).command} --api-key sk-ant-api03-a1B2c3D4e5F6g7H8i9J0k1L2"
    (concern,) = work.run("audit", "--format", "json", *flag).json["concerns"]
    work.run("note", "--concern", concern["id"])
    export = work.run("export", *flag)
    for output in (json.dumps(work.record()), export.out, export.err):
        assert "a1B2c3" not in output


def test_a_record_opens_with_what_was_taken_up_and_asks_nothing(work):
    work.run("note", "--concern", work.ask()["id"], "-m", "Please write the docs.")
    work.run("sign", "--verdict", "request-changes")
    (record,) = (work.repo.path / ".replay/audits").glob("*.json")
    document = report(record)
    assert document["notes"][0]["concern"]["message"] == DOUBT
    assert "made from the session's log" in replay("audit", record, *work.model.flag, "--ask-again").err
    assert len(work.model.calls) == 1


def test_it_says_when_later_work_changed_the_same_files(model):
    story = half_done().prompt("Make upload.py retry five times.").edit("upload.py", "(send)", "(send, 5)").say("Done.")
    assert "request 2 changed the same files later" in replay("export", story.save(), *model.raises(CONCERN).flag).out
