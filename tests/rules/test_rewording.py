"""Descriptions are for display. No rule may read one."""

import hashlib
from collections import defaultdict

import pytest
from msgspec.structs import replace

from replay.facts.cache import Cache
from replay.policy.loading import RULE_NAMES
from tests.support.random_stories import random_story

SEEDS = range(40)


def reworded(value):
    if hasattr(value, "description"):
        description = f"does {hashlib.sha256(value.description.encode()).hexdigest()[:8]}"
        is_tuple = isinstance(value, tuple)
        return value._replace(description=description) if is_tuple else replace(value, description=description)
    return type(value)(map(reworded, value)) if type(value) in (tuple, list) else value


class Rewording(dict):
    """Stands in for a function's results in the cache, through which every fact passes on its way to a rule."""

    def __setitem__(self, key, value):
        super().__setitem__(key, reworded(value))


def grades(audit):
    return sorted((f.rule, f.severity, [step.number for step in f.steps]) for f in audit.findings)


@pytest.mark.parametrize("seed", SEEDS)
def test_rewording_every_description_changes_no_severity(seed, monkeypatch):
    story = random_story(seed, turns=6)
    plain, start = story.audit(), Cache.__init__

    def start_rewording(cache, timeline):
        start(cache, timeline)
        cache.of_steps = defaultdict(Rewording)

    monkeypatch.setattr(Cache, "__init__", start_rewording)
    changed = story.audit()
    assert grades(changed) == grades(plain)
    assert [finding.message for finding in changed.findings] != [finding.message for finding in plain.findings]


def test_those_sessions_reach_every_rule_that_needs_no_repository():
    rules = {finding.rule for seed in SEEDS for finding in random_story(seed, turns=6).audit().findings}
    assert rules >= set(RULE_NAMES) - {"unexplained", "off-diff"}
