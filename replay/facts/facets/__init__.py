"""What a change does inside a file: dependencies, versions, config keys, CI steps, migrations and skipped tests."""

from replay.facts.facets.facet import Facet, FacetKind
from replay.facts.facets.recognising import facets_of

__all__ = ["Facet", "FacetKind", "facets_of"]
