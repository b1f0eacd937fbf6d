"""A file that the user hands over as the task, as in "do what TASK.md says"."""

import posixpath
from collections.abc import Iterator

from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.rules.standing.statements import Source, Statement
from replay.rules.standing.words import affirmed, sentence_around
from replay.session.steps import Action

_PROSE = (".md", ".txt", ".rst")
# These say how to work, and not what to do.
_GUIDES = ("readme.", "contributing.", "claude.", "agents.", "gemini.", "style")
_HANDING_OVER = regex(
    r"(?i)\b(?:do (?:what|everything|the|it|all)|implement|follow|execute|carry out|work through|complete"
    r"|(?:task|plan|spec|instructions|requirements) (?:is|are) in)\b"
)


def brief_read_by(action: Action) -> Iterator[Statement]:
    """Not if the agent has written to it since the prompt: it would be setting its own task."""
    prompt = action.turn.prompt
    if len(action.reads) != 1 or not action.reads[0].endswith(_PROSE) or not prompt or action.status is not Status.OK:
        return
    [path] = action.reads
    name = posixpath.basename(path)
    if name.lower().startswith(_GUIDES) or (at := prompt.text.find(name)) < 0:
        return
    sentence = affirmed(sentence_around(prompt.text, at))
    is_handed_over = name in sentence and _HANDING_OVER.search(sentence) and not sentence.endswith("?")
    if is_handed_over and not any(
        path in other.writes and other.number <= action.number for other in action.turn.actions
    ):
        yield Statement(action, Source.BRIEF, action.output)
