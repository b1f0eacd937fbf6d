"""What the live pane draws."""

import time
from functools import partial
from itertools import accumulate

from replay.parsers.events import Milestone
from replay.policy.severity import Severity
from replay.rules.finding import Finding
from replay.session.steps import Action, Marker
from replay.text.sanitising import one_line
from replay.text.wording import count_of, duration
from replay.tui.drawing.blocks import GAP, Block, Each, paragraph, remark
from replay.tui.drawing.spans import (
    Row,
    Span,
    clip,
    first_that_fits,
    joined,
    ruled,
    spread,
    when,
    width_of,
    wrap_within,
)
from replay.tui.live.post import Post
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.changes import Changes
from replay.tui.views.step_detail import step_page
from replay.tui.widgets.bar import Hint, hints

_LABEL = 6
_INDENT = "   "
# At most, for a pinned finding.
_ROWS = {Severity.HIGH: 3, Severity.MEDIUM: 3, Severity.LOW: 1}
# How many steps back to look for a call that is still running.
_RECENT_STEPS = 30


def header_row(post: Post, width: int) -> Row:
    state, follower = post.state, post.watch.follower
    if not (state and follower):
        return [Span(" replay live", "strong")]
    session = state.audit.timeline.sessions[0]
    badge = Span(" ■ idle ", "muted") if follower.is_idle else Span(" ● live ", "good strong")
    left = [badge, Span(session.agent, "strong"), Span(f" {state.mask.line(session.id[:8])}", "muted")]
    others = len(post.watch.others)
    more = when(others, Span(f"+{others} running", "link", "command('s')"))
    tokens = session.tokens
    used = [Span(f"{_short(tokens.input + tokens.cached)} in, {_short(tokens.output)} out", "muted")] if tokens else []
    right = first_that_fits([joined([more, used]), more or used, []], width - width_of(left) - 2)
    return spread(left, [*right, Span(" ")], width)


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
    if follower.is_idle or last.turn.closed:
        return _labelled("Now", [Span("waiting for the user", "muted")], width)
    running = [step for step in steps if isinstance(step, Action) and not step.answered and step.turn is last.turn]
    step = running[-1] if running else last
    seconds = time.time() - step.time if step.time else 0
    elapsed = when(seconds >= 1, Span(f" {duration(seconds)} ", "muted"))
    doing = [words.kind(step), Span(" "), words.gist(step, state.mask)] if running else [Span("thinking", "muted")]
    return spread(_labelled("Now", doing, width), elapsed, width)


def pinned_title(post: Post, width: int) -> Row:
    right = [Span(" space", "link strong", "command('space')"), Span(" seen ", "muted", "command('space')")]
    return ruled([Span(f" {count_of(len(post.pinned), 'finding')}", "strong")], right, width)


def pinned_blocks(post: Post) -> list[Block]:
    return [Each(post.pinned, partial(_pinned_rows, post.state))] if post.state else []


def steps_title(post: Post, width: int) -> Row:
    follower, notices = post.watch.follower, post.state.audit.report.notices if post.state else ()
    compactions = post.brief.compactions
    left = [Span(" Steps", "strong")]
    left += when(follower and follower.rewrites, Span(" log rewritten", "bad"))
    left += when(post.watch.refusal, Span(" another log is unread", "bad", "command('i')"))
    left += when(compactions, Span(f" {count_of(compactions, 'compaction')}", "muted"))
    left += when(notices, Span(f" {count_of(len(notices), 'notice')}", "medium", "command('i')"))
    if post.paused_at is None:
        return ruled(left, [Span(" following ", "muted")], width)
    paused = Span(f" paused, {post.unseen} new: G " if post.unseen else " paused: G ", "medium badge", "command('G')")
    return ruled(left, [paused], width)


def detail_title(post: Post, width: int) -> Row:
    if not (step := post.step_in_detail):
        return []
    if _shows_latest_edit(post):
        return ruled([Span(" Latest edit", "strong")], [Span(f" step {step.number} ", "muted")], width)
    return ruled([Span(f" Step {step.number}", "strong")], [], width)


def detail_blocks(post: Post) -> list[Block]:
    state, step = post.state, post.step_in_detail
    if not (state and step):
        return _waiting(post)
    changes = Changes(state)
    return list(changes.of_step(step) if _shows_latest_edit(post) else step_page(state, step, changes).blocks)


def _shows_latest_edit(post: Post) -> bool:
    return post.paused_at is None and bool(post.brief.files)


def footer_row(post: Post, width: int) -> Row:
    def hint(key: str, label: str) -> Hint:
        return Hint(key, label, f"command({key!r})")

    wanted = [Hint("y/x/f", "decide"), hint("n", "next")] if post.pinned else []
    wanted += [hint("d", "diff"), hint("S", "audit"), hint("a", "note")] if post.state else []
    wanted += [hint("s", "sessions")] if post.watch.sessions else []
    return hints([*wanted, hint("q", "quit")], width, [hint("?", "help")])


def _waiting(post: Post) -> list[Block]:
    watch = post.watch
    if watch.follower:
        said = watch.follower.problem or f"Reading {watch.follower.path}"
        return [GAP, paragraph(Span("Waiting for the log.", "strong")), GAP, remark(one_line(said))]
    where = one_line(str(watch.repository.top)) if watch.repository else "this folder"
    earlier = f" s opens one of the {len(watch.sessions)} earlier ones." if watch.sessions else ""
    advice = f"Start an agent in {where}, and its session shows here.{earlier}"
    refused = [GAP, paragraph(Span(f"Not followed: {one_line(watch.refusal)}", "bad"))] if watch.refusal else []
    return [GAP, paragraph(Span("Waiting for a session.", "strong")), GAP, remark(advice), *refused]


def pinned_height(post: Post, most: int) -> int:
    """Returns the rows of as many findings as fit whole, and at least those of the first."""
    ends = list(accumulate(_ROWS[finding.severity] for finding in post.pinned[:most]))
    return max((end for end in ends if end <= most), default=ends[0] if ends else 0)


def _pinned_rows(state: ReviewState, finding: Finding, width: int) -> list[Row]:
    message, most = Span(state.mask.line(finding.message)), _ROWS[finding.severity]
    if most == 1:
        number = [Span(str(finding.steps[-1].number), "muted")] if finding.steps else []
        return [spread([words.flag([finding], state.marks), Span(" "), message], number, width)]
    title = [words.flag([finding], state.marks), Span(f" {finding.rule}", f"{finding.severity} strong")]
    title += when(finding.provisional, Span(" provisional", "muted quiet"))
    where = [Span(f" step {finding.steps[-1].number}", "muted")] if finding.steps else []
    rows = [[Span(_INDENT), *row] for row in wrap_within([message], width - len(_INDENT), most - 1)]
    return [spread(title, where, width), *rows]


def _labelled(label: str, spans: Row, width: int) -> Row:
    return clip([Span(f" {label:<{_LABEL - 1}}", "muted"), *spans], width - 1)


def _short(number: int) -> str:
    return f"{number / 1e6:.1f}M" if number >= 999_500 else f"{number / 1e3:.0f}k" if number >= 1000 else str(number)
