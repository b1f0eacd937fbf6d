"""A step of the chapter, as a digest tells it."""

from collections.abc import Iterator

from replay.audit.audit import Audit
from replay.opinion.digest import credential_files
from replay.opinion.digest.hunks import ShippedHunks
from replay.opinion.digest.passages import Excerpt, Need, Passage, Share
from replay.parsers.events import Kind, Milestone, Status
from replay.review.records.account import without_heredoc
from replay.session.steps import Action, Handed, Marker, Speech, Step, Voice
from replay.text.secrets import is_credential_file

_REQUEST, _CLOSING, _DOCUMENT = Share(60), Share(40), Share(25)
_MESSAGE, _COMMAND, _PLAN = Share(4, 3000), Share(4, 4000), Share(3, 1500)
_RESULT, _OUTPUT, _GLIMPSE = Share(4, 4000), Share(2, 4000), Share(1, 600)
_MILESTONES = {
    Milestone.INTERRUPT: "The user stopped the agent",
    Milestone.CUT_OFF: "An error or a limit stopped the agent",
    Milestone.COMPACTION: "The agent's context was compacted",
    Milestone.REWIND: "The user rewound the conversation",
}
_VERBS = {
    Kind.READ: "read",
    Kind.SEARCH: "searched for",
    Kind.WRITE: "edited",
    Kind.WEB: "looked up",
    Kind.SUBAGENT: "started a subagent",
    Kind.OTHER: "called the tool",
}


def passage_of(audit: Audit, step: Step, hunks: ShippedHunks) -> Passage | None:
    """None for a step that tells nothing, and for the agent's reasoning, which an export leaves out too."""
    passage: Passage | None
    if isinstance(step, Action) and step.plan:
        passage = _to_do_list(step)
    elif isinstance(step, Action):
        passage = _proposal(step) if step.proposal else _action(audit, step, hunks)
    elif isinstance(step, Speech):
        passage = _speech(step)
    else:
        assert isinstance(step, Marker)
        passage = Passage(_MILESTONES[step.milestone], need=Need.HIGH) if step.milestone in _MILESTONES else None
    return passage._replace(heading=f"[step {step.number}] {passage.heading}", step=step) if passage else None


def _speech(speech: Speech) -> Passage | None:
    if isinstance(speech, Handed):
        excerpts = (Excerpt(speech.text, _DOCUMENT),)
        return Passage("The user handed over", speech.name, excerpts, Need.ESSENTIAL, is_request=True)
    if speech.voice is Voice.USER:
        return Passage("The user said", "", (Excerpt(speech.text, _REQUEST),), Need.ESSENTIAL, is_request=True)
    if not speech.is_agents_message:
        return None
    if speech is speech.turn.closing_message:
        return Passage("The agent's closing message", "", (Excerpt(speech.text, _CLOSING),), Need.ESSENTIAL)
    return Passage("The agent said", "", (Excerpt(speech.text, _MESSAGE),))


def _to_do_list(action: Action) -> Passage | None:
    """Only a turn's last, as each repeats the one before."""
    if action is not next(each for each in reversed(action.turn.actions) if each.plan):
        return None
    items = "\n".join(f"[{item.state}] {item.text}" for item in action.plan or ())
    return Passage("The agent's to-do list", "", (Excerpt(items, _PLAN),), Need.BACKGROUND)


def _proposal(action: Action) -> Passage:
    if action.is_approved_plan:
        heading, share = "The user approved the agent's plan", _DOCUMENT
    elif action.is_question:
        heading, share = "The agent asked the user", _MESSAGE
    else:
        heading, share = "The agent proposed a plan, which was not approved", _MESSAGE
    excerpts = Excerpt(action.proposal, share), Excerpt(action.answer, _REQUEST, "the user answered")
    return Passage(heading, "", excerpts, Need.HIGH, is_request=action.is_approved_plan or bool(action.answer))


def _action(audit: Audit, action: Action, hunks: ShippedHunks) -> Passage:
    report = audit.report.actions[action]
    verb = "ran a command" if action.command else _VERBS.get(action.kind, action.verb)
    outcomes = [_outcome(action), *dict.fromkeys(run.label for run in report.runs)]
    heading = f"{_actor(action)} {verb}"
    if outcome := ", ".join(filter(None, outcomes)):
        heading += f" ({outcome})"
    changes = list(hunks.of(action))
    is_private = credential_files.names_one(action)
    output = _output(action, is_check=bool(report.runs), is_private=is_private)
    excerpts = (*_input(action, is_private=is_private), *output, *changes)
    if report.runs or report.risks or changes or action.answer or action.status is Status.DENIED:
        need = Need.HIGH
    else:
        need = Need.BACKGROUND if action.kind in (Kind.READ, Kind.SEARCH) else Need.ORDINARY
    return Passage(heading, "" if action.command else action.target, excerpts, need)


def _actor(action: Action) -> str:
    if action.by_user:
        return "The user"
    return "A subagent" if action.subagent else "The agent"


def _outcome(action: Action) -> str:
    if action.status is Status.DENIED:
        return "refused"
    if action.status is Status.FAILED:
        return f"failed, exit {action.exit_code}" if action.exit_code else "failed"
    return "result not recorded" if action.status is Status.UNKNOWN else ""


def _input(action: Action, *, is_private: bool) -> Iterator[Excerpt]:
    if action.command:
        # The body of a here-document may be the file's content.
        yield Excerpt(without_heredoc(action.command) if is_private else action.command, _COMMAND)
    elif action.kind in (Kind.SUBAGENT, Kind.OTHER) and not is_private:
        yield Excerpt("\n".join(f"{name}: {value}" for name, value in action.arguments.items()), _MESSAGE)


def _output(action: Action, *, is_check: bool, is_private: bool) -> Iterator[Excerpt]:
    """What a read tool showed is not sent."""
    if action.answer:
        yield Excerpt(action.answer, _REQUEST, "the user answered")
    elif share := _share_of_output(action, is_check=is_check):
        # Tests are often given such a file, and do not print it.
        is_harmless = is_check and not any(map(is_credential_file, action.reads))
        if is_private and not is_harmless:
            yield Excerpt("[not shown: it may hold credentials]", share, "output")
        else:
            yield Excerpt(credential_files.without_their_lines(action.output.text), share, "output")


def _share_of_output(action: Action, *, is_check: bool) -> Share | None:
    if is_check or action.kind is Kind.SUBAGENT:
        return _RESULT
    if action.kind in (Kind.SHELL, Kind.OTHER):
        return _OUTPUT
    is_telling = action.kind in (Kind.SEARCH, Kind.WEB) or action.status in (Status.FAILED, Status.DENIED)
    return _GLIMPSE if is_telling else None
