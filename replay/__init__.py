"""Replay a coding agent's session beside its diff, and sign off on what it did."""
