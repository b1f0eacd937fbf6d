"""Words from a log that bear a finding out."""

from typing import NamedTuple

from replay.session.steps import Step


class Quote(NamedTuple):
    """Short and already masked: make it with `Evidence.quote`."""

    text: str
    step: Step | None = None
    # What it is, in a few words: "the user said", "token read from".
    label: str = ""
