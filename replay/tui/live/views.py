"""What the live pane draws."""

import time
from functools import partial

from replay.parsers.events import Milestone
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Marker, Step
from replay.text.sanitising import one_line
from replay.text.wording import count_of, duration
from replay.tui.drawing.blocks import GAP, Block, Each, paragraph, remark
from replay.tui.drawing.spans import Row, Span, clip, first_that_fits, hang, joined, ruled, spread, width_of
from replay.tui.live.post import Post
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.changes import Changes
from replay.tui.views.step_detail import step_page
from replay.tui.widgets.bar import Hint, hints

_LABEL = 6
_PINNED_ROWS = 2
# How many steps back to look for a call that is still running.
_RECENT_STEPS = 30


def header_row(post: Post, width: int) -> Row:
    state, follower = post.state, post.watch.follower
    if not (state and follower):
        return [Span(" replay live", "strong")]
    session = state.audit.timeline.sessions[0]
    badge = Span(" ■ idle ", "muted") if follower.is_settled else Span(" ● live ", "good strong")
    left = [badge, Span(session.agent, "strong"), Span(f" {state.mask.line(session.id[:8])}", "muted")]
    others = len(post.watch.others)
    more = [Span(f"+{others} running", "link", "command('s')")] * bool(others)
    tokens = session.tokens
    used = [Span(f"{_short(tokens.input + tokens.cached)} in, {_short(tokens.output)} out", "muted")] if tokens else []
    right = first_that_fits([joined([more, used]), more or used, []], width - width_of(left) - 2)
    return spread(left, [*right, Span(" ")], width)


def tally_row(post: Post, width: int) -> Row:
    if not (state := post.state):
        return []
    audit = state.audit
    findings = [finding for finding in state.marks.findings if finding.counts]
    high = sum(finding.severity is Severity.HIGH for finding in findings)
    undeclared = len({step for finding in findings if finding.rule == "undeclared" for step in finding.steps})
    files = len({change.path for change in audit.worktree.changes if change.action})
    parts = [
        [Span(count_of(len(audit.timeline.actions), "action"))],
        [Span(f"{high} high", "high strong")] * bool(high),
        [Span(f"{undeclared} undeclared", "medium")] * bool(undeclared),
        [Span(count_of(post.compactions, "compaction"), "medium")] * bool(post.compactions),
        [Span(count_of(files, "file"), "muted")] * bool(files),
    ]
    return [Span(" "), *first_that_fits([joined(parts), joined(parts[:-1]), joined(parts[1:-1])], width - 1)]


def task_row(post: Post, width: int) -> Row:
    turns = post.state.audit.timeline.turns if post.state else []
    prompt = next((turn.prompt for turn in reversed(turns) if turn.prompt), None)
    if not (prompt and post.state):
        return _labelled("Task", [Span("not in the log; --task gives it", "muted quiet")], width)
    return _labelled("Task", [Span(post.state.mask.line(prompt.text), "strong")], width)


def plan_row(post: Post, width: int) -> Row:
    if not (post.plan and post.state):
        return []
    left = [item for item in post.plan if item.state != "done"]
    current = next((item for item in left if item.state == "active"), left[0] if left else None)
    done = Span(f"{len(post.plan) - len(left)}/{len(post.plan)} ", "link" if left else "good")
    return _labelled("Plan", [done, Span(post.state.mask.line(current.text) if current else "done")], width)


def now_row(post: Post, width: int) -> Row:
    state, follower = post.state, post.watch.follower
    if not (state and follower):
        return []
    if follower.problem:
        # In a narrow pane the path would leave no room for the reason.
        problem = follower.problem.replace(f"{follower.path} ", "It ", 1)
        return _labelled("Log", [Span(state.mask.line(problem), "bad")], width)
    steps = state.audit.timeline.steps[-_RECENT_STEPS:]
    last = steps[-1]
    if isinstance(last, Marker) and last.milestone in (Milestone.CUT_OFF, Milestone.INTERRUPT):
        return _labelled("Now", [words.gist(last, state.mask)._replace(role="bad strong")], width)
    if follower.is_settled or last.turn.closed:
        return _labelled("Now", [Span("waiting for the user", "muted")], width)
    running = [step for step in steps if isinstance(step, Action) and not step.answered and step.turn is last.turn]
    step = running[-1] if running else last
    seconds = time.time() - step.time if step.time else 0
    elapsed = [Span(f" {duration(seconds)} ", "muted")] * (seconds >= 1)
    doing = [words.kind(step), Span(" "), words.gist(step, state.mask)] if running else [Span("thinking", "muted")]
    return spread(_labelled("Now", doing, width), elapsed, width)


def pinned_title(post: Post, width: int) -> Row:
    right = [Span(" space", "link strong", "command('space')"), Span(" seen ", "muted", "command('space')")]
    return ruled([Span(f" {count_of(len(post.pinned), 'finding')} ", "strong")], right, width)


def pinned_blocks(post: Post) -> list[Block]:
    return [Each(post.pinned, partial(_pinned_rows, post.state))] if post.state else []


def steps_title(post: Post, width: int) -> Row:
    follower, notices = post.watch.follower, post.state.audit.timeline.notices if post.state else []
    left = [Span(" Steps ", "strong")]
    left += [Span("log rewritten ", "bad")] * bool(follower and follower.rewrites)
    left += [Span(f"{count_of(len(notices), 'notice')} ", "medium", "command('i')")] * bool(notices)
    if post.paused_at is None:
        return ruled(left, [Span(" following ", "muted")], width)
    paused = Span(f" paused, {post.unseen} new: G " if post.unseen else " paused: G ", "medium badge", "command('G')")
    return ruled(left, [paused], width)


def shown_step(post: Post) -> Step | None:
    """While following, the last step that changed a file."""
    if not post.state or post.paused_at is not None:
        return post.state.step if post.state else None
    return next((change.action for change in reversed(post.state.audit.worktree.changes) if change.action), None)


def detail_title(post: Post, width: int) -> Row:
    step = shown_step(post)
    if post.paused_at is not None and step:
        return ruled([Span(f" Step {step.number} ", "strong")], [], width)
    return ruled([Span(" Latest diff ", "strong")], [Span(f" step {step.number} ", "muted")] if step else [], width)


def detail_blocks(post: Post) -> list[Block]:
    state, step = post.state, shown_step(post)
    if not state:
        return _waiting(post)
    if not step:
        return [remark("No file has changed yet.")]
    changes = Changes(state)
    return list(changes.of_step(step) if post.paused_at is None else step_page(state, step, changes).blocks)


def footer_row(post: Post, width: int) -> Row:
    def hint(key: str, label: str) -> Hint:
        return Hint(key, label, f"command({key!r})")

    wanted = [Hint("y/x/f", "decide"), hint("n", "next")] * bool(post.pinned)
    wanted += [hint("a", "note"), hint("S", "audit")] * bool(post.state)
    wanted += [hint("s", "sessions")] * bool(post.watch.sessions)
    return hints([*wanted, hint("q", "quit")], width, [hint("?", "help")])


def _waiting(post: Post) -> list[Block]:
    watch = post.watch
    if watch.follower:
        said = watch.follower.problem or f"Reading {watch.follower.path}"
        return [GAP, paragraph(Span("Waiting for the log.", "strong")), GAP, remark(one_line(said))]
    where = one_line(str(watch.repository.top)) if watch.repository else "this folder"
    earlier = f" s opens one of the {len(watch.sessions)} earlier ones." * bool(watch.sessions)
    advice = f"Start an agent in {where}, and its session shows here.{earlier}"
    return [GAP, paragraph(Span("Waiting for a session.", "strong")), GAP, remark(advice)]


def _pinned_rows(state: ReviewState, finding: Finding, width: int) -> list[Row]:
    title = [words.flag([finding], state.marks), Span(f" {finding.rule}", f"{finding.severity} strong")]
    title += [Span(" provisional", "muted quiet")] * finding.provisional
    where = [Span(f" step {finding.steps[-1].number}", "muted")] if finding.steps else []
    rows = hang([Span("   ")], [Span(state.mask.line(finding.message))], width)
    if len(rows) > _PINNED_ROWS:
        rows[_PINNED_ROWS - 1 :] = [clip([*rows[_PINNED_ROWS - 1], Span(" " * width)], width)]
    return [spread(title, where, width), *rows]


def _labelled(label: str, spans: Row, width: int) -> Row:
    return clip([Span(f" {label:<{_LABEL - 1}}", "muted"), *spans], width - 1)


def _short(number: int) -> str:
    return f"{number / 1e6:.1f}M" if number >= 999_500 else f"{number / 1e3:.0f}k" if number >= 1000 else str(number)
