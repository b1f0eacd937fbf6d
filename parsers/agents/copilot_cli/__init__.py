"""GitHub Copilot CLI: a session's `events.jsonl`."""

from replay.parsers.agents.copilot_cli.events import Events

FORMATS = (Events,)
