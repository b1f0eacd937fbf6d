"""After a rebase, the approved lines have to be where they were approved."""

import pytest

from tests.support.signoffs import Shop

GUARD = "    require_admin(request)\n"


def function(name, guard=GUARD, parameters="request"):
    return f"def {name}({parameters}):\n    log(request)\n{guard}    return run(request)\n\n\n"


def status_after(tmp_path, base, approved, new_base, head):
    shop = Shop(tmp_path / "shop", {"views.py": base})
    shop.commit({"views.py": approved}).sign()
    shop.on_main({"views.py": new_base}).git("merge", "--no-edit", "-s", "ours", "main")
    return shop.commit({"views.py": head}).clone(tmp_path / "ci").outcome()[1]["views.py"]


HELP, OPEN_HELP, WIPE, OPEN_WIPE = function("help"), function("help", ""), function("wipe"), function("wipe", "")
TOP = "VERSION = 2\n\n\n"


@pytest.mark.parametrize(
    ("new_base", "head", "status"),
    [
        (TOP + HELP + WIPE, TOP + OPEN_HELP + WIPE, "rebased"),
        (WIPE + HELP, WIPE + OPEN_HELP, "rebased"),
        (function("ban") + HELP + WIPE, function("ban") + OPEN_HELP + WIPE, "rebased"),
        (function("help", parameters="request, page") + WIPE, function("help", "", "request, page") + WIPE, "rebased"),
        (TOP + HELP + WIPE, TOP + HELP + OPEN_WIPE, "changed"),
        (WIPE + HELP, OPEN_WIPE + HELP, "changed"),
        (WIPE, OPEN_WIPE, "changed"),
        (function("ban") + HELP + WIPE, function("ban", "") + HELP + WIPE, "changed"),
    ],
)
def test_two_functions_with_the_same_body(tmp_path, new_base, head, status):
    assert status_after(tmp_path, HELP + WIPE, OPEN_HELP + WIPE, new_base, head) == status


@pytest.mark.parametrize(("first", "second", "status"), [("", "check\n", "rebased"), ("check\n", "", "changed")])
def test_two_places_that_read_alike_in_a_flat_file(tmp_path, first, second, status):
    script = "{}stage one\nbegin\n{}end\nstage two\nbegin\n{}end\n".format
    base, approved = script("", "check\n", "check\n"), script("", "", "check\n")
    new_base, head = script("set -e\n", "check\n", "check\n"), script("set -e\n", first, second)
    assert status_after(tmp_path, base, approved, new_base, head) == status
