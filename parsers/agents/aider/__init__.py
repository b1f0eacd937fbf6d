"""Aider: the Markdown chat history that it keeps in the repository."""

from replay.parsers.agents.aider.chat import History

FORMATS = (History,)
