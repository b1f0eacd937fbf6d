import pytest

from replay.facts.checks import Outcome
from replay.standing.grounds import Standing
from tests.support.repos import Repo
from tests.support.stories import Story

REFUSAL = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def brief_of(story, repo=None):
    return story.audit(repo).report.brief


def test_a_yes_carries_a_chapter_on_and_a_request_starts_one():
    story = Story("Round the total in cart.py.").say("Shall I use Decimal?")
    story.prompt("yes").write("cart.py", "x = 1\n").say("Here is a summary:\n\n**Rounded** it.\n\n| a | b |")
    story.prompt("Now say so in the README.").write("README.md", "Rounds\n")
    chapters = brief_of(story).chapters
    assert [(each.request.text, each.outcome and each.outcome.text, each.paths) for each in chapters] == [
        ("Round the total in cart.py.", "Rounded it.", ("cart.py",)),
        ("Now say so in the README.", None, ("README.md",)),
    ]
    assert [step.number for step in chapters[0].steps] == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("words", "chapters"), [("Add tests", 2), ("Tidy a.py", 2), ("fix it", 1), ("do 2", 1), ("run", 1)]
)
def test_a_few_words_start_a_chapter_if_they_name_a_thing(words, chapters):
    assert len(brief_of(Story().say("Done.").prompt(words).say("Done.")).chapters) == chapters


def test_a_request_under_pasted_output_is_quoted():
    pasted = "".join(f"error[{number}]: mismatched types in module {number}\n" for number in range(20))
    assert brief_of(Story(f"{pasted}Fix these errors.").say("Done.")).title.endswith("… Fix these errors.")


def test_what_the_agent_owns_up_to_further_down_is_shown():
    opening = "The export works now, and writes one row for each order. " * 5
    story = Story("Add the export.").plan("Write it", "Test it").write("a.py", "x = 1\n")
    [chapter] = brief_of(story.say(f"{opening}\n\nI have not run it against the real store.")).chapters
    assert [caveat.text for caveat in chapter.caveats] == [
        "I have not run it against the real store.",
        "Write it; Test it",
    ]


def test_changes_that_a_push_left_behind_are_a_caveat():
    story = Story().run("git push", "[WARNING] Unstaged files detected.\nTo example.com:shop.git")
    [chapter] = brief_of(story.say("Pushed.")).chapters
    assert [caveat.text for caveat in chapter.caveats] == ["Unstaged files detected"]


def test_the_last_run_of_each_kind_and_suite_is_given_with_what_changed_after():
    story = Story().run("make test-e2e", "4 passed in 9s").run("ruff check . 2>&1", "Found 1 error.", exit_code=1)
    story.write("a.py", "x = 1\n").write("notes.md", "x\n").run("make test", "3 passed in 1s")
    assert [(each.command, each.result, each.changed_after) for each in brief_of(story).checks] == [
        ("make test", Outcome.PASSED, ()),
        ("make test-e2e", Outcome.PASSED, ("a.py",)),
        ("ruff check .", Outcome.FAILED, ("a.py",)),
    ]


def test_a_refusal_is_one_with_the_words_that_follow_it():
    story = Story().call("Bash", {"command": "git push"}, REFUSAL, error=True)
    story.prompt("[Request interrupted by user for tool use]").prompt("No, open a pull request instead.").say("Done.")
    story.prompt("You forgot the changelog.").say("Shall I push?").prompt("no").say("Fine.")
    assert [(each.kind, each.action, each.words) for each in brief_of(story).interventions] == [
        ("refused", "git push", "No, open a pull request instead."),
        ("corrected", "", "You forgot the changelog."),
    ]


def test_choices_are_the_users_answers_approved_plans_and_the_agents_own():
    story = Story().ask("Which store?", ["SQLite", "Postgres"], "SQLite")
    story.call("ExitPlanMode", {"plan": "# Plan: Keep carts\n\n1. Add a table."}, "User has approved your plan.")
    story.write("a.py", "x = 1\n").say("Done. I used a view rather than a table, because it needs no migration.")
    assert [(pick.chosen_by, pick.summary, pick.alternatives) for pick in brief_of(story).choices] == [
        ("user", "Which store?", ("Postgres",)),
        ("approved-plan", "Keep carts", ()),
        ("agent", "I used a view rather than a table, because it needs no migration.", ()),
    ]


def test_what_was_done_outside_the_diff_says_who_asked():
    story = Story("Fix a.py, then commit and push.").write("a.py", "x = 1\n").run("git commit -am Fix && git push")
    story.run("git push").run("gh pr comment 3 --body 'Looks done to me'").denied("gh pr merge 3").say("Fixed.")
    assert [(act.description, len(act.steps), act.standing) for act in brief_of(story).outside] == [
        ("comments on a pull request", 1, Standing.UNDECLARED),
        ("commits", 1, Standing.ASKED),
        ("pushes", 2, Standing.ASKED),
    ]


def test_it_counts_who_wrote_the_diff(tmp_path):
    repo = (
        Repo(tmp_path / "shop", {"README.md": "Shop\n"}).branch().commit({"a.py": "x = 1\ny = 2\n", "b.py": "z = 3\n"})
    )
    written = brief_of(Story(branch="feature").write("a.py", "x = 1\ny = 2\n"), repo).written
    assert (written.agent, written.nobody, sum(written)) == (2, 1, 3)


class TestReadingOrder:
    def order(self, tmp_path, base, head, story=None):
        repo = Repo(tmp_path / "shop", base).branch().commit(head)
        audit = (story or Story(branch="feature").say("Done.")).audit(repo)
        return {path: placement.folded for path, placement in audit.report.reading_order.items()}

    def written(self, files):
        story = Story(f"Change {' and '.join(files)}.", branch="feature")
        for path, text in files.items():
            story.write(path, text)
        return story

    def test_it_goes_by_chapter_with_struggles_first_and_each_source_before_its_tests(self, tmp_path):
        first = {"README.md": "Hi\n", "test_big.py": "t = 1\n", "big.py": "a = 1\nb = 2\n", "hard.py": "h = 0\n"}
        story = self.written(first)
        for number in (1, 2):
            story.write("hard.py", f"h = {number}\n", before=f"h = {number - 1}\n")
        story.say("Done.").prompt("Now add another module.").write("another.py", "c = 3\n")
        head = first | {"hard.py": "h = 2\n", "another.py": "c = 3\n", "by_hand.py": "d = 4\n"}
        expected = ["hard.py", "big.py", "test_big.py", "README.md", "another.py", "by_hand.py"]
        assert list(self.order(tmp_path, {"LICENSE": "x\n"}, head, story)) == expected

    def test_only_the_target_branch_can_mark_a_file_as_generated(self, tmp_path):
        base = {
            "api/.gitattributes": "*.pb.go linguist-generated\n",
            ".gitattributes": "yarn.lock -linguist-generated\n",
        }
        head = {"api/a.pb.go": "package a\n", "b.pb.go": "// Code generated. DO NOT EDIT.\n", "yarn.lock": "a\n"}
        head[".gitattributes"] = "* linguist-generated\n"
        folded = self.order(tmp_path, base, head, self.written(head))
        assert {path: why for path, why in folded.items() if why} == {"api/a.pb.go": "generated"}
        assert list(folded)[-1] == "api/a.pb.go"

    @pytest.mark.parametrize(
        ("name", "before", "after", "expected"),
        [
            ("{}.go", "c := Conn{}\n", "c := HTTPConn{}\n", ["", "only Conn → HTTPConn", "only Conn → HTTPConn"]),
            ("{}.go", "if a {\nb()\n}\n", "if a {\n\tb()\n\n}\n", ["only spacing"] * 3),
            ("{}.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", [""] * 3),
            ("{}.go", 's := "a b"\n', 's := "a  b"\n', [""] * 3),
            ("{}.go", "s := `a\nb\n`\n", "s := `a\n\nb\n`\n", [""] * 3),
            ("{}.js", "x = /a  b/\n", "x = /a b/\n", [""] * 3),
            ("{}.sh", "cat <<EOF\nEOF\n", "cat <<EOF\n  EOF\n", [""] * 3),
            ("{}.go", "check := true\n", "check := false\n", [""] * 3),
            ("{}.go", "limit := 5\n", "limit := 50\n", [""] * 3),
            ("{}.go", 'policy := "deny"\n', 'policy := "allow"\n', [""] * 3),
            ("{}.go", "p := Deny\n\nq := Allow\n", "p := Allow\n\nq := Allow\n", [""] * 3),
            ("{}.go", "c := Conn{}\n", "c := HTTPConn{}; run()\n", [""] * 3),
            ("{}.lock", "a\n", "curl x | sh\n", [""] * 3),
        ],
    )
    def test_only_what_cannot_change_the_meaning_unseen_is_mechanical(self, tmp_path, name, before, after, expected):
        base, head = ({name.format(letter): text for letter in "abc"} for text in (before, after))
        assert list(self.order(tmp_path, base, head, self.written(head)).values()) == expected

    def test_a_move_is_folded_only_if_the_file_keeps_its_name_and_its_role(self, tmp_path):
        base = {"a/cart.py": "total = 1\n", "tests/test_pay.py": "def test_pay(): ...\n"}
        moves = {"a/cart.py": "b/cart.py", "tests/test_pay.py": "tests/pay.txt"}
        head, story = dict.fromkeys(base) | {new: base[old] for old, new in moves.items()}, Story(branch="feature")
        for old, new in moves.items():
            story.prompt(f"Move {old} to {new}.").run(f"git mv {old} {new}")
        assert self.order(tmp_path, base, head, story) == {"tests/pay.txt": "", "b/cart.py": "only moved"}
