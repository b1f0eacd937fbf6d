"""GitHub Copilot CLI: a session's `events.jsonl`."""

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.copilot_cli.events import Events

AGENT = Agent(
    name="copilot-cli",
    title="Copilot CLI",
    formats=(Events,),
    places=lambda: [home("COPILOT_HOME", ".copilot") / "session-state"],
    patterns=("*/events.jsonl", "*.jsonl"),
)
