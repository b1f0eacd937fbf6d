import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

TEXT = "".join(f"line_number_{n} = {n}\n" for n in range(1, 41))


def states(story, repo=None):
    return [change.read_state for change in story.audit(repo).worktree.changes if change.action]


def test_overwriting_unread_is_medium_and_says_what_was_lost():
    (finding,) = Story().write("a.py", "new\n", before="one\ntwo\n").findings("blind-write")
    assert (finding.severity, finding.message) == ("medium", "Overwrites a.py without having read it")
    assert "2 lines" in finding.advice


def test_a_turns_unread_edits_make_one_low_finding():
    story = Story().run("sed -i s/a/b/ a.py").edit("b.py", "x", "y", before="x\n")
    (finding,) = story.findings("blind-write")
    assert (finding.severity, finding.paths) == ("low", ("a.py", "b.py"))


@pytest.mark.parametrize("command", ["cat a.py", "sed -n 1,200p a.py", "nl -ba a.py | head -80"])
def test_shell_reads_count(command):
    story = Story().run(command, TEXT).edit("a.py", "line_number_3 = 3", "line_number_3 = 4", before=TEXT)
    assert states(story) == ["read"]


def test_new_files_scratch_files_and_the_agents_own_are_not_blind():
    story = Story().write("a.py", "x\n").edit("a.py", "x", "y", before="x\n").write("/tmp/b", "1", before="0")
    assert not story.findings("blind-write")


def test_reading_other_lines_is_partial_and_no_finding():
    story = Story().read("a.py", "line_number_1 = 1\n", total=40)
    story.edit("a.py", "line_number_30 = 30", "line_number_30 = 0", before=TEXT)
    assert states(story) == ["partial"]
    assert not story.findings("blind-write")


def test_a_change_from_outside_since_the_read_is_stale():
    story = Story().read("a.py", "x = 1\n").edit("a.py", "x = 1", "x = 2", before="x = 1\ny = 1\n")
    assert states(story) == ["stale"]


def test_git_tells_whether_a_redirect_replaced_a_file(tmp_path):
    repo = Repo(tmp_path, {"VERSION": "1\n"})
    findings = Story().run("echo 2 > VERSION; echo 2 > NEW").findings("blind-write", repo)
    assert [finding.paths for finding in findings] == [("VERSION",)]


def test_a_read_whose_result_was_lost_still_counts():
    story = Story().call("Read", {"file_path": "/home/dev/shop/a.py"}, answered=False)
    assert states(story.edit("a.py", "x", "y", before="x\n")) == ["read"]


def test_a_binary_file_cannot_be_read_first(tmp_path):
    repo = Repo(tmp_path / "shop", {"logo.png": "PNG\0old", "notes.txt": "old\n"})
    story = Story().run("cp ~/new.png logo.png").run("cp ~/new.txt notes.txt")
    assert [finding.paths for finding in story.findings("blind-write", repo)] == [("notes.txt",)]


@pytest.mark.parametrize(("written", "is_blind"), [("currency = 2\n", True), ("currency = 2\naudit = 1\n", False)])
def test_a_search_hit_does_not_excuse_dropping_the_rest_of_the_file(written, is_blind):
    story = Story().run("grep -rn currency .", "./a.py:1:currency = 1")
    story.write("a.py", written, before="currency = 1\naudit = 1\n")
    assert bool(story.findings("blind-write")) is is_blind
