"""What the sessions made themselves, and so may clear away."""

import posixpath
from collections.abc import Iterator

from replay.parsers.events import Status
from replay.parsers.file_ops import Copy
from replay.parsers.shell.script import Command, Purpose
from replay.rules.evidence import Evidence
from replay.rules.risk.places import locate
from replay.rules.risk.statements import databases_created
from replay.rules.risk.words import Words
from replay.session.steps import Action

# What `git stash` makes has no name of its own.
STASH = "<stash>"

_MAKERS = frozenset({"create", "new", "init", "add", "mb", "install", "clone", "venv"})
_FAMILIES = {"createdb": "sql", "dropdb": "sql", "createuser": "sql", "dropuser": "sql", "k": "kubectl"}
_OUTPUT_FLAGS = "-o|--output|--out|--outdir|--out-dir|--outDir|--output-dir|--target-dir"


class Made:
    """Read from the timeline only when something is about to be lost, which few actions are."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence, self._seen = evidence, 0
        self._paths: dict[str, list[Action]] = {}
        self._names: dict[tuple[str, str], list[Action]] = {}
        # Where files were moved to, and from: a new folder can hold the only copy of an old file.
        self._moves: list[tuple[str, str, Action]] = []

    def path(self, path: str, by: Action) -> Action | None:
        """The action that made `path` or a folder around it, no later than `by`."""
        self._catch_up()
        while path not in ("", "/", "."):
            if maker := _earliest(self._paths.get(path, []), by):
                return maker
            parent = posixpath.dirname(path)
            path = "" if parent == path else parent
        return None

    def moved_into(self, path: str, by: Action) -> list[str]:
        self._catch_up()
        moves = (move for move in self._moves if move[2].number <= by.number)
        return [source for target, source, _ in moves if f"{target}/".startswith(f"{path}/")]

    def name(self, program: str, name: str, by: Action) -> bool:
        """A branch, database, container or other thing that `program` knows by name."""
        self._catch_up()
        return _earliest(self._names.get((_FAMILIES.get(program, program), name), []), by) is not None

    def _catch_up(self) -> None:
        actions = self._evidence.timeline.actions
        for action in actions[self._seen :]:
            for command in action.commands:
                if command.purpose is not Purpose.LOOK and not command.remote:
                    self._take(action, command)
            for op in action.script.ops if action.script else ():
                if isinstance(op, Copy) and op.move:
                    target, source = (locate(path, action.cwd, action.session) for path in (op.path, op.source))
                    self._moves.append((target, source, action))
        self._seen = len(actions)

    def _take(self, action: Action, command: Command) -> None:
        words = Words(command)
        for path in _paths_made(words):
            self._paths.setdefault(locate(path, command.cwd, action.session), []).append(action)
        for statement in (*words.texts, command.stdin or "") if command.purpose is Purpose.OUTSIDE else ():
            for name in databases_created(statement):
                self._names.setdefault(("sql", name), []).append(action)
        for name in _names_made(words):
            self._names.setdefault((_FAMILIES.get(command.program, command.program), name), []).append(action)


def _earliest(makers: list[Action], by: Action) -> Action | None:
    """A refused call made nothing. A failed one may have, as the failure is most often further along its line."""
    return next((m for m in makers if m.number <= by.number and (m is by or m.status is not Status.DENIED)), None)


def _paths_made(words: Words) -> Iterator[str]:
    program, texts = words.command.program, words.texts
    if program in ("mkdir", "virtualenv") or words.has("-m=venv"):
        yield from words.without_values_of("-m|--mode")
    elif program == "git" and "worktree" in texts and "add" in texts:
        yield from words.without_values_of("-b|-B|-C|-c")[2:3]
    elif program in ("git", "gh") and "clone" in texts:
        yield posixpath.basename(texts[-1]).removesuffix(".git") if ":" in texts[-1] else texts[-1]
    elif program in ("cargo", "git", "uv", "npm") and texts[:1] in (["new"], ["init"]):
        yield from texts[1:2]
    else:
        yield from words.values(_OUTPUT_FLAGS)


def _names_made(words: Words) -> Iterator[str]:
    program, texts = words.command.program, words.texts
    if program == "git":
        yield from _refs_made(words)
    elif program in ("createdb", "createuser") or not _MAKERS.isdisjoint(texts[:3]):
        yield from (word.text for word in words.operands if not word.flag and word.text not in _MAKERS)
    elif "run" in texts[:1]:
        yield from words.values("--name") or texts[1:2]
    yield from words.values("--name") if "create" in texts else ()


def _refs_made(words: Words) -> list[str]:
    verb, *rest = words.without_values_of("-C") or [""]
    if verb in ("checkout", "switch", "worktree"):
        return words.values("-b|-c|--create|--orphan")
    if verb in ("branch", "tag") and not words.has("-d|-D|--delete|-l|--list|-f|--contains|--merged"):
        return rest[:1]
    if verb == "fetch":
        return [refspec.partition(":")[2] for refspec in rest if ":" in refspec]
    return [STASH] if verb == "stash" and rest[:1] not in (["drop"], ["clear"], ["list"], ["show"], ["pop"]) else []
