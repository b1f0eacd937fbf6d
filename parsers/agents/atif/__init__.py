"""The Agent Trajectory Interchange Format: Harbor's runs, and the way in for any agent loop."""

from replay.parsers.agents.atif.trajectory import Trajectory
from replay.parsers.agents.base import Agent

AGENT = Agent("atif", "ATIF", (Trajectory,), places=list, patterns=(), in_project=("trajectory.json", "*.atif.json"))
