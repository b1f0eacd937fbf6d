from replay.parsers.paths import below


def test_below_takes_a_folders_files_and_not_its_namesakes():
    in_order = sorted(["src", "src.py", "src-old/a", "src/a", "src/z/é", "src0", "srcs/a"])
    assert below("src", in_order) == ["src/a", "src/z/é"]
    assert below("lib", in_order) == []
