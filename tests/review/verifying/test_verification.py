"""Policy, signatures, and which records are in force."""

import pytest

from replay.review.record import Record
from replay.review.records.record_store import shelve
from replay.review.remarks import Verdict
from replay.review.signoff import preview
from replay.worktree.git import Repository
from tests.support.cli import replay
from tests.support.signoffs import FIXED, Shop, listed, make_key

SIGNED, TWO = "require_signature = true", "reviewers = 2"


def states(shop):
    return [(record["verdict"], record["state"]) for record in shop.verify()["records"]]


def forge(shop, record, **changes):
    forged = Record.of(record.statement["subject"], record.predicate | changes)
    shelve(Repository(shop.path), forged)
    shop.commit()
    return forged


def test_with_no_policy_an_unsigned_approval_counts_and_is_labelled(shop):
    shop.sign(scripted=True)
    outcome = replay("verify", "--repo", shop.path)
    assert (outcome.code, outcome.out.splitlines()[0]) == (0, "Verified: 2 files approved (unsigned)")
    assert shop.verify()["records"][0]["signer"] is None


@pytest.mark.parametrize("verdict", ["reject", "request-changes"])
def test_a_later_refusal_fails_until_an_approval_replaces_it(shop, verdict):
    approval, refusal = shop.sign(), shop.sign(verdict)
    assert refusal.replaces == [approval.name]
    assert not shop.verify()["passed"]
    shop.sign()
    assert states(shop) == [("approve", "replaced"), (verdict, "replaced"), ("approve", "in-force")]
    assert shop.verify()["passed"]


def test_another_person_s_rejection_stands_beside_an_approval_and_fails(shop):
    shop.sign("approve", "First")
    shop.sign("reject", "Second")
    assert states(shop) == [("approve", "in-force"), ("reject", "in-force")]
    assert "Rejected by Second" in shop.verify()["problems"][0]


def test_order_never_comes_from_time(shop):
    rejection = shop.sign("reject")
    forge(shop, rejection, verdict="approve", time="2099-01-01T00:00:00Z")
    assert not shop.verify()["passed"]
    forge(shop, rejection, verdict="approve", time="1999-01-01T00:00:00Z", replaces=[rejection.name])
    assert shop.verify()["passed"]


def test_only_its_own_signer_replaces_a_signed_rejection(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", signers=listed(first, second))
    rejection = shop.sign("reject", key=first)
    assert rejection.name in preview(shop.review(), Verdict.APPROVE, key=second).warnings[0]
    assert shop.sign(key=second).replaces == []
    forge(shop, rejection, verdict="approve", replaces=[rejection.name])
    assert "Only its signer can replace it" in shop.verify()["problems"][0]
    assert shop.sign(key=first).replaces.count(rejection.name) == 1
    assert shop.verify()["passed"]


def test_a_signer_s_other_listed_key_replaces_their_rejection(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", signers=listed(first, second).replace("second@", "first@"))
    shop.sign("reject", key=first)
    shop.sign(key=second)
    assert states(shop) == [("reject", "replaced"), ("approve", "in-force")]


def test_an_approval_that_does_not_count_lifts_no_rejection(tmp_path, first):
    shop = Shop(tmp_path / "shop", policy=SIGNED, signers=listed(first))
    shop.sign("approve", "First", key=first)
    shop.sign("reject", "Second")
    shop.sign("approve", "Second")
    assert states(shop) == [("approve", "in-force"), ("reject", "in-force"), ("approve", "not-counted")]


def test_deleting_a_required_signature_fails(tmp_path, first):
    shop = Shop(tmp_path / "shop", policy=SIGNED, signers=listed(first))
    record = shop.sign(key=first)
    assert shop.verify()["records"][0]["signer"]["principals"] == ["first@example.com"]
    report = shop.commit({f"{record.path}.sig": None}).squash().verify()
    assert (report["passed"], report["records"][0]["detail"]) == (False, "it is unsigned, and policy wants signatures")


def test_a_branch_cannot_list_its_own_key_or_relax_policy(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", policy=SIGNED, signers=listed(first))
    shop.commit({".replay/allowed_signers": listed(first, second), ".replay/config.toml": ""}).sign(key=second)
    report = shop.verify()
    assert not report["passed"]
    assert ".replay/allowed_signers does not allow its key" in report["records"][0]["detail"]


def test_signers_and_policy_come_from_the_tip_of_the_target(shop, first):
    shop.sign(key=first)
    assert "(key not listed)" in replay("verify", "--repo", shop.path).out
    assert not shop.on_main({".replay/config.toml": f"[signoff]\n{SIGNED}\n"}).verify()["passed"]
    as_notepad_saves_it = "\ufeff" + f"{listed(first)}\n# Reviewers\n".replace("\n", "\r\n")
    assert shop.on_main({".replay/allowed_signers": as_notepad_saves_it}).verify()["passed"]


@pytest.mark.parametrize(
    ("option", "passes"),
    [('namespaces="git"', False), ('namespaces="git,replay-audit"', True), ('valid-before="20200101"', False)],
)
def test_a_signer_s_options_are_heeded(tmp_path, first, option, passes):
    shop = Shop(tmp_path / "shop", policy=SIGNED, signers=listed(first).replace(" ssh-", f" {option} ssh-"))
    shop.sign(key=first)
    assert shop.verify()["passed"] is passes


def test_policy_can_refuse_scripted_approvals(tmp_path):
    shop = Shop(tmp_path / "shop", policy="allow_scripted = false")
    assert "will not count" in shop.cli("sign", "--verdict", "approve").err
    assert not shop.commit().verify()["passed"]
    shop.sign()
    assert shop.verify()["passed"]


def test_only_signatures_count_towards_a_number_of_reviewers(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", policy=TWO, signers=listed(first, second))
    assert shop.sign("approve", "First", "Second", key=first).reviewers == ["First", "Second"]
    shop.sign("approve", "Second again", key=first)
    shop.sign("approve", "Third")
    assert shop.verify()["files"][0]["detail"] == "signed by 1 of the 2 reviewers that policy wants"
    shop.sign("approve", "Second", key=second)
    assert shop.verify()["passed"]


def test_two_keys_of_one_person_are_one_reviewer(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", policy=TWO, signers=listed(first, second).replace("second@", "first@"))
    aside = shop.sign(key=first, commit=False)
    shop.write({aside.path: None, f"{aside.path}.sig": None}).sign("approve", "Other", key=second)
    shop.commit({aside.path: aside.data, f"{aside.path}.sig": aside.signature})
    assert states(shop) == [("approve", "in-force")] * 2
    assert not shop.verify()["passed"]


def test_a_second_person_approves_from_the_record_alone(tmp_path, first, second):
    shop = Shop(tmp_path / "shop", policy=TWO, signers=listed(first, second))
    record = shop.sign("approve", "First", key=first)
    shop.story.save().unlink()
    theirs = shop.clone(tmp_path / "theirs")
    assert replay("note", theirs.path / record.path, "--step", 4, "-m", "Agreed.", "--reviewer", "Second").code == 0
    outcome = replay("sign", theirs.path / record.path, "--verdict", "approve", "--key", second, "--reviewer", "Second")
    assert (outcome.code, outcome.err) == (0, "")
    assert theirs.commit().verify()["passed"]
    added = next(each for each in theirs.records if each.name != record.name)
    assert (added.replaces, added.predicate["follows"]) == ([], [record.name])
    assert [(note["author"], note["text"]) for note in added.predicate["notes"]] == [("Second", "Agreed.")]
    assert not theirs.commit({"cart.py": FIXED + "more = 1\n"}).verify()["passed"]


def test_leaving_a_file_out_needs_as_many_reviewers_as_adding_it(tmp_path, first, second):
    third = make_key("third")
    shop = Shop(tmp_path / "shop", policy=TWO, signers=listed(first, second, third))
    shop.sign(key=first)
    shop.commit({"tax.py": None}).sign(key=second)
    assert shop.outcome() == (False, {"cart.py": "identical", "tax.py": "changed"})
    shop.sign(key=third)
    assert shop.outcome() == (True, {"cart.py": "identical"})


def test_a_record_s_words_stay_text(shop):
    forge(shop, shop.sign("reject"), reviewers=["@team <img src=x> \x1b]0;title\x07"])
    text, markdown = (replay("verify", "--repo", shop.path, "--format", form).out for form in ("text", "markdown"))
    assert "\x1b" not in text + markdown
    assert "`@team` `<img` `src=x>`" in markdown
    assert "| **fail** | `cart.py` | not covered |" in markdown


def test_unusable_input_exits_2(shop, tmp_path):
    shop.git("branch", "-m", "main", "stable")
    assert "--base" in replay("verify", "--repo", shop.path).err
    shallow = shop.clone(tmp_path / "ci", "--depth", "1", "--no-single-branch")
    outcomes = [
        replay("verify"),
        *(replay("verify", "--repo", shallow.path, "--base", b) for b in ("x", "origin/stable")),
    ]
    assert [outcome.code for outcome in outcomes] == [2, 2, 2]
    assert "--unshallow" in outcomes[2].err


def test_a_checkout_that_lacks_the_target_branch_does_not_pass_as_an_empty_diff(shop, tmp_path):
    alone = shop.clone(tmp_path / "ci", "--single-branch")
    assert replay("verify", "--repo", alone.path).code == 2
