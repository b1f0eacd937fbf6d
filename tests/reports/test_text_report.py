import io
import re

from replay.reports import text_report
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.stories import Story


def text_of(review, **options):
    text_report.write(review, out := io.StringIO(), **options)
    return out.getvalue()


def test_it_says_what_was_audited_against_what(audit, repo):
    text = text_of(Review(audit))
    assert text.startswith("Task         Round the total in cart.py.\n")
    assert (
        f"main ({repo.git('rev-parse', 'main')[:8]}) → feature ({repo.git('rev-parse', 'HEAD')[:8]}) · 2 files" in text
    )
    assert "2 read-only, 2 write, 1 test, 1 high-risk" in text


def test_findings_come_worst_first_with_decisions_and_notes(audit, push, unasked):
    review = Review(audit)
    review.decide(unasked, Choice.FIX, "Put the limit back.")
    review.add_line_note("cart.py", range(2, 3), "Use Decimal.")
    text = text_of(review)
    assert text.index(f"{push.id} · step 7") < text.index(f"{unasked.id} · step 5")
    assert "Needs a fix (Reviewer): Put the limit back." in text
    assert "Note on cart.py:2 (Reviewer): Use Decimal." in text
    assert re.fullmatch(r"\d findings: 1 high, .*\(1 needs a fix, \d to decide\)\.", text.splitlines()[-1])


def test_said_did_shipped_marks_disagreements(audit):
    rows = [re.split(r"\s{2,}", line) for line in text_of(Review(audit)).splitlines()]
    assert ["", "cart.py", "asked", "edited", "+1 -1"] in rows
    assert ["! billing/limits.py", "undeclared"] in [row[:2] for row in rows]


def test_a_long_path_takes_a_line_of_its_own():
    path = "deep/" * 17 + "page.md"
    text = text_of(Review(Story("Add a.md.").write("a.md", "A\n").write(path, "B\n").say("Added.").audit()))
    assert re.search(rf"! {path}\n +undeclared +created +not checked\n  a.md +asked", text)


def test_a_long_table_says_how_much_it_holds_back():
    story = Story("Add the pages under site/.")
    for number in range(30):
        story.write(f"site/page{number:02}.md", "Hello\n")
    review = Review(story.say("Added.").audit())
    assert "and 5 more" in text_of(review)
    assert "site/page29.md" not in text_of(review)
    assert "site/page29.md" in text_of(review, everything=True)


def test_a_decision_is_listed_with_who_made_it():
    before, after = '{"dependencies": {}}\n', '{"dependencies": {"zod": "3.0.0"}}\n'
    story = Story("Validate the form.").read("package.json", before).write("package.json", after, before=before)
    text = text_of(Review(story.say("Done.").audit()))
    assert re.search(r"Chose +Adds the dependency zod — the agent alone", text)


def test_a_clean_audit_still_says_what_it_could_not_check():
    text = text_of(Review(Story("Hello.").say("Hello.").audit()))
    assert re.search(r"Not checked +\? +No repository", text)
    assert text.endswith("No findings. Not everything could be checked (1 notice).\n")


def test_log_text_cannot_drive_the_terminal():
    text = text_of(Review(Story("[bold]Fix[/etc/passwd] :smile: \x1b]0;title\x07 \u202egpj").say("No.").audit()))
    assert "[bold]Fix[/etc/passwd] :smile: ␛]0;title␇ <U+202E>gpj" in text


def test_nothing_is_wider_than_a_page_or_cut_off():
    path = "deep/" * 22 + "x.py"
    text = text_of(Review(Story("Hello.").write(path, "x = 1\n").say("Hello.").audit()))
    assert max(map(len, text.splitlines())) <= 100
    assert "x.py" in text.partition("SAID, DID, SHIPPED")[2]


def test_several_findings_need_a_fix(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.FIX, "")
    review.decide(unasked, Choice.FIX, "")
    assert "(2 need a fix" in text_of(review).splitlines()[-1]
