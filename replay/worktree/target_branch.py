"""Which branch work is merged into, when nobody says."""

from replay.worktree.git import Repository

_USUAL_NAMES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop")
# What people call the project's own repository, beside their fork of it.
_UPSTREAM = "upstream"


def default_branch(repository: Repository) -> str | None:
    """By its short name."""
    usual = _usual_branch(repository)
    if not usual:
        return None
    name = usual.removeprefix("origin/")
    # In a fork, `origin` is the user's own copy, and is often behind.
    if repository.ask("config", f"branch.{name}.remote") not in (None, ".", "origin"):
        tracked = repository.ask("rev-parse", "--symbolic-full-name", f"{name}@{{upstream}}")
        if tracked and repository.commit(tracked):
            return tracked.removeprefix("refs/remotes/")
    upstream, own = repository.commit(f"refs/remotes/{_UPSTREAM}/{name}"), repository.branch_tip(usual)
    if upstream and own and upstream != own and repository.ask("merge-base", own, upstream) == own:
        return f"{_UPSTREAM}/{name}"
    return usual


def without_remote(repository: Repository, name: str) -> str:
    """`main` for `upstream/main`."""
    return name.partition("/")[2] if "/" in name and repository.commit(f"refs/remotes/{name}") else name


def _usual_branch(repository: Repository) -> str | None:
    # In a clone of someone's work tree, origin/HEAD is whatever they had checked out.
    origin = repository.ask("config", "remote.origin.url")
    of_work_tree = origin is not None and (repository.top / origin.removeprefix("file://") / ".git").exists()
    names = (*_USUAL_NAMES[1:], _USUAL_NAMES[0]) if of_work_tree else _USUAL_NAMES
    found = next((name for name in names if repository.commit(name)), None)
    return repository.ask("rev-parse", "--abbrev-ref", found) if found == "origin/HEAD" else found
