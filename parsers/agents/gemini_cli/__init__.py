"""Gemini CLI: chats as appended lines, and as the single JSON document of earlier versions."""

from replay.parsers.agents.gemini_cli.recording import Recording, WholeRecording

FORMATS = (Recording, WholeRecording)
