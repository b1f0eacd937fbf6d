"""After a rebase, the approved lines have to be where they were approved."""

from textwrap import indent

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


@pytest.mark.parametrize(
    ("heading", "body"),
    [
        ("app.get('/{}', () => {{\n", "  load()\n{}  send()\n}})\n\n"),
        ("FROM base AS {}\n", "RUN build\n{}RUN check\n\n"),
        ("---\nmetadata:\n  name: {}\n", "spec:\n  replicas: 1\n{}  port: 80\n"),
    ],
)
@pytest.mark.parametrize("keeps_its_body", [True, False])
def test_a_twin_that_the_base_adds_is_another_place(tmp_path, heading, body, keeps_its_body):
    guarded, opened = body.format("  guard\n"), body.format("")
    status, admin = heading.format("status"), heading.format("admin")
    rest = status + (guarded if keeps_its_body else "  other\n")
    versions = status + guarded, status + opened, admin + guarded + rest, admin + opened + rest
    assert status_after(tmp_path, *versions) == "changed"


@pytest.mark.parametrize(("old", "new"), [("def help", "async def help"), ("class Views:", "class Views(Base):")])
def test_a_heading_that_the_base_rewords_is_the_same_place(tmp_path, old, new):
    base, approved = (f"class Views:\n{indent(text, '    ')}" for text in (HELP + WIPE, OPEN_HELP + WIPE))
    assert status_after(tmp_path, base, approved, base.replace(old, new), approved.replace(old, new)) == "rebased"


@pytest.mark.parametrize(("head", "status"), [(OPEN_HELP + WIPE, "rebased"), (HELP + OPEN_WIPE, "changed")])
def test_a_stacked_branch_whose_base_git_no_longer_has(tmp_path, head, status):
    shop = Shop(tmp_path / "shop", {"views.py": "lost = 1\n" + HELP + WIPE})
    record = shop.commit({"views.py": "lost = 1\n" + OPEN_HELP + WIPE}).sign()
    elsewhere = Shop(tmp_path / "elsewhere", {"views.py": TOP + HELP + WIPE})
    assert elsewhere.commit({"views.py": TOP + head, record.path: record.data}).outcome()[1]["views.py"] == status
