"""What an approval survives, and what it does not."""

import subprocess

import pytest

from tests.support.cli import replay
from tests.support.signoffs import CART, FIXED, TAX, Shop, listed

IDENTICAL = {"cart.py": "identical", "tax.py": "identical"}
REBASED = IDENTICAL | {"cart.py": "rebased"}
MOVED_ON = CART.replace("item_2 = 2\n", "item_2 = 2\nextra = 1\n")


@pytest.fixture
def approved(tmp_path, first):
    shop = Shop(tmp_path / "shop", policy="require_signature = true", signers=listed(first))
    shop.sign(key=first)
    return shop


def test_an_unreviewed_branch_is_not_covered(shop):
    assert shop.outcome() == (False, {"cart.py": "not-covered", "tax.py": "not-covered"})


def test_an_empty_diff_needs_no_approval(shop):
    assert shop.outcome("--base", "main", "--head", "main") == (True, {})


def test_survives_its_own_commit_in_a_fresh_clone(approved, tmp_path):
    assert approved.clone(tmp_path / "ci").outcome() == (True, IDENTICAL)


def test_an_uncommitted_record_is_verified_in_the_work_tree_and_says_so(shop):
    shop.sign(commit=False)
    report = shop.verify()
    assert (report["passed"], report["head"]) == (True, None)
    assert "uncommitted" in report["notices"][0]
    assert not shop.verify("--head", "HEAD")["passed"]


def test_an_approval_of_the_work_tree_holds_once_that_is_committed(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False).write({"scratch.txt": "mine\n", "README.md": "# Mine\n"})
    shop.sign(commit=False)
    assert shop.commit({"scratch.txt": None, "README.md": "# Shop\n"}).outcome() == (True, IDENTICAL)


@pytest.mark.parametrize("command", [("rebase", "main"), ("merge", "--no-edit", "main")])
@pytest.mark.parametrize(
    ("change", "expected"), [({"README.md": "# New\n"}, IDENTICAL), ({"cart.py": MOVED_ON}, REBASED)]
)
def test_survives_a_new_base(approved, tmp_path, command, change, expected):
    approved.on_main(change).git(*command)
    assert approved.clone(tmp_path / "ci").outcome() == (True, expected)


def test_survives_a_squash(approved, tmp_path):
    assert approved.squash().clone(tmp_path / "ci").outcome() == (True, IDENTICAL)


def test_survives_the_merge_commit_that_ci_makes(approved):
    approved.on_main({"cart.py": MOVED_ON}).git("checkout", "-q", "--detach", "main")
    approved.git("merge", "--no-edit", "feature")
    assert approved.outcome() == (True, REBASED)


def test_survives_a_crlf_checkout_and_so_does_the_bare_signature(approved, tmp_path):
    clone = approved.clone(tmp_path / "ci", "--config", "core.autocrlf=true")
    assert b"\r\n" in (clone.path / "cart.py").read_bytes()
    assert clone.outcome() == (True, IDENTICAL)
    record = clone.records[0].path
    check = f"ssh-keygen -Y verify -f .replay/allowed_signers -I first@example.com -n replay-audit -s {record}.sig"
    assert subprocess.run(f"{check} < {record}", shell=True, cwd=clone.path).returncode == 0


def crlf(text):
    return text.replace("\n", "\r\n")


@pytest.mark.parametrize("rebase", [False, True])
@pytest.mark.parametrize("converted", [crlf(FIXED), FIXED.replace("item_1 = 1\n", "item_1 = 1\r\n")])
def test_does_not_survive_a_commit_that_changes_line_endings(approved, converted, rebase):
    if rebase:
        approved.on_main({"cart.py": CART + "last = 1\n"}).git("rebase", "main")
    approved.commit({"cart.py": converted + crlf("last = 1\n") * rebase})
    assert approved.outcome() == (False, IDENTICAL | {"cart.py": "changed"})
    assert rebase or approved.verify()["files"][0]["detail"] == "its line endings differ"


def test_survives_a_base_that_changes_line_endings(approved):
    approved.on_main({"cart.py": crlf(CART)}).git("merge", "--no-edit", "-s", "ours", "main")
    assert approved.commit({"cart.py": crlf(FIXED)}).outcome() == (True, REBASED)


def test_a_file_that_git_keeps_with_crlf_in_spite_of_autocrlf(tmp_path):
    shop = Shop(tmp_path / "shop", {"cart.py": crlf(CART)}, commit=False)
    shop.git("config", "core.autocrlf", "true")
    shop.write({"cart.py": crlf(FIXED)}).sign()
    assert shop.outcome() == (True, IDENTICAL)


def test_survives_a_work_tree_that_was_converted_behind_git_s_back(approved):
    paths = approved.git("ls-files").split()
    approved.write({path: (approved.path / path).read_bytes().replace(b"\n", b"\r\n") for path in paths})
    assert approved.outcome() == (True, IDENTICAL)


def test_signed_in_a_crlf_work_tree_and_verified_with_lf(tmp_path):
    shop = Shop(tmp_path / "shop", commit=False)
    shop.git("config", "core.autocrlf", "true")
    shop.write({"cart.py": FIXED.replace("\n", "\r\n")}).sign()
    shop.on_main({"cart.py": MOVED_ON}).git("rebase", "main")
    assert shop.clone(tmp_path / "ci").outcome() == (True, REBASED)


LATER_CHANGES = {
    "one more line": ({"cart.py": FIXED + "backdoor = 1\n"}, {"cart.py": "changed"}),
    "indentation": ({"cart.py": FIXED.replace("item_20", "  item_20")}, {"cart.py": "changed"}),
    "trailing space": ({"tax.py": "RATE = 0.2 \n"}, {"tax.py": "changed"}),
    "no last newline": ({"tax.py": TAX.strip()}, {"tax.py": "changed"}),
    "moved line": (
        {"cart.py": CART.replace("item_20 = 20\n", "").replace("item_25", "item_20 = 200\nitem_25")},
        {"cart.py": "changed"},
    ),
    "new file": ({"new.py": "x = 1\n"}, {"new.py": "not-covered"}),
    "new empty file": ({"new.py": ""}, {"new.py": "not-covered"}),
    "other file deleted": ({"README.md": None}, {"README.md": "not-covered"}),
    "reviewed file deleted": ({"cart.py": None}, {"cart.py": "changed"}),
    "reviewed new file deleted": ({"tax.py": None}, {"tax.py": "changed"}),
    "reviewed change undone": ({"cart.py": CART}, {"cart.py": "changed"}),
    "renamed": ({"tax.py": None, "vat.py": TAX}, {"tax.py": "changed", "vat.py": "not-covered"}),
}


@pytest.mark.parametrize("name", LATER_CHANGES)
@pytest.mark.parametrize("rebase", [False, True])
def test_does_not_survive(approved, name, rebase):
    change, expected = LATER_CHANGES[name]
    approved.commit(change)
    if rebase and name != "reviewed file deleted":
        approved.on_main({"cart.py": MOVED_ON}).git("rebase", "main")
    passed, statuses = approved.outcome()
    assert not passed
    assert {path: status for path, status in statuses.items() if status not in ("identical", "rebased")} == expected


def test_does_not_survive_a_changed_mode(approved):
    (approved.path / "tax.py").chmod(0o755)
    file = approved.commit().verify()["files"][1]
    assert (file["status"], file["detail"]) == ("changed", "mode 100644 became 100755")


def test_does_not_survive_a_file_becoming_a_link_with_the_same_bytes(shop):
    shop.commit({"link": "cart.py"}).sign()
    (shop.path / "link").unlink()
    (shop.path / "link").symlink_to("cart.py")
    assert shop.commit().outcome() == (False, IDENTICAL | {"link": "changed"})


def test_survives_a_mode_that_the_base_changed(approved):
    approved.git("checkout", "-q", "main")
    (approved.path / "cart.py").chmod(0o755)
    approved.commit().git("rebase", "main", "feature")
    assert approved.outcome() == (True, IDENTICAL)


def test_a_line_that_moves_between_identical_neighbours_does_not_pass(tmp_path):
    block = "def {}():\n    begin()\n{}    end()\n"
    shop = Shop(tmp_path / "shop", {"jobs.py": block.format("a", "") + block.format("b", "")})
    shop.commit({"jobs.py": block.format("a", "    wipe()\n") + block.format("b", "")}).sign()
    shop.commit({"jobs.py": block.format("a", "") + block.format("b", "    wipe()\n")})
    assert shop.outcome() == (False, IDENTICAL | {"jobs.py": "changed"})


def test_a_base_that_changes_the_next_line_needs_a_new_review(approved):
    approved.on_main({"cart.py": CART.replace("item_21 = 21", "item_21 = 0")})
    approved.git("merge", "--no-edit", "-s", "ours", "main")
    approved.commit({"cart.py": FIXED.replace("item_21 = 21", "item_21 = 0")})
    assert approved.outcome() == (False, IDENTICAL | {"cart.py": "changed"})


@pytest.mark.parametrize("then", [FIXED, FIXED + "later = 1\n"])
def test_survives_part_of_it_arriving_on_the_base(approved, then):
    approved.on_main({"cart.py": FIXED}).on_main({"cart.py": then}).git("rebase", "main")
    assert approved.outcome() == (True, {"tax.py": "identical"})


def test_a_rename_survives_a_base_that_edits_the_file(tmp_path):
    notes = CART.replace("item", "note")
    shop = Shop(tmp_path / "shop", {"old.py": notes})
    shop.commit({"old.py": None, "new.py": notes + "added = 1\n"}).sign()
    shop.on_main({"old.py": "top = 1\n" + notes}).git("rebase", "main")
    assert shop.outcome() == (True, IDENTICAL | {"old.py": "rebased", "new.py": "rebased"})
    shop.commit({"new.py": "top = 2\n" + notes + "added = 1\n"})
    assert shop.outcome() == (False, IDENTICAL | {"old.py": "changed", "new.py": "changed"})


def test_binary_files_are_compared_byte_for_byte(shop):
    shop.commit({"logo.png": b"\0a\r\nb"}).sign()
    assert shop.verify()["passed"]
    assert shop.commit({"logo.png": b"\0a\nb"}).outcome() == (False, IDENTICAL | {"logo.png": "changed"})


def test_awkward_names_and_encodings(shop):
    names = ["-rf", "a b\n[c]*.py", "résumé.py", "latin-\udce9.py"]
    shop.commit(dict.fromkeys(names, b"caf\xe9\n")).sign()
    assert shop.outcome() == (True, IDENTICAL | dict.fromkeys(names, "identical"))
    assert not shop.commit({names[3]: b"caf\xe8\n"}).verify()["passed"]
    assert replay("verify", "--repo", shop.path).out.count("\n  ok") == 5


def test_a_submodule_is_held_to_its_commit(shop):
    def point_at(digit):
        (shop.path / "lib").mkdir(exist_ok=True)
        shop.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},lib")
        shop.git("commit", "-qm", "Pin")

    point_at("1")
    shop.sign()
    assert shop.outcome() == (True, IDENTICAL | {"lib": "identical"})
    point_at("2")
    assert shop.outcome() == (False, IDENTICAL | {"lib": "changed"})


@pytest.mark.parametrize("is_committed_first", [False, True])
def test_a_secret_file_is_known_by_its_seal(tmp_path, is_committed_first):
    shop = Shop(tmp_path / "shop", commit=False).write({".env": "PIN=1234\n"})
    shop.story.write(".env", "PIN=1234\n")
    record = (shop.commit() if is_committed_first else shop).sign()
    assert shop.git("rev-parse", "HEAD:.env") not in record.text
    assert shop.squash().clone(tmp_path / "ci").outcome() == (True, IDENTICAL | {".env": "identical"})
    assert shop.commit({".env": "PIN=4321\n"}).outcome() == (False, IDENTICAL | {".env": "changed"})


def test_a_new_sign_off_covers_what_changed(approved, first):
    approved.commit({"cart.py": FIXED + "more = 1\n", "tax.py": None}).sign(key=first)
    assert approved.outcome() == (True, {"cart.py": "identical"})


def test_exempt_paths_need_no_audit_but_policy_itself_always_does(tmp_path):
    shop = Shop(tmp_path / "shop", policy='exempt = ["*.md", "*.toml"]')
    shop.sign()
    assert shop.commit({"README.md": "# New\n"}).outcome() == (True, IDENTICAL | {"README.md": "exempt"})
    assert shop.commit({".replay/config.toml": ""}).outcome()[1][".replay/config.toml"] == "not-covered"


def test_stray_files_beside_an_uncommitted_record_do_not_call_for_another_review(shop):
    shop.sign(commit=False)
    shop.write({"audit.md": "Exported.\n"})
    code, out, _ = replay("verify", "--repo", shop.path)
    assert (code, out.splitlines()[-1].partition(".")[0]) == (1, "Only untracked files are not covered")
