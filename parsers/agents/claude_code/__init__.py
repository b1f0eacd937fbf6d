"""Claude Code: session files from 1.0 on, and the headless `stream-json` output, as lines or as one list."""

from replay.parsers.agents.claude_code.compact import Compact
from replay.parsers.agents.claude_code.stream import ListedStream, Stream
from replay.parsers.agents.claude_code.transcript import Transcript

FORMATS = (Transcript, Stream, Compact, ListedStream)
