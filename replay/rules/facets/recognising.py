"""Gathers the facets of one action."""

from collections.abc import Iterator

from replay.parsers.shell.script import Purpose
from replay.rules.evidence import Evidence, per_action
from replay.rules.facets.edits import edit_facets
from replay.rules.facets.facet import Facet, canonical
from replay.rules.facets.installs import install_facets
from replay.rules.facets.migrations import generator_facets, migration_facets
from replay.session.places import Places
from replay.session.steps import Action
from replay.worktree.changes import Change

_CHANGES_NO_FACET = (Purpose.LOOK, Purpose.FILES, Purpose.GIT, Purpose.TEST, Purpose.LINT, Purpose.FORMAT)


@per_action
def facets_of(evidence: Evidence, action: Action) -> tuple[Facet, ...]:
    """What the action did, or set out to do, inside files."""
    found: list[Facet] = []
    for change in authored_changes(evidence, action):
        found += edit_facets(change) or migration_facets(change)
    edited = {canonical(facet.name) for facet in found}
    found += [facet for facet in _command_facets(action) if canonical(facet.name) not in edited]
    return tuple(facet._replace(description=evidence.quote(facet.description)) for facet in dict.fromkeys(found))


def authored_changes(evidence: Evidence, action: Action) -> list[Change]:
    """Without moves and copies, and without what git or a formatter did: nobody chose those lines."""
    changes = evidence.worktree.changes_by(action)
    return [change for change in changes if not (change.source or change.moved_to)]


def _command_facets(action: Action) -> Iterator[Facet]:
    for command in action.commands:
        if command.purpose not in _CHANGES_NO_FACET:
            yield from install_facets(command, Places(action.session.root, action.session.home))
            yield from generator_facets(command)
