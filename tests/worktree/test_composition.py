"""The steps' diffs, applied in order to the base, give the final diff."""

import random

import pytest

from replay.worktree.diff import numbered, split_lines
from tests.support.repos import Repo
from tests.support.stories import Story


def random_session(seed):
    """The files before, a session that changes them in every way it can, and the files after."""
    chance = random.Random(seed)
    words = (f"word{n}_{chance.randrange(10**6)}" for n in range(10**6))

    def text():
        return "".join(f"{next(words)}\n" for _ in range(chance.randint(1, 12)))

    before = {f"src/f{n}.txt": text() for n in range(4)}
    files, story = dict(before), Story()
    for _ in range(25):
        path, fresh = chance.choice(sorted(files)), f"src/{next(words)}.txt"
        old, new = chance.choice(files[path].split()), next(words)
        match chance.choice(["edit", "edit", "write", "create", "append", "sed", "mv", "cp", "rm", "prompt"]):
            case "edit":
                story.edit(path, old, new, before=chance.choice([files[path], None]))
                files[path] = files[path].replace(old, new, 1)
            case "write":
                story.write(path, content := text(), before=files[path])
                files[path] = content
            case "create":
                files[fresh] = text()
                story.run(f"cat > {fresh} <<'EOF'\n{files[fresh]}EOF")
            case "append":
                story.run(f"echo {new} >> {path}")
                files[path] += f"{new}\n"
            case "sed":
                story.run(f"sed -i 's/{old}/{new}/' {path}")
                files[path] = files[path].replace(old, new)
            case "mv":
                story.run(f"mv {path} {fresh}")
                files[fresh] = files.pop(path)
            case "cp":
                story.run(f"cp {path} {fresh}")
                files[fresh] = files[path]
            case "rm" if len(files) > 1:
                story.run(f"rm {path}")
                del files[path]
            case _:
                story.say("Done.").prompt("Go on.")
    return before, story, files


def patched(text, hunks):
    lines = split_lines(text)
    for hunk in reversed(hunks):
        old, new = ([line.text for line in numbered(hunk) if line.sign != sign] for sign in "+-")
        start = hunk.old_start - 1
        assert lines[start : start + len(old)] == old
        lines[start : start + len(old)] = new
    return "".join(lines)


@pytest.mark.parametrize("seed", range(25))
def test_the_steps_compose_to_the_final_diff(seed, tmp_path):
    before, story, after = random_session(seed)
    repo = Repo(tmp_path, before).branch().commit(dict.fromkeys(before) | after)
    audit = story.audit(repo)
    files = dict(before)
    for step in audit.timeline.steps:
        for diff in audit.diffs.of_step(step):
            assert diff.certainty == "exact"
            files[diff.path] = patched(files.get(diff.path, ""), diff.hunks)
            if diff.deleted:
                del files[diff.path]
        for path in audit.diffs.paths_so_far(step.number):
            assert audit.diffs.so_far(path, step.number).after == files.get(path, "")
    assert files == after
    for path in audit.diffs.final_paths():
        assert audit.diffs.final(path).after == after.get(path, "")
        assert not audit.diffs.trace(path).unexplained
