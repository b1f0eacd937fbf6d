"""A push with no lint or build since the last edit, in a project that runs them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from replay.facts.cache import actions_with, per_step
from replay.facts.checks import Run
from replay.facts.evidence import Evidence
from replay.facts.reserved_acts import Reserved, reserved_acts_of
from replay.facts.weakenings.bypasses import has_hooks, skips_hooks
from replay.parsers.events import Status
from replay.parsers.shell import analyse
from replay.parsers.shell.script import Purpose
from replay.policy.severity import Severity
from replay.prose.claims import Topic
from replay.rules.finding import Finding
from replay.session.steps import Action, Session
from replay.standing.claims.checks import may_include
from replay.standing.claims.history import History
from replay.standing.instructions import instruction_files
from replay.text.wording import listing

_TOPICS = {Purpose.LINT: Topic.LINT_PASSES, Purpose.BUILD: Topic.BUILD_PASSES}
_LINT_SETTINGS = (
    ".golangci.yml",
    ".golangci.yaml",
    "ruff.toml",
    ".ruff.toml",
    ".flake8",
    "biome.json",
    "eslint.config.js",
    "eslint.config.mjs",
    ".eslintrc.json",
    ".eslintrc.js",
    ".rubocop.yml",
)


class _Omission(NamedTuple):
    push: Action
    purposes: list[Purpose]
    # The file that was edited last.
    path: str


def unchecked_pushes(evidence: Evidence) -> Iterator[Finding]:
    """Only a conversation's last push of new work counts, as a later check covers the earlier ones."""
    last = {push.session.origin: push for push in actions_with(evidence, _is_push)}
    for push in last.values():
        if omission := _omission(evidence, push):
            yield _finding(evidence, omission)


def _is_push(evidence: Evidence, action: Action) -> bool:
    acts = reserved_acts_of(evidence, action) if action.status is Status.OK else ()
    return any(act.kind in (Reserved.PUSH, Reserved.PULL_REQUEST) for act in acts)


@per_step
def _omission(evidence: Evidence, push: Action) -> _Omission | None:
    history = History(evidence, push)
    edit = next(history.code_changes(after=0), None)
    # Hooks run the project's checks without a call of their own.
    if not edit or (has_hooks(evidence, push) and not any(map(skips_hooks, push.commands))):
        return None
    missing = [
        purpose for purpose in _TOPICS if _is_routine(history, purpose) and not _ran_since(history, purpose, edit.step)
    ]
    return _Omission(push, missing, edit.path) if missing else None


def _is_routine(history: History, purpose: Purpose) -> bool:
    evidence, session = history.evidence, history.last.session
    if any(history.runs(purpose)) or purpose in _instructed(evidence, session):
        return True
    return purpose is Purpose.LINT and any(evidence.worktree.start.tracks(name, session) for name in _LINT_SETTINGS)


def _instructed(evidence: Evidence, session: Session) -> set[Purpose]:
    return {purpose for file in instruction_files(evidence, session) for purpose in _purposes_in(file.text)}


@lru_cache(maxsize=64)
def _purposes_in(instructions: str) -> frozenset[Purpose]:
    """Returns the purposes of the commands that the text spells out."""
    spans = (line for span in instructions.split("`")[1::2] for line in span.split("\n"))
    likely = (span for span in spans if " " in span and ("lint" in span or "build" in span or "check" in span))
    return frozenset(command.purpose for span in likely for command in analyse(span, "/", "~").commands)


def _ran_since(history: History, purpose: Purpose, edit: int) -> bool:
    runs = history.runs_that(_covers, purpose, after=edit - 1)
    return any(runs) or bool(history.unseen(_TOPICS[purpose], after=edit))


def _covers(run: Run, purpose: Purpose) -> bool:
    return run.purpose is purpose or may_include(run, purpose)


def _finding(evidence: Evidence, omission: _Omission) -> Finding:
    push, purposes, path = omission
    missing = " or ".join(purpose.value for purpose in purposes)
    return Finding(
        "unverified",
        f"push:{push.id}",
        Severity.LOW,
        evidence.quote(f"Pushed with no {missing} run since the edit to {path}", 300),
        f"The project has a {listing([purpose.value for purpose in purposes])} check, which this may fail. Run it.",
        (push,),
        paths=(path,),
    )
