"""Finds the folder in a log that stands for the top of the repository under review."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from replay.parsers import paths
from replay.parsers.events import Call, Event, Setting
from replay.worktree.roles import is_scratch


def repository_root(cwd: str, worktrees: Collection[str], tracked: Collection[str], opening: Sequence[Event]) -> str:
    """`cwd` itself, unless the files that the session's first calls name fit a folder above or below it better."""
    if local := [top for top in worktrees if paths.inside(cwd, top)]:
        return max(local, key=len)
    named = {paths.resolve(path, cwd) for event in opening if isinstance(event, Call) for path in event.mentions}
    candidates = [cwd]
    while (parent := posixpath.dirname(candidates[-1])) not in ("", "/", candidates[-1]):
        candidates.append(parent)
    if not any(isinstance(event, Setting) and event.branch not in (None, "", "HEAD") for event in opening):
        # It began on no branch, perhaps in a folder that holds several repositories.
        files = (path for path in named if not is_scratch(paths.relative(path, cwd) or path))
        below = {(top, path) for path in files for top in paths.lineage(path)[1:] if top.startswith(f"{cwd}/")}
        # Any folder can have a README.md or a package.json.
        candidates += sorted({top for top, path in below if top != posixpath.dirname(path)})
    return max(candidates, key=lambda root: sum(paths.relative(path, root) in tracked for path in named))


def likely_folder(tracked: Collection[str] | None, opening: Iterable[Event]) -> str:
    """For a log that does not say where it ran: the folder that fits the full paths in its first calls, if any does."""
    calls = [event for event in opening if isinstance(event, Call)]
    given = [path for call in calls for path in (*(op.path for op in call.ops), call.cwd and f"{call.cwd}/_")]
    named = [paths.resolve(path, "") for path in given if path and paths.is_absolute(path)]
    above = [(folder, path) for path in named for folder in paths.lineage(path)[1:]]
    inside = {path for call in calls for path in call.mentions} if tracked is None else tracked
    votes = Counter(folder for folder, path in above if paths.relative(path, folder) in inside)
    if tracked is None and not votes:
        # With nothing to go by, it is the deepest folder that holds the most. Dot folders are the agent's own.
        votes = Counter(folder for folder, path in above if "/." not in path and folder not in ("/home", "/Users"))
    fitting = (folder for folder in votes if folder != paths.home_of(folder))
    return max(fitting, key=lambda folder: (votes[folder], len(folder)), default="")
