"""The standing instructions that a repository gives its agents."""

from replay.session.spool import decode
from replay.worktree.git import Repository

_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursorrules")
_FOLDERS = (".cursor/rules/", ".claude/rules/")


def instructions_at(repository: Repository, commit: str | None) -> dict[str, str]:
    """Returns the text of each instruction file, by its path."""
    tree = repository.tree(commit) if commit else {}
    paths = [path for path in tree if path in _FILES or path.startswith(_FOLDERS)]
    return {path: decode(repository.blob(tree[path].blob) or b"") for path in paths}
