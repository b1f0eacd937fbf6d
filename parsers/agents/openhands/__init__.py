"""OpenHands: a conversation's folder of events, and the single-file trajectory of the older app."""

from replay.parsers.agents.openhands.conversation import Conversation
from replay.parsers.agents.openhands.trajectory import OlderFolder, Trajectory

FORMATS = (Conversation, OlderFolder, Trajectory)
