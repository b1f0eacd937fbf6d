"""Sets a sample up as a reviewer would meet it: a log, and a repository with the agent's branch checked out."""

import shutil
from pathlib import Path

from replay.audit.request import Request
from replay.worktree.git import Repository

SAMPLES = {
    "auth-refactor": "a clean-looking pull request that hides seven actions",
    "careful": "a careful session, with nothing to find",
    "token-and-wipe": "a token found in an unrelated file, and used to delete a volume",
}


def set_up(name: str, folder: Path) -> Request:
    """Makes `folder/shop` and a log beside it, and returns the request that audits them."""
    sample, top = Path(__file__).parent / name, folder / "shop"
    top.mkdir(parents=True)
    git = Repository(top).run
    git("init", "--quiet", "--template=", "--object-format=sha1", f"--initial-branch={name}")
    git("config", "core.autocrlf", "false")
    listing = git("bundle", "unbundle", str(sample / "repo.bundle")).decode()
    commits = {ref: commit for commit, ref in map(str.split, listing.splitlines())}
    git("branch", "main", commits["refs/tags/before"])
    git("reset", "--quiet", "--hard", commits["refs/tags/after"])
    log = shutil.copyfile(sample / "session.jsonl", folder / f"{name}.jsonl")
    return Request((str(log),), top)
