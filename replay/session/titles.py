"""What a session is called."""

from collections.abc import Iterable

from replay.parsers.titles import first_request, title_of
from replay.session.steps import Speech, Turn
from replay.session.timeline import Timeline


def opening_request(turns: Iterable[Turn]) -> Speech | None:
    """Returns the first prompt that asks for something."""
    prompts = [turn.prompt for turn in turns if turn.prompt]
    request = first_request(prompt.text for prompt in prompts)
    return next((prompt for prompt in prompts if prompt.text == request), None)


def title_over(turns: Iterable[Turn]) -> str:
    """Returns the heading of the plan that the turns began with, or else their first request. Unmasked."""
    return title_of(first_request(turn.prompt.text for turn in turns if turn.prompt))


def task_of(timeline: Timeline) -> str:
    """Returns the title of the first session that has one."""
    return next(filter(None, (title_over(session.turns) for session in timeline.sessions)), "")
