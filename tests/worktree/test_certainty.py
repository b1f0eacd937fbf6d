import pytest

from tests.support.repos import Repo
from tests.support.stories import Story


def changes(story, repo=None):
    return [(c.path, c.action and c.action.verb, c.certainty, c.after.text) for c in story.audit(repo).worktree.changes]


def test_with_no_repository_an_edit_to_an_unseen_file_is_only_its_hunk():
    audit = Story().edit("a.py", "x = 1", "x = 2").audit()
    (change,) = audit.worktree.changes
    assert (change.certainty, change.sha256) == ("partial", None)
    assert change.hunks[0].lines == ("-x = 1\n", "+x = 2\n")


def test_git_supplies_what_the_log_lacks(tmp_path):
    repo = Repo(tmp_path, {"a.py": "w\nx\n"}).write({"a.py": "w\ny\n"})
    assert changes(Story().edit("a.py", "x", "y"), repo) == [("a.py", "edit", "exact", "w\ny\n")]


def test_a_formatters_result_is_inferred_from_the_next_read():
    story = Story().write("a.py", "x=1\n").run("black .").read("a.py", "x = 1\n")
    assert changes(story)[1:] == [("a.py", "run", "inferred", "x = 1\n")]


def test_a_change_that_no_command_explains_is_shown_as_from_outside():
    story = Story().write("a.py", "x\n").say("Done.").prompt("Look again.").read("a.py", "mine\n")
    assert changes(story)[1:] == [("a.py", None, "inferred", "mine\n")]


def test_generated_output_is_unknown():
    assert changes(Story().run("date > stamp.txt")) == [("stamp.txt", "run", "unknown", None)]


def test_a_refused_command_changes_nothing_and_a_failed_one_still_may():
    assert changes(Story().denied("echo x > a.txt")) == []
    assert changes(Story().run("echo x > a.txt && false", exit_code=1)) == [("a.txt", "run", "exact", "x\n")]


def test_deleting_a_folder_lists_its_files(tmp_path):
    repo = Repo(tmp_path, {"old/a": "a\n", "old/b/c": "c\n", "keep": "k\n"}).write({"old/a": None, "old/b/c": None})
    assert [path for path, *_ in changes(Story().run("rm -rf old"), repo)] == ["old/a", "old/b/c"]


@pytest.mark.parametrize("original", ["a\r\nb\r\n", "\ufeffa\nb\n", "a\nb"])
def test_line_endings_a_bom_and_a_missing_final_newline_are_kept(original, tmp_path):
    repo = Repo(tmp_path, {"f.txt": original}).write({"f.txt": original.replace("a", "z")})
    shown = original.removeprefix("\ufeff").replace("\r", "")
    story = Story().edit("f.txt", "a", "z", before=shown)
    assert changes(story, repo) == [("f.txt", "edit", "exact", original.replace("a", "z"))]


def test_each_final_line_leads_to_the_step_that_wrote_it(tmp_path):
    repo = Repo(tmp_path, {"a.py": "a\nb\n"}).write({"a.py": "A\nb\nc\n"})
    audit = Story().edit("a.py", "a", "A").run("echo c >> a.py").audit(repo)
    authors = {line.sign + line.text: author.number for line, author in audit.diffs.trace("a.py").authors.items()}
    assert authors == {"-a\n": 2, "+A\n": 2, "+c\n": 3}


def test_an_edit_whose_result_was_lost_is_borne_out_by_the_next():
    lost = {"file_path": "/home/dev/shop/a.py", "old_string": "x", "new_string": "y"}
    story = Story().read("a.py", "x\n").call("Edit", lost, answered=False).edit("a.py", "y", "z", before="y\n")
    assert changes(story) == [("a.py", "edit", "inferred", "y\n"), ("a.py", "edit", "exact", "z\n")]


def test_deleting_the_end_of_the_last_line_takes_the_final_line_break():
    patch = [{"oldStart": 1, "newStart": 1, "lines": ["-b = 2  # c", "+b = 2", "\\ No newline at end of file"]}]
    edit = {"file_path": "/home/dev/shop/a.py", "old_string": "  # c", "new_string": ""}
    result = {"oldString": "  # c", "newString": "", "originalFile": "b = 2  # c\n", "structuredPatch": patch}
    [change] = Story().call("Edit", edit, "Updated.", result=result).audit().worktree.changes
    assert change.after.text == "b = 2"
