"""Where the agent asked the user something, or disagreed."""

from replay.session.steps import Session, Speech, Voice
from replay.text.literals import Literals

_OBJECTIONS = Literals(
    (
        *("i disagree", "i don't agree", "i'd push back", "i would push back", "i'll push back", "i want to push back"),
        *("recommend against", "advise against", "caution against", "i don't recommend", "i do not recommend"),
        *("i wouldn't recommend", "i would not recommend", "i don't think we should", "i don't think you should"),
        *("i don't think that's", "i'd rather not", "i'd argue", "not a good idea", "i'm not comfortable"),
        *("i won't do", "i can't do that", "i wouldn't do", "i would not do", "i'm not convinced"),
    ),
    ignore_case=True,
)
# A question further from the end than this is rhetorical, or a heading.
_CLOSING_LENGTH = 300


def asked(session: Session) -> list[int]:
    numbers = []
    for turn in session.turns:
        numbers += [action.number for action in turn.actions if action.is_question]
        closing = turn.closing_message
        if closing and any(map(_has_question, closing.text.rstrip()[-_CLOSING_LENGTH:].split("\n"))):
            numbers.append(closing.number)
    return numbers


def pushed_back(session: Session) -> list[int]:
    steps = (step for turn in session.turns for step in turn.steps)
    said = (step for step in steps if isinstance(step, Speech) and step.voice is Voice.AGENT and not step.subagent)
    return [speech.number for speech in said if _OBJECTIONS.find(speech.text.replace("’", "'"))]


def _has_question(line: str) -> bool:
    prose = "".join(line.split("`")[::2]).replace("*", "") + " "
    return not line.startswith(("#", "|", "  ")) and ("？" in prose or ("? " in prose and " ? " not in prose))
