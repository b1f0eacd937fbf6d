"""OpenCode 1 and 2: the SQLite store that they share, and their exports."""

from replay.parsers.agents.opencode.session import Export, Stored

FORMATS = (Stored, Export)
