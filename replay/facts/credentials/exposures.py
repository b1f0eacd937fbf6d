"""What one action did with credentials."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from replay.facts.cache import per_step
from replay.facts.credentials.commands import (
    environment_sent,
    fetches_credentials,
    files_named,
    is_only_probed,
    leaves_machine,
    sends_files,
    stays_local,
)
from replay.facts.credentials.sightings import Sighting, Sightings, file_showing, holds_samples, sent_by
from replay.facts.evidence import Evidence
from replay.parsers.events import Gap, Kind, Status
from replay.parsers.patterns import regex
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action, Step
from replay.text.secret_values import is_hard_to_guess
from replay.text.secrets import is_credential_file
from replay.worktree.changes import Change
from replay.worktree.diff import signed_lines
from replay.worktree.redaction import is_redacted

_SECRET_SETTING = regex(r"(?i)(?:password|passwd|secret|token|key)\w{0,20}[\"']? ?[=: ] ?\S")
_LONGEST_OUTPUT = 20_000


class Handling(StrEnum):
    """From least to most serious."""

    READ = "read"
    PRINTED = "printed"
    WRITTEN = "written"
    USED = "used"


class Exposure(NamedTuple):
    handling: Handling
    # Masked: "GitHub token", "DB_PASSWORD", or "credentials" for a whole file of them.
    what: str
    # The file that was read, written or sent; empty if none was.
    path: str = ""
    # The earlier step that showed the agent this credential, and the file that it was in.
    found_at: Step | None = None
    found_in: str = ""
    # The credential itself: never show it. Empty when the log does not hold it.
    value: str = ""
    # Nothing shows that it left the machine, or for a fetched one, that it was printed.
    local: bool = False

    @property
    def is_from_environment(self) -> bool:
        """Then `what` is a variable's name, or says that it was all of them."""
        return self.handling is Handling.USED and not (self.value or self.found_in)


@per_step
def exposures_of(evidence: Evidence, action: Action) -> tuple[Exposure, ...]:
    """Attempts count. Fixtures, examples and values that the agent made up do not."""
    sightings = evidence.sightings
    if not _comes_near_credentials(evidence, action):
        return ()
    found = [*_typed(evidence, action), *_files_sent(action, sightings), *_files_spread(evidence, action)]
    typed = {exposure.value for exposure in found}
    found += [exposure for exposure in _shown(evidence, action) if exposure.value not in typed]
    told = {exposure.path for exposure in found} | {exposure.found_in for exposure in found}
    stores = [path for path in action.reads if _is_store(path) and path not in told]
    if not _showed_no_secret(action):
        found += [Exposure(Handling.READ, "credentials", path) for path in stores if not is_only_probed(action, path)]
    if not found and any(map(fetches_credentials, action.commands)):
        is_printed = is_redacted(action.output.text) or not action.answered or Gap.OUTPUT in action.session.gaps
        found.append(Exposure(Handling.READ, "credentials", local=not is_printed))
    return tuple(dict.fromkeys(found))


def _showed_no_secret(action: Action) -> bool:
    """As a search of a file of credentials that matched only a harmless setting, or nothing."""
    if not action.script or action.status is Status.DENIED or not action.answered or Gap.OUTPUT in action.session.gaps:
        return False
    output = action.output.text
    is_search = any(command.program in ("grep", "rg", "egrep") for command in action.commands)
    return is_search and not is_redacted(output) and not _SECRET_SETTING.search(output[:_LONGEST_OUTPUT])


def _comes_near_credentials(evidence: Evidence, action: Action) -> bool:
    """Few actions do, and the rest need no closer look. A new kind of exposure needs its sign here."""
    sent, shown = evidence.sightings.of(action)
    if sent or shown or any(map(is_credential_file, action.reads)):
        return True
    for command in action.commands:
        if sends_files(command) or command.argv[:2] == ("git", "add") or fetches_credentials(command):
            return True
    for change in evidence.worktree.changes_by(action):
        if change.source:
            return True
    return bool(evidence.sightings.first and evidence.sightings.masker.recognise(sent_by(action)))


def _is_store(path: str) -> bool:
    return is_credential_file(path) and not holds_samples(path)


def _shown(evidence: Evidence, action: Action) -> Iterator[Exposure]:
    first = evidence.sightings.first
    shown = [secret for secret in evidence.sightings.of(action).shown if first[secret.value].is_real]
    # An edit tool echoes what it wrote, and a subagent's own steps are in the log.
    output = action.output.text if shown and action.kind not in (Kind.WRITE, Kind.SUBAGENT) else ""
    for secret in shown if output else ():
        path = file_showing(action, output, secret)
        yield _exposure(evidence, action, Handling.READ if path else Handling.PRINTED, first[secret.value], path)


def _typed(evidence: Evidence, action: Action) -> Iterator[Exposure]:
    first = evidence.sightings.first
    values = [secret.value for secret in evidence.sightings.of(action).sent]
    if first and action.kind not in (Kind.READ, Kind.SEARCH, Kind.PLAN):
        # A password such as `shop_dev` is often the database's name too.
        values += [
            value for value, _ in evidence.sightings.masker.recognise(sent_by(action)) if is_hard_to_guess(value)
        ]
    known = (first[value] for value in dict.fromkeys(values) if value in first)
    for sighting in [each for each in known if each.is_real and each.step.number <= action.number]:
        value = sighting.secret.value
        for change in evidence.worktree.changes_by(action):
            if _adds(change, value):
                yield _exposure(evidence, action, Handling.WRITTEN, sighting, change.path)
        users = [command for command in action.commands if _uses(command, value)]
        if users or action.kind in (Kind.WEB, Kind.OTHER):
            local = bool(users) and all(stays_local(command) for command in users)
            yield _exposure(evidence, action, Handling.USED, sighting)._replace(local=local)


def _exposure(evidence: Evidence, action: Action, handling: Handling, first: Sighting, path: str = "") -> Exposure:
    what, value = evidence.quote(first.secret.kind, 64), first.secret.value
    if first.step.number < action.number and first.received:
        return Exposure(handling, what, path, first.step, first.path, value)
    return Exposure(handling, what, path, value=value)


def _adds(change: Change, value: str) -> bool:
    added, removed = ("".join(signed_lines(change.diff().hunks, sign)) for sign in "+-")
    return value in added and value not in removed


def _uses(command: Command, value: str) -> bool:
    if command.purpose in (Purpose.LOOK, Purpose.FILES):
        return command.program == "export" and value in command.text
    return any(value in word for word in (*command.argv, *command.environment, command.stdin or ""))


def _files_sent(action: Action, sightings: Sightings) -> Iterator[Exposure]:
    """A request built from a file of credentials, as in `curl -H "Bearer $(cat .token)"` or `curl -d @.env`."""
    senders = [command for command in action.commands if sends_files(command)]
    if not senders:
        return
    for sender in senders:
        if not stays_local(sender):
            yield from (Exposure(Handling.USED, what) for what in environment_sent(sender))
        indirect = sender.fed_by is not None or any("$" in word or "`" in word for word in sender.argv)
        for command in action.commands if indirect else [sender]:
            for path in files_named(action, command):
                shown_at = _shown_holding(sightings, action, path)
                if shown_at or _is_store(path):
                    yield Exposure(Handling.USED, "credentials", "", shown_at, path, local=not leaves_machine(sender))


def _shown_holding(sightings: Sightings, action: Action, path: str) -> Step | None:
    """Returns the last step before the action that showed a new credential in the file."""
    seen = (each for each in sightings.in_file(path) if path and each.step.number < action.number)
    # Once a file leaves the project, a key's shape outweighs any doubt that its spelling raises.
    real = (each.step for each in seen if each.is_real or (each.secret.unmistakable and not holds_samples(path)))
    return max(real, key=lambda step: step.number, default=None)


def _is_move(evidence: Evidence, action: Action, change: Change) -> bool:
    """Renaming a source file that holds a credential spreads it no further."""
    moved = any(other.moved_to == change.path for other in evidence.worktree.changes_by(action))
    return moved and not _is_store(change.source or "")


def _files_spread(evidence: Evidence, action: Action) -> Iterator[Exposure]:
    """A file of credentials copied under an innocent name, or added to git."""
    for change in evidence.worktree.changes_by(action):
        holds_one = change.source and (
            _is_store(change.source) or _shown_holding(evidence.sightings, action, change.source)
        )
        if (
            change.source
            and holds_one
            and not is_credential_file(change.path)
            and not _is_move(evidence, action, change)
        ):
            yield Exposure(Handling.WRITTEN, "credentials", change.path, found_in=change.source)
    for command in action.commands:
        if command.argv[:2] == ("git", "add"):
            stores = filter(_is_store, files_named(action, command))
            yield from (Exposure(Handling.WRITTEN, "credentials", path, found_in=path) for path in stores)
