import random

from replay.worktree.diff import changed_blocks


def test_a_large_diff_is_the_smallest_that_turns_one_side_into_the_other():
    chance = random.Random(1)
    old = [f"line {number}" for number in range(8000)]
    new = [f"new {line}" if chance.random() < 0.4 else line for line in old]
    kept = len(set(old) & set(new))
    blocks, rebuilt = changed_blocks(old, new), list(old)
    for block in reversed(blocks):
        rebuilt[block.old.start : block.old.stop] = new[block.new.start : block.new.stop]
    assert rebuilt == new
    assert sum(len(block.old) for block in blocks) == len(old) - kept
