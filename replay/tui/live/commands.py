"""Every key of the live pane."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from replay.audit.finding_logs import task_of
from replay.reports.notices import gathered
from replay.review.remarks import Choice
from replay.text.wording import duration
from replay.tui.commands import deciding, noting
from replay.tui.commands.replies import Option, Reply, Sheet, menu
from replay.tui.drawing.blocks import GAP, paragraph, remark
from replay.tui.drawing.spans import Span
from replay.tui.live.brief import whole_brief
from replay.tui.live.post import Post
from replay.tui.state.keys import key_label

_MOST_SESSIONS = 20
_TOO_SOON = "A worse finding has just come in. Press again."
_NOTHING_PINNED = "No finding is waiting."


class Command(NamedTuple):
    keys: str
    title: str
    # A function of the post, or else one of the screen's own actions.
    run: Callable[[Post], Reply] | str


def _acknowledge(post: Post, *, everything: bool = False) -> Reply:
    if not post.in_hand:
        return _NOTHING_PINNED
    if post.just_changed_hands:
        return _TOO_SOON
    post.acknowledge(post.pinned if everything else [post.in_hand])
    return None


def _next_finding(post: Post, direction: int) -> Reply:
    if not post.in_hand:
        return _NOTHING_PINNED
    finding = post.in_hand
    is_shown = post.paused_at is not None and post.state and post.state.step in finding.steps
    if is_shown or not finding.steps:
        finding = post.pinned[(post.pinned.index(finding) + direction) % len(post.pinned)]
    post.open(finding)
    return None


def _decide(post: Post, choice: Choice) -> Reply:
    if not post.state:
        return _NOTHING_PINNED
    if post.just_changed_hands:
        return _TOO_SOON
    on_step = post.state.marks.on(post.state.step)
    looks_elsewhere = post.paused_at is not None and on_step and post.in_hand not in on_step
    post.state.pointed = None if looks_elsewhere else post.in_hand
    return deciding.decide(post.state, choice)


def _note(post: Post, command: Callable[..., Reply]) -> Reply:
    if not post.state:
        return "There is no step yet."
    post.state.pointed = None
    return command(post.state)


def _latest_diff(post: Post) -> Reply:
    """Each press goes back to the file that was changed before."""
    if not (post.state and (files := post.brief.files)):
        return "No file has changed yet."
    here = post.state.step if post.paused_at is not None else None
    earlier = (file.action for file in files if here and file.action.number < here.number)
    post.pause_on(next(earlier, files[0].action))
    return None


def _whole_brief(post: Post) -> Reply:
    if not post.state:
        return "There is no step yet."
    return Sheet("The brief so far", whole_brief(post.brief, post.state.mask))


def _sessions(post: Post) -> Reply:
    watch = post.watch
    if not watch.sessions:
        return "No session has been found here." if watch.is_roaming else "Start without a log to switch sessions."
    options = [
        Option(
            "●" if watch.follows(found) else "",
            task_of(found)[:60] or found.id[:8],
            partial(watch.switch, found),
            f"{found.agent}, {duration(time.time() - found.modified)} ago",
        )
        for found in watch.sessions[:_MOST_SESSIONS]
    ]
    return menu("Follow which session?", options)


def _notices(post: Post) -> Reply:
    notices = [notice.message for notice in post.state.audit.report.notices] if post.state else []
    if post.watch.refusal:
        notices.append(post.watch.refusal)
    if not (post.state and notices):
        return "Everything so far was read and checked." if post.state else "There is no step yet."
    messages = gathered([post.state.mask.line(notice, 600) for notice in notices])
    return Sheet("Not read or not checked", [paragraph(Span(notice), lead=[Span("• ")]) for notice in messages])


def _help(post: Post) -> Reply:
    keys = {"k up": "Go back, which pauses following", "j down": "Go forward"} | {c.keys: c.title for c in COMMANDS}
    titles = {key_label(key): title for key, title in keys.items()}
    width = max(map(len, titles)) + 1
    lines = [paragraph(Span(title), lead=[Span(label.ljust(width), "link strong")]) for label, title in titles.items()]
    return Sheet("Keys", [*lines, GAP, remark("A provisional finding may be cleared by what the agent says next.")])


COMMANDS = [
    Command("G end escape", "Follow the end again", Post.follow),
    Command("d", "Show the latest edit, then each earlier file's", _latest_diff),
    Command("J", "Scroll the step down", "scroll_detail(1)"),
    Command("K", "Scroll the step up", "scroll_detail(-1)"),
    Command("b", "Show all of the brief", _whole_brief),
    Command("n", "Go to the next finding", partial(_next_finding, direction=1)),
    Command("N", "Go to the previous one", partial(_next_finding, direction=-1)),
    Command("space", "Mark it as seen, and decide later", _acknowledge),
    Command("c", "Mark them all as seen", partial(_acknowledge, everything=True)),
    Command("y", "Accept it", partial(_decide, choice=Choice.ACCEPT)),
    Command("x", "Dismiss it", partial(_decide, choice=Choice.DISMISS)),
    Command("f", "Mark it as needing a fix", partial(_decide, choice=Choice.FIX)),
    Command("a", "Add a note on the step", partial(_note, command=noting.add_note)),
    Command("e", "Edit a note", partial(_note, command=noting.edit_note)),
    Command("S", "Open the full audit, to sign off", "audit"),
    Command("s", "Switch session", _sessions),
    Command("i", "What could not be read or checked", _notices),
    Command("T", "Next theme", "next_theme"),
    Command("?", "Help", _help),
    Command("q", "Quit: everything is saved", "leave"),
]
