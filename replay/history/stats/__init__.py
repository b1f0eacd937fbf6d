"""Figures over many sessions. The session is the unit throughout."""
