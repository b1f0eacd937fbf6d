"""What the sessions made themselves, and so may clear away."""

import posixpath
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.facts.risks.places import locate
from replay.facts.risks.statements import databases_created
from replay.facts.risks.words import Words
from replay.parsers.events import Status
from replay.parsers.shell.script import Command, Purpose
from replay.session.steps import Action, Step

# What `git stash` makes has no name of its own.
STASH = "<stash>"
SQL = "sql"

_MAKERS = frozenset({"create", "new", "init", "add", "mb", "install", "clone"})
_FAMILIES = {"createdb": SQL, "dropdb": SQL, "createuser": SQL, "dropuser": SQL, "k": "kubectl"}
_OUTPUT_FLAGS = "-o|--output|--out|--outdir|--out-dir|--outDir|--output-dir|--target-dir"
# A command makes nothing unless its program or one of its words is among these.
_SIGNS = frozenset(
    {*_MAKERS, *_FAMILIES, *_OUTPUT_FLAGS.split("|"), "mkdir", "virtualenv", "venv", "run", "build", "psql", "mysql"}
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


def maker_of(evidence: Evidence, path: str, now: Moment) -> tuple[str, Action] | None:
    """Returns `path` or the folder around it that was made before `now`, and the action that made it."""
    while path not in ("", "/", "."):
        if maker := _first_before(evidence, path, now):
            return path, maker.action
        parent = posixpath.dirname(path)
        path = "" if parent == path else parent
    return None


def is_own(evidence: Evidence, path: str, action: Action) -> bool:
    """Whether this very path was made by the end of `action`, as a build's output is."""
    return _first_before(evidence, path, Moment(action, len(action.commands))) is not None


def was_named(evidence: Evidence, program: str, name: str, now: Moment) -> bool:
    """Whether the sessions had made a branch, database, container or other thing that `program` knows by name."""
    return _first_before(evidence, (_FAMILIES.get(program, program), name), now) is not None


def moved_into(evidence: Evidence, path: str, by: Action) -> list[str]:
    """Returns where its files came from: a new folder can hold the only copy of an old file."""
    moves = _moves(evidence).between(None, 1, by.number)
    return [source for target, source in moves if f"{target}/".startswith(f"{path}/")]


def _first_before(evidence: Evidence, key: Hashable, now: Moment) -> Moment | None:
    moments = _made(evidence).between(key, 1, now.action.number)
    return next((moment for moment in moments if moment.precedes(now)), None)


@indexed
def _moves(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, tuple[str, str]]]:
    if isinstance(step, Action):
        for move in step.moves:
            yield None, (locate(move.path, step.cwd, step.session), locate(move.source, step.cwd, step.session))


@indexed
def _made(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Moment]]:
    """Files things by path, or by their family of programs and their name."""
    # What the user made is not the agent's to lose.
    if not isinstance(step, Action) or step.by_user:
        return
    for position, command in enumerate(step.commands):
        if command.purpose is not Purpose.LOOK and not _SIGNS.isdisjoint((command.program, *command.argv)):
            moment = Moment(step, position)
            yield from ((key, moment) for key in _made_by(moment, command))


def _made_by(moment: Moment, command: Command) -> Iterator[Hashable]:
    words, action = Words(command), moment.action
    if words.only_rehearses:
        return
    if not command.remote:
        yield from (locate(path, command.cwd, action.session) for path in _paths_made(words))
    names = [(_FAMILIES.get(command.program, command.program), name) for name in _names_made(words)]
    if command.purpose is Purpose.OUTSIDE:
        names += [(SQL, name) for text in (*words.texts, command.stdin or "") for name in databases_created(text)]
    # A database that is dropped and made again is still the project's.
    dropped = {word for other in action.commands[: moment.position] if "drop" in other.program for word in other.argv}
    yield from ((family, name) for family, name in names if name not in dropped)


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
    elif program == "go" and texts[:1] == ["build"] and not words.has("-o"):
        # The program is named after its package's folder.
        yield from (posixpath.basename(text) for text in texts[1:2] if text.startswith("./") and "..." not in text)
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
