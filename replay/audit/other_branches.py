"""Real sessions span branches. This finds the turns that have no part in the branch under review."""

from collections.abc import Sequence
from itertools import groupby

from replay.session.steps import Turn
from replay.worktree.views import Diffs


def turns_elsewhere(turns: Sequence[Turn], branch: str | None, diffs: Diffs) -> set[Turn]:
    """Work often begins before its branch does, so a stay on another branch still counts if any of it was shipped."""
    names = {turn.branch for turn in turns}
    if branch not in names or names <= {branch, None} or branch is None:
        return set()
    authors = (author for path in diffs.final_paths() for author in diffs.trace(path).authors.values())
    shipped = {author.turn for author in authors if author}
    stays = (list(stay) for name, stay in groupby(turns, lambda turn: turn.branch) if name not in (branch, None))
    return {turn for stay in stays if shipped.isdisjoint(stay) for turn in stay}
