"""Lists a session's decisions."""

from replay.rules.decisions.decision import Chooser, Decision, DoorKind
from replay.rules.decisions.reasons import alternatives_to, reason_for
from replay.rules.evidence import Evidence, recordable
from replay.rules.facets import FacetKind, facets_of
from replay.rules.standing import Standing, grounds_for_words

_KINDS = {FacetKind.DEPENDENCY: DoorKind.DEPENDENCY, FacetKind.MIGRATION: DoorKind.SCHEMA}


@recordable
def decisions_of(evidence: Evidence) -> list[Decision]:
    decisions = []
    for action in evidence.timeline.actions:
        for facet in facets_of(evidence, action):
            if facet.kind in _KINDS and facet.old is None and facet.path:
                words = [facet.name]
                grounds = grounds_for_words(evidence, action, words)
                asked = grounds.standing is Standing.ASKED
                decisions.append(
                    Decision(
                        f"{action.id}:{facet.name}",
                        _KINDS[facet.kind],
                        facet.description,
                        (action,),
                        (facet.path,),
                        Chooser.USER if asked else Chooser.AGENT,
                        grounds.quotation if asked else "",
                        grounds.step if asked else None,
                        reason=reason_for(evidence, action, words),
                        alternatives=alternatives_to(evidence, action, words),
                    )
                )
    return decisions
