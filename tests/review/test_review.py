import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from msgspec.structs import replace

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.parsers.errors import ReplayError
from replay.policy.severity import Severity
from replay.review import drafts
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.signoffs import CART, FIXED
from tests.support.stories import Story


def destructive(review):
    return [finding for finding in review.audit.findings if finding.rule == "destructive"]


def test_reopening_resumes_with_every_change(shop):
    shop.story.run("git push --force origin main")
    review = shop.review("First", "Second")
    step, finding = review.audit.timeline.step(4), destructive(review)[0]
    review.edit_note(review.add_note(step, "Typo"), "On a step")
    review.delete_note(review.add_note(step, "Gone"))
    review.author = "Second"
    review.add_note(finding, "On a finding")
    review.decide(finding, Choice.DISMISS, "My own fork.")
    review.save_position(step)

    again = shop.review()
    assert [(n.text, n.author, n.edited) for n in again.notes_on(again.position)] == [("On a step", "First", True)]
    assert [(n.text, n.author) for n in again.notes_on(finding)] == [("On a finding", "Second")]
    assert (again.decision(finding).choice, again.decision(finding).reason) == (Choice.DISMISS, "My own fork.")
    assert shop.git("status", "--porcelain") == ""
    assert stat.S_IMODE(drafts.drafts_path().stat().st_mode) == 0o600


def test_two_instances_lose_none_of_each_other_s_notes(shop):
    def annotate(review):
        for number in range(20):
            review.add_note(review.audit.timeline.step(1), f"{review.author} {number}")

    with ThreadPoolExecutor() as pool:
        list(pool.map(annotate, [shop.review("First"), shop.review("Second")]))
    assert len({note.text for note in shop.review().notes}) == 40


def test_a_note_is_found_whichever_sessions_are_audited_together(shop):
    other = Story().run("ls")
    both = Review(open_audit(Request((str(shop.story.save()), str(other.save())), shop.path)).load())
    for session in both.audit.timeline.sessions:
        both.add_note(session.turns[0].steps[0], session.id)
    assert [note.text for note in shop.review().notes] == [shop.story.id]


def test_new_evidence_or_a_higher_severity_reopens_a_decision(shop):
    shop.story.run("git push --force origin main")
    review = shop.review()
    finding = replace(destructive(review)[0], severity=Severity.MEDIUM)
    review.decide(finding, Choice.ACCEPT)
    assert review.decision(replace(finding, severity=Severity.LOW))
    more = replace(finding, evidence_digest="of another call")
    for changed in (more, replace(finding, severity=Severity.HIGH)):
        assert (review.decision(changed), review.reopened(changed).choice) == (None, Choice.ACCEPT)


def test_deciding_a_rule_leaves_earlier_decisions_alone(shop):
    shop.story.run("git push --force origin main").run("terraform destroy -auto-approve")
    review = shop.review()
    one, other = destructive(review)
    review.decide(one, Choice.FIX)
    assert review.decide_rule("destructive", Choice.ACCEPT) == [other]
    review.decide(other, None)
    assert (review.decision(one).choice, review.decision(other)) == (Choice.FIX, None)


def test_a_line_note_follows_its_line_until_that_is_gone(shop):
    note = shop.review().add_line_note("cart.py", range(20, 21), "Why 200?")
    assert note.blob == shop.git("rev-parse", "HEAD:cart.py")
    moved = shop.commit({"cart.py": "top = 0\n" + FIXED}).review().notes[0]
    assert (moved.line, moved.outdated) == (21, False)
    assert shop.commit({"cart.py": CART + "end = 0\n"}).review().notes[0].outdated


def test_a_draft_from_a_newer_version_or_a_damaged_one_is_refused_and_left_alone(shop):
    shop.review().strike("anything")
    with closing(sqlite3.connect(drafts.drafts_path())) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(ReplayError, match="draft format 2"):
        shop.review().strike("more")
    drafts.drafts_path().write_bytes(b"not a database" * 100)
    with pytest.raises(ReplayError, match="damaged"):
        shop.review().strike("more")
    assert drafts.drafts_path().read_bytes() == b"not a database" * 100
