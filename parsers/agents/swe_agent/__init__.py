"""SWE-agent: the `.traj` file of a run."""

from replay.parsers.agents.base import Agent
from replay.parsers.agents.swe_agent.trajectory import Trajectory

AGENT = Agent("swe-agent", "SWE-agent", (Trajectory,), places=list, patterns=(), in_project=("trajectories/**/*.traj",))
