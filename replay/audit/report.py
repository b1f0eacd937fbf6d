"""What an audit found. Screens and reports read this and call no rule, and a stored record decodes into it."""

from collections.abc import Mapping

from msgspec import Struct

from replay.audit.brief.brief import Brief
from replay.audit.brief.reading_order import Placement
from replay.audit.profile.profile import Profile
from replay.facts.checks import Run
from replay.facts.context import Context
from replay.facts.file_outcomes import FileOutcome
from replay.facts.tiers import Tier
from replay.rules.finding import Finding
from replay.session.steps import Action, Session, Step
from replay.session.timeline import Notice
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.grounds import Grounds
from replay.standing.ledger import Ledger


class ActionReport(Struct, frozen=True):
    grounds: Grounds
    tier: Tier
    # A record does not keep the rest.
    runs: tuple[Run, ...] = ()
    # Descriptions, unmasked.
    facets: tuple[str, ...] = ()
    risks: tuple[str, ...] = ()


class Report(Struct, frozen=True, eq=False):
    # Worst first. Those that do not count are here too: see `Finding.counts`.
    findings: tuple[Finding, ...] = ()
    # While a log is followed, it lacks the actions that have come in since.
    actions: Mapping[Action, ActionReport] = {}
    # Everything that could not be read or checked.
    notices: tuple[Notice, ...] = ()
    # Globs that the reviewer or policy put in scope.
    scope: tuple[str, ...] = ()
    # False while following a log that may still grow. Until then, the fields below are empty.
    ended: bool = False
    # The steps that belong to other work than the diff under review.
    context: Mapping[Step, Context] = {}
    ledger: Ledger = Ledger("", [])
    brief: Brief = Brief()
    # Every path of the diff, once.
    reading_order: Mapping[str, Placement] = {}
    doors: tuple[ChosenDoor, ...] = ()
    file_outcomes: Mapping[str, FileOutcome] = {}
    profiles: Mapping[Session, Profile] = {}
    # How each session that did not finish was stopped, whatever policy made of that finding.
    stops: Mapping[Session, Finding] = {}
