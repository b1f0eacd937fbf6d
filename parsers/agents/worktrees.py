"""Several agents have a tool that removes a worktree. It is judged as the git commands that do the same."""


def removal_command(folder: str, *, discards_files: bool, discarded_branch: str = "") -> str:
    """`discarded_branch` is one that is deleted although it is not merged."""
    import shlex

    force = ["--force"] if discards_files else []
    command = shlex.join(["git", "worktree", "remove", *force, folder])
    return f"{command} && {shlex.join(['git', 'branch', '-D', discarded_branch])}" if discarded_branch else command
