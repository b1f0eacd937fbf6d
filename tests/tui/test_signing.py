import subprocess

from replay.audit.request import Request
from replay.review.record import Record
from replay.review.records.reopening import open_record
from tests.support.signoffs import make_key
from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import CONFIG_EDIT, LAST, shop_story

ACCEPT_ALL = "yyy"


def records(repo):
    return [Record.parse(path.name, path.read_bytes()) for path in repo.path.glob(".replay/audits/*.json")]


def test_a_refused_approval_lists_what_is_open_and_leads_to_it(screen, repo):
    screen.press("y", "S", "a")
    assert "2 findings undecided" in screen.text
    assert "medium undeclared Turns debug on" in screen.text
    assert screen.press("enter").state.step.number == CONFIG_EDIT
    assert not records(repo)


def test_nothing_is_written_until_the_preview_is_confirmed(screen, repo):
    screen.press(*ACCEPT_ALL, "S", "a").answer("Looks right")
    assert "Looks right" in screen.text
    screen.press("enter")
    assert not records(repo)
    screen.press("S")
    [record] = records(repo)
    assert (record.verdict, record.message, record.scripted) == ("approve", "Looks right", False)
    assert record.name in screen.state.parting[0]
    assert screen.press("c").app.clipboard == screen.state.parting[-1].strip()
    assert screen.lines[0].endswith("approved")


def test_backing_out_of_the_preview_keeps_the_message(screen):
    screen.press("S", "r").answer("Start again").press("escape", "S", "r")
    assert "Start again" in screen.text


def test_struck_text_stays_out_of_the_record(screen, repo):
    screen.press("S", "c").answer("").press("x").press("ctrl+u")
    assert "does not hold that text" in screen.answer("giraffe").text
    assert "Never delete [struck]." in screen.press("ctrl+u").answer("data").text
    assert "Never delete data." in screen.press("u", "enter").text
    screen.press("x").press("ctrl+u").answer("private notes").press("S")
    assert "private notes" not in records(repo)[0].text


def test_a_damaged_log_has_to_be_acknowledged(shop, story, repo, monkeypatch):
    first, rest = story.lines().split(b"\n", 1)
    monkeypatch.setattr(story, "lines", lambda: first + b'\n{"type": "assist\n' + rest)
    with reviewing(shop()) as screen:
        assert "Acknowledge" in screen.press(*ACCEPT_ALL, "S", "a").text
        screen.press("a").answer("").press("S")
    assert [notice.get("acknowledged_by") for notice in records(repo)[0].predicate["notices"]] == ["Reviewer"]


def test_signs_with_a_key(shop, repo, tmp_path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key"], check=True)
    with reviewing(shop(), key=tmp_path / "key") as screen:
        screen.press("S", "r").answer("").press("S")
    assert (repo.path / f"{records(repo)[0].path}.sig").read_text().startswith("-----BEGIN SSH SIGNATURE")


def test_with_no_repository_it_says_why_it_cannot():
    with reviewing(audit_of(shop_story())) as screen:
        assert "repository" in screen.press("S").lines[-1]


def test_a_record_opens_with_no_log(shop, story, repo):
    with reviewing(shop()) as screen:
        screen.press("f").answer("Restore it").press("S", "c").answer("Not yet").press("S")
    story.save().unlink()
    with reviewing(open_record(Request((str(repo.path / records(repo)[0].path),)))) as screen:
        assert "changes requested by Reviewer" in screen.text
        assert "“Not yet”" in screen.text
        assert "needs a fix, by Reviewer: Restore it" in screen.press("4", "home").text
        assert "item.price * item.count" in screen.press("2").text


def test_after_a_sign_off_the_brief_leads_to_new_steps(shop, story):
    with reviewing(shop()) as screen:
        screen.press(*ACCEPT_ALL, "S", "a").answer("").press("S")
    story.prompt("One more thing.").run("ls")
    with reviewing(shop()) as screen:
        assert "Since then: 1 new action" in screen.text
        screen.click("Since then").press("enter").until(lambda: not screen.state.outline.searching)
        assert [step.number for step in screen.state.outline.rows] == [LAST + 1, LAST + 2]
        assert "new since sign-off · decided 3 of 3" in screen.lines[0]


def test_a_second_reviewer_signs_off_from_the_record(shop, repo):
    with reviewing(shop(), reviewers=("First",)) as screen:
        screen.press(*ACCEPT_ALL, "S", "a").answer("").press("S")
    record = open_record(Request((str(repo.path / records(repo)[0].path),)))
    with reviewing(record, reviewers=("Second",)) as screen:
        screen.press("S", "a").answer("").press("S")
    assert sorted(record.reviewers for record in records(repo)) == [["First"], ["Second"]]


def test_the_record_is_committed_alone_and_with_no_hook_run(screen, repo):
    hook = repo.path / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\ntouch ran\n")
    hook.chmod(0o755)
    repo.write({"staged.txt": "x\n"}).git("add", "staged.txt")
    screen.press("S", "r").answer("").press("S", "C")
    [record] = records(repo)
    assert repo.git("show", "--name-only", "--format=").split() == [".replay/.gitattributes", record.path]
    assert repo.git("status", "--porcelain", "staged.txt", "ran") == "A  staged.txt"
    assert screen.state.parting[1:] == [
        f"Committed the record as {repo.git('rev-parse', '--short=8', 'HEAD')}. Share it with: git push"
    ]


def test_no_commit_is_offered_on_another_branch(screen, repo):
    screen.press("S", "r").answer("")
    repo.git("checkout", "-q", "-b", "other")
    assert "commit it " not in screen.press("S").lines[-2]
    head = repo.git("rev-parse", "HEAD")
    screen.press("C")
    assert repo.git("rev-parse", "HEAD") == head


def test_a_key_is_chosen_in_the_preview(screen, repo, home):
    (home / ".ssh").mkdir()
    key = make_key(".ssh/review")
    screen.press("S", "r").answer("").press("K", "f")
    assert "is not an SSH key" in screen.press("ctrl+u").answer("~/.gitconfig").text
    assert screen.state.key is None
    screen.press("escape", "K", "enter")
    assert screen.state.key == key
    screen.press("S")
    assert len(list(repo.path.glob(".replay/audits/*.sig"))) == 1
