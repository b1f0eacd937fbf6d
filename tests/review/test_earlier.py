"""What a sign-off hands on to the next review."""

import pytest

from replay.history.history import open_history
from replay.history.scope import Scope
from replay.review import drafts
from replay.review.remarks import Choice
from replay.review.task_types import TaskType
from tests.support.cli import replay
from tests.support.signoffs import CART, FIXED, Shop, listed, validated


def without_draft(shop):
    drafts.drafts_path().unlink()
    return shop.review()


def test_a_colleague_gets_decisions_notes_acknowledgements_and_task_type_from_the_record(shop):
    shop.story.run("git push --force origin main").say("Done.")
    shop.story.records.insert(2, "damaged")
    review = shop.review("First")
    review.add_line_note("tax.py", range(1, 2), "Check the rate.")
    review.acknowledge(review.outstanding.unacknowledged)
    review.correct_task_type(TaskType.FEATURE)
    record = shop.sign(review=review)

    later = without_draft(shop)
    assert later.is_current
    assert not later.outstanding
    assert later.decision(later.audit.findings[0]).carried_from == record.name
    assert [(note.author, note.path, note.line) for note in later.notes] == [("First", "tax.py", 1)]
    assert later.task_type is TaskType.FEATURE


def test_only_what_came_after_the_sign_off_is_new(shop):
    shop.story.run("git push --force origin main").say("Done.")
    old = shop.sign().predicate["findings"]
    shop.story.prompt("Set the rate in tax.py to 0.3.").edit("tax.py", "0.2", "0.3").run("terraform destroy")
    later = without_draft(shop.commit({"tax.py": "RATE = 0.3\n"}))
    audit = later.audit
    assert [step.number for step in audit.timeline.steps if later.is_new(step)] == [10, 11, 12]
    assert list(filter(later.is_new, audit.diffs.final_paths())) == ["tax.py"]
    assert all(later.is_new(finding) for finding in later.outstanding.undecided)
    assert [f.steps[0].number for f in later.outstanding.undecided if f.rule == "destructive"] == [12]
    assert not later.is_new(next(finding for finding in audit.findings if finding.id == old[0]["id"]))
    assert not later.is_current


def test_a_rebase_brings_nothing_new_and_a_dropped_file_does(shop):
    shop.sign()
    shop.on_main({"cart.py": "top = 0\n" + CART}).git("rebase", "main")
    assert shop.review().is_current
    assert not shop.commit({"tax.py": None}).review().is_current


def test_a_deleted_note_and_a_withdrawn_decision_stay_so(shop):
    shop.story.run("git push --force origin main")
    review = shop.review()
    note, finding = review.add_note(review.audit.timeline.step(1), "Wrong."), review.audit.findings[0]
    shop.sign(review=review)
    review.delete_note(note)
    review.decide(finding, None)
    shop.sign("request-changes", review=review)
    later = without_draft(shop)
    assert (later.notes, later.decision(finding), later.latest.verdict) == ([], None, "request-changes")


def test_where_policy_wants_signatures_an_unsigned_record_decides_nothing(tmp_path, first):
    shop = Shop(tmp_path / "shop", policy="require_signature = true", signers=listed(first))
    shop.story.run("git push --force origin main")
    shop.sign()
    later = without_draft(shop)
    assert (later.latest, later.decision(later.audit.findings[0])) == (None, None)
    shop.sign(key=first)
    assert without_draft(shop).decision(later.audit.findings[0]).choice is Choice.ACCEPT


def test_another_session_s_merged_record_is_no_sign_off_of_this_one(shop, tmp_path):
    record = Shop(tmp_path / "other").sign("reject")
    shop.on_main({record.path: record.data}).git("rebase", "main")
    assert shop.review().latest is None
    assert shop.commit({"cart.py": FIXED}).sign().replaces == []


def test_a_rejection_that_an_approval_could_not_replace_shows_everywhere(tmp_path, first, second):
    shop = Shop(tmp_path / "signed", signers=listed(first, second))
    rejection = shop.sign("reject", "First", key=first)
    shop.sign("approve", "Second", key=second)
    assert shop.cli("export").out.startswith("## Session audit: rejected, in spite of an approval\n")
    [approval] = (record for record in shop.records if record.name != rejection.name)
    assert "in spite of an approval" in replay("export", shop.path / ".replay/audits" / approval.name).out
    assert "Rejected by First" in shop.cli("audit", "--format", "text").out
    report = validated("report", shop.cli("audit", "--format", "json").json)
    assert report["sign_off"]["objections"] == [rejection.name]
    with open_history(Scope.of([shop.path])) as history:
        assert [session.sign_off.verdict for session in history.sessions] == ["reject"]
    shop.sign("approve", "First", key=first)
    assert shop.cli("export").out.startswith("## Session audit: approved\n")


def test_a_decision_and_its_notes_outlast_the_rewording_of_a_commit(shop):
    def unexplained(review):
        return next(finding for finding in review.audit.findings if finding.rule == "unexplained")

    review = shop.commit({"extra.py": "by_hand = 1\n"}, "By hand").review()
    review.decide(unexplained(review), Choice.ACCEPT, "Mine")
    review.add_note(unexplained(review), "Checked")
    shop.git("commit", "--amend", "-qm", "Reworded")
    later = shop.review()
    assert later.decision(unexplained(later)).reason == "Mine"
    assert [note.text for note in later.notes_on(unexplained(later))] == ["Checked"]
    shop.write({"extra.py": "by_hand = 2\n"})
    shop.git("commit", "--amend", "-qam", "Changed")
    assert not (last := shop.review()).decision(unexplained(last))


@pytest.mark.parametrize("second", [Choice.FIX, None])
@pytest.mark.parametrize("signed", [False, True])
def test_another_rewording_does_not_bring_an_older_decision_back(shop, second, signed):
    def reworded(message):
        shop.git("commit", "--amend", "-qm", message)
        review = shop.review()
        return review, next(finding for finding in review.audit.findings if finding.rule == "unexplained")

    shop.commit({"extra.py": "by_hand = 1\n"}, "By hand")
    review, finding = reworded("First")
    review.decide(finding, Choice.ACCEPT)
    if signed:
        shop.sign(review=review, commit=False)
    review, finding = reworded("Second")
    review.decide(finding, second)
    review, finding = reworded("Third")
    assert getattr(review.decision(finding), "choice", None) == second


def test_an_approval_that_was_replaced_says_so(shop):
    approval = shop.sign()
    shop.sign("reject")
    exported = replay("export", shop.path / ".replay/audits" / approval.name).out
    assert exported.startswith("## Session audit: approved, but not in force\n")
    assert "it was replaced by" in exported


def test_an_approval_that_policy_does_not_count_says_so(tmp_path):
    shop = Shop(tmp_path / "strict", policy="allow_scripted = false")
    shop.sign(scripted=True)
    assert shop.cli("export").out.startswith("## Session audit: approved, but not in force\n")
    assert (
        "made by a script" in validated("report", shop.cli("audit", "--format", "json").json)["sign_off"]["set_aside"]
    )
