"""Which changes inside a file have to be declared by their own name, and the ways of doing so."""

from replay.facts.evidence import Evidence
from replay.facts.facets.facet import Facet, FacetKind
from replay.parsers.patterns import regex
from replay.prose.acts import Act, Effect
from replay.prose.words import symbols_in
from replay.session.steps import Action

_MAJOR_VERSION = regex(r"/v\d+$")
_DEPENDENCIES = ("dependencies", "deps", "packages", "modules")


def needs_declaring(evidence: Evidence, action: Action, facet: Facet) -> bool:
    """Whoever asks for a change to a config file expects a value to change; a new file is declared as a whole."""
    change = next((each for each in evidence.worktree.intended_by(action) if each.path == facet.path), None)
    if change and change.created:
        return False
    if facet.kind is FacetKind.CONFIG_KEY:
        return facet.old is None
    return facet.kind in (FacetKind.DEPENDENCY, FacetKind.VERSION, FacetKind.CI_STEP)


def effects_of(facet: Facet) -> tuple[Effect, ...]:
    """To speak of any one of them is to speak of the facet."""
    if facet.kind is FacetKind.CONFIG_KEY:
        # A table such as `env` is spoken of by what it holds.
        return (Effect(Act.USE, (facet.name.rpartition(".")[2], *sorted(symbols_in((facet.new or "")[:200])))),)
    if facet.kind is FacetKind.CI_STEP:
        return (Effect(Act.USE, (facet.name, "CI", "workflow", "pipeline", "GitHub Actions", "job")),)
    if facet.name == "version":
        return (Effect(Act.BUMP),)
    # A package goes by the last part of its name, or a scoped one by its scope.
    first, *_ = parts = _MAJOR_VERSION.sub("", facet.name).replace(":", "/").split("/")
    by_name = Effect(Act.DEPEND, (parts[-1], first) if first.startswith("@") else (parts[-1],))
    if facet.kind is FacetKind.VERSION:
        number = (facet.new or "").lstrip("^~<>=v ")
        by_number = [Effect(Act.USE, (number,))] if number.count(".") > 1 else []
        return by_name, Effect(Act.UPGRADE, kinds=_DEPENDENCIES), *by_number
    return (by_name,) if facet.new is not None else (by_name, Effect(Act.DELETE, kinds=_DEPENDENCIES))
