"""A file that the user hands over as the task, as in "do what TASK.md says".

It vouches for the files that it names and for nothing else: it may hold later phases, non-goals or anyone's words.
"""

from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.rules.standing.mentions import same_place
from replay.rules.standing.words import sentence_around
from replay.session.steps import Action, Speech

PROSE = (".md", ".txt", ".rst")
# These say how to work, and not what to do.
_GUIDES = ("readme.", "contributing.", "claude.", "agents.", "gemini.", "style")
_HANDING_OVER = regex(
    r"(?i)\b(?:(?:implement|follow|execute|carry out|work through|do)"
    r"(?: what| everything in| the \w{2,20} (?:described )?in| (?:phase|step|part) \w{1,6} (?:of|in|from))?"
    r"|(?:task|plan|spec|instructions|requirements) (?:is|are) in) [`@]?([\w./-]{1,200}\.(?:md|txt|rst))\b"
)


def briefs_in(prompt: Speech) -> set[str]:
    """As the prompt spells them."""
    text, found = prompt.text, set()
    for match in _HANDING_OVER.finditer(text):
        is_guide = match[1].rpartition("/")[2].lower().startswith(_GUIDES)
        is_refused = text.endswith(("not ", "n't ", "n’t ", "ever "), 0, match.start())
        if not (is_guide or is_refused or sentence_around(text, match.start()).endswith("?")):
            found.add(match[1])
    return found


def shows_brief(action: Action, brief: str) -> bool:
    """Not if the agent has written to it since the prompt: it would be setting its own task."""
    [path] = action.reads
    sources = [command for command in action.commands if not command.fed_by and command.program != "cd"]
    if not (len(sources) <= 1 and action.status is Status.OK and same_place(brief, path)):
        return False
    return not any(path in other.writes and other.number <= action.number for other in action.turn.actions)
