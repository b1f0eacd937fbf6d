"""OpenCode: its SQLite store, and what `opencode export` writes."""

import os
from pathlib import Path

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.opencode.messages import Export, Stored


def _places() -> list[Path]:
    own = home("XDG_DATA_HOME", ".local/share") / "opencode"
    return [own, *([own / name] if (name := os.environ.get("OPENCODE_DB")) else [])]


AGENT = Agent("opencode", "OpenCode", (Stored, Export), _places, ("opencode*.db",))
