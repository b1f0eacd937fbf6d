"""Finds the plan that a session set out to carry out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.parsers.titles import title_of
from replay.session.steps import Action, Extent, Handed, Step, Turn
from replay.session.titles import opening_request
from replay.worktree.roles import Role, in_repository, is_scratch, role_of

_LENGTH_READ = 4000
# Before a file's heading: the tags that a tool shows it in, and its front matter.
_PREAMBLE = regex(r"(?s)\A(?:<[^\n]*\n+)*(?:---\n.*?\n---\n)?")
# "Implement the following plan:", whether or not the heading has a line of its own.
_LEAD_IN = regex(r"(?i)\A[^\n#]{0,80}\bplan\b[^\n#]{0,20}[:.]\s*(?=#)")
_HEADING = regex(r"#{1,3} +\S")


class Plan(NamedTuple):
    # Empty if it has only headings such as "Summary".
    heading: str
    # Its first paragraph.
    opening: str
    # The opening request is this plan, and holds no other words of the user's.
    is_request: bool = False


def plan_behind(turns: Sequence[Turn]) -> Plan | None:
    """Returns the plan that was pasted as the request, or else the first that was named or approved before any edit."""
    request = opening_request(turns)
    if request and (pasted := read_plan(request.text)):
        return pasted._replace(is_request=True)
    for step in _steps_before_the_work(turns):
        if isinstance(step, Action) and step.is_approved_plan:
            return read_plan(step.proposal) or Plan("", step.proposal[:_LENGTH_READ].partition("\n\n")[0])
        if isinstance(step, Handed) and step.extent is not Extent.COMMAND and (named := read_plan(step.text)):
            return named
    return None


def read_plan(text: str) -> Plan | None:
    """Returns None unless the text opens with a Markdown heading."""
    text = _PREAMBLE.sub("", text[:_LENGTH_READ].lstrip())
    text = _LEAD_IN.sub("", text.lstrip())
    if not _HEADING.match(text):
        return None
    heading = ""
    opening: list[str] = []
    for line in text.splitlines():
        is_prose = bool(line.strip()) and not _HEADING.match(line)
        if is_prose:
            opening.append(line)
        elif opening:
            break
        elif line.strip() and not heading:
            heading = _subject_of(line)
    return Plan(heading, " ".join(opening))


def _subject_of(heading: str) -> str:
    """Returns nothing for a heading that any document might have."""
    document = f"{heading}\n\n"
    title = title_of(document)
    return "" if title == document else title


def _steps_before_the_work(turns: Sequence[Turn]) -> Iterator[Step]:
    """A plan that comes after the first edit is about a later task."""
    for turn in turns:
        for step in turn.steps:
            if isinstance(step, Action) and any(map(_is_work, step.writes)):
                return
            if not (step.subagent or step.rewound):
                yield step


def _is_work(path: str) -> bool:
    """Writing a document may be writing the plan."""
    return in_repository(path) and not is_scratch(path) and role_of(path) is not Role.DOCS
