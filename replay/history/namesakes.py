"""Tells which logs and records are of one run. Two runs can share a session id, so the id alone does not say."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import orjson

from replay.audit.namesakes import SUFFIX_LENGTH
from replay.parsers.patterns import regex

# An audit of several runs with one id adds this to each, and its record keeps it.
_SUFFIX = regex(rf"-[0-9a-f]{{{SUFFIX_LENGTH}}}\Z")
# In a course: a step whose text is masked or struck, and so may read differently in a log and in its record.
HIDDEN_STEP = 0


class SessionKey(NamedTuple):
    agent: str
    id: str
    # Counts the runs that share the id, from 1. It is 0 if this is the only one.
    run: int = 0


class Trace(NamedTuple):
    """What one log or record shows of a run."""

    agent: str
    id: str
    is_record: bool
    # Whole seconds, as a record keeps them. None if the log has no times.
    started: int | None
    ended: int | None
    # A digest of each prompt and action. Empty if the id is a UUID, which runs at the same time never share.
    course: list[int]

    @classmethod
    def from_json(cls, stored: bytes) -> "Trace":
        return cls(*orjson.loads(stored))

    def agrees_with(self, other: "Trace") -> bool:
        """Whether one could be a copy, or an earlier state, of the other."""
        if self._ended_before(other) or other._ended_before(self):
            return False
        steps = zip(self.course, other.course, strict=False)
        return all(ours == theirs or HIDDEN_STEP in (ours, theirs) for ours, theirs in steps)

    def _ended_before(self, other: "Trace") -> bool:
        return self.ended is not None and other.started is not None and self.ended < other.started


def without_suffix(session_id: str) -> str:
    return _SUFFIX.sub("", session_id)


def keys_of(traces: Mapping[int, Trace]) -> dict[int, SessionKey]:
    """Returns a key for each row of the index. Rows have the same key if they are of the same run."""
    logged = {(trace.agent, trace.id) for trace in traces.values() if not trace.is_record}
    namesakes: dict[tuple[str, str], dict[int, Trace]] = defaultdict(dict)
    for row, trace in traces.items():
        name = (trace.agent, trace.id)
        if name not in logged and (trace.agent, without_suffix(trace.id)) in logged:
            name = (trace.agent, without_suffix(trace.id))
        namesakes[name][row] = trace
    keys: dict[int, SessionKey] = {}
    for name, own in namesakes.items():
        runs = _runs_among(own)
        for number, rows in enumerate(runs, 1 if len(runs) > 1 else 0):
            keys |= dict.fromkeys(rows, SessionKey(*name, number))
    return keys


def _runs_among(traces: Mapping[int, Trace]) -> list[list[int]]:
    """Returns the rows of each run. Its fullest log stands for a run, as a short copy could agree with two."""
    if len(traces) == 1:
        return [list(traces)]
    runs: dict[int, list[int]] = {}
    for row in sorted(traces, key=lambda row: _fullest_log_first(traces[row])):
        leader = next(_leaders_for(traces[row], {leader: traces[leader] for leader in runs}), row)
        runs.setdefault(leader, []).append(row)
    return list(runs.values())


def _fullest_log_first(trace: Trace) -> tuple[bool, int, int]:
    return trace.is_record, -len(trace.course), (trace.started or 0) - (trace.ended or 0)


def _leaders_for(trace: Trace, leaders: Mapping[int, Trace]) -> Iterator[int]:
    """Yields those that may be of the same run, the likeliest first."""
    yield from (row for row, leader in leaders.items() if trace.agrees_with(leader))
    if trace.is_record and trace.started is not None:
        # Another release wrote it, and may have read the same steps differently.
        yield from (row for row, leader in leaders.items() if leader.started == trace.started)
