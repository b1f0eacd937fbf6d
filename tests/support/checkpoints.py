"""Writes what Entire would: checkpoints in each of its layouts."""

import json
import subprocess

from tests.support.stories import Story

V1 = "refs/remotes/origin/entire/checkpoints/v1"
FIRST, SECOND, THIRD = "a1b2c3d4e5f6", "0f1e2d3c4b5a", "99aa88bb77cc"
ULID = "01JZ8Q4M7T2V5W9X3Y6A1B0CDE"


def store(repo, ref, files):
    """Adds a commit with these files to `ref`."""
    parent = repo.git("for-each-ref", "--format=%(objectname)", ref)
    stream = f"commit {ref}\ncommitter Entire <entire@example.com> 1780000000 +0000\ndata 0\n".encode()
    stream += f"from {parent}\n".encode() if parent else b""
    for name, content in files.items():
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        stream += f"M 100644 inline {name}\ndata {len(data)}\n".encode() + data + b"\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.path, input=stream, check=True)


def session_files(story, number=0, **about):
    """One session's folder, with its log as it is now."""
    described = {"session_id": story.id, "created_at": story.time.isoformat(), **about}
    return {f"{number}/metadata.json": described, f"{number}/full.jsonl": story.lines()}


def checkpoint(repo, checkpoint_id, files, ref=V1):
    """In a ref that holds a folder for each."""
    folder = f"{checkpoint_id[:2]}/{checkpoint_id[2:]}"
    store(repo, ref, {f"{folder}/{name}": content for name, content in files.items()})


def own_ref(checkpoint_id):
    return f"refs/entire/checkpoints/{checkpoint_id[-2:]}/{checkpoint_id}"


def naming(*checkpoint_ids):
    return "Change\n\n" + "\n".join(f"Entire-Checkpoint: {each}" for each in checkpoint_ids)


OLD, NEW = "total = price\n", "total = price * quantity + shipping\n"


def fixing(path, story=None, **options):
    """A session that changes `path` from OLD to NEW, or a further turn of `story` that does."""
    story = story.prompt(f"Fix {path}.") if story else Story(f"Fix {path}.", branch="feature", **options)
    return story.read(path, OLD).edit(path, OLD, NEW, before=OLD).say("Done.")


def written(report):
    return sorted(path for action in report["actions"] for path in action["writes"])


def notices(report, kind):
    return [notice["message"] for notice in report["notices"] if notice["kind"] == kind]
