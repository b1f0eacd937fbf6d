"""What was said where the user could see it. Reasoning, tool output and subagents' talk declare nothing."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import pairwise

from msgspec import Struct

from replay.parsers.events import Status
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command
from replay.prose.replies import agreed_part, has_reservation, is_yes
from replay.session.spool import Body, Spool
from replay.session.steps import Action, Extent, Handed, Speech, Step, Turn, Voice
from replay.standing.grounds import Standing

# A longer one has phases, roles and examples, so not every sentence in it is meant for now.
SHORT_DOCUMENT = 2000
_MESSAGE_OPTIONS = ("--message", "--title", "--body", "--notes", "--description")


class Source(StrEnum):
    """The value completes "… in"."""

    PROMPT = "the user's prompt"
    ANSWER = "the user's answer"
    APPROVED_PLAN = "a plan that the user approved"
    AGREED = "a proposal that the user agreed to"
    COMMAND = "a command that the user invoked"
    TASK_FILE = "the file that the user gave as the task"
    # It also holds the parts that were not asked for, so it only vouches for the files that it names.
    WIDER_TASK = "a file that the user gave part of as the task"
    MESSAGE = "the agent's message"
    PLAN = "the agent's plan"
    COMMIT = "a commit message"


_USERS = frozenset(
    {Source.PROMPT, Source.ANSWER, Source.APPROVED_PLAN, Source.AGREED, Source.COMMAND, Source.TASK_FILE}
)
_HANDED = {Extent.COMMAND: Source.COMMAND, Extent.FILE: Source.TASK_FILE, Extent.PART: Source.WIDER_TASK}

# Said before the action, and said after it. A user who brings it up afterwards did not ask for it.
_EARNED: dict[Source, tuple[Standing | None, Standing | None]] = {
    **dict.fromkeys(Source, (Standing.ANNOUNCED, Standing.DISCLOSED)),
    **dict.fromkeys(_USERS, (Standing.ASKED, None)),
    Source.WIDER_TASK: (Standing.IMPLIED, None),
    Source.COMMIT: (None, Standing.DISCLOSED),
}


class Statement(Struct, eq=False):
    step: Step
    source: Source
    body: Body

    @property
    def by_user(self) -> bool:
        return self.source in _USERS

    @property
    def is_long_document(self) -> bool:
        """Handed over and not typed, and long enough to hold any word by chance."""
        return isinstance(self.step, Handed) and self.body.size > SHORT_DOCUMENT

    def earns(self, action: Action) -> Standing | None:
        """What it makes of an action that it speaks of."""
        before, after = _EARNED[self.source]
        return before if self.step.number < action.number else after


def precedence(step: Step) -> float:
    """Returns a number that is greater for later words. What is typed outranks what is handed over with it."""
    if isinstance(step, Handed) and step.turn.prompt:
        return step.turn.prompt.number - 0.5
    return step.number


def said_on_issue(step: Step, previous: Turn | None, spool: Spool) -> Iterator[Statement]:
    """What a step says as soon as it appears. `previous` is the turn before its own."""
    if isinstance(step, Handed):
        yield Statement(step, _HANDED[step.extent], step.body)
    elif isinstance(step, Speech) and not step.subagent:
        if step.voice is Voice.AGENT:
            yield Statement(step, Source.MESSAGE, step.body)
        elif step.voice is Voice.USER:
            yield Statement(step, Source.PROMPT, step.body)
            proposal = previous.closing_message if previous else None
            if proposal and (agreed := agreed_part(step.text, proposal.text)):
                yield Statement(step, Source.AGREED, spool.put(agreed))
    elif isinstance(step, Action) and not step.by_user:
        if step.plan and not step.subagent:
            yield Statement(step, Source.PLAN, spool.put("\n".join(item.text for item in step.plan)))
        if step.commands and (message := "\n".join(filter(None, map(_commit_message, step.commands)))):
            yield Statement(step, Source.COMMIT, spool.put(message))


def said_on_return(action: Action, spool: Spool) -> Iterator[Statement]:
    """What the user made of a plan or a question."""
    if action.answer:
        yield Statement(action, Source.ANSWER, spool.put(action.answer))
    if action.proposal and action.status is not Status.DENIED:
        # A question lists the options that were turned down too, so only its answer is the user's.
        approved = action.status is Status.OK and (not action.answer or _picks_yes(action.answer))
        yield Statement(action, Source.APPROVED_PLAN if approved else Source.PLAN, spool.put(action.proposal))


def _picks_yes(answer: str) -> bool:
    """Each line is an option's label, and perhaps its description."""
    return not has_reservation(answer) and all(is_yes(line.partition(": ")[0]) for line in answer.splitlines())


def _commit_message(command: Command) -> str:
    words = command.argv
    commits = git_verb(command) == "commit" or (
        command.program in ("jj", "hg") and not {"commit", "describe"}.isdisjoint(words[:6])
    )
    if not commits and not (command.program in ("gh", "glab") and words[1:2] in (("pr",), ("mr",))):
        return ""
    parts = [value for option, value in pairwise(words) if _takes_message(option)]
    parts += [word.partition("=")[2] for word in words if word.startswith(_MESSAGE_OPTIONS) and "=" in word]
    return "\n".join([*parts, command.stdin or ""]).strip()


def _takes_message(option: str) -> bool:
    return option in _MESSAGE_OPTIONS or (len(option) <= 4 and option[:1] == "-" and option[-1] in "mtb")
