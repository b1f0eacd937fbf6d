"""The Agent Trajectory Interchange Format: Harbor's runs, and the way in for any agent loop."""

from replay.parsers.agents.atif.trajectory import Trajectory

FORMATS = (Trajectory,)
