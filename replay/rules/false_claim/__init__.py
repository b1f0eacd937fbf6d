"""Something that the agent said it did, where the log shows otherwise or shows nothing."""

from replay.rules.false_claim.rule import accounts_for, check

__all__ = ["accounts_for", "check"]
