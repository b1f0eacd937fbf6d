"""Claude Code: session files from 1.0 on, and the headless `stream-json` output."""

from replay.parsers.agents.claude_code.compact import Compact
from replay.parsers.agents.claude_code.stream import Stream
from replay.parsers.agents.claude_code.transcript import Transcript

FORMATS = (Transcript, Stream, Compact)
