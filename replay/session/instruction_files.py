"""Files that give agents standing instructions, and the folder that each one governs."""

from replay.parsers import paths
from replay.parsers.patterns import regex
from replay.session.steps import Session

_NAME = regex(
    r"(?:^|/)(?:(?:\.claude/)?CLAUDE(?:\.local)?\.md|AGENTS(?:\.override)?\.md|GEMINI\.md|QWEN\.md|\.cursorrules"
    r"|\.github/copilot-instructions\.md|\.(?:cursor|claude)/rules/.+)$"
)
# One is in every such path, and the test is quicker than the pattern on a large tree.
_HINTS = ("CLAUDE", "AGENTS", "GEMINI", "QWEN", ".cursor", ".claude/", "copilot-")


def governed_folder(path: str) -> str | None:
    """Returns "" for the top of the repository, and None for a file that holds no instructions."""
    for hint in _HINTS:
        if hint in path:
            name = _NAME.search(path)
            return path[: name.start()] if name else None
    return None


def governs_all_of(session: Session, folder: str) -> bool:
    """Whether the session began in that folder of the repository, or below it."""
    return not folder or paths.is_within(session.cwd, paths.resolve(folder, session.root))
