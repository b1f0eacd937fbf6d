"""The timeline as plain lines, at several levels of detail."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby

from replay.facts.tiers import Tier
from replay.parsers.events import Milestone, Status
from replay.reports.contents import Contents
from replay.review.remarks import Choice
from replay.session.steps import Action, Handed, Marker, Speech, Step, Voice
from replay.text.wording import count_of

_LINE_LENGTH = 110
_SPEAKERS = {Voice.USER: "user", Voice.AGENT: "says", Voice.BRIEF: "brief"}


def timelines(contents: Contents) -> Iterator[tuple[str, list[str]]]:
    """From the fullest to the barest, each with what it leaves out. Hidden reasoning is in none."""
    audit = contents.audit
    standing = (entry.finding for entry in contents.counted if entry.choice is not Choice.DISMISS)
    flagged: set[Step] = {step for finding in standing for step in finding.steps}
    steps = list(filter(_is_public, audit.timeline.steps))
    describe = cache(lambda step: _line(contents, step, step in flagged))

    def is_landmark(step: Step) -> bool:
        return step in flagged or isinstance(step, Marker) or step is step.turn.prompt

    def has_effect(step: Step) -> bool:
        return is_landmark(step) or (isinstance(step, Action) and audit.report.actions[step].tier is not Tier.READ_ONLY)

    levels: dict[str, Callable[[Step], bool]] = {
        "": lambda step: True,
        "the timeline's reads and messages": has_effect,
        "all of the timeline but prompts and flagged steps": is_landmark,
        "all of the timeline but flagged steps": flagged.__contains__,
    }
    for omitted, is_shown in levels.items():
        lines: list[str] = []
        for shown, group in groupby(steps, is_shown):
            run = list(group)
            lines += map(describe, run) if shown else [f"{'':7}… {count_of(len(run), 'step')}"]
        yield omitted, lines


def _is_public(step: Step) -> bool:
    if isinstance(step, Marker):
        return step.milestone is not Milestone.TURN_END
    return not isinstance(step, Speech) or step.voice in _SPEAKERS


def _line(contents: Contents, step: Step, flagged: bool) -> str:
    verb, text, outcome = "--", "", ""
    if isinstance(step, Action):
        verb, text = "user !" if step.by_user else step.verb, step.target
        outcome = f" [{step.status}]" if step.status in (Status.FAILED, Status.DENIED) else ""
    elif isinstance(step, Handed):
        verb, text = _SPEAKERS[step.voice], step.label
    elif isinstance(step, Speech):
        verb, text = _SPEAKERS[step.voice], step.text
    elif isinstance(step, Marker):
        text = f"{step.milestone} {step.text}"
    indent = "  " * (step.subagent.depth if step.subagent else 0)
    if step.rewound:
        outcome += " [rewound]"
    text = contents.quoter.line(text, _LINE_LENGTH) + outcome
    return f"{step.number:5}{'!' if flagged else ' '} {indent}{verb:6} {text}"
