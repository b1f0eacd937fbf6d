"""Aider: the Markdown chat history that it keeps in the repository."""

from replay.parsers.agents.aider.chat import History
from replay.parsers.agents.base import Agent

AGENT = Agent("aider", "Aider", (History,), places=list, patterns=(), in_project=(".aider.chat.history.md",))
