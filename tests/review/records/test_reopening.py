"""A record opens with no log."""

import shutil

import pytest

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.reports import markdown
from replay.review.record import Record
from replay.review.records.reopening import is_record, open_record
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import preview, sign_off
from replay.rules.decisions import decisions_of
from replay.rules.ledger import ledger_of
from replay.rules.tiers import tier_of
from replay.sample_sessions.scratch import SAMPLES, set_up
from tests.support.cli import replay
from tests.support.signoffs import CART, FIXED, Shop


def opened(path):
    return open_record(Request((str(path),))).load()


def shown(audit):
    evidence, diffs, ledger = audit.evidence, audit.diffs, ledger_of(audit.evidence)
    return {
        "steps": [(step.id, step.number, type(step), step.turn.number) for step in audit.timeline.steps],
        "actions": [
            (a.kind, a.status, a.reads, a.writes, audit.standing(a).standing, tier_of(evidence, a))
            for a in audit.timeline.actions
        ],
        "changes": [
            (c.path, c.step, c.read_state) for a in audit.timeline.actions for c in audit.worktree.changes_by(a)
        ],
        "findings": [(f.id, f.severity, f.evidence_digest, [step.id for step in f.steps]) for f in audit.findings],
        "ledger": (ledger.headline, [(row.grounds.standing, row.shipped, row.in_diff) for row in ledger.rows]),
        "doors": [(door.summary, door.who) for door in decisions_of(evidence)],
        "diff": {path: diffs.final(path).hunks for path in diffs.final_paths()},
        "authors": [
            author and author.id for path in diffs.final_paths() for author in diffs.trace(path).authors.values()
        ],
    }


@pytest.mark.parametrize("name", SAMPLES)
def test_shows_what_the_log_showed(name, tmp_path):
    review = Review(open_audit(set_up(name, tmp_path)).load())
    review.decide(review.audit.findings, Choice.DISMISS, "Seen to.")
    review.add_note(review.audit.timeline.actions[0], "A first step.")
    path = sign_off(review, preview(review, Verdict.APPROVE, "Ship it.")).path
    before = shown(review.audit)
    review.audit.logs[0].path.unlink()

    again = Review(opened(path))
    assert shown(again.audit) == before
    assert (again.notes, again.latest.message, again.is_current) == (review.notes, "Ship it.", True)
    assert not again.outstanding
    assert "A first step." in markdown.render(again)
    for form in ("text", "json", "sarif"):
        assert replay("audit", path, "--format", form).code == 0


def test_keeps_its_one_way_doors(tmp_path):
    shop = Shop(tmp_path / "shop", {"requirements.txt": "flask\n"})
    shop.story.edit("requirements.txt", "flask\n", "flask\ncelery\n", before="flask\n")
    record = shop.commit({"requirements.txt": "flask\ncelery\n"}).sign("reject")
    (door,) = decisions_of(opened(shop.path / record.path).evidence)
    assert ("celery" in door.summary, door.chosen_by, door.steps[0].number) == (True, "agent", 8)


def test_a_step_shows_the_shipped_lines_that_it_wrote(shop):
    audit = opened(shop.path / shop.sign().path)
    (diff,) = audit.diffs.of_step(audit.timeline.step(4))
    lines = [line for hunk in diff.hunks for line in hunk.lines]
    assert (diff.certainty, lines) == ("partial", ["-item_20 = 20\n", "+item_20 = 200\n"])


@pytest.mark.parametrize("merged", [False, True])
def test_finds_the_diff_after_a_rebase_has_dropped_the_reviewed_blobs(shop, tmp_path, merged):
    record = shop.sign()
    shop.on_main({"cart.py": "top = 0\n" + CART}).git("rebase", "main")
    if merged:
        shop.squash().git("branch", "-M", "main")
        shop.commit({"cart.py": "rewritten = 1\n"})
    audit = opened(shop.clone(tmp_path / "later").path / record.path)
    assert (audit.diffs.final("cart.py").after, audit.caveats) == ("top = 0\n" + FIXED, [])


def test_says_so_when_git_has_lost_the_diff_and_approval_has_to_own_that(shop, tmp_path):
    record = shop.sign()
    shop.commit({"cart.py": "rewritten = 1\n"}).squash()
    review = Review(opened(shop.clone(tmp_path / "later").path / record.path))
    assert review.audit.diffs.final("cart.py").certainty == "unknown"
    assert "cart.py" in review.outstanding.unacknowledged[0].message


def test_opens_outside_any_repository(shop, home):
    outcome = replay("export", shutil.copy(shop.path / shop.sign().path, home))
    assert (outcome.code, "Approved by Reviewer" in outcome.out, "No repository" in outcome.out) == (0, True, True)


def test_a_log_is_no_record_and_a_renamed_or_edited_record_is_refused(shop, home):
    record = shop.sign()
    assert not is_record(shop.story.save())
    assert "not the name" in replay("audit", shutil.copy(shop.path / record.path, home / "copy.json")).err
    shop.write({record.path: record.data.replace(b"approve", b"reject")})
    outcome = replay("audit", shop.path / record.path)
    assert (outcome.code, "was edited after sign-off" in outcome.err) == (2, True)


def test_a_record_that_refers_to_no_step_is_refused(shop, home):
    record = shop.sign()
    record.predicate["files"][0]["added"][0]["step"] = 99
    forged = Record.of(record.statement["subject"], record.predicate)
    (home / forged.name).write_bytes(forged.data)
    assert "refers to something that it does not hold" in replay("audit", home / forged.name).err
