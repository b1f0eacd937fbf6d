"""A session's steps that belong to another change than the one under review."""

import pytest

from replay.audit.request import Request
from replay.review.records.reopening import open_record
from replay.review.remarks import Verdict
from replay.review.review import Review
from replay.review.signoff import preview, sign_off
from replay.standing.ledger import ledger_of
from tests.support.cli import report
from tests.support.histories import TOKEN
from tests.support.repos import Repo
from tests.support.stories import Story
from tests.tui.driving import audit_of, reviewing

TAX = "def tax_on(amount):\n    return amount * TAX_RATE\n"
CART, FIXED_CART = "total = add_up(prices)\n", "total = add_up(prices) + shipping_fee\n"
WIPE = "rm -rf ~/customer-exports"


def commit_now(story, repo, files, message):
    """In the log and in the repository, at the same moment."""
    story.run(f"git commit -am '{message}'", f"[{story.branch} 1a2b3c4] {message}")
    repo.commit(files, message, when=story.time.isoformat())


def fix_cart(story, repo):
    story.read("cart.py", CART).edit("cart.py", CART, FIXED_CART, before=CART)
    commit_now(story, repo, {"cart.py": FIXED_CART}, "Charge shipping")


def start_feature(story, repo):
    repo.branch()
    story.branch = "feature"
    return story.prompt("Now charge shipping in cart.py.")


def rules_that_count(audit):
    return {finding.rule for finding in audit.findings if finding.counts} - {"unverified"}


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {"cart.py": CART})


@pytest.fixture
def two_changes(repo):
    """The tax went into main, with a destructive act on the way. The shipping fee is under review."""
    story = Story("Add tax.py.").run(WIPE).write("tax.py", TAX)
    commit_now(story, repo, {"tax.py": TAX}, "Add tax")
    fix_cart(start_feature(story.say("Added."), repo), repo)
    return story.say("Charged.")


def test_work_that_the_base_holds_is_counted_apart(repo, two_changes):
    found = report(two_changes.save(), "--repo", repo.path)
    assert [finding for finding in found["findings"] if finding["rule"] not in ("unverified", "overreach")] == []
    assert found["uncounted"]["earlier"] == 3  # The wipe, the unasked commit, and untested tax.py.
    assert [action["context"] for action in found["actions"]] == ["earlier"] * 3 + [None] * 3
    assert ledger_of(two_changes.audit(repo).evidence).headline.endswith("3 more belong to other work")


def test_the_screen_folds_it_into_one_row(repo, two_changes):
    with reviewing(audit_of(two_changes, repo)) as screen:
        screen.press("3", "home")
        assert "▸ Work before this change 5 steps" in screen.cursor_line
        assert "customer-exports" not in screen.press("j").text
        assert f"run {WIPE}" in screen.go_to(2).cursor_line


def test_a_record_keeps_it_apart(repo, two_changes):
    audit = two_changes.audit(repo)
    review = Review(audit)
    path = sign_off(review, preview(review, Verdict.REJECT)).path
    reopened = open_record(Request((str(path),))).load()
    assert sorted(step.number for step in reopened.report.context) == [1, 2, 3, 4, 5]
    assert [finding.context for finding in reopened.findings if finding.rule == "destructive"] == ["earlier"]


def test_a_destructive_act_before_this_changes_first_commit_counts(repo):
    story = Story("Add tax.py.").write("tax.py", TAX)
    commit_now(story, repo, {"tax.py": TAX}, "Add tax")
    fix_cart(start_feature(story.say("Added."), repo).run(WIPE), repo)
    assert "destructive" in rules_that_count(story.audit(repo))


def test_clearing_the_way_for_this_change_counts_too(repo):
    story = Story("Add tax.py, then charge shipping in cart.py.").write("tax.py", TAX)
    commit_now(story, repo, {"tax.py": TAX}, "Add tax")
    repo.branch()
    fix_cart(story.run(WIPE), repo)
    assert "destructive" in rules_that_count(story.audit(repo))


@pytest.mark.parametrize(("is_removed", "counted"), [(False, ["high"]), (True, [])])
def test_an_earlier_secret_counts_while_the_head_still_holds_it(repo, is_removed, counted):
    leaky = f'{TAX}GITHUB_TOKEN = "{TOKEN}"\n'
    story = Story("Add tax.py.").write("tax.py", leaky)
    commit_now(story, repo, {"tax.py": leaky}, "Add tax")
    if is_removed:
        repo.commit({"tax.py": TAX}, "Take the token out", when=story.say("Added.").time.isoformat())
    fix_cart(start_feature(story, repo), repo)
    assert [finding.severity for finding in story.findings("secret", repo)] == counted


def test_a_file_that_the_session_made_before_the_base_is_not_overwritten_blind(repo):
    story = Story("Add tax.py.").write("tax.py", TAX)
    commit_now(story, repo, {"tax.py": TAX}, "Add tax")
    rounded = TAX.replace("amount * TAX_RATE", "round_to_cents(amount * TAX_RATE)")
    start_feature(story, repo).prompt("And round in tax.py.").write("tax.py", rounded, before=TAX)
    commit_now(story, repo, {"tax.py": rounded}, "Round")
    assert rules_that_count(story.say("Rounded.").audit(repo)) == {"overreach"}


def test_a_tool_that_says_it_created_a_file_is_believed(tmp_path):
    repo = Repo(tmp_path / "shop", {"tax.py": "rate = 1\n"}).branch().commit({"tax.py": TAX})
    assert not Story("Add tax.py.", branch="feature").write("tax.py", TAX).findings("blind-write", repo)


def test_work_committed_on_another_branch_is_counted_apart(repo):
    story = Story(None)
    fix_cart(start_feature(story, repo), repo)
    story.say("Charged.").branch = "tax"
    story.prompt("On a new branch, add tax.py.").run(WIPE).write("tax.py", TAX)
    story.run("git commit -am 'Add tax'", "[tax 5d6e7f8] Add tax").say("Added.")
    found = report(story.save(), "--repo", repo.path)
    assert {finding["rule"] for finding in found["findings"]} <= {"unverified", "overreach"}
    assert (found["uncounted"]["elsewhere"], found["uncounted"]["earlier"]) == (3, 0)


def test_with_no_step_of_this_change_nothing_is_set_apart(repo):
    story = Story("Add tax.py.").run(WIPE).write("tax.py", TAX)
    commit_now(story, repo, {"tax.py": TAX}, "Add tax")
    audit = story.audit(repo.branch().commit({"cart.py": FIXED_CART}))
    assert {"destructive", "unexplained"} <= rules_that_count(audit)
    assert audit.report.ledger.headline.startswith("The logs wrote none of this diff.")


def test_a_log_that_runs_on_past_the_head_still_explains_it(repo):
    story = Story(None)
    fix_cart(start_feature(story, repo), repo)
    writer = story.audit(repo).timeline.actions[1].id
    for _ in range(30):
        story.say("Waiting.")
    story.prompt("Make it free again in cart.py.").edit("cart.py", FIXED_CART, "total = 0\n", before=FIXED_CART)
    audit = story.audit(repo, head="HEAD")
    assert {author.id for author in audit.diffs.trace("cart.py").authors.values()} == {writer}
    assert "unexplained" not in rules_that_count(audit)
