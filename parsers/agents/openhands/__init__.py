"""OpenHands: the events of its SDK and of the older app, in a conversation's folder, a JSON list or JSON Lines."""

from replay.parsers.agents.openhands.conversation import Conversation, EventLines, EventList
from replay.parsers.agents.openhands.trajectory import OlderFolder, OlderLines, Trajectory

FORMATS = (Conversation, EventList, EventLines, OlderFolder, Trajectory, OlderLines)
