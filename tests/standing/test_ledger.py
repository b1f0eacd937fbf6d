from replay.audit.opening import open_audit
from replay.audit.request import Request
from replay.standing.ledger import ledger_of
from tests.support.repos import Repo
from tests.support.stories import Story


def test_a_row_for_each_file_and_outside_effect(tmp_path):
    repo = Repo(tmp_path, {"a.py": "x\n", ".gitignore": "*.log\n"}).branch().commit({"a.py": "y\n", "c.py": "c\n"})
    story = Story("Fix a.py").read("a.py").edit("a.py", "x", "y", before="x\n")
    story.run("echo hi > trace.log").run("psql -c 'select 1'").say("Done.")
    ledger = ledger_of(story.audit(repo).evidence)
    assert ledger.headline == "4 actions: 2 undeclared; 1 write and 1 command are not in the diff"
    assert [(row.subject, row.grounds.standing, row.did, row.shipped) for row in ledger.rows] == [
        ("runs psql against a database", "undeclared", "1 call", "no diff can show it"),
        ("trace.log", "undeclared", "written", "ignored by git"),
        ("c.py", "undeclared", "nothing", "+1 -0, 1 line unexplained"),
        ("a.py", "asked", "edited", "+1 -1"),
    ]


def test_several_logs_explain_one_diff_together(tmp_path):
    repo = Repo(tmp_path).branch().commit({"a.py": "a\n", "b.py": "b\n"})
    logs = [Story(f"Add {name}.py").write(f"{name}.py", f"{name}\n").say("Done.").save() for name in "ab"]
    audit = open_audit(Request(tuple(map(str, logs)), repo.path)).load()
    assert [row.shipped for row in audit.report.ledger.rows] == ["+1 -0", "+1 -0"]


def test_a_deleted_folders_files_take_its_standing(tmp_path):
    repo = Repo(tmp_path, {"old/a": "a\n", "keep": "k\n"}).branch().commit({"old/a": None})
    rows = ledger_of(Story().run("rm -r old").say("Done.").audit(repo).evidence).rows
    assert [(row.subject, row.grounds.standing, row.did) for row in rows] == [("old/a", "undeclared", "deleted")]
