"""Scans each body of the log once, teaches the masker what it finds, and keeps where each value came from."""

import threading
from collections.abc import Iterable
from typing import NamedTuple

from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.rules.credential_commands import echoes_credentials, fetches_credentials
from replay.rules.evidence import Evidence, per_action
from replay.session.backlog import Backlog
from replay.session.steps import Action, Marker, Speech, Step, Voice
from replay.text.named_values import is_distinctive, named_settings, named_values
from replay.text.secret_values import calls_itself_fake, is_hard_to_guess
from replay.text.secrets import Secret, find_secrets, is_credential_file, stored_values
from replay.worktree.roles import Role, role_of

# How grep and its kind begin a line.
_HIT = regex(r"([\w@~./\\-]{0,200}[./][\w.-]{1,60}?)(?::|-\d{1,9}-)")
_DIFF_HEADER = "\n+++ b/"
_LOOK_BACK = 32_000
_SAMPLE_PATH = regex(r"(?i)fixture|example|sample|mock|fake|stub|dummy|\.template|\.dist\b")


class Sighting(NamedTuple):
    """Where a value first turned up."""

    secret: Secret
    step: Step
    # The file that it was in, where the log tells.
    path: str = ""
    # The agent was given it, by the user or in an output, and did not type it first.
    received: bool = True

    @property
    def is_real(self) -> bool:
        """Not a fixture, an example, or something that the agent made up."""
        if is_credential_file(self.path) and role_of(self.path) is not Role.TEST:
            return True
        on_the_web = isinstance(self.step, Action) and self.step.kind is Kind.WEB
        if on_the_web or holds_samples(self.path):
            return False
        value = self.secret.value
        # Where a value stands says more than how it is spelled, so spelling only decides for a program's output.
        in_earnest = (self.path and role_of(self.path) is not Role.DOCS) or not calls_itself_fake(value)
        return bool(in_earnest) and (self.secret.unmistakable or (self.received and is_hard_to_guess(value)))


class Bodies(NamedTuple):
    sent: list[Secret]
    shown: list[Secret]


_NOTHING = Bodies([], [])


class Sightings:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.first: dict[str, Sighting] = {}
        self._backlog, self._lock = Backlog(evidence.timeline), threading.Lock()
        self._scanned = 0
        self._files: set[object] = set()

    def is_behind(self, action: Action) -> bool:
        return action.number > self._scanned

    def catch_up(self) -> None:
        with self._lock:
            for step in self._backlog.take():
                if isinstance(step, Action):
                    secrets_in(self.evidence, step)
                elif isinstance(step, (Speech, Marker)):
                    for secret in find_secrets(step.text):
                        from_user = isinstance(step, Speech) and step.voice is Voice.USER
                        self.note(Sighting(secret, step, received=from_user))
                    self.learn_named(named_values(step.text))
                if step.number > self._scanned:
                    self._scanned = step.number

    def note(self, sighting: Sighting) -> None:
        value = sighting.secret.value
        if value not in self.first or sighting.step.number < self.first[value].step.number:
            self.first[value] = sighting
            self.evidence.masker.learn(value)

    def learn_named(self, found: Iterable[Secret]) -> None:
        """These are masked everywhere, and are no finding."""
        for secret in filter(is_distinctive, found):
            self.evidence.masker.learn(secret.value)

    def scan_credential_files(self) -> None:
        """Git can show what such a file holds though the log never did."""
        branch = self.evidence.branch
        changes = [c for c in self.evidence.worktree.changes if is_credential_file(c.path) and c not in self._files]
        paths = [
            path for path in (branch.files if branch else ()) if is_credential_file(path) and path not in self._files
        ]
        self._files.update(changes, paths)
        texts = [version.text for change in changes for version in (change.before, change.after)]
        texts += [side for path in paths if branch for side in (branch.diff(path).before, branch.diff(path).after)]
        for text in filter(None, texts):
            for secret in stored_values(text):
                self.evidence.masker.learn(secret.value)
            self.learn_named(named_settings(text))


def scan_new_steps(evidence: Evidence) -> None:
    evidence.shared(Sightings).catch_up()


def learn_secrets(evidence: Evidence) -> None:
    """From here on, a value that was recognised anywhere so far is masked everywhere."""
    sightings = evidence.shared(Sightings)
    sightings.catch_up()
    sightings.scan_credential_files()


@per_action
def secrets_in(evidence: Evidence, action: Action) -> Bodies:
    sightings, output = evidence.shared(Sightings), action.output.text
    given, opens_store = sent_by(action), _opens_store(action)
    sent, shown = find_secrets(given), (stored_values if opens_store else find_secrets)(output)
    for text in filter(None, (given, output, action.answer)):
        sightings.learn_named(named_values(text))
    if opens_store:
        sightings.learn_named(named_settings(output))
        # As `printenv DB_PASSWORD` prints it.
        if action.status is Status.OK and len(words := output.split()) == 1 and "=" not in words[0].rstrip("="):
            evidence.masker.learn(words[0])
    for secret in sent:
        sightings.note(Sighting(secret, action, next(iter(action.writes), ""), received=False))
    for secret in shown:
        sightings.note(Sighting(secret, action, file_showing(action, output, secret)))
    for secret in find_secrets(action.answer) if action.answer else ():
        sightings.note(Sighting(secret, action))
    return Bodies(sent, shown) if sent or shown else _NOTHING


def _opens_store(action: Action) -> bool:
    """Whether all that it prints is a file of credentials, or what a command fetched."""
    commands = action.commands
    if len(action.reads) == 1 and len(commands) <= 2 and is_credential_file(action.reads[0]):
        return True
    if not commands or len(commands) > 3:
        return False
    return fetches_credentials(commands[0]) or (len(commands) == 1 and echoes_credentials(commands[0]))


def sent_by(action: Action) -> str:
    return action.command or action.arguments_json.text


def holds_samples(path: str) -> bool:
    return bool(path) and (role_of(path) in (Role.TEST, Role.REGENERABLE) or bool(_SAMPLE_PATH.search(path)))


def file_showing(action: Action, output: str, secret: Secret) -> str:
    """Which file a part of the output came from; empty if it is a program's own."""
    floor = max(0, secret.start - _LOOK_BACK)
    line_start = output.rfind("\n", floor, secret.start) + 1
    named = ""
    if hit := _HIT.match(output, line_start, secret.start):
        named = "" if hit[1].endswith(secret.kind) or hit[0].startswith("//") else hit[1]
    elif (header := output.rfind(_DIFF_HEADER, floor, secret.start)) >= 0:
        named = output[header + len(_DIFF_HEADER) : header + 300].partition("\n")[0].strip()
    # In a file that is shown by itself, what looks like a search hit is its own text, such as a host and port.
    if named and not (action.reads and (action.kind is Kind.READ or _opens_store(action))):
        return action.session.places.locate(named, action.cwd)
    paths = action.reads or (action.writes if action.kind is Kind.WRITE else ())
    return max(paths, key=lambda path: (is_credential_file(path), holds_samples(path)), default="")
