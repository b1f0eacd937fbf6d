"""SWE-agent: the `.traj` file of a run."""

from replay.parsers.agents.swe_agent.trajectory import Trajectory

FORMATS = (Trajectory,)
