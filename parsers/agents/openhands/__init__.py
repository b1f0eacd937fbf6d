"""OpenHands: a conversation's folder of events, and the single-file trajectory of the older app."""

from pathlib import Path

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.openhands.conversation import Conversation
from replay.parsers.agents.openhands.trajectory import OlderFolder, Trajectory


def _places() -> list[Path]:
    own = home("OPENHANDS_PERSISTENCE_DIR", ".openhands")
    return [home("OPENHANDS_CONVERSATIONS_DIR", own / "conversations"), own / "sessions"]


AGENT = Agent("openhands", "OpenHands", (Conversation, OlderFolder, Trajectory), _places, ("*",))
