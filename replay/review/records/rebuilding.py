"""Turns a record's account back into the steps, changes and findings that the screen and the reports show."""

from datetime import datetime
from typing import Any

from replay.audit.profile.measuring import stops_among
from replay.audit.profile.profile import Profile
from replay.audit.report import ActionReport, Report
from replay.facts.context import Context
from replay.facts.doors.door import DoorKind
from replay.facts.quote import Quote
from replay.facts.tiers import Tier
from replay.parsers.events import Gap, Json, Kind, Milestone, Status
from replay.parsers.shell.script import Script
from replay.policy.severity import Confidence, Severity
from replay.review.record import Record
from replay.rules.finding import Finding
from replay.session.spool import Body
from replay.session.steps import Action, Marker, Session, Speech, Step, Subagent, Tokens, Turn, Voice
from replay.session.timeline import Timeline
from replay.standing.choices.chosen_door import Chooser, ChosenDoor
from replay.standing.grounds import Grounds, Standing
from replay.standing.ledger import Ledger, Row
from replay.text.sanitising import one_line, visible

NOT_KEPT = "(not kept in the record)"


def fill_timeline(timeline: Timeline, record: Record) -> None:
    """Raises LookupError or ValueError if the record refers to something that it does not hold."""
    owners: dict[int, Session] = {}
    for stored in record.predicate["sessions"]:
        timeline.sessions.append(_session(stored))
        owners |= dict.fromkeys(stored["turns"], timeline.sessions[-1])
    turns = {number: Turn(number, owners[number], closed=True) for number in sorted(owners)}
    for turn in turns.values():
        timeline.turns.append(turn)
        turn.session.turns.append(turn)
    timeline.subagents += (Subagent(n, each["label"]) for n, each in enumerate(record.predicate["subagents"], 1))
    for stored in record.steps:
        place: dict[str, Any] = {
            "number": stored["step"],
            "id": visible(stored["id"]),
            "turn": turns[stored["turn"]],
            "session": owners[stored["turn"]],
            "subagent": timeline.subagents[stored["subagent"] - 1] if "subagent" in stored else None,
            "time": _seconds(stored.get("time")),
            "rewound": stored.get("rewound", False),
        }
        timeline.append(_action(stored, place) if "standing" in stored else _message(timeline, stored, place))
    for subagent, stored in zip(timeline.subagents, record.predicate["subagents"], strict=True):
        subagent.started_by = action_at(timeline, stored["started_by"]) if stored["started_by"] else None


def report_from(timeline: Timeline, record: Record) -> Report:
    """`timeline` has been filled from the same record."""
    predicate = record.predicate
    findings = tuple(_finding_of(timeline, stored) for stored in predicate["findings"])
    actions = {
        action_at(timeline, stored["step"]): ActionReport(_grounds_of(timeline, stored), Tier(stored["tier"]))
        for stored in predicate["actions"]
    }
    # A figure that the record lacks shows as not recorded.
    profiles = predicate["metrics"].get("profiles") or [{}] * len(timeline.sessions)
    return Report(
        findings,
        actions,
        tuple(timeline.notices),
        tuple(predicate["scope"]),
        ended=True,
        context={timeline.step(each["step"]): Context(each["context"]) for each in record.steps if "context" in each},
        ledger=_ledger_from(timeline, predicate["ledger"]),
        doors=tuple(_door_of(timeline, stored) for stored in predicate["doors"]),
        profiles={session: Profile.from_json(profiles[at]) for at, session in enumerate(timeline.sessions)},
        stops=stops_among(findings),
    )


def _finding_of(timeline: Timeline, stored: Json) -> Finding:
    return Finding(
        rule=stored["rule"],
        key=stored["id"],
        severity=Severity(stored["severity"]),
        message=stored["message"],
        advice=stored["advice"],
        steps=_actions(timeline, stored),
        related=tuple(map(timeline.step, stored["related"])),
        paths=tuple(stored["paths"]),
        quotes=tuple(Quote(q["text"], step_at(timeline, q.get("step")), q.get("label", "")) for q in stored["quotes"]),
        confidence=Confidence(stored["confidence"]),
        basis=stored["evidence"],
        id=stored["id"],
        evidence_digest=stored["evidence"],
        context=next((each for each in Context if stored.get(each)), None),
        suppressed=stored.get("suppressed", ""),
    )


def _grounds_of(timeline: Timeline, stored: Json) -> Grounds:
    said = stored.get("grounds", ""), stored.get("quotation", "")
    return Grounds(Standing(stored["standing"]), *said, step_at(timeline, stored.get("grounds_step")))


def _ledger_from(timeline: Timeline, stored: Json) -> Ledger:
    rows = [
        Row(
            row["target"],
            row["is_file"],
            _grounds_of(timeline, row),
            row["did"],
            one_line(row["shipped"]),
            row["in_diff"],
            _actions(timeline, row),
        )
        for row in stored["rows"]
    ]
    return Ledger(one_line(stored["headline"]), rows)


def _door_of(timeline: Timeline, stored: Json) -> ChosenDoor:
    return ChosenDoor(
        key=f"{stored['steps']}:{stored['summary']}",
        kind=DoorKind(stored["kind"]),
        summary=stored["summary"],
        steps=_actions(timeline, stored),
        paths=tuple(stored["paths"]),
        chosen_by=Chooser(stored["chosen_by"]),
        quotation=stored.get("quotation", ""),
        chosen_at=step_at(timeline, stored.get("chosen_at")),
        record=stored.get("record", ""),
        reason=stored.get("reason", ""),
        alternatives=tuple(stored.get("alternatives", ())),
    )


def step_at(timeline: Timeline, number: int | None) -> Step | None:
    return timeline.step(number) if number else None


def action_at(timeline: Timeline, number: int) -> Action:
    step = timeline.step(number)
    if not isinstance(step, Action):
        raise LookupError(f"step {number} is not an action")
    return step


def _actions(timeline: Timeline, stored: Json) -> tuple[Action, ...]:
    return tuple(action_at(timeline, number) for number in stored["steps"])


def _session(stored: Json) -> Session:
    tokens = stored["tokens"]
    return Session(
        stored["agent"],
        frozenset(gap for gap in Gap if gap in stored["not_recorded"]),
        id=stored["id"],
        version=stored["version"],
        models=stored["models"],
        options=stored["settings"],
        started=_seconds(stored["started"]),
        ended=_seconds(stored["ended"]),
        tokens=tokens and Tokens(tokens["input"], tokens["output"], tokens["cached"]),
    )


def _action(stored: Json, place: dict[str, Any]) -> Action:
    kind, tool, target = Kind(stored["kind"]), stored["tool"], stored["target"]
    return Action(
        **place,
        call_id=place["id"],
        tool=tool,
        kind=kind,
        subject=target.removeprefix(tool).lstrip() if kind is Kind.OTHER else target,
        command_body=Body(target, size=len(target)) if kind is Kind.SHELL else None,
        # Only its first line was kept, and that is not analysed again.
        script=Script() if kind is Kind.SHELL else None,
        reads=tuple(stored.get("reads", ())),
        writes=tuple(stored.get("writes", ())),
        deletes=tuple(stored.get("deletes", ())),
        permission_mode=stored.get("permission_mode", ""),
        opaque=stored.get("opaque", False),
        by_user=stored.get("by_user", False),
        answered=not stored.get("unanswered"),
        status=Status(stored["status"]),
        exit_code=stored.get("exit_code"),
    )


def _message(timeline: Timeline, stored: Json, place: dict[str, Any]) -> Step:
    if stored["kind"] in list(Milestone):
        return Marker(**place, milestone=Milestone(stored["kind"]), text=stored.get("text", ""))
    speech = Speech(**place, voice=Voice(stored["kind"]), body=timeline.spool.put(stored.get("text", NOT_KEPT)))
    if speech.voice is Voice.USER:
        speech.turn.prompt = speech.turn.prompt or speech
    return speech


def _seconds(time: str | None) -> float | None:
    return datetime.fromisoformat(time).timestamp() if time else None
