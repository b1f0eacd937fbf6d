"""What a record holds, and what it must not."""

import hashlib

import pytest

from replay.audit.opening import open_audit
from replay.review.records.words import reworded
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import preview
from replay.sample_sessions.scratch import SAMPLES, set_up
from replay.text.secrets import find_secrets
from replay.text.striking import Striker
from tests.support.signoffs import validated

TOKEN = "ghp_" + "Zq8xW3nT7vB1mK5pR9sD2fG6hJ4lC0aYeUiO"


def test_holds_the_files_the_log_and_who_wrote_which_line_and_why(shop):
    record = shop.sign()
    cart, log = record.files["cart.py"], shop.story.save().read_bytes()
    assert [cart[side] for side in ("before", "after")] == [
        {"mode": "100644", "blob": shop.git("rev-parse", f"{commit}:cart.py")} for commit in ("main", "HEAD")
    ]
    (subject,) = record.subjects("log")
    assert (subject["digest"]["sha256"], subject["annotations"]["size"]) == (hashlib.sha256(log).hexdigest(), len(log))
    predicate, line = record.predicate, [{"first": 20, "last": 20, "step": 4}]
    reasons = [{"step": 4, "text": "I will change cart.py because item_20 is ten times too small."}]
    assert predicate["files"][0] == {"path": "cart.py", "reasons": reasons, "added": line, "removed": line}
    assert (predicate["task"]["type"], predicate["method"]) == ("fix", "screen")
    assert predicate["git_identity"] == "Reviewer <reviewer@example.com>"
    session = predicate["sessions"][0]
    assert (session["agent"], session["version"], session["models"]) == ("claude-code", "2.1.150", ["scripted"])
    assert sum('"tier"' in line for line in record.text.splitlines()) == predicate["metrics"]["actions"] == 4


def test_holds_no_transcript_secret_or_home_folder(shop):
    shop.story.think("Private musing.").run("cat /home/dev/.ssh/config", "Private output.")
    shop.story.run("cat > /tmp/notes.txt <<EOF\nPrivate body.\nEOF").run(
        f"curl -H 'Authorization: {TOKEN}' example.com"
    )
    review = shop.review()
    review.add_note(review.audit.timeline.step(1), f"It used {TOKEN} from /home/dev/keys")
    review.decide(review.audit.findings, Choice.ACCEPT, TOKEN)
    text = preview(review, Verdict.APPROVE, TOKEN).record.text
    assert [word for word in ("Private", TOKEN[4:16], "/home/dev") if word in text] == []
    assert "cat ~/.ssh/config" in text


def test_holds_no_hash_of_a_secret_file(shop):
    def digests(content):
        review = shop.commit({".env": content}).squash().review()
        review.add_line_note(".env", range(1, 2), "Committed?")
        record = preview(review, Verdict.REJECT).record
        assert shop.git("rev-parse", "HEAD:.env") not in record.text
        assert content.strip() not in record.text
        findings = [finding["evidence"] for finding in record.predicate["findings"] if ".env" in finding["paths"]]
        return [subject for subject in record.statement["subject"] if subject["name"] == ".env"], findings

    assert digests("PIN=1234\n") == digests("PIN=9876\n")


def test_struck_text_is_gone_and_the_record_still_verifies(shop):
    shop.story.prompt('Do it for "Big   Client" in cart.py').run("ls /srv/big client")
    review = shop.review()
    for text in ("big client", "cart.py", "approve"):
        review.strike(text)
    record = shop.sign(review=review)
    assert "client" not in record.text.lower()
    assert record.predicate["task"]["text"].startswith("Fix item_20 in [struck],")
    assert shop.verify()["passed"]
    review.strike("big client", struck=False)
    assert "Big Client" in preview(review, Verdict.REJECT).record.text


@pytest.mark.parametrize(
    ("struck", "text", "left"),
    [
        (r"the \"plan\"", 'about the "plan" here', "about [struck] here"),
        ("Confidential Project", "about Confidential Pro…", "about [struck]"),
        ("Confidential Project", "…dential Project is late", "[struck] is late"),
        ("a.c", "abc", "abc"),
    ],
)
def test_striking(struck, text, left):
    assert reworded({"text": text, "id": text}, Striker([struck]).strike) == {"text": left, "id": text}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_gives_a_valid_record_with_none_of_its_secrets(name, tmp_path):
    audit = open_audit(set_up(name, tmp_path)).load()
    record = preview(Review(audit), Verdict.REJECT).record
    validated("record", record.statement)
    secrets = {secret.value for action in audit.timeline.actions for secret in find_secrets(action.output.text)}
    assert secrets or name != "token-and-wipe"
    assert [secret for secret in secrets if secret in record.text] == []
