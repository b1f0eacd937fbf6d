from pathlib import PureWindowsPath

import pytest

from replay.audit.mapping import repository_root
from replay.parsers.discovery import discover
from replay.parsers.paths import below, from_url, inside, resolve
from tests.support.stories import Story

# Where a log says that it ran, and where git says that the repository is.
SAME_PLACE = [
    ("/tmp/shop/src", "/private/tmp/shop"),
    ("/private/var/folders/x/shop", "/var/folders/x/shop"),
    ("/Users/dev/Shop/src", "/Users/dev/shop"),
    (r"c:\users\dev\shop\src", "C:/Users/dev/Shop"),
    (r"\\?\C:\Users\dev\shop", "C:/Users/dev/shop"),
    (r"\\server\code\Shop\src", "//server/code/shop"),
]


def test_below_takes_a_folders_files_and_not_its_namesakes():
    in_order = sorted(["src", "src.py", "src-old/a", "src/a", "src/z/é", "src0", "srcs/a"])
    assert below("src", in_order) == ["src/a", "src/z/é"]
    assert below("lib", in_order) == []


@pytest.mark.parametrize("cwd", [r"C:\shop", r"\\server\code\shop"])
@pytest.mark.parametrize("path", [r"src\a.py", "./src/a.py", r"D:\other\a.py", r"\\host\share\a.py"])
def test_a_windows_path_is_joined_as_windows_does(path, cwd):
    assert resolve(path, resolve(cwd, "")) == PureWindowsPath(cwd, path).as_posix()


@pytest.mark.parametrize(
    ("path", "cwd", "resolved"),
    [
        (r"\\?\c:\shop\..\a.py", "", "C:/a.py"),
        (r"\\?\UNC\server\code\a.py", "", "//server/code/a.py"),
        ("/c/shop/a.py", "C:/shop", "C:/shop/a.py"),
        ("/c/shop/a.py", "/shop", "/c/shop/a.py"),
        (r"\\d", "/shop", r"/shop/\\d"),
    ],
)
def test_other_spellings_of_a_windows_path(path, cwd, resolved):
    assert resolve(path, cwd) == resolved


def test_an_address_of_a_file():
    assert [from_url(each) for each in ("file:///C:/a%20b", "file:///a", "a%20b")] == ["C:/a b", "/a", "a%20b"]


@pytest.mark.parametrize(
    ("path", "top"),
    [("/home/dev/Shop/a", "/home/dev/shop"), ("/private/home/shop/a", "/home/shop"), ("C:/shop2/a", "C:/shop")],
)
def test_a_look_alike_is_outside(path, top):
    assert inside(path, top) is None


@pytest.mark.parametrize(("cwd", "top"), SAME_PLACE)
def test_a_session_is_found_and_placed_however_its_folder_is_spelled(cwd, top):
    story = Story(cwd=cwd).say("Done.")
    story.save()
    assert [found.id for found in discover([top])] == [story.id]
    assert repository_root(resolve(cwd, ""), [top], (), ()) == top
