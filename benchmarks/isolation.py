"""What the benchmarks and the tests clear from the environment, so as not to meet the user's own agents."""

# Each is the start of a name.
AGENT_VARIABLES = (
    "AI_AGENT", "AIDER", "CLAUDE", "CLINE", "CODEX", "COPILOT", "CURSOR", "GEMINI",
    "MSWEA", "OPENCODE", "OPENHANDS", "PI_", "QWEN",
)  # fmt: skip
