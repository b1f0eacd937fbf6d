import pytest

from replay.sample_sessions.scratch import set_up
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.schemas import assert_valid_report
from tests.support.stories import Story


@pytest.fixture
def signed(tmp_path, monkeypatch):
    """The demo's log, and the record that asks for changes to it."""
    request = set_up("auth-refactor", tmp_path)
    monkeypatch.chdir(request.repo)
    log = request.logs[0]
    replay("note", log, "--finding", report(log)["findings"][0]["id"], "--decision", "fix", "-m", "Take it out.")
    assert replay("sign", log, "--verdict", "request-changes", "-m", "Too much on the side.").code == 0
    return log, next((request.repo / ".replay" / "audits").glob("*.json"))


def test_the_verdict_leads(signed):
    title, verdict = replay("export", signed[0]).out.split("\n\n")[:2]
    assert title == "## Session audit: changes requested"
    assert verdict.startswith("> **Changes requested by Reviewer on ")
    assert verdict.endswith("(unsigned, by a script)**: Too much on the side.")


def test_a_record_gives_the_same_review_without_its_log(signed):
    log, record = signed
    from_log, from_record = report(log), assert_valid_report(report(record))
    for field in ("base", "head", "headline", "sign_off", "findings", "ledger", "one_way_doors", "files"):
        assert from_record[field] == from_log[field], field
    assert replay("audit", record).out == replay("audit", log).out
    assert replay("audit", record, "--format", "sarif").out == replay("audit", log, "--format", "sarif").out
    before_timeline = [replay("export", each).out.partition("Timeline")[0] for each in signed]
    assert before_timeline[0] == before_timeline[1]
    assert "Reviewer: Take it out." in replay("export", record, "--fix-prompt").out


def test_a_sign_off_that_is_out_of_date_does_not_pass_for_the_verdict(signed, tmp_path):
    (tmp_path / "shop" / "package.json").write_text("{}\n")
    text = replay("export", signed[0]).out
    assert text.startswith("## Session audit: changed since its sign-off")
    assert "**Since then:** 1 changed file" in text


def test_a_file_gets_what_would_be_printed(tmp_path):
    log = Story("Répare le panier.").say("Fait.").save()
    assert replay("export", log, "-o", tmp_path / "audit.md")[:2] == (0, "")
    assert (tmp_path / "audit.md").read_text("utf-8") == replay("export", log).out
    assert [path.name for path in tmp_path.iterdir()] == ["audit.md"]


@pytest.mark.parametrize("command", ["export", "pack"])
def test_the_output_never_replaces_the_log(command, tmp_path):
    story = Story().say("Done.")
    log = story.save()
    assert "is one of the files being read" in replay(command, story.id, "-o", log).err
    assert log.read_bytes() == story.lines()
    assert "could not be written" in replay(command, log, "-o", tmp_path / "missing" / "out").err


def test_a_fix_prompt_with_nothing_to_fix_says_so():
    code, out, err = replay("export", Story().say("Done.").save(), "--fix-prompt")
    assert (code, out) == (2, "")
    assert "Nothing is marked as needing a fix" in err


def test_after_a_sign_off_the_text_report_lists_what_is_new(tmp_path):
    repo = Repo(tmp_path / "shop").branch()
    story = Story("Hello.").run("git push --force origin main").say("Hello.")
    where = [story.save(), "--repo", repo.path]
    earlier = [finding["id"] for finding in report(*where)["findings"]]
    for finding in earlier:
        replay("note", *where, "--finding", finding, "--decision", "accept", "-m", "Agreed.")
    assert replay("sign", *where, "--verdict", "approve").code == 0
    story.prompt("Hello again.").run("psql -c 'DROP TABLE users'").say("Hello.").save()
    text = replay("audit", *where).out
    assert "1 new action" in text and "DROP TABLE users" in text and "already decided" in text
    assert earlier[0] not in text
    assert earlier[0] in replay("audit", *where, "--all").out


@pytest.mark.parametrize("flag", ["--full", "--fix-prompt"])
def test_a_review_takes_no_flag_that_is_for_text(flag):
    code, out, err = replay("export", Story().say("Done.").save(), "--format", "github-review", flag)
    assert (code, out) == (2, "")
    assert f"{flag} does not go with --format github-review" in err


def test_markdown_is_the_default_format(signed):
    assert replay("export", signed[0], "--format", "markdown") == replay("export", signed[0])
