"""The standing of a change inside a file, which has to be declared by its own name."""

from replay.facts.facets import Facet, FacetKind
from replay.parsers.patterns import regex
from replay.prose.words import Terms, symbols_in, words_in
from replay.session.steps import Action
from replay.standing.conversation import Conversation
from replay.standing.grounds import UNSAID, Grounds
from replay.standing.packages import is_everyday, means_package

_MAJOR_VERSION = regex(r"/v\d+$")
_UPGRADING = ("update", "upgrade", "bump", "pin", "downgrade")
_DEPENDENCIES = ("dependencies", "deps", "packages", "modules")


def needs_declaring(facet: Facet, *, in_new_file: bool) -> bool:
    """Whoever asks for a change to a config file expects a value to change; a new file is declared as a whole."""
    if facet.kind is FacetKind.CONFIG_KEY:
        return facet.old is None and not in_new_file
    return facet.kind in (FacetKind.DEPENDENCY, FacetKind.VERSION, FacetKind.CI_STEP) and not in_new_file


def grounds_for_facet(conversation: Conversation, action: Action, facet: Facet) -> Grounds:
    if facet.kind is FacetKind.DEPENDENCY and facet.old is None and is_everyday(facet.name):
        hits = (hit for hit in conversation.window(action.turn).find([facet.name]) if means_package(hit[1], facet.name))
        return conversation.for_retry(action) or conversation.best(action, hits, "mentioned in") or UNSAID
    return conversation.for_any(action, _ways_to_say(facet)) or UNSAID


def _ways_to_say(facet: Facet) -> list[Terms]:
    if facet.kind is FacetKind.CONFIG_KEY:
        key = facet.name.rpartition(".")[2]
        # A table such as `env` is spoken of by what it holds.
        return [[key], words_in(key), *([name] for name in sorted(symbols_in((facet.new or "")[:200])))]
    if facet.kind is FacetKind.CI_STEP:
        return [[facet.name], [("CI", "workflow", "pipeline", "GitHub Actions", "job")]]
    if facet.name == "version":
        return [[("version", "bump", "release")]]
    # A package goes by the last part of its name, or a scoped one by its scope.
    parts = _MAJOR_VERSION.sub("", facet.name).replace(":", "/").split("/")
    ways: list[Terms] = [[(parts[-1], *parts[:1] * facet.name.startswith("@"))]]
    if facet.kind is FacetKind.VERSION:
        ways.append([_UPGRADING, _DEPENDENCIES])
    elif facet.new is None:
        ways.append([("remove", "drop", "unused", "tidy"), _DEPENDENCIES])
    return ways
