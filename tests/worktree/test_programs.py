import os
import subprocess

import pytest

from replay.worktree import programs
from replay.worktree.checkout import Checkout
from replay.worktree.git import FILE_MODE, Repository
from replay.worktree.programs import check_arguments, find_program, ignore_programs_in_current_folder, split_command
from tests.support.repos import Repo


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(programs, "_IS_WINDOWS", True)
    monkeypatch.setenv("PATHEXT", ".EXE;.CMD")


def install(path):
    path.parent.mkdir(exist_ok=True)
    path.touch(mode=0o755)
    return str(path)


def test_a_windows_command_keeps_its_backslashes_and_loses_its_quotes(windows):
    assert split_command(r'"C:\Program Files\ed.exe" -w C:\a#b') == [r"C:\Program Files\ed.exe", "-w", r"C:\a#b"]


def test_elsewhere_a_backslash_escapes(monkeypatch):
    monkeypatch.setattr(programs, "_IS_WINDOWS", False)
    assert split_command(r"my\ editor 'a b' ''") == ["my editor", "a b", ""]


def test_a_windows_program_is_found_by_its_suffix(windows, tmp_path, monkeypatch):
    install(tmp_path / "code")  # for Git Bash, which Windows cannot start
    batch_file = install(tmp_path / "code.cmd")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert [find_program(name) for name in ("code", "code.cmd", str(tmp_path / "code"))] == [batch_file] * 3


def test_the_current_folder_is_not_searched(windows, home, monkeypatch):
    install(home / "git.exe")
    monkeypatch.setenv("PATH", os.pathsep.join([".", ""]))
    monkeypatch.setenv("NoDefaultCurrentDirectoryInExePath", "")
    ignore_programs_in_current_folder()
    assert (find_program("git"), os.environ["NoDefaultCurrentDirectoryInExePath"]) == (None, "1")  # noqa: SIM112


def test_a_batch_file_is_not_given_a_name_that_is_a_command(windows):
    check_arguments("notepad.exe", ["a&calc.py"])
    check_arguments("code.cmd", [r"C:\my shop\a.py:3"])
    with pytest.raises(ValueError, match="'&'"):
        check_arguments("code.CMD", ["a&calc.py"])


def test_many_long_paths_fit_on_windows_command_lines(tmp_path, monkeypatch):
    files = {f"{'folder ' * 12}x/{number}.py": f"{number}\n" for number in range(400)}
    repository, lengths = Repository(Repo(tmp_path / "shop").write(files).path), []
    run = repository.run

    def measured(*arguments, **options):
        lengths.append(len(subprocess.list2cmdline(["git", *arguments])))
        return run(*arguments, **options)

    monkeypatch.setattr(repository, "run", measured)
    assert Checkout(repository).hash(dict.fromkeys(files, FILE_MODE)).keys() == files.keys()
    assert max(lengths) < 32_767
