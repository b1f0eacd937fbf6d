"""What earlier versions stored still reads the same. Never regenerate these fixtures: add new ones."""

import sqlite3
from contextlib import closing
from pathlib import Path

from replay.audit.request import Request
from replay.review import drafts
from replay.review.records.record_store import read_record
from replay.review.records.reopening import RecordedAudit, open_record
from replay.review.review import Review
from tests.support.signoffs import CART, FIXED, Shop

FIXTURES = Path(__file__).parent / "fixtures"
RECORD_1 = next((FIXTURES / "record-v1").glob("*.json"))


def test_a_version_1_record_verifies_also_on_a_new_base(tmp_path):
    signers = (RECORD_1.parent / "allowed_signers").read_text()
    shop, record = Shop(tmp_path / "shop", policy="require_signature = true", signers=signers), read_record(RECORD_1)
    shop.commit({record.path: record.data, f"{record.path}.sig": record.signature})
    assert shop.outcome() == (True, {"cart.py": "identical", "tax.py": "identical"})
    shop.on_main({"cart.py": "top = 0\n" + CART}).git("rebase", "main")
    assert shop.outcome() == (True, {"cart.py": "rebased", "tax.py": "identical"})


def test_a_version_1_record_opens(shop):
    review = Review(open_record(Request((str(RECORD_1),), shop.path)).load())
    finding = review.audit.findings[0]
    assert (finding.rule, review.decision(finding).reason) == ("destructive", "A scratch remote.")
    assert finding.steps[0].target == "git push --force [struck] main"
    assert [note.text for note in review.notes] == ["On a step.", "On a line."]
    assert review.audit.diffs.final("cart.py").after == FIXED
    assert [(note.blocking, note.is_open, note.replies) for note in review.notes] == [(False, True, ())] * 2
    [chapter] = review.audit.report.brief.chapters
    assert (chapter.request.text, chapter.outcome, chapter.paths) == (review.audit.task, None, ("cart.py", "tax.py"))


def test_a_version_1_draft_resumes(shop, monkeypatch):
    drafts.drafts_path().parent.mkdir(parents=True)
    with closing(sqlite3.connect(drafts.drafts_path())) as database:
        database.executescript((FIXTURES / "drafts-v1.sql").read_text())
    # The record stands in for the session that the draft was made on.
    monkeypatch.setattr(RecordedAudit, "draft_keys", ["claude-code:5e551041-0000-4000-8000-000000000001"])
    audit = open_record(Request((str(RECORD_1),), shop.path)).load()
    audit.record.predicate.update(notes=[], findings=[], task={"type_corrected": False})
    review = Review(audit)
    assert [(note.text, note.line) for note in review.notes] == [("On a step.", None), ("On a line.", 1)]
    assert all(note.is_open and not note.blocking for note in review.notes)
    assert review.decision(audit.findings[0]).choice == "accept"
    assert (review.struck, review.corrected_task_type, review.position.number) == (["origin"], "feature", 4)
