"""Commands with which an agent would review its own work, or take the gate away."""

from replay.parsers.shell.script import Command

_NAMES = ("replay", "replay-audit", "replay.exe")


def self_approval(command: Command) -> str | None:
    """The `replay` command that only a person should run, if this is one."""
    words = command.argv[1:]
    if command.program.startswith("python") and words[:2] == ("-m", "replay"):
        words = words[2:]
    elif command.program not in _NAMES:
        return None
    if not {"-h", "--help"}.isdisjoint(words):
        return None
    for option in ("--decision", "--resolve") if words[:1] == ("note",) else ():
        if any(word.startswith(option) for word in words):
            return f"replay note {option}"
    if words[:1] == ("hook",) and "uninstall" in words:
        return "replay hook uninstall"
    if words[:1] == ("hook",) and "--no-end-of-turn" in words:
        return "replay hook install --no-end-of-turn"
    return "replay sign" if words[:1] == ("sign",) else None
