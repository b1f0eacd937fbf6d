"""Gemini CLI: chats as appended lines, and as the single JSON document of earlier versions."""

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.gemini_cli.recording import Recording, WholeRecording

AGENT = Agent(
    name="gemini-cli",
    title="Gemini CLI",
    formats=(Recording, WholeRecording),
    places=lambda: [home("GEMINI_CLI_HOME", "") / ".gemini/tmp"],
    patterns=("*/chats/session-*.json*",),
)
