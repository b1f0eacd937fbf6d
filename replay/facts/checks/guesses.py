"""Two ways of going wrong in the loop: guessing at a fix, and guessing at a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.cache import per_step
from replay.facts.checks.runs import Outcome, Run, runs_of, shown_by
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.parsers.events import Gap, Kind, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action, Speech, Step, Voice
from replay.text.literals import Literals
from replay.worktree.changes import Change

_COMPLAINTS = Literals(
    (
        *("undefined", "not defined", "has no ", "cannot find", "can't find", "could not find", "cannot import"),
        *("unknown ", "unrecognized ", "unrecognised ", "unexpected keyword", "not a function", "no module named"),
        *("does not exist", "no method named", "no field ", "unresolved ", "keyerror", "invalid option"),
        *("invalid key", "not provide an export", "not permitted", "uninitialized constant", "not allowed"),
    ),
    ignore_case=True,
)
_NAME = r"([A-Za-z_][\w.-]{2,80}+)"
# Each picks the missing name out of one line of a compiler's, a runtime's or a validator's complaint.
_MISSING = regex(
    rf"""(?xi) (?:undefined:|has[ ]no[ ](?:attribute|field[ ]or[ ]method|exported[ ]member(?:[ ]named)?|member)
        |undefined[ ](?:method|name|symbol|function|local[ ]variable[ ]or[ ]method)|unexpected[ ]keyword[ ]argument
        |(?:cannot|can't|could[ ]not)[ ](?:find|import)[ ](?:name|module|function|value|type|macro|variable:)
        |no[ ](?:module|method)[ ]named|no[ ]field|an[ ]export[ ]named|uninitialized[ ]constant|KeyError:
        |unresolved[ ](?:import|reference:?)
        |(?:unknown|unrecogni[sz]ed|invalid)[ ](?:\w{{1,16}}[ ]){{0,2}}(?:key|field|option|property|setting|flag)s?:?
    )[ ]["'`‘]?-{{0,2}}{_NAME}
    | (?<![\w.-]){_NAME}["'`’]?[ ](?:is[ ]not[ ](?:defined|a[ ]function|allowed)|does[ ]not[ ]exist[ ][oi]n[ ]type)"""
)
# How far back the agent can be taken to remember an output, and how long ago "just" is.
_MEMORY, _RECENT = 600, 30


class Guess(NamedTuple):
    """A run failed on a name that the agent had just written and had seen nowhere."""

    run: Run
    name: str
    change: Change
    # Log text: unmasked.
    complaint: str


class BlindRetry(NamedTuple):
    """After a failed run, the agent changed code again without reading or searching for anything."""

    run: Run
    # Whether the run's own output at least said what was wrong.
    saw_details: bool


@per_step
def guess_behind(evidence: Evidence, action: Action) -> Guess | None:
    run = next((run for run in runs_of(evidence, action) if run.outcome is Outcome.FAILED), None)
    if not run or Gap.OUTPUT in action.session.gaps:
        return None
    for name, complaint in list(_missing_names(shown_by(action)).items())[:3]:
        change = _introduction(evidence, action, name)
        if change and not _was_seen(evidence, change, name):
            return Guess(run, name, change, complaint)
    return None


@per_step
def blind_retry_of(evidence: Evidence, action: Action) -> BlindRetry | None:
    """For the first edit after the failure."""
    if not _edits(evidence, action) or action.reads:
        return None
    for earlier in _before(evidence, action, _RECENT):
        if not isinstance(earlier, Action) or earlier.subagent is not action.subagent or earlier.kind is Kind.PLAN:
            continue
        if earlier.turn is not action.turn:
            break
        run = next((run for run in runs_of(evidence, earlier) if run.outcome is Outcome.FAILED), None)
        return BlindRetry(run, _has_details(run)) if run else None
    return None


def _edits(evidence: Evidence, action: Action) -> list[Change]:
    return [change for change in evidence.worktree.changes_by(action) if not change.side_effect and not change.deleted]


def _has_details(run: Run) -> bool:
    """Whether the output holds more than the exit code and the totals."""
    totals = run.proof if run.purpose is Purpose.TEST and run.proof[:1].isdigit() else None
    lines = (line.strip("= \t") for line in shown_by(run.action).split("\n") if not line.startswith("Exit code"))
    return Gap.OUTPUT in run.action.session.gaps or any(len(line) > 12 and line != totals for line in lines)


def _before(evidence: Evidence, step: Step, count: int) -> Iterator[Step]:
    """Nearest first."""
    steps, origin = evidence.timeline.steps, step.session.origin
    for at in range(step.number - 2, max(0, step.number - 1 - count) - 1, -1):
        if steps[at].session.origin is origin:
            yield steps[at]


def _missing_names(output: str) -> dict[str, str]:
    starts = dict.fromkeys(output.rfind("\n", 0, at) + 1 for _, at in _COMPLAINTS.find(output)[:20])
    lines = [output[start : start + 400].partition("\n")[0] for start in starts]
    names = [(match[1] or match[2], line) for line in lines for match in _MISSING.finditer(line)]
    return {last: line for name, line in names if len(last := name.rstrip(".").rpartition(".")[2]) > 3}


def _introduction(evidence: Evidence, action: Action, name: str) -> Change | None:
    """The earliest of the recent edits that added the name."""
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    for step in reversed([action, *_before(evidence, action, _RECENT)]):
        if isinstance(step, Action) and step.writes and name in step.arguments_json.text:
            for change in _edits(evidence, step):
                if word.search(" ".join(Lines.of(change).added)):
                    return change
    return None


def _was_seen(evidence: Evidence, change: Change, name: str) -> bool:
    assert change.action
    if name in (change.before.text or ""):
        return True
    for step in _before(evidence, change.action, _MEMORY):
        if isinstance(step, Action) and step.status is not Status.DENIED:
            if name in step.output.text or (step.writes and name in step.arguments_json.text):
                return True
        elif isinstance(step, Speech) and step.voice in (Voice.USER, Voice.BRIEF) and name in step.text:
            return True
    return False
