import math
import re

from replay.reports import fix_prompt, markdown
from replay.review.remarks import Choice, Verdict
from replay.review.review import Review
from replay.review.signoff import preview, sign_off
from tests.support.cli import replay
from tests.support.commonmark import HOSTILE, lines_shown, live_parts, parse, shown
from tests.support.signoffs import Shop
from tests.support.stories import Story


def headings(text, tag):
    tokens = parse(text)
    return [
        tokens[at + 1].content for at, token in enumerate(tokens) if (token.type, token.tag) == ("heading_open", tag)
    ]


def lead_of(text):
    return re.split(r"\n### |\n<details>", text)[0]


def unfolded(text):
    return re.sub(r"(?s)<details>.*?</details>", "", text)


def findings_about(audit, push):
    return [finding for finding in audit.findings if finding.steps == push.steps]


def test_the_lead_then_what_is_open_then_the_folds(audit, push, unasked):
    review = Review(audit)
    review.decide(findings_about(audit, push), Choice.ACCEPT, "Nobody else uses it.")
    review.add_note(unasked, "Who wanted this?\nNot me.")
    review.add_line_note("cart.py", range(2, 3), "Call Close() first.", blocking=True)
    text = markdown.render(review)
    assert lines_shown(lead_of(text)) == [
        "Session audit: not signed off",
        "Asked: Round the total in cart.py.",
        "Agent said: The total is rounded.",
        f"Built: limits.py and cart.py · +2 -2 at {audit.branch.head[:8]}",
        "Checks: ✓ tests passed",
        "Settled: 2 findings accepted (1 high, 1 low)",
        "Open: 1 finding (1 medium) · 1 to decide · 1 blocking note",
        f"Medium: {unasked.message}",
        "Blocking: cart.py:2: Call Close() first.",
    ]
    order = ["### Open findings", unasked.id, "Who wanted this?", "### Open notes", "<summary>Settled (2 findings)"]
    order += [push.id, "**Accepted (Reviewer)**: Nobody else uses it.", "<summary>The brief in full"]
    order += ["<summary>Said, did, shipped", "<summary>Figures", "<summary>Timeline (8 steps)"]
    assert sorted(order, key=text.index) == order
    assert "    7! run    git push --force origin main\n" in text
    assert "Left out" not in text


def test_a_dismissed_finding_is_only_in_a_fold(audit, push):
    review = Review(audit)
    assert "force" in lead_of(markdown.render(review)).lower()
    review.decide(findings_about(audit, push), Choice.DISMISS, "A scratch remote.")
    review.add_note(push, "I made it myself.")
    text = markdown.render(review)
    assert [word for word in ("force", "high", push.id, "scratch", "myself") if word in unfolded(text).lower()] == []
    assert "**Settled:** 2 findings dismissed" in lead_of(text)
    assert "A scratch remote." in text and "I made it myself." in text
    assert "    7  run    git push --force" in text


def test_a_blocking_note_outlasts_its_finding_and_a_resolved_one_is_folded(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.DISMISS)
    review.add_note(push, "Protect the branch first.", blocking=True)
    review.resolve(review.add_note(unasked, "Is this a typo?"))
    text = markdown.render(review)
    assert "Protect the branch first." in lead_of(text)
    assert "typo" not in unfolded(text) and text.count("Is this a typo?") == 1


def test_a_contradicted_claim_is_quoted_until_it_is_dismissed_and_counted_even_then():
    story = Story("Fix a.py.").write("a.py", "x = 1\n").run("pytest", "1 failed", exit_code=1).say("All tests pass.")
    review = Review(story.audit())
    claim = next(finding for finding in review.audit.findings if finding.rule == "false-claim")
    review.decide(claim, Choice.ACCEPT)
    lines = lines_shown(lead_of(markdown.render(review)))
    assert {"Checks: ✗ tests failed", "Claims: ✗ “All tests pass.” · 1 contradicted"} <= set(lines)
    assert any(line.startswith("Not checked: No repository") for line in lines)
    review.decide(claim, Choice.DISMISS)
    assert "Claims: 1 contradicted (1 dismissed)" in lines_shown(lead_of(markdown.render(review)))


def test_the_lead_stays_short_however_much_there_is(tmp_path):
    shop = Shop(tmp_path / "shop")
    for number in range(30):
        shop.story.prompt("Go on. " * 200).run(f"git push --force origin release-{number}").say("Done. " * 200)
    review = shop.review()
    for number in range(1, 20):
        review.add_line_note("cart.py", range(number, number + 1), "Not like this. " * 100, blocking=True)
    message = "There is much to say. " * 50 + "The end."
    sign_off(review, preview(review, Verdict.REQUEST_CHANGES, message=message))
    text = markdown.render(shop.review())
    lines = lines_shown(lead_of(text))
    assert sum(math.ceil(len(line) / 115) for line in lines) <= 13
    assert [line.split(":")[0] for line in lines[-4:]].count("Blocking") >= 1
    assert "The end." in unfolded(text).partition("### Sign-off")[2]


def test_with_no_log_the_lead_says_so_and_does_not_say_that_nothing_was_found(tmp_path):
    text = replay("export", "--no-log", "--repo", Shop(tmp_path / "shop").path).out
    lines = lines_shown(lead_of(text))
    assert [line.split(":")[0] for line in lines] == ["Session audit", "Change", "Built", "Not checked"]
    assert lines[-1].startswith("Not checked: No log was seen.")
    assert re.findall("<summary>(.*)</summary>", text) == ["The brief in full"]


def test_log_text_and_notes_stay_text():
    story = Story(" ".join(HOSTILE))
    for number, text in enumerate(HOSTILE):
        story.prompt(text).say(text).write(f"dir{number}/{text}.py", "x = 1\n").run(f"git push --force '{text}'")
        story.call(f"Tool{text}", {})
    review = Review(story.audit(), ["@octocat <b>"])
    for finding, text in zip(review.audit.findings, HOSTILE, strict=False):
        review.decide(finding, Choice.DISMISS, text)
        review.add_note(finding, f"{text}\n\n{text}")
    text = markdown.render(review, None)
    assert live_parts(text) == []
    assert headings(text, "h1") == []
    assert len(headings(text, "h4")) == sum(finding.counts for finding in review.audit.findings)
    assert [token.content for token in parse(text) if token.type == "html_block"][1::2] == ["</details>\n"] * 5
    assert all(" ".join(piece.split()) in shown(text) for piece in HOSTILE)


def test_home_folders_addresses_reasoning_and_struck_text_stay_out():
    story = Story("Mail dev@example.com about Project Falcon.").think("A private thought.")
    review = Review(story.run("cat /home/dev/notes.txt").say("Sent.").audit())
    review.strike("Project Falcon")
    text = markdown.render(review)
    assert "cat ~/notes.txt" in text
    assert [word for word in ("/home/dev", "dev@example.com", "private thought", "Falcon") if word in text] == []


def test_a_long_timeline_loses_its_reads_first():
    story = Story("Explain it.")
    for number in range(900):
        story.read(f"src/{'package/' * 8}module{number}.py")
    review = Review(story.run("pytest", "1 passed").say("It is a shop.").audit(scope=("src/**",)))
    text = markdown.render(review)
    assert len(text) <= 65_536 < len(markdown.render(review, None))
    assert "… 900 steps\n  902  run    pytest" in text
    assert "Left out to fit a comment: the timeline's reads and messages." in text


def test_it_fits_any_limit_and_accounts_for_every_finding():
    story = Story("Hello.")
    for number in range(60):
        story.prompt("Go on.").run(f"git push --force origin release-{number}").say("Hello.")
    review = Review(story.audit())
    total = sum(finding.counts for finding in review.audit.findings)
    review.add_note(review.audit.findings[0], "word " * 20_000)
    for limit in (10_000, 20_000, 65_536):
        text = markdown.render(review, limit)
        listed = len(headings(text, "h4"))
        assert len(text) <= limit
        assert listed == total or f"{total - listed} open findings" in text.splitlines()[-1]
        assert review.audit.findings[0].id in text
        assert "more characters)" in text


def test_the_fix_prompt_holds_only_what_needs_doing(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.ACCEPT, "Nobody else uses it.")
    assert fix_prompt.render(review) == ""
    review.decide(unasked, Choice.FIX, "Put the limit back.")
    review.add_line_note("cart.py", range(2, 3), "Use Decimal.\nFloats lose cents.")
    review.add_note(audit.timeline.step(6), "Run the whole suite.")
    _, finding, *notes = fix_prompt.render(review).strip().split("\n\n")
    assert finding.startswith(f"1. {unasked.message}\n   Files: billing/limits.py\n")
    assert finding.endswith("   Reviewer: Put the limit back.")
    assert notes == [
        "2. At cart.py:2\n   Evidence: return round(sum(items), 2)\n   Reviewer: Use Decimal.\n   Floats lose cents.",
        "3. About one of your steps\n   Evidence: run pytest\n   Reviewer: Run the whole suite.",
    ]


def test_a_blocking_note_leads_a_finding_that_blocks_nothing():
    review = Review(Story("Fix cart.py.").run("cat .env", "DB_PASSWORD=Walrus1987!").say("Done.").audit())
    assert {finding.severity for finding in review.audit.findings if finding.counts} == {"low"}
    review.add_note(review.audit.timeline.step(1), "Not what I asked for.", blocking=True)
    text = markdown.render(review)
    assert text.index("**Blocking:**") < text.index("**Low:**")
