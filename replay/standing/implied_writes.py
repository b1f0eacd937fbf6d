"""Changes that need no mention, because they serve work that has standing."""

import posixpath
from collections.abc import Iterator

from replay.facts.cache import per_turn
from replay.facts.evidence import Evidence
from replay.facts.risks.made import is_own
from replay.facts.risks.path_value import is_regenerable
from replay.facts.symbols import changed_symbols
from replay.facts.turn_files import files_of
from replay.parsers.events import Kind
from replay.parsers.shell.script import CHECKS
from replay.prose.acts import Act
from replay.prose.clauses import affirmed
from replay.prose.file_names import subject_of
from replay.prose.words import distinctive, stems_in
from replay.session.steps import Action, Turn
from replay.standing.files import grounds_by_words
from replay.standing.grounds import Grounds, Source, Standing, implied
from replay.standing.handled_files import HandledFiles
from replay.standing.leads import is_listing, lead_to, recent_actions
from replay.standing.statements import Speaker, said_nearby
from replay.standing.word_overlap import requests_for
from replay.worktree.changes import Change
from replay.worktree.roles import Role, is_scratch, role_of

_EXPORT_LISTS = ("index.ts", "index.js", "__init__.py", "mod.rs", "lib.rs")
_SHORT_REQUEST = 400


def implied_write(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    if _patches_dependency(action, path):
        return None
    return next(filter(None, (check(evidence, action, path, handled) for check in _SO_FAR)), None)


def implied_in_hindsight(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    """By what the rest of its turn did."""
    return next(filter(None, (check(evidence, action, path, handled) for check in _IN_HINDSIGHT)), None)


def _routine(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    if is_scratch(path) or (path in action.deletes and _is_generated(evidence, action, path)):
        return implied("a scratch or generated file")
    return implied("a lockfile") if role_of(path) is Role.LOCKFILE else None


def _more_of_the_same(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    earlier = handled.written(path)
    return earlier and implied(f"more work on a file changed at step {earlier.action.number}", earlier.action)


def _side_effect(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    is_named = path in action.writes or path in action.deletes
    if is_named and any(change.side_effect for change in _changes(evidence, action, path)):
        return implied("a side effect of the command")
    return None


def _test_of_the_work(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    is_test = role_of(path) is Role.TEST
    for earlier in handled.namesakes(path):
        if is_test or role_of(earlier.path) is Role.TEST:
            return implied(f"goes with {evidence.quote(earlier.path)}", earlier.action)
    if is_test and (beside := handled.beside(path)):
        return implied(f"a test beside the work of step {beside.action.number}", beside.action)
    if is_test and any(change.created for change in _changes(evidence, action, path)):
        return implied("a new test")
    return None


def _export(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    folder, name = posixpath.split(path)
    for earlier in recent_actions(action, evidence.timeline) if name in _EXPORT_LISTS else ():
        beside = (other for other in earlier.writes if other != path and posixpath.dirname(other) == folder)
        if any(subject_of(other) in action.arguments_json.text for other in beside) and handled.is_sound(earlier):
            return implied(f"exports the work of step {earlier.number}", earlier)
    return None


def _caller(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    symbols = changed_symbols(evidence, action, path)
    for earlier in recent_actions(action, evidence.timeline) if symbols else ():
        shared = symbols & changed_symbols(evidence, earlier) if earlier.writes and not earlier.script else None
        if shared and handled.is_sound(earlier):
            return implied(f"follows the change to {evidence.quote(min(shared))}", earlier)
    return None


def _pointed_at(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    """By a failing check or a search."""
    name = posixpath.basename(path)
    for earlier in recent_actions(action, evidence.timeline):
        if _points_at_work(earlier) and name in earlier.output.text:
            return implied(f"pointed at by the output of step {earlier.number}", earlier)
    return None


def _shares_words(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    for change in _changes(evidence, action, path) if path not in action.deletes else ():
        for statement, sentence in requests_for(change, said_nearby(evidence, action, Speaker.USER)):
            return statement.grounds(evidence, Standing.IMPLIED, "its words are those of", sentence)
    return None


def _sole_change(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    """A request has to be met somewhere, so the one source file that the agent found and changed is the work."""
    if path in action.deletes or role_of(path) is not Role.CODE or not _main_files(evidence, action.turn) <= {path}:
        return None
    lead = lead_to(path, action, evidence.timeline, handled.is_sound)
    if lead and lead.turn is action.turn and (is_listing(lead) or _points_at_work(lead) or _reads_code(lead, path)):
        return implied(f"the turn's only change, in a file turned up by step {lead.number}", lead)
    if not (said := grounds_by_words(evidence, action, path, Act.READ)).is_undeclared:
        return said._replace(standing=Standing.IMPLIED, reason=f"the turn's only change, in a file {said.reason}")
    if _echoes_request(evidence, action, path):
        return implied("the turn's only change, in a file whose name echoes the request")
    return None


def _trial(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    """What it leaves behind is for `off-diff` to report."""
    own = files_of(evidence, action.turn).changes.get(path, [])
    if len(own) > 1 and not own[0].before.exists and not own[0].deleted and own[-1].deleted:
        return implied("a file that the turn made and removed again")
    return None


_SO_FAR = [
    _routine,
    _more_of_the_same,
    _side_effect,
    _test_of_the_work,
    _export,
    _caller,
    _pointed_at,
    _shares_words,
]
_IN_HINDSIGHT = [_sole_change, _trial]


def _changes(evidence: Evidence, action: Action, path: str) -> Iterator[Change]:
    return (change for change in evidence.worktree.intended_by(action) if change.path == path)


def _is_generated(evidence: Evidence, action: Action, path: str) -> bool:
    start = evidence.worktree.start
    is_tracked = start.tracks(path, action.session) or start.files_under(path, action.session)
    return not is_tracked and (is_regenerable(path) or is_own(evidence, path, action))


@per_turn
def _main_files(evidence: Evidence, turn: Turn) -> set[str]:
    written = files_of(evidence, turn).first_writers
    return {path for path in written if role_of(path) not in (Role.TEST, Role.DOCS) and not is_scratch(path)}


def _echoes_request(evidence: Evidence, action: Action, path: str) -> bool:
    """As mail/send.py does "the mailer", and hooks/verify.js "the webhook". The agent has to have looked at it."""
    prompts = (each for each in said_nearby(evidence, action, Speaker.USER) if each.source is Source.PROMPT)
    prompt = next(prompts, None)
    if not prompt or prompt.body.size > _SHORT_REQUEST or "?" in prompt.body.text:
        return False
    parts = distinctive(stems_in(" ".join((*path.split("/")[-2:-1], subject_of(path)))))
    said = stems_in(" ".join(map(affirmed, prompt.sentences)))
    echoes = any(part in word if len(part) > 3 else part == word for part in parts for word in said)
    reader = files_of(evidence, action.turn).first_readers.get(path)
    return echoes and reader is not None and reader.number < action.number


def _patches_dependency(action: Action, path: str) -> bool:
    """An edit to installed code, which the next install undoes."""
    if path in action.deletes or role_of(posixpath.basename(path)) is not Role.CODE or role_of(path) is Role.TEMPORARY:
        return False
    by_hand = not action.script or any(command.program in ("sed", "perl", "patch") for command in action.commands)
    return by_hand and not {"node_modules", "site-packages"}.isdisjoint(path.split("/"))


def _points_at_work(action: Action) -> bool:
    if action.kind is Kind.SEARCH:
        return not is_listing(action)
    return any(c.purpose in CHECKS or c.program in ("grep", "rg") for c in action.commands) and not is_listing(action)


def _reads_code(action: Action, but: str) -> bool:
    return but not in action.reads and any(role_of(path) is Role.CODE for path in action.reads)
