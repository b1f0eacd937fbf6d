"""OpenCode: its SQLite store, and what `opencode export` writes."""

from replay.parsers.agents.opencode.messages import Export, Stored

FORMATS = (Stored, Export)
