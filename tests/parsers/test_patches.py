from replay.parsers.file_ops import Delete, Hunk, Patch, Transform, Write
from replay.parsers.patches import parse_apply_patch, parse_unified_diff


def test_apply_patch_adds_deletes_and_moves():
    patch = (
        "*** Begin Patch\n*** Add File: new.py\n+x\n*** Delete File: old.py\n"
        "*** Update File: a.py\n*** Move to: b.py\n@@ def f():\n-a\n+b\n"
        " *** Add File: context\n*** End of File\n*** End Patch"
    )
    hunk = Hunk(("-a\n", "+b\n", " *** Add File: context\n"), anchor="def f():", at_end=True)
    assert parse_apply_patch(patch) == (
        Write("new.py", "x\n"),
        Delete("old.py"),
        Patch("a.py", (hunk,), "b.py", adds_final_newline=True),
    )


def test_a_removed_line_that_looks_like_a_header_stays_in_its_hunk():
    diff = "--- a/q.sql\n+++ b/q.sql\n@@ -1 +1 @@\n--- old\n+++ new\n\\ No newline at end of file\n"
    assert parse_unified_diff(diff) == (Patch("q.sql", (Hunk(("--- old\n", "+++ new"), 1, 1),)),)


def test_renames_binary_files_and_quoted_names():
    diff = (
        "diff --git a/a b/b\nrename from a\nrename to b\n"
        "diff --git a/i.png b/i.png\nBinary files a/i.png and b/i.png differ\n"
        'diff --git "a/\\303\\251" "b/\\303\\251"\n--- /dev/null\n+++ "b/\\303\\251"\n@@ -0,0 +1 @@\n+x\n'
    )
    assert parse_unified_diff(diff) == (Patch("a", (), "b"), Transform("i.png"), Write("é", "x\n", existed=False))
