"""Cline CLI: a session's `<id>.messages.json`, with the `<id>.json` beside it that says where it ran."""

from pathlib import Path

from replay.parsers.agents.base import is_beside
from replay.parsers.agents.cline.messages import SUFFIX, Messages


def declines(path: Path) -> str:
    messages = path.with_name(path.stem + SUFFIX)
    return (
        f"only describes a Cline session. Name {messages.name}, beside it." if is_beside(messages, path.parent) else ""
    )


FORMATS = (Messages,)
