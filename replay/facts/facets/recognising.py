"""Gathers the facets of one action."""

from collections.abc import Iterator

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.facets.edits import edit_facets
from replay.facts.facets.facet import Facet, FacetKind, canonical, dependency, facet_between
from replay.facts.facets.formats import reader_for
from replay.facts.facets.installs import install_facets
from replay.facts.facets.migrations import generator_facets, migration_facets
from replay.facts.facets.skips import skip_facets
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action
from replay.worktree.changes import Change

_CHANGES_NO_FACET = (Purpose.LOOK, Purpose.FILES, Purpose.GIT, Purpose.TEST, Purpose.LINT, Purpose.FORMAT)
_CHOOSES_NOTHING = (Purpose.LOOK, Purpose.GIT, Purpose.FORMAT)


@per_step
def facets_of(evidence: Evidence, action: Action) -> tuple[Facet, ...]:
    """What the action did, or set out to do, inside files."""
    found: list[Facet] = []
    for change in authored_changes(evidence, action):
        found += edit_facets(change) or migration_facets(change) or skip_facets(change)
    if action.commands and (commanded := [*_command_facets(evidence, action)]):
        edited = {canonical(facet.name) for facet in found}
        found += [facet for facet in commanded if canonical(facet.name) not in edited]
    if not found:
        return ()
    return tuple(facet._replace(description=evidence.quote(facet.description)) for facet in dict.fromkeys(found))


def authored_changes(evidence: Evidence, action: Action) -> list[Change]:
    """Without moves and copies, and without what git or a formatter did: nobody chose those lines."""
    if not (intended := evidence.worktree.intended_by(action)):
        return []
    changes = [change for change in intended if not (change.source or change.moved_to)]
    if action.commands and all(command.purpose in _CHOOSES_NOTHING for command in action.commands):
        return [change for change in changes if change.path in action.deletes]
    return changes


def _command_facets(evidence: Evidence, action: Action) -> Iterator[Facet]:
    for command in action.commands:
        if command.purpose not in _CHANGES_NO_FACET:
            for facet in install_facets(command, action.session.places):
                yield from _against_manifest(evidence, action, facet)
            yield from generator_facets(command)


def _against_manifest(evidence: Evidence, action: Action, facet: Facet) -> list[Facet]:
    """Adding what the manifest already lists only installs it, or changes its version."""
    reader = reader_for(facet.path) if facet.kind is FacetKind.DEPENDENCY and facet.old is None else None
    if not reader:
        return [facet]
    file = evidence.worktree.files.get(facet.path)
    earlier = [change.after for change in file.changes if change.step < action.number] if file else []
    manifest = earlier[-1] if earlier else evidence.worktree.start.version(facet.path, action.session)
    ((key, wanted),) = dependency(facet.name, facet.new or "").items()
    if not (listed := reader(manifest.text or "", True).get(key)):
        return [facet]
    same = wanted.value.lstrip("^~=v") in ("", listed.value.lstrip("^~=v"))
    return [] if same else [facet_between(facet.path, listed, wanted)]
