import json

import pytest

from replay.audit.request import Request
from replay.reports import fix_prompt
from replay.review import signoff
from replay.review.drafts import drafts_path
from replay.review.lines import rewording_of
from replay.review.records.reopening import open_record
from replay.review.remarks import Verdict
from replay.review.review import Review
from replay.review.since import DiffSince
from replay.review.stretches import stretches_of
from replay.review.viewed import viewed_so_far
from tests.support.cli import replay
from tests.support.repos import Repo
from tests.support.stories import Story

BASE = "a = 1\n"
FIRST = "a = 1\nif a:\n    stop()\nb = 2\nif b:\n    stop()\n"


class Work:
    def __init__(self, folder):
        self.repo = Repo(folder / "shop", {"cart.py": BASE}).branch()
        self.story, self.text = Story("Extend cart.py.", branch="feature").read("cart.py", BASE), BASE
        self.change(FIRST)

    def change(self, text, *, commit=True):
        self.story.write("cart.py", text, before=self.text).run("pytest", "1 passed in 1s").say("Changed cart.py.")
        self.text = text
        (self.repo.commit if commit else self.repo.write)({"cart.py": text})

    def review(self, *reviewers):
        return Review(self.story.audit(self.repo), reviewers)

    def sign(self, review, verdict=Verdict.REQUEST_CHANGES):
        return signoff.sign_off(review, signoff.preview(review, verdict))

    def run(self, command, *arguments):
        return replay(command, self.story.save(), "--repo", self.repo.path, *arguments)

    def notes(self):
        return json.loads(self.run("audit", "--format", "json").out)["notes"]


@pytest.fixture
def work(tmp_path):
    return Work(tmp_path)


def test_a_blocking_note_is_added_answered_and_resolved_from_the_command_line(work):
    assert "on cart.py:2-3." in work.run("note", "--line", "cart.py:2-3", "--blocking", "-m", "Why stop?").out
    [note] = work.notes()
    refused = work.run("sign", "--verdict", "approve")
    assert (refused.code, f"{note['id']} (blocking note): Why stop?" in refused.err) == (1, True)
    work.run("note", "--reply", note["id"], "-m", "It is unsafe.", "--reviewer", "Author")
    work.run("note", "--resolve", note["id"])
    replies = [{"text": "It is unsafe.", "author": "Author"}]
    assert work.notes() == [note | {"line": 2, "end_line": 3, "blocking": True, "resolved": True, "replies": replies}]
    assert work.run("sign", "--verdict", "approve").code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--line", "cart.py:3-2", "-m", "x"], "ends before it starts"),
        (["--line", "cart.py:2-", "-m", "x"], "not a path and a line number"),
        (["--line", "cart.py:5-9", "-m", "x"], "has no line 7"),
        (["--resolve", "abc"], "No note has the id"),
        (["--reply", "abc"], "empty"),
    ],
)
def test_bad_input_names_its_cause(work, arguments, cause):
    result = work.run("note", *arguments)
    assert (result.code, cause in result.err) == (2, True)


@pytest.mark.parametrize("arguments", [["--resolve"], ["--delete"], ["-m", "Fine", "--edit"]])
def test_an_agent_cannot_lift_a_blocking_note(work, monkeypatch, arguments):
    note = work.review().add_line_note("cart.py", range(2, 3), "Why?", blocking=True)
    monkeypatch.setenv("CODEX_THREAD_ID", "1")
    assert work.run("note", *arguments, note.id).code == 1
    assert work.review().outstanding.blocking == [note]


def test_the_fix_prompt_holds_only_open_notes(work):
    review = work.review()
    review.resolve(review.add_line_note("cart.py", range(2, 3), "Settled"))
    review.reply(review.add_line_note("cart.py", range(4, 7), "Still open", blocking=True), "And soon")
    prompt = fix_prompt.render(review)
    assert "Settled" not in prompt
    for words in ("At cart.py:4-6", "Reviewer (must be fixed): Still open", "Reply from Reviewer: And soon"):
        assert words in prompt


def test_a_note_does_not_slip_onto_another_line_that_reads_the_same(work):
    work.review().add_line_note("cart.py", range(3, 4), "Do not stop here.")
    work.change("# Cart\n" + FIRST.replace("stop()", "carry_on()", 1))
    review = work.review()
    assert review.notes[0].outdated
    assert rewording_of(review.audit, review.notes[0]) == (["    stop()\n"], ["    carry_on()\n"], 4)


def test_a_colleagues_reply_and_resolution_reach_the_first_reviewers_draft(work):
    first = work.review("First")
    first.add_line_note("cart.py", range(2, 4), "Why?", blocking=True)
    work.sign(first)
    draft = drafts_path().read_bytes()
    drafts_path().unlink()
    second = work.review("Second")
    second.resolve(second.reply(second.notes[0], "It has to."))
    work.sign(second)
    drafts_path().write_bytes(draft)
    [note] = work.review("First").notes
    assert (note.resolved_by, [reply.text for reply in note.replies], note.lines) == (
        "Second",
        ["It has to."],
        range(2, 4),
    )


def test_an_older_record_is_no_way_round_a_blocking_note(work):
    approval = work.sign(work.review("First"), Verdict.APPROVE).path
    second = work.review("Second")
    second.add_line_note("cart.py", range(2, 3), "Must fix", blocking=True)
    second.add_line_note("cart.py", range(4, 5), "A thought")
    work.sign(second)
    assert "Must fix" in replay("sign", approval, "--verdict", "approve", "--reviewer", "First").err
    assert "A thought" in replay("sign", approval, "--verdict", "reject", "--dry-run").out


def test_a_blocking_note_on_a_step_outlasts_its_session(work):
    review = work.review()
    review.add_note(review.audit.timeline.step(3), "Must fix", blocking=True)
    work.sign(review)
    work.story = Story("Look at cart.py.", branch="feature").say("Fine.")
    assert [note.text for note in work.review().outstanding.blocking] == ["Must fix"]


@pytest.mark.parametrize("arguments", [["--delete"], ["-m", "Fine", "--edit"]])
def test_another_reviewers_blocking_note_can_only_be_answered_or_resolved(work, arguments):
    note = work.review("First").add_line_note("cart.py", range(2, 3), "Why?", blocking=True)
    assert "is First's" in work.run("note", "--reviewer", "Second", *arguments, note.id).err
    assert work.review().outstanding.blocking == [note]


def test_a_note_and_the_diff_since_follow_a_rename(work):
    work.repo.commit({"extra.py": "e = 5\nf = 6\n"})
    review = work.review()
    review.add_line_note("extra.py", range(2, 3), "Why?")
    work.sign(review)
    work.repo.commit({"extra.py": None, "more.py": "e = 5\nf = 6\n"})
    review = work.review()
    since = DiffSince(review.audit, review.earlier)
    assert [(note.path, note.line, note.outdated) for note in review.notes] == [("more.py", 2, False)]
    assert (since.paths, since.diff("more.py").old_path, since.diff("more.py").hunks) == (["more.py"], "extra.py", ())


def test_the_diff_since_shows_a_mode_only_if_it_changed_since(work):
    def note_after(mode, text):
        (work.repo.path / "cart.py").chmod(mode)
        work.change(text)
        review = work.review()
        return review.latest and DiffSince(review.audit, review.earlier).diff("cart.py").note

    note_after(0o755, FIRST)
    work.sign(work.review())
    assert note_after(0o755, FIRST + "c = 3\n") == ""
    assert note_after(0o644, FIRST + "c = 3\n") == "mode 100755 to 100644"


def test_a_viewed_mark_lapses_when_its_lines_move(work):
    work.change("check()\n" + BASE)
    review = work.review()
    review.mark_viewed("cart.py", [each.key for each in stretches_of(review.audit.diffs.final("cart.py"))])
    assert viewed_so_far(review).paths == ("cart.py",)
    work.change(BASE + "check()\n")
    assert viewed_so_far(work.review()).paths == ()


def test_an_approval_names_a_plain_note_that_went_out_with_an_objection(work):
    review = work.review()
    review.add_line_note("cart.py", range(2, 3), "Must fix")
    work.sign(review)
    [warning] = signoff.preview(work.review(), Verdict.APPROVE).warnings
    assert warning.endswith("is still open, and its lines have not changed: “Must fix”")


def test_work_that_was_reviewed_before_it_was_committed_is_found_in_the_log(work):
    work.change(FIRST + "c = 3\n", commit=False)
    work.sign(work.review())
    work.change(FIRST + "c = 4\n", commit=False)
    review = work.review()
    [hunk] = DiffSince(review.audit, review.earlier).diff("cart.py").hunks
    assert [line for line in hunk.lines if line[0] != " "] == ["-c = 3\n", "+c = 4\n"]


def test_a_change_that_left_the_diff_shows_as_undone(work):
    work.repo.commit({"extra.py": "e = 5\n"})
    work.sign(work.review())
    work.repo.commit({"extra.py": None})
    review = work.review()
    since = DiffSince(review.audit, review.earlier)
    assert (since.paths, since.diff("extra.py").hunks[0].lines) == (["extra.py"], ("-e = 5\n",))


def test_a_record_gives_the_same_brief_as_its_log(work):
    work.story.prompt("No, commit it too.").run("git commit -am Cart").say("Committed. All tests pass.")
    path = work.sign(work.review()).path
    reports = [work.run("audit", "--format", "json"), replay("audit", path, "--format", "json")]
    from_log, from_record = (json.loads(report.out) for report in reports)
    assert from_log["brief"]["claims"]
    assert (from_log["brief"], from_log["reading_order"]) == (from_record["brief"], from_record["reading_order"])
    assert open_record(Request((str(path),))).report.brief.is_whole
