"""Credits a line to a step only on evidence: it was followed from there, or the step holds its text."""

from collections.abc import Sequence
from functools import cached_property, partial

from replay.session.checkouts import shares_checkout
from replay.session.steps import Action, Session, Step
from replay.session.timeline import Timeline
from replay.worktree.branch import Branch
from replay.worktree.changes import Change
from replay.worktree.diff import FileDiff, Line, runs_in, signed_lines
from replay.worktree.formatting import spaced_evenly
from replay.worktree.shipping import Shipping
from replay.worktree.side_effects.suspects import Suspect
from replay.worktree.tracing.adopting import adopt_filler, adopt_lookalikes, adopt_removals, adopt_rewrapped
from replay.worktree.tracing.carrying import Carrier, Origin, came_by, comparable, is_telling
from replay.worktree.tracing.passages import TELLING_LINE, TELLING_RUN, Match, Passages
from replay.worktree.tracing.reverts import Reverts
from replay.worktree.tracing.trace import Trace
from replay.worktree.worktree import Worktree

# Files share idioms, so a line counts as moved from another only in a longer stretch.
_TELLING_MOVE = 3 * TELLING_RUN
# Commands that ran before a step and are logged after it, as a subagent's can be.
_MOST_LOGGED_LATE = 200


class Tracer:
    """For one state of the worktree."""

    def __init__(self, worktree: Worktree, timeline: Timeline, shipping: Shipping, branch: Branch | None) -> None:
        self._worktree, self._timeline, self._shipping = worktree, timeline, shipping
        self._reverts = Reverts(timeline, branch) if branch else None

    def trace(self, diff: FileDiff) -> Trace:
        runs = list(runs_in(diff.hunks))
        if not runs:
            return Trace(diff, {})
        changes = self._shipping.until_head(self._lineage(diff.path), diff.after)
        # Git pairs renames by likeness, so its old file need not be the one that was moved here.
        renamed = self._shipping.until_head(self._lineage(diff.old_path), None) if diff.old_path else []
        related = sorted({*renamed, *changes}, key=lambda change: change.step)
        if diff.before is None or diff.after is None:
            authors = _by_text_alone(runs, related)
        else:
            carrier = self._carry(diff, changes)
            writers = self._writers(diff, runs, carrier, related)
            removers = _removers(diff, runs, carrier, related)
            authors = {
                line: (writers if line.sign == "+" else removers).get(_place(line)) for run in runs for line in run
            }
            adopt_lookalikes(authors, carrier)
            adopt_removals(runs, authors)
        if self._reverts:
            authors = {line: author or self._reverts.maker_of(diff.path, line) for line, author in authors.items()}
        for run in runs:
            adopt_rewrapped(run, authors)
            adopt_filler(run, authors)
        return Trace(diff, authors)

    def _lineage(self, path: str, until: float = float("inf")) -> list[Change]:
        """A file's changes, with those that it had under an earlier name."""
        file = self._worktree.files.get(path)
        changes = [change for change in file.changes if change.step < until] if file else []
        if changes and changes[0].source:
            return self._lineage(changes[0].source, changes[0].step) + changes
        return changes

    def _carry(self, diff: FileDiff, changes: Sequence[Change]) -> Carrier:
        shipped = diff.after or ""
        carrier = Carrier(diff.path, diff.before or "", shipped)
        file = self._worktree.files.get(changes[0].path if changes else diff.path)
        start = changes[0].before.text if changes else file.committed.text if file else None
        if file and start is not None:
            carrier.begin(start, self._of_earlier_sessions(diff.path, file.first_seen_in))
        # The changes since the file was last known, and the step at which it was.
        gap: list[Change] = []
        known_at = 0
        for change in changes:
            before, after, step = change.before.text, change.after.text, self._timeline.step(change.step)
            if before is not None:
                earlier = self._timeline.step(max(1, change.step - 1))
                carrier.jump(before, earlier, gap, self._suspects(diff.path, gap, known_at, earlier) if gap else ())
                gap, known_at = [], earlier.number
            if after is None:
                gap.append(change)
                continue
            if before is None:
                carrier.jump(after, step, [*gap, change], self._suspects(diff.path, [*gap, change], known_at, step))
            elif change.action:
                carrier.follow(change, after, step)
            else:
                carrier.jump(after, step, (), self._suspects(diff.path, (), change.step, step))
            gap, known_at = [], change.step
        if gap or self._was_not_squared(diff.path):
            timely = self._suspects(diff.path, gap, known_at, None)
            if (text := self._shipping.timely_text(diff.path, shipped)) is not None:
                carrier.jump(text, None, gap, timely)
        carrier.jump(shipped, None)
        return carrier

    def _was_not_squared(self, path: str) -> bool:
        file = self._worktree.files.get(path)
        return file is not None and (not file.current.known or self._shipping.runs_past_head(file.changes))

    def _of_earlier_sessions(self, path: str, session: Session | None) -> list[Suspect]:
        """Their commands can have changed a file before the session that first touched it began."""
        if not (session and session.turns and (began := session.started)):
            return []

        def fits(action: Action) -> bool:
            return bool(action.time and action.time < began) and self._shipping.may_explain(path, action)

        lineup = self._worktree.suspects
        return lineup.for_file(path, fits, end=lineup.place_after(session.turns[0].steps[0].number))

    def _suspects(self, path: str, gap: Sequence[Change], after: int, until: Step | None) -> list[Suspect]:
        """Returns those after a step, and in time for another, or else for what was shipped."""
        last = next((change.action for change in reversed(gap) if change.action), None)

        def is_in_time(action: Action) -> bool:
            return came_by(action, until) if until else self._shipping.may_explain(path, action)

        def fits(action: Action) -> bool:
            return is_in_time(action) and (not last or shares_checkout(action, last))

        lineup = self._worktree.suspects
        end = lineup.place_after(until.number) + _MOST_LOGGED_LATE if until else None
        unnamed = lineup.for_file(path, fits, lineup.place_after(after), end)
        blind = [c for c in gap if not c.fragments and c.action and c.path in c.action.writes]
        named = [Suspect(change.action, self._worktree.files, change) for change in blind if change.action]
        timely = [suspect for suspect in named if until or is_in_time(suspect.action)]
        return sorted([*unnamed, *timely], key=lambda suspect: suspect.action.number)

    def _writers(
        self, diff: FileDiff, runs: Sequence[list[Line]], carrier: Carrier, changes: Sequence[Change]
    ) -> dict[int, Action | None]:
        lines, origins = carrier.lines, carrier.origins
        added = [_place(line) for run in runs for line in run if line.sign == "+"]
        writers = {at: origins[at].action for at in added}
        if not (wanted := [at for at in added if not origins[at].wrote and lines[at]]):
            return writers
        committed = self._committed_before(diff)
        found_already = {(origin.action, line) for origin, line in zip(origins, lines, strict=True) if origin.wrote}

        def may_have_written(at: int, change: Change) -> bool:
            """An edit whose line is elsewhere in the file does not take a line like it from a script."""
            is_spent = origins[at].spelled and (change.action, lines[at]) in found_already
            return origins[at].allows(change) and not is_spent

        def accepts(at: int, match: Match) -> bool:
            if not may_have_written(at, match.passage.change):
                return False
            # Moving or re-spacing someone's line does not make it the agent's.
            return is_telling(lines, at, match) and not (match.is_carried and lines[at] in committed)

        passages = Passages([change for change in changes if change.writes_lines], "+")
        found = passages.find(lines, wanted, accepts)

        def continues(at: int, match: Match) -> bool:
            """A short line, such as `return`, that goes on from one which the same hunk wrote."""
            beside = [near for near in (at - 1, at + 1) if near in writers]
            authors = [found[near].action if near in found else writers[near] for near in beside]
            is_joined = any(authors) if origins[at].in_doubt else match.passage.change.action in authors
            return is_joined and match.weight > len(lines[at]) and may_have_written(at, match.passage.change)

        found |= passages.find(lines, [at for at in wanted if at not in found], continues)
        for at in wanted:
            if at not in found and (change := passages.find_rewrapped(lines, at, partial(may_have_written, at))):
                found[at] = change
        if lost := [at for at in wanted if at not in found and not origins[at].action]:
            found |= self._from_other_files(diff, lines, origins, lost)
        return writers | {at: change.action for at, change in found.items()}

    def _committed_before(self, diff: FileDiff) -> set[str]:
        """Lines that the branch had gained before any session touched the file."""
        file = self._worktree.files.get(diff.path)
        return set(comparable(file.committed.text or "")) - set(comparable(diff.before or "")) if file else set()

    def _from_other_files(
        self, diff: FileDiff, lines: Sequence[str], origins: Sequence[Origin], wanted: Sequence[int]
    ) -> dict[int, Change]:
        """Lines that a step wrote in another file, and that have since left it."""

        def accepts(at: int, match: Match) -> bool:
            change = match.passage.change
            if match.weight < _TELLING_MOVE or match.is_carried or not origins[at].allows(change):
                return False
            return change.path != diff.path and lines[at] not in self._shipping.lines_at_head(change.path)

        return self._everything_written.find(lines, wanted, accepts)

    @cached_property
    def _everything_written(self) -> Passages:
        changes = (change for change in self._worktree.changes if change.writes_lines and not change.side_effect)
        return Passages([change for change in changes if not self._shipping.is_after_head(change.action)], "+")


def _place(line: Line) -> int:
    return (line.new or line.old or 0) - 1


def _removers(
    diff: FileDiff, runs: Sequence[list[Line]], carrier: Carrier, changes: Sequence[Change]
) -> dict[int, Action | None]:
    lines = comparable(diff.before or "")
    removed = [_place(line) for run in runs for line in run if line.sign == "-"]
    # Git takes lines out and brings them back, and a move takes all of them from the old name.
    deliberate = [c for c in changes if c.action and not (c.by_git or c.moved_to)] if removed else []

    def accepts(at: int, match: Match) -> bool:
        return match.is_whole or match.weight > len(lines[at]) or len(lines[at]) >= TELLING_LINE

    found = Passages(deliberate, "-").find(lines, removed, accepts)
    removers = {at: found[at].action if at in found else carrier.removers.get(lines[at]) for at in removed}
    # What a file held is not always known, but whoever wrote it anew or deleted it removed what it then lacked.
    clearing = (c for c in reversed(changes) if c.replaces or c.created or (c.deleted and diff.deleted))
    if clearer := next((change for change in clearing if change.action and not change.by_git), None):
        kept = set(comparable(clearer.after.text or ""))
        removers |= {at: clearer.action for at in removed if not removers[at] and lines[at] not in kept}
    return removers


def _by_text_alone(runs: Sequence[list[Line]], changes: Sequence[Change]) -> dict[Line, Action | None]:
    """For a diff that is itself only the log's hunks."""
    by_text = {
        (sign, spaced_evenly(text)): change.action
        for change in sorted(changes, key=lambda change: change.writes_lines)
        for sign in "+-"
        for text in signed_lines(change.diff().hunks, sign)
    }
    return {line: by_text.get((line.sign, spaced_evenly(line.text))) for run in runs for line in run}
