"""What a session's files know together."""

from msgspec import Struct, field

from replay.parsers.agents.claude_code.calls import Calls
from replay.parsers.agents.claude_code.subagents import Subagents
from replay.parsers.agents.timeline import Timeline


class Shared(Struct):
    calls: Calls = field(default_factory=Calls)
    subagents: Subagents = field(default_factory=Subagents)
    timeline: Timeline = field(default_factory=Timeline)
    seen: set[str] = field(default_factory=set)
    # Subagent threads that have been given their task.
    tasked: set[str] = field(default_factory=set)
