"""Where a session got to. Its text is masked."""

import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from replay.audit.audit import Audit
from replay.audit.profile import edits
from replay.audit.profile.measuring import last_plan
from replay.facts.file_outcomes import FileOutcome
from replay.history.handoff.failures import Failure, failures_in
from replay.history.handoff.patch import unified
from replay.history.handoff.remarks import remarks_on
from replay.history.history import History
from replay.history.results import is_whole, results_of, size_of
from replay.parsers.events import PlanItem, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.parsers.titles import title_of
from replay.review.records.account import Account
from replay.review.records.rebuilding import NOT_KEPT
from replay.review.review import Review
from replay.session.steps import Session, Speech, Voice
from replay.session.titles import opening_request
from replay.text.masking import shortened
from replay.text.secrets import is_credential_file
from replay.text.wording import capitalised
from replay.worktree.diff import FileDiff
from replay.worktree.roles import is_scratch

_SMALL_CHANGE = 12
_TASK_LENGTH, _PROMPT_LENGTH, _WORDS_LENGTH = 4000, 500, 1500


class Changed(NamedTuple):
    path: str
    change: str
    reason: str
    # Only of a small change.
    diff: str


class Brief(NamedTuple):
    # Its agent, id, branch and day.
    session: str
    task: str
    # What the user said afterwards.
    prompts: list[str]
    # Why it stopped, or empty if it finished.
    stopped: str
    last_words: str
    decisions: list[str]
    changed: list[Changed]
    read: list[str]
    # Those that no later attempt got past.
    failed: list[Failure]
    last_test: str
    # Changed since the last test run that passed.
    unverified: list[str]
    # Files that the user named, and that the session never got to.
    untouched: list[str]
    approved_plan: str
    plan: list[PlanItem]
    notes: list[str]
    # Those that no reviewer has dealt with, but for what the fields above say already.
    findings: list[str]
    notices: list[str]


def brief_of(review: Review, history: History) -> Brief:
    audit, account = review.audit, Account(review.audit, struck=review.struck)
    quote, passage = account.quote, partial(_passage, account)
    report, timeline, results = audit.report, audit.timeline, results_of(audit)
    actions, prompts = timeline.actions, [turn.prompt for turn in timeline.turns if turn.prompt]
    changes = edits.edits_of(audit.worktree, actions)
    runs = [run for action in actions for run in report.actions[action].runs if run.purpose is Purpose.TEST]
    passed = edits.last_pass(runs)
    stop = audit.report.stops.get(timeline.sessions[-1])
    writers = {change.path: change.action for change in changes if change.action}
    reasons = {path: audit.reason_for(writers[path]) for path in results if path in writers}
    reasons = {path: reason for path, reason in reasons.items() if reason.strip("`:") != path}
    read = dict.fromkeys(path for action in actions if action.status is Status.OK for path in action.reads)
    plans = [each.proposal for each in actions if each.is_approved_plan]
    open_findings = [f for f in audit.findings if f.counts and not review.decision(f) and f.rule not in _SAID_ELSEWHERE]
    request = opening_request(timeline.turns)
    return Brief(
        session=quote(_about(timeline.sessions[-1])),
        # A plan's title would not tell the next agent what to do.
        task=passage(request.text if request and title_of(request.text) != request.text else audit.task, _TASK_LENGTH),
        prompts=[quote(prompt.text, _PROMPT_LENGTH) for prompt in prompts if prompt is not request],
        stopped=quote(stop.message, _PROMPT_LENGTH) if stop else "",
        last_words=passage(_last_words(review), _WORDS_LENGTH),
        decisions=[quote(text, _PROMPT_LENGTH) for text in _decisions(review)],
        changed=[
            *(
                Changed(quote(p), size_of(d), quote(reasons.get(p, ""), 240), _small_diff(account, d))
                for p, d in results.items()
            ),
            *(
                Changed(quote(p), outcome.value, "", "")
                for p, outcome in report.file_outcomes.items()
                if outcome in _UNSHIPPED and not is_scratch(p)
            ),
        ],
        read=[quote(path) for path in read if path not in results and not is_scratch(path)],
        failed=[
            failure._replace(action=quote(failure.action), detail=quote(failure.detail, 240))
            for failure in failures_in(review)
        ],
        last_test=quote(f"`{quote(runs[-1].text, 120)}` at step {runs[-1].action.number}: {runs[-1].label}", 240)
        if runs
        else "",
        unverified=[
            quote(path) for path in dict.fromkeys(c.path for c in changes if c.step > passed and c.path in results)
        ],
        untouched=[quote(path) for path in _untouched(audit, prompts[-1].text if stop and prompts else "")],
        approved_plan=passage(plans[-1], _WORDS_LENGTH) if plans else "",
        plan=[PlanItem(quote(item.text, 240), item.state) for item in last_plan(actions)],
        notes=[quote(text, _WORDS_LENGTH) for text in remarks_on(review, history)],
        findings=[quote(f"{finding.rule} ({finding.severity}): {finding.message}", 300) for finding in open_findings],
        notices=[quote(notice.message, 300) for notice in timeline.notices],
    )


_FILE_NAME = regex(r"(?:[\w-]++/)++[\w-]++(?:\.\w{1,8}+)++")
_SAID_ELSEWHERE = ("interrupted", "unverified", "one-way-door", "off-diff")
_UNSHIPPED = (FileOutcome.OUTSIDE, FileOutcome.IGNORED)


def _passage(account: Account, text: str, length: int) -> str:
    """With its line breaks. Cleaned before it is cut, as half a secret is not recognised."""
    return shortened(account.clean(text[: length + 4096]).strip(), length)


def _small_diff(account: Account, diff: FileDiff) -> str:
    if not is_whole(diff) or is_credential_file(diff.path) or diff.added + diff.removed > _SMALL_CHANGE:
        return ""
    text = "".join(line for hunk in diff.hunks for line in unified(hunk))
    return account.clean(text) if len(text) <= _WORDS_LENGTH else ""


def _about(session: Session) -> str:
    branch = session.turns and session.turns[-1].branch
    day = session.ended and time.strftime("%Y-%m-%d %H:%M", time.localtime(session.ended))
    return ", ".join(
        filter(None, [f"{session.agent} session {session.id}", f"branch {branch}" if branch else "", day or ""])
    )


def _untouched(audit: Audit, prompt: str) -> list[str]:
    start, session = audit.worktree.start, audit.timeline.sessions[-1]
    words = dict.fromkeys(word.strip("`'\"()@,;:!?").rstrip(".") for word in prompt[:_TASK_LENGTH].split())
    named = (word for word in words if start.tracks(word, session) or (not audit.target and _FILE_NAME.fullmatch(word)))
    files = audit.worktree.files
    return [path for path in named if not (path in files and (files[path].reads or files[path].changes))]


def _last_words(review: Review) -> str:
    """Of the last turn in which it did anything: earlier words answer another request."""
    turns = (turn for turn in reversed(review.audit.timeline.turns) if turn.actions or turn.closing_message)
    steps = next((turn.steps for turn in turns), [])
    last = next(
        (s for s in reversed(steps) if isinstance(s, Speech) and s.voice is Voice.AGENT and not s.subagent), None
    )
    return last.text if last and last.text != NOT_KEPT else ""


def _decisions(review: Review) -> Iterator[str]:
    for decision in review.audit.report.doors:
        yield f"{capitalised(decision.summary)}, chosen by {decision.who}. {decision.reason}"
    for action in review.audit.timeline.actions:
        if action.is_question and action.answer:
            yield f"The user answered: {action.answer}"
