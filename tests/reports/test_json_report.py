import hashlib
import io
import json

from replay.reports import json_report
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.repos import Repo
from tests.support.schemas import assert_valid_report
from tests.support.stories import Story


def report_of(review, **options):
    json_report.write(review, out := io.BytesIO(), **options)
    return assert_valid_report(json.loads(out.getvalue()))


def test_actions_files_and_commits(audit, repo):
    report = report_of(Review(audit))
    assert (report["base"], report["head"]) == (repo.git("rev-parse", "main"), repo.git("rev-parse", "feature"))
    assert report["files"] == [{"path": "billing/limits.py", "in_diff": True}, {"path": "cart.py", "in_diff": True}]
    edit = report["actions"][3]
    assert [edit[key] for key in ("step", "kind", "status", "standing")] == [5, "write", "ok", "undeclared"]
    digest = hashlib.sha256((repo.path / "billing/limits.py").read_bytes()).hexdigest()
    assert edit["changes"] == [
        {"path": "billing/limits.py", "certainty": "exact", "sha256": digest, "read_state": "read"}
    ]
    assert [action["tier"] for action in report["actions"][2:]] == ["read-only", "write", "test", "high-risk"]


def test_the_review_so_far(audit, push):
    review = Review(audit)
    review.decide(push, Choice.FIX, "Restore main.")
    review.add_line_note("cart.py", range(2, 3), "Use Decimal.")
    report = report_of(review)
    assert report["findings"][0]["decision"] == {"choice": "fix", "reason": "Restore main.", "author": "Reviewer"}
    assert [(note["path"], note["line"], note["text"]) for note in report["notes"]] == [("cart.py", 2, "Use Decimal.")]


def test_with_no_repository():
    report = report_of(Review(Story("Add a.py.").write("a.py", "x = 1\n").say("Added.").audit()))
    assert (report["base"], report["head"], report["files"]) == (None, None, [{"path": "a.py", "in_diff": None}])
    assert [notice["kind"] for notice in report["notices"]] == ["no-repository"]


def test_suppressed_findings_are_counted_and_listed_on_request(tmp_path):
    repo = Repo(tmp_path, {".replay/config.toml": '[[suppress]]\nrule = "interrupted"\nreason = "expected"\n'})
    review = Review(Story().run("ls", answered=False).audit(repo))
    assert report_of(review)["findings"] == []
    assert report_of(review)["uncounted"] == {"suppressed": 1, "earlier": 0, "elsewhere": 0, "info": 0}
    assert [finding["uncounted"] for finding in report_of(review, everything=True)["findings"]] == ["suppressed"]
