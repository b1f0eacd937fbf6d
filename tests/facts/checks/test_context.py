import pytest

from tests.support.repos import Repo
from tests.support.stories import Story

FILES = {
    "shop/tax.py": "def add_tax(price):\n    return price * 1.2\n",
    "shop/cart.py": "from shop.tax import add_tax\n",
    "shop/invoice.py": "import shop\n\ntotal = shop.add_tax(3)\n",
    "shop/syntax.py": "# The tax office is not a caller.\n",
    "tests/test_tax.py": "def test_rate(): ...\n",
}


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop", FILES)


def reading(*paths):
    story = Story()
    for path in paths:
        story.read(path, FILES[path])
    return story


def context(story, repo=None):
    audit = story.audit(repo)
    return audit.prior_reading(next(change for change in audit.worktree.changes if change.action))


def test_names_the_tests_and_callers_that_were_not_read(repo):
    found = context(reading("shop/tax.py").edit("shop/tax.py", "1.2", "1.3"), repo)
    assert (found.file, found.read_at.number) == ("read", 2)
    assert (found.tests.paths, found.tests.label, found.tests.looked_at) == (("tests/test_tax.py",), "not read", False)
    assert found.callers.paths == ("shop/cart.py", "shop/invoice.py")


def test_only_reads_before_the_edit_count(repo):
    story = reading("tests/test_tax.py", "shop/cart.py").edit("shop/tax.py", "1.2", "1.3")
    found = context(story.read("shop/invoice.py", FILES["shop/invoice.py"]), repo)
    assert (found.file, found.tests.label, found.callers.label) == ("blind", "read", "1 of 2 read")


def test_a_search_for_the_changed_function_shows_its_callers(repo):
    found = context(Story().run("grep -rn add_tax .").edit("shop/tax.py", "1.2", "1.3"), repo)
    assert (found.callers.label, found.callers.search.number) == ("searched for", 2)


def test_with_no_repository_only_what_the_log_shows_is_known():
    found = context(reading("shop/tax.py", "shop/cart.py").edit("shop/tax.py", "1.2", "1.3"))
    assert (found.callers.label, found.tests.label, found.tests.looked_at) == ("read", "none found", None)


def test_a_new_file_has_nothing_to_read(repo):
    found = context(Story().write("shop/vat/tax.py", "RATE = 1\n"), repo)
    assert (found.file, found.tests.looked_at, found.callers.looked_at) == (None, None, None)
