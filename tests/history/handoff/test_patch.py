import pytest

from tests.support.cli import replay
from tests.support.histories import TOKEN, Project


def test_git_applies_it_byte_for_byte(tmp_path):
    before = {
        "dos.txt": "a\r\nb\r\n",
        "bare.txt": "one\ntwo",
        "gone.txt": "bye\n",
        "run.sh": "echo hi\n",
        "same.txt": "s\n",
    }
    project = Project(tmp_path / "shop", before)
    (project.path / "run.sh").chmod(0o755)
    project.commit(when="2026-05-02T09:00:00Z")
    story = project.story().write("dos.txt", "a\r\nc\r\n", before=before["dos.txt"])
    story.edit("bare.txt", "two", "three", before=before["bare.txt"]).run("rm gone.txt").run("mv run.sh go.sh")
    story.write('d/ü "q".txt', "new\n").write("empty.txt", "").write("try.txt", "t\n").run("rm try.txt")
    story.edit("same.txt", "s", "t", before="s\n").edit("same.txt", "t", "s", before="t\n")
    assert replay("handoff", story.save(), "--patch", "-o", tmp_path / "work.patch").code == 0
    project.git("apply", str(tmp_path / "work.patch"))
    files = {
        file.name: file.read_bytes()
        for file in project.path.rglob("*.*")
        if file.is_file() and ".git" not in file.parts
    }
    assert files == {
        "dos.txt": b"a\r\nc\r\n",
        "bare.txt": b"one\nthree",
        "go.sh": b"echo hi\n",
        'ü "q".txt': b"new\n",
        "empty.txt": b"",
        "same.txt": b"s\n",
    }
    assert (project.path / "go.sh").stat().st_mode & 0o100


def test_it_names_the_files_that_it_leaves_out(project):
    story = project.story().write("a.txt", "a\n").run("./report > out.txt").write("key.py", f"KEY = '{TOKEN}'\n")
    log = story.write("/etc/shop.conf", "x\n").save()
    found = replay("handoff", log, "--patch", "--format", "json").json
    assert found["files"] == ["a.txt"]
    assert found["left_out"] == {
        "key.py": "it holds a secret",
        "out.txt": "the log does not show all that happened to it",
    }
    code, out, err = replay("handoff", log, "--patch")
    assert (code, out) == (0, found["patch"])
    assert "left out out.txt" in err


def test_no_patch_is_an_error_and_the_log_is_never_overwritten(project):
    assert "changed no file" in replay("handoff", project.story().say("Done.").save(), "--patch").err
    story = project.story().write("a.txt", "a\n")
    log = story.save()
    assert replay("handoff", log, "--patch", "-o", log).code == 2
    assert log.read_bytes() == story.lines()


CODE = "def total(items):\n    return sum(item.price for item in items)\n"
WITH_A_SECRET = f"{CODE}TOKEN = '{TOKEN}'\n"


@pytest.mark.parametrize(
    "move",
    [
        lambda story: story.run("git mv a.py lib.py").write("lib.py", WITH_A_SECRET, before=CODE),
        lambda story: story.run("mv a.py b.py").run("mv b.py lib.py").write("lib.py", f"T = '{TOKEN}'\n", before=CODE),
        lambda story: story.write("lib.py", WITH_A_SECRET).run("rm a.py"),
        lambda story: story.write("lib.py", WITH_A_SECRET).write("a.py", "from lib import total\n", before=CODE),
        lambda story: story.write("lib.py", f"total = sum\nTOKEN = '{TOKEN}'\n").run("rm a.py"),
        lambda story: story.run("./convert a.py > lib.py").run("rm a.py"),
    ],
)
def test_it_never_keeps_half_of_a_move(tmp_path, move):
    story = move(Project(tmp_path / "shop", {"a.py": CODE}).story().write("other.txt", "x\n"))
    found = replay("handoff", story.save(), "--patch", "--format", "json").json
    assert (found["files"], sorted(found["left_out"])) == (["other.txt"], ["a.py", "lib.py"])


def test_a_script_that_was_made_executable_stays_so(project):
    story = project.story().write("run.sh", "echo hi\n").run("chmod +x run.sh")
    (project.write({"run.sh": "echo hi\n"}).path / "run.sh").chmod(0o755)
    assert "new file mode 100755" in replay("handoff", story.save(), "--patch").out


def test_it_does_not_delete_a_file_that_was_moved_out_of_the_repository(project):
    story = project.story().write("other.txt", "x\n").run("mv cart.py ../cart.py")
    assert replay("handoff", story.save(), "--patch", "--format", "json").json["files"] == ["other.txt"]
