import errno
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from replay.parsers.errors import Refused, ReplayError
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import obstacle, preview, sign_off
from tests.support.signoffs import FIXED, Shop, make_key


def test_writes_the_previewed_bytes_and_a_command_that_commits_only_them(shop):
    review = shop.review()
    previewed = preview(review, Verdict.REJECT, "Not yet.")
    assert shop.git("status", "--porcelain") == ""
    done = sign_off(review, previewed)
    assert done.path.read_text() == previewed.record.text
    assert (review.latest.name, review.latest.message) == (done.path.name, "Not yet.")
    shop.write({"staged.py": ""}).git("add", "staged.py")
    subprocess.run(done.commit.command, shell=True, check=True)
    assert shop.git("show", "--name-only", "--format=").split() == [".replay/.gitattributes", done.record.path]


def test_the_command_commits_a_record_that_git_ignores(tmp_path):
    review = (shop := Shop(tmp_path / "shop", {".gitignore": "*.json\n"})).review()
    done = sign_off(review, preview(review, Verdict.REJECT))
    subprocess.run(done.commit.command, shell=True, check=True)
    assert done.record.path in shop.git("ls-files")


def test_approval_waits_for_decisions_fixes_and_acknowledgements(shop):
    shop.story.run("git push --force origin main").say("Done.")
    shop.story.records.insert(2, "damaged")
    review = shop.review()
    assert "undecided" in obstacle(review, Verdict.APPROVE)
    assert obstacle(review, Verdict.REJECT) is None
    findings = review.outstanding.undecided
    review.decide(findings, Choice.FIX)
    assert "needing a fix" in obstacle(review, Verdict.APPROVE)
    review.decide(findings, Choice.ACCEPT)
    with pytest.raises(Refused, match="1 gap in the log not acknowledged"):
        preview(review, Verdict.APPROVE)
    review.acknowledge(review.outstanding.unacknowledged)
    assert preview(review, Verdict.APPROVE).record.predicate["notices"][0]["acknowledged_by"] == "Reviewer"


def test_a_decision_changed_elsewhere_after_the_preview_stops_an_approval(shop):
    shop.story.run("git push --force origin main")
    review, other = shop.review(), shop.review()
    review.decide(review.audit.findings, Choice.ACCEPT)
    previewed = preview(review, Verdict.APPROVE)
    other.decide(other.audit.findings[0], Choice.FIX)
    with pytest.raises(Refused):
        sign_off(review, previewed)


def test_a_work_tree_that_changed_under_the_reviewer_is_not_signed(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False).write({"server.log": "1\n"})
    review = shop.review()
    shop.write({"server.log": "2\n"})
    assert list(preview(review, Verdict.REJECT).record.files) == ["cart.py", "tax.py"]
    shop.write({"cart.py": FIXED + "unseen = 1\n"})
    with pytest.raises(Refused, match=r"cart\.py changed after"):
        preview(review, Verdict.REJECT)


def test_needs_a_repository(shop):
    assert "--repo" in obstacle(Review(shop.story.audit()), Verdict.REJECT)


def test_records_are_no_part_of_the_diff_under_review(shop, first):
    record = shop.sign(key=first, commit=False)
    assert shop.review().audit.diffs.final_paths() == ["cart.py", "tax.py"]
    assert shop.commit().review().audit.diffs.final_paths() == ["cart.py", "tax.py"]
    shop.commit({record.path: record.data + b" "})
    assert record.path in shop.review().audit.diffs.final_paths()


def test_uses_the_ssh_key_that_git_signs_with(shop, first):
    shop.git("config", "user.signingkey", "~/first.pub")
    assert shop.sign().signature is None
    shop.git("config", "gpg.format", "ssh")
    assert shop.sign().signature.startswith(b"-----BEGIN SSH SIGNATURE-----")


def test_uses_a_key_that_only_an_ssh_agent_holds(shop, first, tmp_path_factory, monkeypatch):
    socket = tmp_path_factory.mktemp("a") / "s"
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.PIPE) as agent:
        try:
            while not socket.exists() and agent.poll() is None:
                time.sleep(0.01)
            monkeypatch.setenv("SSH_AUTH_SOCK", str(socket))
            subprocess.run(["ssh-add", "-q", first], check=True)
            first.unlink()
            shop.git("config", "gpg.format", "ssh")
            shop.git("config", "user.signingkey", "key::" + first.with_suffix(".pub").read_text().strip())
            shop.sign()
        finally:
            agent.terminate()
    assert shop.verify()["records"][0]["signer"]["fingerprint"].startswith("SHA256:")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(("typed", "code", "written"), [(b"open sesame\n", 0, 1), (b"wrong\n", 2, 0)])
def test_asks_for_a_passphrase_on_the_terminal(shop, typed, code, written):
    key = make_key("locked", "open sesame")
    command = ["-m", "replay", "sign", shop.story.save(), "--repo", shop.path, "--verdict", "reject", "--key", key]
    child, terminal = pty.fork()
    if not child:
        os.execv(sys.executable, [sys.executable, *map(str, command)])
    shown = b""
    while b"passphrase" not in shown:
        shown += os.read(terminal, 1024)
    os.write(terminal, typed)
    while not (b"Commit it" in shown or b"Nothing was written" in shown):
        shown += os.read(terminal, 1024)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == code
    os.close(terminal)
    assert len([record for record in shop.records if record.signature]) == len(shop.records) == written


@pytest.mark.parametrize(("name", "reason"), [("absent", "does not exist"), (".gitconfig", "is not an SSH key")])
def test_a_bad_key_is_named(shop, name, reason):
    with pytest.raises(ReplayError, match=reason):
        shop.sign(key=Path.home() / name)


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize(("call", "nth"), [("mkdir", 1), ("fsync", 1), ("fsync", 2), ("replace", 1), ("replace", 2)])
def test_a_failed_write_leaves_the_draft_whole_and_no_half_record(shop, first, monkeypatch, call, nth, code):
    review = shop.review()
    review.add_note(review.audit.timeline.step(1), "Keep me.")
    previewed, real, calls = preview(review, Verdict.REJECT, key=first), getattr(os, call), []

    def failing(target, *arguments):
        if isinstance(target, int) or str(shop.path) in str(target):
            calls.append(target)
            if len(calls) == nth:
                raise OSError(code, os.strerror(code))
        return real(target, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(os, call, failing)
        with pytest.raises(ReplayError, match=os.strerror(code)):
            sign_off(review, previewed)
    assert [path for path in (shop.path / ".replay").rglob("*") if path.is_file()] == []
    assert shop.sign("reject").predicate["notes"][0]["text"] == "Keep me."


def test_a_kill_while_writing_leaves_nothing_for_git_to_see(shop):
    assert shop.cli("note", "--step", 1, "-m", "Keep me.").code == 0
    dying = "import os, sys; from replay.cli.main import main; os.fsync = lambda _: os.kill(os.getpid(), 9); main()"
    arguments = ["sign", shop.story.save(), "--repo", shop.path, "--verdict", "reject"]
    assert subprocess.run([sys.executable, "-c", dying, *arguments]).returncode == -signal.SIGKILL
    assert (shop.git("status", "--porcelain"), shop.records) == ("", [])
    assert shop.sign().predicate["notes"][0]["text"] == "Keep me."
    assert shop.verify()["passed"]


def test_does_not_write_through_a_link(shop, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (shop.path / ".replay").symlink_to(elsewhere)
    with pytest.raises(ReplayError, match="symbolic link"):
        shop.sign("reject")
    assert list(elsewhere.iterdir()) == []


@pytest.mark.parametrize(
    "base",
    [{}, {".replay/.gitattributes": "audits/* -text\n"}, {".gitattributes": "* -text\n"}],
    ids=["new", "released", "own"],
)
def test_records_are_marked_as_generated_and_the_mark_needs_no_approval(tmp_path, base):
    shop = Shop(tmp_path / "marked", base)
    record = shop.sign()
    assert shop.git("check-attr", "linguist-generated", "text", "--", record.path).split()[2::3] == ["set", "unset"]
    assert shop.outcome() == (True, {"cart.py": "identical", "tax.py": "identical"})


def test_somebody_elses_attributes_are_left_alone(tmp_path):
    shop = Shop(tmp_path / "marked", {".replay/.gitattributes": "*.toml text\n"})
    shop.sign()
    assert (shop.path / ".replay/.gitattributes").read_text() == "*.toml text\n"


def test_the_commit_leaves_out_a_replaced_record_and_whatever_else_is_in_the_folder(shop):
    first = shop.sign("reject", commit=False)
    shop.write({".replay/audits/notes.txt": "Private\n"})
    review = shop.review()
    done = sign_off(review, preview(review, Verdict.REQUEST_CHANGES))
    done.commit.make()
    assert shop.git("ls-files", ".replay/audits").split() == [done.record.path]
    assert f"This replaces {first.name}, which was never committed" in done.warnings[-1]


def test_the_commit_takes_along_another_reviewers_record_that_still_stands(shop):
    first = shop.sign("approve", "First", commit=False)
    review = shop.review("Second")
    done = sign_off(review, preview(review, Verdict.APPROVE))
    done.commit.make()
    assert set(shop.git("ls-files", ".replay/audits").split()) == {first.path, done.record.path}
