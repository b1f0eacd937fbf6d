"""Claude Code: session files from 1.0 on, and the headless `stream-json` output."""

from replay.parsers.agents.base import Agent, home
from replay.parsers.agents.claude_code.stream import Stream
from replay.parsers.agents.claude_code.transcript import Transcript

AGENT = Agent(
    name="claude-code",
    title="Claude Code",
    formats=(Transcript, Stream),
    places=lambda: [home("CLAUDE_CONFIG_DIR", ".claude") / "projects"],
    patterns=("*/*.jsonl",),
)
