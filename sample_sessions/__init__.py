"""Recorded sessions that ship with replay."""
