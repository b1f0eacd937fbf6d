"""Which files a commit's `.gitattributes` mark as generated."""

import tempfile
from collections.abc import Collection
from pathlib import Path

from replay.session.spool import encode
from replay.worktree.git import Repository

_GENERATED = "linguist-generated"
_VALUES = {"set": True, "true": True, "unset": False, "false": False}


def marked_generated(repository: Repository, commit: str, paths: Collection[str]) -> dict[str, bool]:
    """Returns only the paths that are marked, as generated or as not."""
    files = {path: entry for path, entry in repository.tree(commit).items() if Path(path).name == ".gitattributes"}
    if not paths or not any(_GENERATED.encode() in (repository.blob(entry.blob) or b"") for entry in files.values()):
        return {}
    entries = "".join(f"{entry.mode} {entry.blob}\t{path}\0" for path, entry in files.items())
    # Before 2.40, git reads attributes only from the work tree or an index. This one holds nothing else.
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        repository.run("update-index", "-z", "--index-info", stdin=encode(entries), index=index)
        asked = ("check-attr", "-z", "--cached", "--stdin", _GENERATED)
        fields = repository.fields(*asked, stdin=encode("\0".join(paths)), index=index)
    return {path: _VALUES[value] for path, value in zip(fields[::3], fields[2::3], strict=True) if value in _VALUES}
