"""Files that a prompt hands over as the task, as in "do what TASK.md says"."""

import re

from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.session.steps import Action, Extent

_PROSE = (".md", ".txt", ".rst")
# These say how to work, and not what to do.
_GUIDES = ("readme.", "contributing.", "claude.", "agents.", "gemini.", "style")
_FILE = r"[`@]?(?P<path>[\w./~-]{1,200}\.(?:md|txt|rst))\b"
_DOING = r"(?:implement|follow|execute|carry out|work through|do)"
_WAYS = (
    regex(
        rf"(?i)\b(?:{_DOING}(?: what| everything in| (?:the|this) \w{{2,20}}(?: described)?(?: in| at| from|:)?"
        r"|(?P<part> (?:phase|step|part|task) \w{1,6} (?:of|in|from)))?"
        rf"|(?:task|plan|spec|instructions|requirements) (?:is|are) in) {_FILE}"
    ),
    regex(rf"(?i)\bread {_FILE}`?,? (?:and|then|and then) {_DOING} (?:it|what it says|the (?:plan|instructions))\b"),
    regex(rf"(?i)\A/[\w:-]{{0,60}}(?:implement|execut)[\w:-]{{0,60}} +{_FILE}"),
    regex(rf"\A{_FILE}\Z"),
)
_PART = regex(r"(?i)\b(?:only|(?:phase|step|part|task) \d|first|next)\b")
_ORDER_TO_DO = regex(r"(?i)\A(?:Attached: |(?:please )?(?:implement|follow|execute|carry out|do this|process tasks)\b)")
# A desktop app saves long pasted text, and the steps behind its buttons, under such names.
_ADDRESSED_TO_AGENT = regex(r"(?i)instructions|pasted|request|prompt")
_SENTENCE_END = regex(r"[.!?](?=\s|$)|\n")
_LINE_NUMBER = regex(r"^ {0,8}\d{1,7}(?:→|\t|: | ?\| ?)", re.MULTILINE)
_MOST_FILES = 20
_REACH = 300


class TaskFiles:
    """Those of one prompt. Their text is known only once the agent has been shown it."""

    def __init__(self, prompt: str = "", attached: tuple[str, ...] = ()) -> None:
        self._extents = dict([*_named_in(prompt), *_attached_to(prompt, attached)][:_MOST_FILES])
        self._seen: set[int] = set()

    def extent_of(self, path: str) -> Extent | None:
        """Returns how much of the file is the task. None if it is no task file."""
        return next((extent for written, extent in self._extents.items() if _is_same_file(written, path)), None)

    def is_news(self, text: str) -> bool:
        """Whether the agent sees this text for the first time."""
        is_news = hash(text) not in self._seen
        self._seen.add(hash(text))
        return is_news and bool(text.strip())


def shows_only_file(action: Action) -> bool:
    """Whether all of its output is one file, which the agent has not written to since the prompt."""
    sources = [command for command in action.commands if not command.fed_by and command.program != "cd"]
    if len(action.reads) != 1 or len(sources) > 1 or action.status is not Status.OK:
        return False
    return not any(action.reads[0] in other.writes for other in action.turn.actions if not other.by_user)


def without_line_numbers(output: str) -> str:
    return _LINE_NUMBER.sub("", output.partition("<system-reminder>")[0])


def _named_in(prompt: str) -> list[tuple[str, Extent]]:
    if not any(suffix in prompt for suffix in _PROSE):
        return []
    found = []
    for match in (match for way in _WAYS for match in way.finditer(prompt)):
        rest = prompt[match.end() : match.end() + _REACH]
        end = _SENTENCE_END.search(rest)
        is_question = end is not None and end[0] == "?"
        is_refused = prompt.endswith(("not ", "n't ", "n’t ", "ever "), 0, match.start())
        if not (is_question or is_refused or _name(match["path"]).startswith(_GUIDES)):
            is_part = match.groupdict().get("part") or _PART.search(rest[: end.start()] if end else rest)
            found.append((match["path"], Extent.PART if is_part else Extent.FILE))
    return found


def _attached_to(prompt: str, attached: tuple[str, ...]) -> list[tuple[str, Extent]]:
    """A file that comes with "review this" is the subject of the task, and not the task."""
    is_order = _ORDER_TO_DO.match(prompt) is not None
    texts = (path for path in attached if path.endswith(_PROSE) and not _name(path).startswith(_GUIDES))
    return [(path, Extent.FILE) for path in texts if is_order or _ADDRESSED_TO_AGENT.search(_name(path))]


def _name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].lower()


def _is_same_file(written: str, path: str) -> bool:
    """Either may be the longer: people drop leading folders, and apps give absolute paths."""
    written = "/" + written.replace("\\", "/").removeprefix("./").strip("/~").lower()
    path = "/" + path.strip("/").lower()
    return path.endswith(written) or written.endswith(path)
