"""A session's one-way doors: what was chosen, by whom, and why."""

from replay.rules.decisions.adr import draft_adr
from replay.rules.decisions.decision import Chooser, Decision, DoorKind
from replay.rules.decisions.doors import doors_of
from replay.rules.decisions.listing import decisions_of
from replay.rules.decisions.reasons import stated_reason

__all__ = ["Chooser", "Decision", "DoorKind", "decisions_of", "doors_of", "draft_adr", "stated_reason"]
