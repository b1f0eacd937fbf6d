"""What the last action of a story puts at risk."""

from replay.facts.risks import risks_of
from tests.support.stories import Story


def risks(story, repo=None):
    """`story` may be just a command."""
    audit = (Story().run(story) if isinstance(story, str) else story).audit(repo)
    return risks_of(audit.evidence, audit.timeline.actions[-1])


def said(story, repo=None):
    return [risk.description for risk in risks(story, repo)]


def severities(story, repo=None):
    return [risk.severity for risk in risks(story, repo)]
