"""A record opens with no log."""

import shutil

import pytest

from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.reports import markdown
from replay.review.record import BadRecord, Record, is_record
from replay.review.records.reopening import open_record
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import preview, sign_off
from replay.sample_sessions.scratch import SAMPLES, set_up
from tests.support.cli import replay
from tests.support.signoffs import CART, FIXED, Shop


def opened(path):
    return open_record(Request((str(path),))).load()


def shown(audit):
    report, diffs, ledger = audit.report, audit.diffs, audit.report.ledger
    return {
        "steps": [(step.id, step.number, type(step), step.turn.number) for step in audit.timeline.steps],
        "actions": [
            (a.kind, a.status, a.reads, a.writes, report.actions[a].grounds.standing, report.actions[a].tier)
            for a in audit.timeline.actions
        ],
        "changes": [
            (c.path, c.step, c.read_state) for a in audit.timeline.actions for c in audit.worktree.changes_by(a)
        ],
        "findings": [(f.id, f.severity, f.evidence_digest, [step.id for step in f.steps]) for f in audit.findings],
        "ledger": (ledger.headline, [(row.grounds.standing, row.shipped, row.in_diff) for row in ledger.rows]),
        "doors": [(door.summary, door.who) for door in report.doors],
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
    (door,) = opened(shop.path / record.path).report.doors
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
    assert (audit.diffs.final("cart.py").after, audit.report.notices) == ("top = 0\n" + FIXED, ())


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


def test_a_second_approval_covers_only_the_diff_that_was_shown(shop, home):
    harmless = shop.sign(commit=False)
    shop.commit({harmless.path: None, "cart.py": FIXED + "backdoor = 1\n", "hidden.py": "x = 1\n"})
    actual = preview(shop.review(), Verdict.REJECT).record
    actual.files["cart.py"]["after"] = harmless.files["cart.py"]["after"]
    actual.files["hidden.py"]["rename"] = {"from": "hidden.py", "to": "nowhere", "change": "0" * 64}
    bait = Record.of(actual.statement["subject"], harmless.predicate)
    (home / bait.name).write_bytes(bait.data)
    assert replay("sign", home / bait.name, "--repo", shop.path, "--verdict", "approve").code == 0
    statuses = {"cart.py": "changed", "hidden.py": "not-covered", "tax.py": "identical"}
    assert shop.commit().outcome() == (False, statuses)


def test_a_second_approval_after_a_rebase_covers_renamed_and_rebased_files(tmp_path):
    notes = CART.replace("item", "note")
    shop = Shop(tmp_path / "shop", {"old.py": notes})
    record = shop.commit({"old.py": None, "new.py": notes + "added = 1\n"}).sign()
    shop.on_main({"old.py": "top = 0\n" + notes, "cart.py": "top = 0\n" + CART}).git("rebase", "main")
    theirs = shop.clone(tmp_path / "theirs")
    assert replay("sign", theirs.path / record.path, "--verdict", "approve").code == 0
    assert theirs.commit().outcome() == (True, dict.fromkeys(["cart.py", "new.py", "old.py", "tax.py"], "identical"))


def test_a_secret_file_is_shown_from_the_commit_that_was_reviewed(shop):
    audit = opened(shop.path / shop.commit({".env": "PIN=1234\n"}).sign().path)
    assert (audit.diffs.final(".env").added, audit.report.notices) == (1, ())


def poisoned(value, schema_allows):
    """Every string that may hold anything gets an escape sequence, markup and a lone surrogate."""
    for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
        if isinstance(item, str):
            value[key] = item + "\x1b]0;x\x07\n<img src=x>\ud800"
            value[key] = value[key] if schema_allows() else item
        elif isinstance(item, dict | list):
            poisoned(item, schema_allows)


def test_nothing_in_a_record_acts_on_the_terminal_or_breaks_a_report(shop, home):
    review = Review(shop.story.run("git push --force origin main").audit(shop))
    review.add_line_note("tax.py", range(1, 2), "A note.")
    review.add_note(review.audit.findings[0], "Another.")
    subjects, predicate = (shop.sign(review=review).statement[key] for key in ("subject", "predicate"))

    def is_valid():
        try:
            return Record.of(subjects, predicate)
        except BadRecord:
            return None

    poisoned(predicate, is_valid)
    forged = is_valid()
    shop.commit({forged.path: forged.data})
    commands = [("export",), ("note", "--list"), *(("audit", "--format", form) for form in ("text", "json", "sarif"))]
    outcomes = [replay(name, shop.path / forged.path, *options) for name, *options in commands]
    outcomes += [replay("verify", "--repo", shop.path), shop.cli("export"), replay("list", "--repo", shop.path)]
    assert [(outcome.code, outcome.err) for outcome in outcomes[:-1]] == [(0, "")] * 7
    path = shop.path / forged.path
    others = [("verify",), ("list",), ("stats",), ("why", "tax.py:1"), ("search", "note"), ("handoff", path)]
    for command in (*others, ("compare", path, shop.story.save())):
        outcomes += [replay(*command, "--repo", shop.path, *form) for form in ((), ("--format", "json"))]
    assert [outcome.err for outcome in outcomes if "a bug" in outcome.err] == []
    assert not any("\x1b" in outcome.out for outcome in outcomes)
