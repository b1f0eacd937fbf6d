"""Why a line, or a file, is as it is."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from replay.history.history import History, as_json, path_of
from replay.history.index.entries import Write
from replay.history.sessions import PastSession
from replay.history.why.blame import Commit, Form, forms_of, lines_of, names_of
from replay.history.why.matching import Candidate, Found, by_record, by_text
from replay.parsers.errors import ReplayError
from replay.text.masking import Masker
from replay.text.sanitising import one_line
from replay.text.secrets import is_credential_file
from replay.text.wording import count_of
from replay.worktree.git import Repository

_LINE_LENGTH = 200


class Origin(NamedTuple):
    session: PastSession
    # The file's name at the time.
    path: str
    write: Write
    # The log or record that the step's number counts in.
    source: str
    from_record: bool


class Answer(NamedTuple):
    """Its text is masked, and safe to show."""

    path: str
    line: int | None = None
    text: str = ""
    # The commit in which the line first read as it does now. None if it is not committed.
    commit: Commit | None = None
    # For a line: the step that wrote it, if that is known. For a file: every step that changed it, latest first.
    origins: Sequence[Origin] = ()
    # What the step wrote, if the line has been edited since by something that no log or record shows.
    earlier_text: str | None = None
    # Other sessions that changed the file, when none is known to have written the line.
    others: int = 0
    in_git: bool = True


def why(history: History, name: str, line: int | None) -> Answer:
    repository, path = _locate(history.scope.repositories, name)
    file = repository.top / path if repository else Path(name)
    if line is None:
        candidates = _candidates(history, names_of(repository, path) if repository else [path])
        if not candidates and not file.is_file():
            problem = "is a folder" if file.is_dir() else "does not exist, and no session changed it"
            raise ReplayError(f"{name} {problem}. Name a file, or a line as PATH:LINE.")
        return Answer(_clean(path), origins=_origins(history, candidates))
    if not file.is_file():
        raise ReplayError(f"{name} is not a file here. Leave the line out to see the sessions that changed it.")
    lines = lines_of(file.read_bytes())
    if not 1 <= line <= len(lines):
        raise ReplayError(f"{name} has {count_of(len(lines), 'line')}, so there is no line {line}.")
    return _trace(history, repository, Form(None, path, line, lines))


def _trace(history: History, repository: Repository | None, now: Form) -> Answer:
    answer, names = None, {now.path}
    for form in forms_of(repository, now) if repository else [now]:
        is_present = answer is None
        answer = answer or Answer(
            _clean(now.path), now.line, _quoted(now), _cleaned(form.commit), in_git=bool(repository)
        )
        names |= {form.path, *(form.previous or ())[1:]}
        candidates = _candidates(history, names)
        if found := (repository and by_record(repository, form, candidates)) or by_text(form, candidates):
            origin = _origin(history, found, candidates, form)
            return answer._replace(origins=[origin], earlier_text=None if is_present else _quoted(form))
    assert answer
    return answer._replace(others=len({history.key_at(each.row) for each in _candidates(history, names)}))


def _locate(repositories: Sequence[Repository], name: str) -> tuple[Repository | None, str]:
    """From the current folder if that leads into a repository, or else from the top of the first that has it."""
    given = Path(name).absolute()
    given = given.parent.resolve() / given.name
    inside = [(each, given.relative_to(each.top)) for each in repositories if given.is_relative_to(each.top)]
    relative = Path(os.path.normpath(name))
    from_top = [] if relative.is_absolute() or ".." in relative.parts else [(each, relative) for each in repositories]
    choices = [*inside, *from_top]
    chosen = next((choice for choice in choices if (choice[0].top / choice[1]).exists()), next(iter(choices), None))
    if chosen:
        return chosen[0], chosen[1].as_posix()
    if repositories:
        raise ReplayError(f"{name} is outside the repository. Give --repo the one that it is in.")
    return None, relative.as_posix()


def _candidates(history: History, paths: Sequence[str] | set[str]) -> list[Candidate]:
    """Latest first."""
    query = "SELECT session, path, facts FROM writes WHERE path IN (SELECT value FROM json_each(?))"
    rows = history.database.execute(query, (as_json(map(one_line, paths)),))
    found = [
        Candidate(row, history.rows[row], path, Write(*orjson.loads(facts)))
        for row, path, facts in rows
        if row in history.rows
    ]
    return sorted(found, key=lambda each: (each.write.time or 0, each.source.name, each.write.step), reverse=True)


def _origins(history: History, candidates: Sequence[Candidate]) -> list[Origin]:
    sessions = history.sessions_at({each.row for each in candidates})
    accounts: dict[object, list[Candidate]] = {}
    for each in candidates:
        accounts.setdefault((history.key_at(each.row), each.write.step_id, each.path), []).append(each)
    return [_combined(sessions[same[0].row], same) for same in accounts.values()]


def _origin(history: History, found: Found, candidates: Sequence[Candidate], form: Form) -> Origin:
    chosen = found.candidate
    same = [each for each in candidates if (each.write.step_id, each.path) == (chosen.write.step_id, chosen.path)]
    origin = _combined(history.sessions_at([chosen.row])[chosen.row], [chosen, *same])
    text = one_line(Masker().mask(form.text))

    def is_about_it(note: dict[str, Any]) -> bool:
        if note["line"] is None or note["line"] == found.reviewed_line:
            return True
        excerpt = note["excerpt"]
        quotes_it = excerpt == text or (excerpt.endswith("…") and text.startswith(excerpt[:-1]))
        return bool(quotes_it) and sum(line.strip() == form.text.strip() for line in form.lines) == 1

    return origin._replace(write=origin.write._replace(notes=list(filter(is_about_it, origin.write.notes))))


def _combined(session: PastSession, accounts: Sequence[Candidate]) -> Origin:
    """One step, as its log and its records tell it. The log opens with more to see; the last record has the review."""
    order = [each.record for each in session.sign_offs]
    records = sorted(
        (each for each in accounts if each.source.name in order), key=lambda each: order.index(each.source.name)
    )
    log = next((each for each in accounts if not each.source.is_record), None)
    main = log or next(reversed(records), accounts[0])
    reviewed = records[-1] if records else main
    notes = {(note["text"], note["author"]): note for each in (main, reviewed) for note in each.write.notes}
    write = main.write._replace(
        reason=main.write.reason or reviewed.write.reason,
        notes=list(notes.values()),
        decisions=reviewed.write.decisions,
        findings=reviewed.write.findings,
    )
    return Origin(session, main.path, write, path_of(main.source), main.source.is_record)


def _quoted(form: Form) -> str:
    return "(a line of a credential file)" if is_credential_file(form.path) else _clean(form.text)[:_LINE_LENGTH]


def _cleaned(commit: Commit | None) -> Commit | None:
    return commit and commit._replace(author=_clean(commit.author), subject=_clean(commit.subject))


def _clean(text: str) -> str:
    return one_line(Masker().mask(text[:8192]))
