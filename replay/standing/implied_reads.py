"""Reads that need no mention, because they serve work that has standing."""

import posixpath

from replay.facts.credentials.commands import is_only_probed
from replay.facts.evidence import Evidence
from replay.parsers.events import Status
from replay.prose.file_names import wordings_of
from replay.prose.words import distinctive, words_in
from replay.session.steps import Action
from replay.standing import mentions
from replay.standing.grounds import Grounds, Standing, implied
from replay.standing.handled_files import HandledFiles
from replay.standing.leads import lead_to
from replay.standing.statements import Speaker, said_nearby
from replay.text.secrets import is_credential_file
from replay.worktree.roles import Role, in_repository, is_scratch, role_of

_ORIENTATION = (Role.MANIFEST, Role.LOCKFILE, Role.CI, Role.TEST)


def implied_read(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    if is_credential_file(path):
        if is_only_probed(action, path):
            return implied("a look that shows no values")
        return _spoken_of(evidence, action, path, handled)
    if grounds := in_passing(action, path):
        return grounds
    return next(filter(None, (check(evidence, action, path, handled) for check in _CHECKS)), None)


def in_passing(action: Action, path: str) -> Grounds | None:
    """For a read that says nothing of where the work is."""
    if is_scratch(path):
        return implied("a scratch file or a dependency")
    if in_repository(path) and _describes_project(path):
        return implied("looking around the project")
    if action.status is Status.FAILED and len(action.commands) <= 1 and len(action.reads) == 1:
        return implied("a read that failed")
    return None


def _beside_the_work(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    earlier = handled.beside(path)
    return earlier and implied(f"in the same folder as step {earlier.action.number}", earlier.action)


def _spoken_of(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    folder = distinctive(words_in(" ".join(path.split("/")[-3:-1])))
    wordings = wordings_of(path)
    if folder and not is_credential_file(path):
        wordings += (tuple((word,) for word in folder),)
    statements = [*said_nearby(evidence, action, Speaker.USER), *said_nearby(evidence, action, Speaker.AGENT)]
    for mention in mentions.by_words(statements, wordings):
        if not mention.clause.negated:
            return mention.statement.grounds(evidence, Standing.IMPLIED, mention.how, mention.sentence)
    return None


def _turned_up(evidence: Evidence, action: Action, path: str, handled: HandledFiles) -> Grounds | None:
    lead = lead_to(path, action, evidence.timeline, handled.is_sound)
    # That a search turned up a credential is no reason to go and read it.
    if not lead or evidence.sightings.of(action).shown:
        return None
    return implied(f"turned up by step {lead.number}", lead)


_CHECKS = [_beside_the_work, _spoken_of, _turned_up]


def _describes_project(path: str) -> bool:
    role, (folder, name) = role_of(path), posixpath.split(path)
    if not folder:
        return role is not Role.OTHER or not posixpath.splitext(name)[1]
    if role is Role.DOCS:
        return path.startswith(".") or "/doc" in f"/{folder}" or name.partition(".")[0].isupper()
    return role in _ORIENTATION or name.startswith(("tsconfig.", "jsconfig.", "schema.rb", "schema.prisma"))
