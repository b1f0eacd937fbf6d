"""What a session is called."""

from replay.session.timeline import Timeline


def task_of(timeline: Timeline) -> str:
    """Returns the first prompt, unmasked."""
    return next((turn.prompt.text for turn in timeline.turns if turn.prompt), "")
