import pytest

from replay.audit.opening import open_audit
from replay.audit.request import Request
from tests.support.checkpoints import FIRST, NEW, checkpoint, fixing, naming, notices, session_files, written
from tests.support.cli import replay, report

PACK = "refs/replay/packs/feature"


def pack(story, *options):
    """The log is then gone from this machine."""
    log = story.save()
    outcome = replay("pack", log, "--ref", *options)
    assert outcome.code == 0, outcome.err
    log.unlink()
    return outcome.out


def test_nothing_goes_into_git_unless_it_is_asked_for(repo, tmp_path):
    log = fixing("cart.py").save()
    repo.commit({"cart.py": NEW})
    assert replay("pack", log).code == 2
    assert replay("pack", log, "-o", tmp_path / "review.zip").code == 0
    assert repo.git("for-each-ref", "refs/replay") == ""


def test_it_says_who_can_read_it_and_changes_nothing_but_its_ref(repo):
    repo.commit({"cart.py": NEW})
    said = pack(story := fixing("cart.py"))
    assert f"{story.id[:8]} (claude-code) Fix cart.py." in said
    assert "anyone who can fetch from origin can read it" in said and f"git push origin {PACK}" in said
    assert repo.git("for-each-ref", "--format=%(refname)").split() == ["refs/heads/feature", "refs/heads/main", PACK]
    assert repo.git("status", "--porcelain") == repo.git("fsck", "--strict", "--no-dangling") == ""


def test_secrets_are_masked_and_options_travel(repo):
    secret = "ghp_" + "k3Jd92LmQ0vB7xTzR4nWc8YhE5uPa1Gs6FoD"
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py").run("cat .env", f"GITHUB_TOKEN={secret}"), "--scope", "docs/**")
    audit = open_audit(Request()).load()
    assert secret.encode() not in audit.logs[0].path.read_bytes()
    assert "secret" in {finding.rule for finding in audit.findings}
    assert audit.report.scope == ("docs/**",)


def test_packing_again_replaces_it_and_keeps_nothing_of_the_first(repo):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.commit({"tax.py": NEW})
    assert "1 commit behind" in notices(report(), "fetch")[0]
    pack(fixing("tax.py"))
    assert (written(report()), notices(report(), "fetch")) == (["tax.py"], [])
    assert repo.git("rev-list", "--count", PACK) == "1"


def test_with_no_log_named_it_keeps_the_sessions_whose_logs_have_gone(repo):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    log = fixing("tax.py", cwd=str(repo.path)).save()
    repo.commit({"tax.py": NEW})
    assert replay("pack", "--ref").out.startswith("Packed 2 sessions")
    log.unlink()
    assert written(report()) == ["cart.py", "tax.py"]


@pytest.mark.parametrize("checkout", [["--detach"], ["-b", "pull-12"]])
def test_it_is_found_under_any_name_for_the_branch(repo, checkout):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.git("checkout", "-q", *checkout)
    assert written(report()) == ["cart.py"]


def test_it_is_found_after_a_rebase_and_when_made_before_the_commit(repo):
    repo.write({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.commit().git("checkout", "-q", "main")
    repo.commit({"README.md": "New\n"}).git("rebase", "-q", "main", "feature")
    assert written(report()) == ["cart.py"]


def test_a_pack_from_before_a_rewrite_says_so(repo):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.git("commit", "-q", "--amend", "-m", "Reworded")
    assert "a commit that is not on this branch" in notices(report(), "fetch")[0]


def test_the_pack_of_another_branch_of_that_name_is_left_out(repo):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.git("checkout", "-q", "-B", "feature", "main")
    repo.commit({"tax.py": NEW})
    outcome = replay("audit")
    assert outcome.code == 2 and f"To read it anyway: replay audit {PACK}:pack.zip" in outcome.err


def test_in_a_stack_each_branch_has_its_own_pack_and_those_below(repo):
    repo.commit({"cart.py": NEW})
    pack(fixing("cart.py"))
    repo.branch("next").write({"tax.py": NEW})
    pack(fixing("tax.py"))
    repo.commit()
    assert written(report()) == ["cart.py", "tax.py"]
    assert written(report("--head", "feature")) == ["cart.py"]


def test_packing_again_keeps_the_authors_task(repo):
    log = fixing("cart.py", cwd=str(repo.path)).save()
    repo.commit({"cart.py": NEW})
    replay("pack", "--ref", "--task", "Charge for shipping.")
    replay("pack", "--ref")
    log.unlink()
    assert report()["brief"]["chapters"][0]["request"] == "Charge for shipping."


def test_with_no_session_the_author_gets_an_authors_advice(repo):
    repo.commit({"cart.py": NEW})
    outcome = replay("pack", "--ref")
    assert outcome.code == 2 and "nothing to pack" in outcome.err and "--no-log" not in outcome.err


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"branch.feature.remote": "fork", "remote.pushDefault": "origin"}, f"git fetch fork +{PACK}:"),
        ({"branch.feature.merge": "refs/heads/cart"}, "git fetch origin +refs/replay/packs/cart:"),
        ({"branch.feature.merge": "refs/pull/12/head", "branch.feature.pushRemote": "fork"}, "git fetch fork "),
        ({"branch.feature.merge": "refs/pull/12/head"}, "A fork's logs are in the fork"),
    ],
)
def test_it_is_fetched_from_where_the_branch_came(repo, settings, advice):
    for name, value in {"remote.origin.url": "a", "remote.fork.url": "b", **settings}.items():
        repo.git("config", name, value)
    repo.commit({"cart.py": NEW})
    assert advice in replay("audit").err


def test_a_pack_is_preferred_to_a_checkpoint_that_holds_no_more(repo):
    story = fixing("cart.py")
    checkpoint(repo, FIRST, session_files(story))
    repo.commit({"cart.py": NEW}, naming(FIRST))
    pack(story)
    found = report()
    assert (len(found["sessions"]), found["notices"]) == (1, [])


def test_history_sees_its_sessions(repo):
    repo.commit({"cart.py": NEW})
    pack(story := fixing("cart.py"))
    [listed] = replay("list", "--format", "json").json["sessions"]
    assert (listed["id"], listed["path"]) == (story.id, f"{PACK}:pack.zip")
    assert story.id[:8] in replay("why", "cart.py:1").out
    assert written(report(story.id[:8])) == written(report(listed["path"])) == ["cart.py"]


def test_it_needs_a_branch_and_no_identity(repo, home):
    log = fixing("cart.py").save()
    repo.commit({"cart.py": NEW}).git("checkout", "-q", "--detach")
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    assert "Check one out" in replay("pack", log, "--ref").err
    assert replay("pack", log, "--ref", "--head", "feature").code == 0
    assert repo.git("ls-tree", "--name-only", PACK) == "pack.zip"
