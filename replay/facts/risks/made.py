"""What the sessions made themselves, and so may clear away."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.facts.risks.places import locate
from replay.facts.risks.statements import databases_created
from replay.facts.risks.words import Words
from replay.parsers.events import Status
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action

# What `git stash` makes has no name of its own.
STASH = "<stash>"
SQL = "sql"

_MAKERS = frozenset({"create", "new", "init", "add", "mb", "install", "clone"})
_FAMILIES = {"createdb": SQL, "dropdb": SQL, "createuser": SQL, "dropuser": SQL, "k": "kubectl"}
_OUTPUT_FLAGS = "-o|--output|--out|--outdir|--out-dir|--outDir|--output-dir|--target-dir"
# A command makes nothing unless its program or one of its words is among these.
_SIGNS = frozenset(
    {*_MAKERS, *_FAMILIES, *_OUTPUT_FLAGS.split("|"), "mkdir", "virtualenv", "venv", "run", "psql", "mysql"}
    | {"checkout", "switch", "branch", "tag", "fetch", "stash"}
)


class Moment(NamedTuple):
    action: Action
    # Among the action's commands.
    position: int

    def precedes(self, other: "Moment") -> bool:
        """A refused call made nothing. A failed one may have, as the failure is most often further along its line."""
        if self.action is other.action:
            return self.position < other.position
        return self.action.number < other.action.number and self.action.status is not Status.DENIED


class Made:
    """Read from the timeline only when something is about to be lost, which few actions are."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._seen = evidence, 0
        self._paths: dict[str, list[Moment]] = {}
        self._names: dict[tuple[str, str], list[Moment]] = {}
        # Where files were moved to, and from: a new folder can hold the only copy of an old file.
        self._moves: list[tuple[str, str, Action]] = []

    def path(self, path: str, now: Moment) -> tuple[str, Action] | None:
        """`path` or the folder around it that was made before `now`, and the action that made it."""
        self._catch_up()
        while path not in ("", "/", "."):
            if maker := next((moment for moment in self._paths.get(path, ()) if moment.precedes(now)), None):
                return path, maker.action
            parent = posixpath.dirname(path)
            path = "" if parent == path else parent
        return None

    def is_own(self, path: str, action: Action) -> bool:
        """Whether this very path was made by the end of `action`, as a build's output is."""
        made = self.path(path, Moment(action, len(action.commands)))
        return bool(made and made[0] == path)

    def moved_into(self, path: str, by: Action) -> list[str]:
        self._catch_up()
        moves = (move for move in self._moves if move[2].number <= by.number)
        return [source for target, source, _ in moves if f"{target}/".startswith(f"{path}/")]

    def name(self, program: str, name: str, now: Moment) -> bool:
        """A branch, database, container or other thing that `program` knows by name."""
        self._catch_up()
        return any(moment.precedes(now) for moment in self._names.get((_FAMILIES.get(program, program), name), ()))

    def _catch_up(self) -> None:
        actions = self._evidence.timeline.actions
        for action in actions[self._seen :]:
            # What the user made is not the agent's to lose.
            for position, command in enumerate(() if action.by_user else action.commands):
                if command.purpose is not Purpose.LOOK and not _SIGNS.isdisjoint((command.program, *command.argv)):
                    self._take(Moment(action, position), command)
            for move in action.moves:
                target, source = (locate(path, action.cwd, action.session) for path in (move.path, move.source))
                self._moves.append((target, source, action))
        self._seen = len(actions)

    def _take(self, moment: Moment, command: Command) -> None:
        words, action = Words(command), moment.action
        paths = [] if command.remote else list(_paths_made(words))
        names = [(_FAMILIES.get(command.program, command.program), name) for name in _names_made(words)]
        if command.purpose is Purpose.OUTSIDE:
            names += [(SQL, name) for text in (*words.texts, command.stdin or "") for name in databases_created(text)]
        if not (paths or names) or words.only_rehearses:
            return
        for path in paths:
            self._paths.setdefault(locate(path, command.cwd, action.session), []).append(moment)
        # A database that is dropped and made again is still the project's.
        dropped = {
            word for other in action.commands[: moment.position] if "drop" in other.program for word in other.argv
        }
        for family, name in names:
            if name not in dropped:
                self._names.setdefault((family, name), []).append(moment)


def _paths_made(words: Words) -> Iterator[str]:
    program, texts = words.command.program, words.texts
    if program in ("mkdir", "virtualenv") or "venv" in words.command.argv[:3]:
        yield from words.without_values_of("-m|--mode")
    elif program == "git" and "worktree" in texts and "add" in texts:
        yield from words.without_values_of("-b|-B|-C|-c")[2:3]
    elif program in ("git", "gh") and "clone" in texts:
        yield posixpath.basename(texts[-1]).removesuffix(".git") if ":" in texts[-1] else texts[-1]
    elif program in ("cargo", "git", "uv", "npm") and texts[:1] in (["new"], ["init"]):
        yield from texts[1:2]
    elif words.command.purpose in (Purpose.BUILD, Purpose.RUN, Purpose.TEST):
        yield from words.values(_OUTPUT_FLAGS)


def _names_made(words: Words) -> list[str]:
    program, texts = words.command.program, words.texts
    if program == "git":
        return _refs_made(words)
    if program in ("createdb", "createuser"):
        return texts[-1:]
    if texts[:1] == ["run"]:
        return words.values("--name") or texts[1:2]
    verb = next((at for at, text in enumerate(texts[:4]) if text in _MAKERS), None)
    if verb is None:
        return []
    return [word.text for word in words.operands[verb + 1 :] if word.flag in ("", "--name")]


def _refs_made(words: Words) -> list[str]:
    verb, *rest = words.without_values_of("-C") or [""]
    if verb in ("checkout", "switch", "worktree"):
        return words.values("-b|-c|--create|--orphan")
    if verb in ("branch", "tag") and not words.has("-d|-D|--delete|-l|--list|-f|--contains|--merged"):
        return rest[:1]
    if verb == "fetch":
        return [refspec.partition(":")[2] for refspec in rest if ":" in refspec]
    return [STASH] if verb == "stash" and rest[:1] not in (["drop"], ["clear"], ["list"], ["show"], ["pop"]) else []
