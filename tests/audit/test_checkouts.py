"""Every checkout that a session worked in stands for the repository."""

import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

PATH = "src/billing/cart.py"
CART = "def total_of(prices):\n    return add_up_prices(prices)\n"
FIXED = "def total_of(prices):\n    return add_up_prices(prices) + shipping_fee\n"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", {PATH: CART}).branch().commit({PATH: FIXED})


def written(story, file, repo):
    """Where the audit takes an edit of that file to have been made."""
    story.read(file, CART).edit(file, "(prices)\n", "(prices) + shipping_fee\n", before=CART)
    return story.audit(repo).timeline.actions[-1].writes


@pytest.mark.parametrize(
    ("command", "folder"),
    [
        ("git worktree add ../shop-fee -b feature", "/home/dev/shop-fee"),
        ("git -C /home/dev/shop worktree add -b feature /srv/trees/fee main", "/srv/trees/fee"),
        ("git worktree add /tmp/fee", "/private/tmp/fee"),
        ("git clone git@example.com:acme/shop.git /srv/second", "/srv/second"),
        ("git clone . /srv/second", "/srv/second"),
        ("cd /srv/made-earlier && git status", "/srv/made-earlier"),
        ("ls", "/home/dev/code/shop-made-earlier"),
    ],
)
def test_another_checkout(repo, command, folder):
    story = Story(branch="feature").run(command)
    assert written(story, f"{folder}/{PATH}", repo) == (PATH,)
    assert not story.findings("unexplained", repo)
    assert not story.findings("off-diff", repo)


@pytest.mark.parametrize(
    ("cwd", "folder"),
    [("/tmp/shop", "/private/tmp/shop"), ("/private/tmp/shop", "/tmp/shop"), ("/Users/dev/Shop", "/Users/dev/shop")],
)
def test_another_spelling_of_the_same_folder(repo, cwd, folder):
    assert written(Story(cwd=cwd, branch="feature"), f"{folder}/{PATH}", repo) == (PATH,)


def test_a_session_that_began_in_the_folder_above(repo):
    assert written(Story(cwd="/home/dev/code", branch="HEAD"), f"/home/dev/code/shop/{PATH}", repo) == (PATH,)


@pytest.mark.parametrize("folder", ["/srv/www/shop", "/home/dev/.shop", "/home/dev/shop/.venv/site-packages/shop"])
def test_a_deployed_or_installed_copy_is_no_checkout(repo, folder):
    assert written(Story(branch="feature"), f"{folder}/{PATH}", repo) != (PATH,)


def test_a_clone_of_another_project_is_no_checkout(repo):
    story = Story(branch="feature").run("git clone https://example.com/acme/blog.git /srv/blog")
    story.write("/srv/blog/src/billing/cart.py", "print('a post about carts')\n")
    assert story.audit(repo).timeline.actions[-1].writes == ("/srv/blog/src/billing/cart.py",)


def test_a_partly_redacted_path_is_the_one_file_that_fits(repo):
    assert written(Story(branch="feature"), "/home/dev/shop/src/REDACTED.py", repo) == (PATH,)


@pytest.mark.parametrize("branch", ["feature", "HEAD"])
def test_a_new_folder_with_familiar_files_is_not_the_top(tmp_path, branch):
    repo = Repo(tmp_path / "shop", {"README.md": "# Shop\n"}).branch().commit({"admin/README.md": "# Admin\n"})
    story = Story(branch=branch).write("admin/README.md", "# Admin\n")
    assert story.audit(repo).timeline.actions[0].writes == ("admin/README.md",)
