"""Scans each body of the log once, teaches the masker what it finds, and keeps where each value came from."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from replay.facts.credentials.commands import echoes_credentials, fetches_credentials
from replay.parsers.events import Kind, Status
from replay.parsers.patterns import regex
from replay.session.backlog import Backlog
from replay.session.steps import Action, Marker, Speech, Step, Voice
from replay.session.timeline import Timeline
from replay.text.masking import Masker
from replay.text.named_values import is_distinctive, named_settings, named_values
from replay.text.secret_values import calls_itself_fake, is_hard_to_guess
from replay.text.secrets import Secret, find_secrets, is_credential_file, stored_values
from replay.worktree.branch import Branch
from replay.worktree.roles import Role, role_of
from replay.worktree.worktree import Worktree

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
        # Documents show requests with made-up headers.
        is_example = role_of(self.path) is Role.DOCS and self.secret.kind == "Authorization header"
        if on_the_web or is_example or holds_samples(self.path):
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
    """What has been learned so far. From the moment that a value is recognised anywhere, it is masked everywhere."""

    def __init__(self, timeline: Timeline) -> None:
        self.masker = Masker()
        self.first: dict[str, Sighting] = {}
        self._values_by_path: dict[str, set[str]] = defaultdict(set)
        self._backlog = Backlog(timeline)
        self._bodies: dict[Action, Bodies] = {}
        self._changes_scanned = 0

    def of(self, action: Action) -> Bodies:
        return self._bodies.get(action, _NOTHING)

    def in_file(self, path: str) -> list[Sighting]:
        """Returns those of the values that first turned up in that file."""
        return [self.first[value] for value in self._values_by_path.get(path, ()) if self.first[value].path == path]

    def scan_new_steps(self) -> None:
        for step in self._backlog.take():
            if isinstance(step, Action):
                self._scan_action(step)
            elif isinstance(step, (Speech, Marker)):
                for secret in find_secrets(step.text):
                    from_user = isinstance(step, Speech) and step.voice is Voice.USER
                    self._note(Sighting(secret, step, received=from_user))
                self._learn_named(named_values(step.text))

    def scan_credential_files(self, worktree: Worktree, branch: Branch | None) -> None:
        """Git can show what such a file holds though the log never did."""
        changes = [change for change in worktree.changes[self._changes_scanned :] if is_credential_file(change.path)]
        self._changes_scanned = len(worktree.changes)
        texts = [version.text for change in changes for version in (change.before, change.after)]
        if branch:
            diffs = map(branch.diff, filter(is_credential_file, branch.files))
            texts += [side for diff in diffs for side in (diff.before, diff.after)]
        for text in filter(None, texts):
            for secret in stored_values(text):
                self.masker.learn(secret.value)
            self._learn_named(named_settings(text))

    def _scan_action(self, action: Action) -> None:
        given, output, opens_store = sent_by(action), action.output.text, _opens_store(action)
        sent, shown = find_secrets(given), (stored_values if opens_store else find_secrets)(output)
        for text in filter(None, (given, output, action.answer)):
            self._learn_named(named_values(text))
        if opens_store:
            self._learn_named(named_settings(output))
            # As `printenv DB_PASSWORD` prints it.
            if action.status is Status.OK and len(words := output.split()) == 1 and "=" not in words[0].rstrip("="):
                self.masker.learn(words[0])
        for secret in sent:
            self._note(Sighting(secret, action, next(iter(action.writes), ""), received=False))
        for secret in shown:
            self._note(Sighting(secret, action, file_showing(action, output, secret)))
        for secret in find_secrets(action.answer) if action.answer else ():
            self._note(Sighting(secret, action))
        if sent or shown:
            self._bodies[action] = Bodies(sent, shown)

    def _note(self, sighting: Sighting) -> None:
        value = sighting.secret.value
        if value not in self.first or sighting.step.number < self.first[value].step.number:
            self.first[value] = sighting
            self._values_by_path[sighting.path].add(value)
            self.masker.learn(value)

    def _learn_named(self, found: Iterable[Secret]) -> None:
        """These are masked everywhere, and are no finding."""
        for secret in filter(is_distinctive, found):
            self.masker.learn(secret.value)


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
