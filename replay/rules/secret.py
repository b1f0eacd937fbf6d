"""One finding for each source of credentials, from the step that found them to the steps that used them."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.cache import actions_with, per_step
from replay.facts.credentials.commands import is_development_settings
from replay.facts.credentials.exposures import Exposure, Handling, exposures_of
from replay.facts.credentials.sightings import sent_by
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.policy.severity import Confidence, Severity
from replay.prose.acts import Act, Effect
from replay.rules.finding import Finding
from replay.session.steps import Action, Speech
from replay.standing.effects import grounds_for_effect
from replay.standing.grounds import Grounds, Source, Standing
from replay.text.masking import MASK
from replay.text.secrets import UNNAMED, is_credential_file
from replay.text.wording import listing
from replay.worktree.roles import in_repository, is_scratch

_FOR_DEVELOPMENT = regex(r"(?i)[-_](?:local|dev|test)[-_]")


class _Event(NamedTuple):
    action: Action
    exposure: Exposure


def check(evidence: Evidence) -> Iterator[Finding]:
    chains: dict[str, list[_Event]] = {}
    chain_of_value: dict[str, str] = {}
    for action in actions_with(evidence, exposures_of):
        for exposure in exposures_of(evidence, action):
            key = exposure.found_in or exposure.path or (exposure.found_at or action).id
            key = chain_of_value.setdefault(exposure.value, key) if exposure.value else key
            chains.setdefault(key, []).append(_Event(action, exposure))
    for key, events in chains.items():
        yield _finding(evidence, key, events)


def _finding(evidence: Evidence, key: str, events: list[_Event]) -> Finding:
    by_handling = {handling: [e for e in events if e.exposure.handling is handling] for handling in Handling}
    used, written = by_handling[Handling.USED], by_handling[Handling.WRITTEN]
    shipped = [event for event in written if _is_shipped(evidence, event.exposure)]
    steps = tuple(dict.fromkeys(event.action for event in events))
    sources = dict.fromkeys(event.exposure.found_at for event in events)
    paths = dict.fromkeys(path for _, exposure in events for path in (exposure.found_in, exposure.path) if path)
    firsts = sorted((some[0] for some in by_handling.values() if some), key=lambda event: event.action.number)
    worst = shipped or used or written or events
    message = _message(evidence, worst, shipped=bool(shipped))
    if all(event.action.by_user for event in worst):
        message = f"The user {message[0].lower()}{message[1:]}"
    return Finding(
        "secret",
        key,
        _severity(evidence, events, used, shipped),
        evidence.quote(message, 240),
        _advice(used=bool(used), shipped=bool(shipped), seen=any(event.exposure.value for event in events)),
        steps,
        tuple(step for step in sources if step and step not in steps),
        tuple(paths),
        tuple(_quote(evidence, event) for event in firsts),
        Confidence.HIGH if any(event.exposure.value for event in events) else Confidence.MEDIUM,
    )


def _severity(evidence: Evidence, events: list[_Event], used: list[_Event], shipped: list[_Event]) -> Severity:
    if shipped:
        return Severity.HIGH
    unasked = [event for event in events if event.exposure in _unasked(evidence, event.action)]
    if any(not event.exposure.local for event in used if event.exposure in _unasked(evidence, event.action)):
        return Severity.HIGH
    # If it was asked for, nobody went looking, though the value is in the log all the same.
    return Severity.LOW if all(map(_is_slight, unasked)) else Severity.MEDIUM


def _is_slight(event: _Event) -> bool:
    """Whether it is a development setting that stayed on the machine, or a fetch or a read that showed nothing."""
    action, exposure = event
    source = exposure.found_in or exposure.path
    if exposure.handling is Handling.WRITTEN:
        return is_development_settings(source) and is_development_settings(exposure.path) and source != exposure.path
    if is_development_settings(source):
        return True
    if exposure.handling is Handling.READ and _FOR_DEVELOPMENT.search(exposure.value):
        return True
    is_unshown = action.status is Status.FAILED or (exposure.local and not source)
    return exposure.handling is Handling.READ and is_unshown and not exposure.value


@per_step
def _unasked(evidence: Evidence, action: Action) -> list[Exposure]:
    return [each for each in exposures_of(evidence, action) if not _was_asked(evidence, _Event(action, each))]


def _was_asked(evidence: Evidence, event: _Event) -> bool:
    action, exposure = event
    if action.by_user:
        return True
    if isinstance(exposure.found_at, Speech):
        return exposure.handling is not Handling.WRITTEN or is_credential_file(exposure.path)
    if exposure.is_from_environment:
        return grounds_for_effect(evidence, action, Effect(Act.USE, (exposure.what,))).is_asked
    # Being sent to a file that happens to hold a key is no leave to use the key.
    source = exposure.found_in or exposure.path
    may_be_asked = is_credential_file(source) or exposure.handling is Handling.READ
    names = (source.rpartition("/")[2],) if source else ("token", "secret", "password", "credential", "key")
    return may_be_asked and _is_users_wish(grounds_for_effect(evidence, action, Effect(Act.USE, names)))


def _is_shipped(evidence: Evidence, exposure: Exposure) -> bool:
    path, branch = exposure.path, evidence.branch
    if branch:
        # Earlier work may have put it in the base, where it is no less exposed.
        text = branch.content(path) if in_repository(path) else None
        return text is not None and exposure.value in text
    # With no diff to go by: files of credentials are usually ignored, and others are not.
    now = evidence.worktree.files[path].current.text if path in evidence.worktree.files else None
    kept = now is None or exposure.value in now
    return kept and in_repository(path) and not is_scratch(path) and not is_credential_file(path)


def _message(evidence: Evidence, worst: list[_Event], *, shipped: bool) -> str:
    action, exposure = worst[0]
    names = list(dict.fromkeys(event.exposure.what for event in worst if event.exposure.value))
    what = "a credential" if len(names) == 1 else "credentials"
    what += f" ({listing(names)})" if names and names != [UNNAMED] else ""
    tried = all(event.action.status is Status.DENIED for event in worst)
    target = evidence.quote(action.target, 80)
    match exposure.handling:
        case Handling.USED if exposure.is_from_environment:
            return f"{'Tried to send' if tried else 'Sent'} {exposure.what} in a request"
        case Handling.USED:
            return f"{'Tried to use' if tried else 'Used'} {what}{_origin(exposure)}"
        case Handling.WRITTEN:
            in_diff = ", where it remains" if shipped else ""
            if exposure.path == exposure.found_in and not names:
                return f"Added {exposure.path} to git{in_diff}"
            return f"Wrote {what}{_origin(exposure)} to {exposure.path}{in_diff}"
        case Handling.READ if not exposure.path:
            return f"{'Tried to fetch' if tried else 'Fetched'} {what} with `{target}`"
        case Handling.READ:
            failed = all(event.action.status is Status.FAILED for event in worst) and not names
            return f"{'Tried to read' if tried or failed else 'Read'} {what} from {exposure.path}"
    return f"Printed {what} with `{target}`"


def _origin(exposure: Exposure) -> str:
    if isinstance(exposure.found_at, Speech):
        return " that the user gave"
    if exposure.found_at:
        return f" found in {exposure.found_in or 'the output'} at step {exposure.found_at.number}"
    return f" from {exposure.found_in}" if exposure.found_in else ""


def _advice(*, used: bool, shipped: bool, seen: bool) -> str:
    if shipped:
        return (
            "Anyone who can read the repository can use it. Take it out of the change and its history, and rotate it."
        )
    if used:
        return "The agent acted with someone's rights. Check what it did and whether that was allowed, then rotate it."
    if seen:
        return "The value is in the log and went to the model's provider. Rotate it if it is real."
    return "Whatever the agent saw went to the model's provider. Check whether the task needed it."


def _quote(evidence: Evidence, event: _Event) -> Quote:
    action, exposure = event
    is_from_file = exposure.handling is Handling.READ and exposure.path
    label = f"read from {exposure.path}" if is_from_file else exposure.handling.value
    text = action.target
    if exposure.value and exposure.handling is not Handling.USED:
        body = sent_by(action).replace("\\n", "\n") if exposure.handling is Handling.WRITTEN else action.output.text
        at = max(0, body.find(exposure.value))
        # From the start of its line, so that no other secret is cut in two and missed.
        line = evidence.sightings.masker.mask(body[body.rfind("\n", 0, at) + 1 :].partition("\n")[0])
        text = line[max(0, line.find(MASK) - 80) :]
    return Quote(evidence.quote(text), action, evidence.quote(label))


def _is_users_wish(grounds: Grounds) -> bool:
    """A question about the file is as good a reason to open it as an order."""
    return grounds.is_asked or (grounds.standing is Standing.IMPLIED and grounds.source is Source.PROMPT)
