"""An author and a colleague, each with a home and a clone of their own, and a bare remote between them."""

import os
import subprocess
from contextlib import chdir, contextmanager
from unittest.mock import patch

import pytest

from tests.support.checkpoints import (
    FIRST,
    NEW,
    OLD,
    checkpoint,
    fixing,
    naming,
    own_ref,
    session_files,
    store,
    written,
)
from tests.support.cli import replay, report
from tests.support.repos import Repo
from tests.support.signoffs import listed, make_key, validated

FIXED = "total = round(price * quantity + shipping, 2)\n"


class Person(Repo):
    def __init__(self, name, folder, remote):
        self.home, self.path = folder / name, folder / name / "shop"
        self.home.mkdir()
        (self.home / ".gitconfig").write_text(f"[user]\nname = {name}\nemail = {name}@example.com\n")
        subprocess.run(["git", "clone", "-q", "--no-local", remote, self.path], check=True)

    @contextmanager
    def at_work(self):
        with patch.dict(os.environ, HOME=str(self.home)), chdir(self.path):
            yield self


def run_printed(text, start):
    """Runs the one command in replay's output that starts so."""
    [command] = [line[line.index(start) :].partition(" && replay")[0] for line in text.splitlines() if start in line]
    subprocess.run(command, shell=True, check=True, capture_output=True)


def sign_and_push(person, verdict, *options):
    outcome = replay("sign", "--verdict", verdict, *options)
    assert outcome.code == 0, outcome.err
    run_printed(outcome.out, "git add")
    person.git("push", "-q")


@pytest.fixture
def key():
    return make_key("colleague")


@pytest.fixture
def team(tmp_path, key):
    settings = {".replay/config.toml": "[signoff]\nrequire_signature = true\n", ".replay/allowed_signers": listed(key)}
    first = Repo(tmp_path / "first", {"cart.py": OLD, "tax.py": OLD, **settings})
    first.git("clone", "-q", "--bare", ".", str(remote := tmp_path / "remote.git"))
    return [Person(name, tmp_path, remote) for name in ("author", "colleague", "runner")]


def publish(author, message="Fix the total"):
    author.branch().commit({"cart.py": NEW}, message).git("push", "-q", "-u", "origin", "feature")


def check_out(person):
    person.git("fetch", "-q")
    person.git("checkout", "-q", "feature")


def verified(runner):
    with runner.at_work():
        runner.git("fetch", "-q")
        outcome = replay("verify", "--base", "origin/main", "--head", "origin/feature")
    return outcome.code, outcome.out.partition("\n")[0]


def test_from_the_authors_pack_through_a_request_for_changes_to_verify(team, key):
    author, colleague, runner = team
    with author.at_work():
        story = fixing("cart.py", cwd=str(author.path)).run("git push --force origin main").run("pytest", "1 passed")
        story.save()
        publish(author)
        run_printed(replay("pack", "--ref").out, "git push")

    with colleague.at_work():
        check_out(colleague)
        refused = replay("audit")
        assert refused.code == 2
        run_printed(refused.err, "git fetch")
        [finding] = [each for each in report()["findings"] if each["severity"] == "high"]
        assert replay("note", "--finding", finding["id"], "--decision", "accept", "-m", "Restored.").code == 0
        assert replay("note", "--line", "cart.py:1", "--blocking", "-m", "Round it to cents.").code == 0
        assert replay("sign", "--verdict", "approve").code == 1
        sign_and_push(colleague, "request-changes", "--key", key)
    assert verified(runner)[0] == 1

    with author.at_work():
        author.git("pull", "-q")
        prompt = replay("export", "--fix-prompt").out
        assert "Round it to cents." in prompt
        story.prompt(prompt).edit("cart.py", NEW, FIXED, before=NEW).run("pytest", "1 passed").say("Rounded.").save()
        author.commit({"cart.py": FIXED}, "Round the total").git("push", "-q")
        run_printed(replay("pack", "--ref").out, "git push")

    with colleague.at_work():
        colleague.git("pull", "-q")
        [behind] = [notice["message"] for notice in report()["notices"]]
        run_printed(behind, "git fetch")
        found = validated("report", report())
        assert (written(found), found["notices"]) == (["cart.py", "cart.py"], [])
        assert [each["decision"]["choice"] for each in found["findings"] if each["id"] == finding["id"]] == ["accept"]
        [note] = found["notes"]
        assert note["outdated"] and replay("sign", "--verdict", "approve").code == 1
        assert replay("note", "--resolve", note["id"]).code == 0
        sign_and_push(colleague, "approve", "--key", key)
    assert verified(runner) == (0, "Verified: 1 file approved")

    with author.at_work():
        author.git("pull", "-q")
        author.commit({"tax.py": NEW}).git("push", "-q")
    assert verified(runner) == (1, "Not verified: 1 file not covered")


def test_a_second_author_cannot_push_over_a_pack_that_they_have_not_seen(team):
    author, colleague, _ = team
    with author.at_work():
        fixing("cart.py", cwd=str(author.path)).save()
        publish(author)
        run_printed(replay("pack", "--ref").out, "git push")

    with colleague.at_work():
        check_out(colleague)
        fixing("tax.py", cwd=str(colleague.path)).save()
        colleague.commit({"tax.py": NEW})
        said = replay("pack", "--ref").out
        with pytest.raises(subprocess.CalledProcessError):
            run_printed(said, "git push")
        run_printed(said, "git fetch")
        said = replay("pack", "--ref").out
        assert said.startswith("Packed 2 sessions")
        run_printed(said, "git push")


def test_entires_branch_comes_with_a_fetch_and_its_refs_with_the_printed_one(team, key):
    author, colleague, runner = team
    second = "5e5e5e5e5e5e"
    with author.at_work():
        checkpoint(author, FIRST, session_files(fixing("cart.py")), "refs/heads/entire/checkpoints/v1")
        store(author, own_ref(second), session_files(fixing("tax.py")))
        publish(author, naming(FIRST))
        author.commit({"tax.py": NEW}, naming(second))
        author.git("push", "-q", "origin", "feature", "entire/checkpoints/v1", own_ref(second))

    with colleague.at_work():
        check_out(colleague)
        found = report()
        assert written(found) == ["cart.py"]
        run_printed("\n".join(notice["message"] for notice in found["notices"]), "git fetch")
        assert written(report()) == ["cart.py", "tax.py"]
        sign_and_push(colleague, "approve", "--key", key)
    assert verified(runner) == (0, "Verified: 2 files approved")


def test_a_branch_that_a_person_wrote_passes_verify(team, key):
    author, colleague, runner = team
    with author.at_work():
        publish(author)
    with colleague.at_work():
        check_out(colleague)
        sign_and_push(colleague, "approve", "--no-log", "--key", key)
    assert verified(runner) == (0, "Verified: 1 file approved (no log was seen)")


def test_with_only_the_record_anyone_can_read_the_review(team, key):
    author, colleague, _ = team
    with author.at_work():
        fixing("cart.py", cwd=str(author.path)).save()
        publish(author)
        sign_and_push(author, "request-changes", "-m", "Needs a test.")
        assert replay("note", "--line", "cart.py:1", "-m", "Drafted only.").code == 0
        sign_and_push(author, "approve", "--key", key, "-m", "Tested by hand.")

    with colleague.at_work():
        colleague.git("fetch", "-q")
        assert report("--head", "origin/feature")["sign_off"]["verdict"] == "approve"
        check_out(colleague)
        assert written(report()) == ["cart.py"]
        assert "approved" in replay("export").out.partition("\n")[0]
        assert "name it: .replay/audits/" in replay("sign", "--verdict", "approve").err

        colleague.commit({"tax.py": NEW})
        assert any("1 file changed after this record: tax.py" in each["message"] for each in report()["notices"])
        assert not report()["sign_off"]["current"]
        assert "approved" not in replay("export").out.partition("\n")[0]
