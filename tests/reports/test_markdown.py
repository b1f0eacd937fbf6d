from replay.reports import fix_prompt, markdown
from replay.review.remarks import Choice
from replay.review.review import Review
from tests.support.commonmark import HOSTILE, live_parts, parse, shown
from tests.support.stories import Story


def headings(text, tag):
    tokens = parse(text)
    return [
        tokens[at + 1].content for at, token in enumerate(tokens) if (token.type, token.tag) == ("heading_open", tag)
    ]


def test_verdict_and_tally_then_findings_then_the_folded_timeline(audit, push, unasked):
    review = Review(audit)
    review.decide(push, Choice.ACCEPT, "Nobody else uses it.")
    review.add_note(unasked, "Who wanted this?\nNot me.")
    text = markdown.render(review)
    order = ["## Session audit: not signed off", "1 high", push.id, "**Accepted (Reviewer)**: Nobody else uses it."]
    order += [unasked.id, "Who wanted this?", "<summary>Said, did, shipped", "<summary>Timeline (8 steps)"]
    assert sorted(order, key=text.index) == order
    assert "    7! run    git push --force origin main\n" in text
    assert "Left out" not in text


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
    assert [token.content for token in parse(text) if token.type == "html_block"][1::2] == ["</details>\n"] * 4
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
        assert listed == total or f"{total - listed} findings" in text.splitlines()[-1]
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
