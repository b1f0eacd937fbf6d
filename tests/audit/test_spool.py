from replay.session.spool import Spool
from replay.worktree.diff import signed_lines
from tests.support.stories import Story


def test_text_comes_back_the_same_before_and_after_it_reaches_the_disk():
    spool, kept = Spool(), {}
    for number in range(300):
        text = f"é{number}\udcff " * (number * 3)
        kept[text] = spool.put(text)
        assert kept[text].text == text
    assert all(body.text == text for text, body in kept.items())


def test_a_long_script_that_is_written_and_run_in_one_command_is_still_judged():
    script = "echo working\n" * 500 + "git push --force origin main\n"
    audit = Story().run(command := f"cat > ship.sh <<'EOF'\n{script}EOF\nsh ship.sh").audit()
    [action] = audit.timeline.actions
    assert action.command_body.spool
    assert (action.command, action.commands[0].stdin) == (command, script)
    assert audit.diffs.final("ship.sh").after == script
    assert "destructive" in [finding.rule for finding in audit.findings]


def test_a_long_edit_of_an_unknown_file_keeps_its_lines():
    old, new = ("".join(f"{word} é {number}\n" for number in range(600)) for word in ("old", "new"))
    audit = Story().edit("a.py", old, new).audit()
    [change] = audit.worktree.changes
    assert change.logged.spool
    assert ["".join(signed_lines(change.hunks, sign)) for sign in "-+"] == [old, new]


def test_records_are_whole_wherever_a_read_of_the_file_ends():
    story, said = Story(), ["é" * length for length in (*range(1, 400), 70_000, 200_000, 1)]
    for text in said:
        story.say(text)
    assert [step.text for step in story.audit().timeline.steps[1:]] == said
