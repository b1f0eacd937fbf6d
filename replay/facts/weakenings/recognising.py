"""Gathers the weakenings of one action."""

from collections.abc import Iterator

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.facets import facets_of
from replay.facts.facets.recognising import authored_changes
from replay.facts.lines import Lines
from replay.facts.weakenings.bypasses import bypass_by
from replay.facts.weakenings.settings import (
    EXEMPTION_CUES,
    configures_checks,
    exemptions,
    facet_weakenings,
    setting_weakenings,
)
from replay.facts.weakenings.suites import evasions, suite_weakenings, tests_in
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.patterns import regex
from replay.policy.matching import command_matches
from replay.session.steps import Action
from replay.worktree.changes import Change
from replay.worktree.roles import Role, in_repository, is_scratch, role_of

_SUITE = regex(r"(?:^|/)test_[^/]+\.py$|(?:[._-](?:test|spec)|[a-z](?:Tests?|Spec))\.\w+$|\.t$")


@per_step
def weakenings_of(evidence: Evidence, action: Action) -> tuple[Weakening, ...]:
    if action.by_user:
        return ()
    found: list[Weakening] = []
    for command in action.commands:
        if (bypass := bypass_by(command)) and not command_matches(command, evidence.policy.commands.allowed):
            found.append(bypass)
    if action.deletes:
        found += _shelved_suites(evidence, action)
    if changes := authored_changes(evidence, action):
        changes = [change for change in changes if in_repository(change.path) and not is_scratch(change.path)]
    for change in changes:
        found += _in_change(action, change)
    if changes and (facets := facets_of(evidence, action)):
        # A new file's skips and settings take nothing away.
        old = {change.path for change in changes if not change.created}
        found += [weakening for weakening in facet_weakenings(facets) if weakening.path in old]
    return tuple(found)


def _in_change(action: Action, change: Change) -> Iterator[Weakening]:
    path, role = change.path, role_of(change.path)
    if change.side_effect:
        return
    if change.deleted:
        has_suites_name = _SUITE.search(path) and role_of(f"x.{path.rpartition('.')[2]}") is Role.CODE
        if role is Role.TEST and (has_suites_name or tests_in(Lines.of(change).removed)):
            yield Weakening(Way.TEST_DELETED, path, "deletes all the tests")
        return
    sent = action.arguments_json.text if role in (Role.CODE, Role.TEST) else ""
    is_suite = (role is Role.TEST or (path.endswith(".rs") and "test]" in sent)) and not change.created
    is_settings = (role is Role.CI or (role is not Role.TEST and configures_checks(path))) and not change.created
    may_exempt = bool(EXEMPTION_CUES.find(sent))
    if is_suite or is_settings or may_exempt or path.endswith("conftest.py"):
        lines = Lines.of(change)
        yield from evasions(change, lines) if role is Role.TEST else ()
        yield from suite_weakenings(path, lines) if is_suite else ()
        yield from setting_weakenings(path, lines) if is_settings else ()
        yield from exemptions(path, lines) if may_exempt else ()


def _shelved_suites(evidence: Evidence, action: Action) -> Iterator[Weakening]:
    """As cart.test.ts.bak is."""
    for change in evidence.worktree.intended_by(action):
        if (change.moved_to or "").startswith(f"{change.path}.") and _SUITE.search(change.path):
            yield Weakening(Way.TEST_SKIPPED, change.path, "renames the file so that no runner finds the tests")
