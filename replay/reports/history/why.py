"""`replay why` as text or JSON."""

import shlex
from collections.abc import Iterator, Sequence
from typing import BinaryIO, TextIO

from replay.history.namesakes import SessionKey
from replay.history.why.answer import Answer, Origin
from replay.reports.history.sessions import about, session_json, short_id, sign_off_words
from replay.reports.plain import Printer, Styled, iso_time, local_day, write_document
from replay.text.sanitising import one_line, visible
from replay.text.wording import count_of, listing

_SESSIONS_SHOWN = 10
_REASONS_SHOWN = 3

_Fact = tuple[str, str]


def write_text(answer: Answer, out: TextIO) -> None:
    printer = Printer(out)
    if answer.line is None:
        _write_file(printer, answer)
        return
    printer.line(Styled(f"{answer.path}:{answer.line}", "bold"), "  ", answer.text)
    printer.line()
    if not answer.origins:
        others = f" {count_of(answer.others, 'session')} changed other lines: leave the number out to list them."
        printer.paragraph(Styled("Not known: no log or record shows a session writing this line.", "yellow"))
        printer.paragraph(
            "A person may have, or a session that was not signed off and whose log is not here."
            + others * bool(answer.others)
        )
    elif answer.earlier_text is not None:
        printer.paragraph(
            Styled("No log or record shows the last edit to this line. A session wrote an earlier form.", "yellow")
        )
        _facts(printer, [("It wrote", answer.earlier_text)])
    for origin in answer.origins:
        _facts(
            printer,
            [*_session_facts(origin), *_step_facts(origin, answer.path), ("Review", sign_off_words(origin.session))],
        )
    _facts(printer, [("Commit", _commit_words(answer)), *(("Open", _opening(origin)) for origin in answer.origins)])


def write_json(answer: Answer, out: BinaryIO, skipped: Sequence[str]) -> None:
    commit = answer.commit
    fields = {
        "path": answer.path,
        "line": answer.line,
        "text": answer.text if answer.line else None,
        "known": bool(answer.origins) and answer.earlier_text is None,
        "earlier_text": answer.earlier_text,
        "commit": commit and commit._asdict() | {"time": iso_time(commit.time)},
        "origins": list(map(_origin_json, answer.origins)),
    }
    write_document({**fields, "skipped": skipped}, out)


def _write_file(printer: Printer, answer: Answer) -> None:
    by_session: dict[SessionKey, list[Origin]] = {}
    for origin in answer.origins:
        by_session.setdefault(origin.session.key, []).insert(0, origin)
    changed = f"changed by {count_of(len(by_session), 'session')}, the latest first"
    printer.line(
        Styled(answer.path, "bold"), "  ", changed if by_session else "no log or record shows a session changing it"
    )
    for origins in list(by_session.values())[:_SESSIONS_SHOWN]:
        printer.line()
        steps = listing([f"{origin.write.step} ({origin.write.what})" for origin in origins], 6)
        facts = dict.fromkeys(
            fact for origin in origins for fact in _step_facts(origin, answer.path) if fact[0] != "Step"
        )
        by_name = {name: [fact for fact in facts if fact[0] == name] for name, _ in facts}
        told = [fact for name, same in by_name.items() for fact in (same if name == "Note" else same[:_REASONS_SHOWN])]
        told = [fact for fact in told if fact[1] != _NO_REASON]
        review = [("Review", sign_off_words(origins[0].session))] * bool(origins[0].session.sign_off)
        _facts(printer, [*_session_facts(origins[0]), ("Steps", steps), *told, *review])
    if len(by_session) > _SESSIONS_SHOWN:
        printer.line()
        printer.line(Styled(f"and {len(by_session) - _SESSIONS_SHOWN:,} earlier (--format json lists them all)", "dim"))


_NO_REASON = "none stated"


def _facts(printer: Printer, facts: Sequence[_Fact]) -> None:
    for name, text in facts:
        if name == "Open":
            printer.line(Styled(f"{name:10}", "dim"), text)
        else:
            printer.paragraph(Styled(text, "bold" if name in ("Reason", "Note") else ""), Styled(f"{name:10}", "dim"))


def _session_facts(origin: Origin) -> list[_Fact]:
    return [("Session", about(origin.session)), ("Task", origin.session.task)]


def _step_facts(origin: Origin, path: str) -> Iterator[_Fact]:
    write = origin.write
    yield "Step", f"{write.step}: {write.what} {origin.path} ({write.standing})"
    if origin.path != path:
        yield "Then", f"the file was {origin.path}"
    if not write.prompt.startswith(origin.session.task[:200].rstrip("…") or "\0"):
        yield "Prompt", write.prompt
    yield "Reason", write.reason or _NO_REASON
    yield from (("Decision", f"{each['summary']}, chosen by {each['chosen_by']}") for each in write.decisions)
    for finding in write.findings:
        decided = ": ".join(filter(None, [finding["decision"] or "not decided", finding["reason"]]))
        yield "Finding", f"{finding['rule']}: {finding['message']} ({decided})"
    yield from (("Note", f"{note['text']} ({note['author']})") for note in write.notes)


def _commit_words(answer: Answer) -> str:
    if commit := answer.commit:
        return f"{commit.id[:8]} {commit.subject} ({commit.author}, {local_day(commit.time)})"
    return "not committed yet" if answer.in_git else "not in a git repository"


def _opening(origin: Origin) -> str:
    name = origin.source if origin.from_record else short_id(origin.session)
    return f"replay audit {shlex.quote(one_line(name))}"


def _origin_json(origin: Origin) -> dict[str, object]:
    write = origin.write
    return {
        "session": session_json(origin.session),
        "source": visible(origin.source),
        "from_record": origin.from_record,
        "path": origin.path,
        "step": write.step,
        "step_id": write.step_id,
        "time": iso_time(write.time),
        "change": write.what,
        "standing": write.standing,
        "prompt": write.prompt or None,
        "reason": write.reason or None,
        "decisions": write.decisions,
        "findings": write.findings,
        "notes": [{name: note[name] for name in ("text", "author", "line")} for note in write.notes],
    }
