"""Sets an old session against the commits that hold its work, and not against everything since."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from replay.audit.target import Target
from replay.session.timeline import Timeline
from replay.text.wording import count_of
from replay.worktree.branch import Branch
from replay.worktree.commits import changed_lines
from replay.worktree.formatting import has_words, spaced_evenly
from replay.worktree.git import NotFetched
from replay.worktree.roles import in_repository
from replay.worktree.shipping import LONG_AFTER, may_commit, ran_at
from replay.worktree.worktree import Worktree

# More would not fit on a command line, and these are enough to know the commits by.
_MOST_PATHS = 200


class OwnCommits(NamedTuple):
    branch: Branch
    notice: str


def own_commits(
    target: Target, timeline: Timeline, worktree: Worktree, usual: Branch, *, by_id: bool
) -> OwnCommits | None:
    """Returns None where the `usual` diff is the one to review: the session is part of the work in hand."""
    start, repository = worktree.start.commits[timeline.sessions[0]], target.repository
    if target.base_given or target.head_given or not target.commit or not start:
        return None
    if target.is_own_branch and not by_id:
        return None
    ended = max(session.ended or float("inf") for session in timeline.sessions)
    is_old = _authored(target, target.commit) > ended + LONG_AFTER
    if not is_old and not (by_id and usual.head):
        return None
    for tip in _tips(target, timeline):
        if own := _find(target, timeline, worktree, f"{start}..{tip}"):
            break
    else:
        # Its work may be uncommitted still, or of a kind that the log does not show.
        if not is_old or not usual.head or not by_id:
            return None
        notice = "No commit here holds this session's work, so the diff is empty. --base and --head choose another."
        return OwnCommits(Branch(repository, start, start), notice)
    last = own[-1]
    is_in_hand = target.is_own_branch and tip == target.commit and not repository.is_ancestor(last, target.fork_point)
    has_moved_on = _authored(target, target.commit) > _authored(target, last) + LONG_AFTER
    if last == target.commit or not (has_moved_on or (by_id and not is_in_hand)):
        return None
    first = next(commit for commit in own if repository.is_ancestor(commit, last))
    later = int(repository.ask("rev-list", "--count", f"{last}..{target.commit}") or 0)
    notice = (
        f"This diff is the session's own commits, without {count_of(later, 'later one')}. Add --head HEAD for those."
    )
    return OwnCommits(Branch(repository, repository.commit(f"{first}^"), last), notice)


def _tips(target: Target, timeline: Timeline) -> Iterator[str]:
    """The head, then any branch of the session's that was never merged into it."""
    assert target.commit
    yield target.commit
    names = dict.fromkeys(turn.branch for turn in reversed(timeline.turns) if turn.branch)
    yield from filter(None, map(target.repository.branch_tip, names))


def _find(target: Target, timeline: Timeline, worktree: Worktree, span: str) -> list[str]:
    """Returns, oldest first, the commits that the session made or that first brought in what it wrote."""
    log = target.repository.ask("log", "--reverse", "--topo-order", "--no-merges", "--format=%H %at", span, "--") or ""
    authored = dict(line.split() for line in log.splitlines())
    makers = list(filter(may_commit, timeline.actions))
    holding = _holding_its_lines(target, worktree, span)
    return [id_ for id_, time in authored.items() if id_ in holding or any(ran_at(each, int(time)) for each in makers)]


def _holding_its_lines(target: Target, worktree: Worktree, span: str) -> set[str]:
    written: dict[str, set[str]] = defaultdict(set)
    for change in worktree.changes:
        if change.writes_lines and in_repository(change.path):
            hunks = change.diff().hunks
            lines = (line for hunk in hunks for line in hunk.lines if line[0] != " " and has_words(line))
            written[change.path].update(line[0] + spaced_evenly(line[1:]) for line in lines)
    committed: dict[tuple[str, str], set[str]] = defaultdict(set)
    try:
        for commit, path, line in (
            changed_lines(target.repository, span, list(written)[:_MOST_PATHS]) if written else ()
        ):
            if has_words(line):
                committed[commit.id, path].add(line[0] + spaced_evenly(line[1:]))
    except NotFetched:
        return set()
    holding, landed = set(), set()
    for (commit_id, path), changed in committed.items():
        shared = changed & written[path]
        # Drafts that were never committed stay among its lines, and later work can share a few of those by chance.
        is_first = path not in landed
        if 2 * len(shared) > (min(len(changed), len(written[path])) if is_first else len(changed)):
            landed.add(path)
            holding.add(commit_id)
            written[path] -= shared
    return holding


def _authored(target: Target, commit: str) -> int:
    return int(target.repository.ask("log", "-1", "--format=%at", commit) or 0)
