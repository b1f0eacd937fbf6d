"""The standing instructions that a repository gives its agents."""

from replay.session.instruction_files import governed_folder
from replay.session.spool import decode
from replay.worktree.git import Repository


def instructions_at(repository: Repository, commit: str | None) -> dict[str, str]:
    """Returns the text of each instruction file, in any folder, by its path."""
    tree = repository.tree(commit) if commit else {}
    paths = [path for path in tree if governed_folder(path) is not None]
    return {path: decode(repository.blob(tree[path].blob) or b"") for path in paths}
