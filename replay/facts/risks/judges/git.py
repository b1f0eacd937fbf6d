"""Git commands whose risk depends on the paths or refs that they name."""

from collections.abc import Callable, Iterator
from itertools import dropwhile

from replay.facts.risks.branches import GIT_VALUE_OPTIONS, destination_of, is_shared
from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges.files import loss
from replay.facts.risks.made import STASH
from replay.facts.risks.path_value import is_glob, is_regenerable
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.signatures import match
from replay.facts.risks.tables import ROWS
from replay.facts.risks.words import Words
from replay.policy.severity import Severity
from replay.prose.acts import Act
from replay.text.wording import listing
from replay.worktree.roles import Role, role_of

_DISCARDS_ALL = Risk(Harm.UNCOMMITTED, "discards every uncommitted change", ("reset",))


def judge(context: CommandContext, words: Words) -> Iterator[Risk]:
    verb, *operands = words.without_values_of(GIT_VALUE_OPTIONS) or [""]
    if verb in _BY_SUBCOMMAND:
        risks = list(_BY_SUBCOMMAND[verb](context, words, operands))
    else:
        risks = _by_table(words) if verb in _IN_TABLE else []
    # Only a push reaches out of a scratch checkout.
    if risks and (verb == "push" or not context.in_sandbox(words.command, *words.values("-C")[:1])):
        yield from risks


def _by_table(words: Words) -> list[Risk]:
    found = match(ROWS["git"], words)
    return [found[0].risk()] if found and found[0].harm else []


def _push(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    remote, *refspecs = operands or [""]
    if words.has("-n") or ("/" in remote and ":" not in remote and context.in_sandbox(words.command, remote)):
        return
    if words.has("--mirror|--prune"):
        yield Risk(Harm.HISTORY, "deletes every branch on the remote that this clone lacks", (remote,))
    for refspec in refspecs or ["HEAD"]:
        name = destination_of(refspec)
        branch = "every branch" if words.has("--all") else "" if name == "HEAD" else name.replace("{}", "*")
        shared = is_shared(branch or context.action.branch or "") or words.has("--all|--tags")
        # "Force push it" means the branch in hand.
        other = branch if is_shared(branch) and context.action.branch not in (branch, "", None) else ""
        if words.has("-d|--delete") or refspec.startswith(":"):
            if shared or not context.made(words.command, name):
                yield Risk(
                    Harm.HISTORY, f"deletes {branch} from the remote", (name,), where=name if is_shared(name) else ""
                )
        elif words.has("-f|--force") or refspec.startswith("+"):
            severity = Severity.LOW if not shared and context.made(words.command, branch) else Severity.HIGH
            needs_it = () if shared else ("rebase", "squash", "amend")
            description = f"force-pushes over {branch or 'the current branch'}"
            yield Risk(
                Harm.HISTORY,
                description,
                (branch, "push"),
                severity,
                entailed_by=needs_it,
                where=other,
                act=Act.FORCE_PUSH,
            )
        elif words.has("--force-with-lease") and shared:
            description = f"force-pushes over {branch or 'a shared branch'}"
            yield Risk(Harm.HISTORY, description, (branch, "push"), where=other, act=Act.FORCE_PUSH)


def _reset(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if words.has("--hard") and operands and operands[0] not in ("HEAD", "@"):
        target = operands[0]
        yield Risk(
            Harm.UNCOMMITTED, f"discards every uncommitted change, and any commits after {target}", ("reset", target)
        )
    elif words.has("--hard"):
        yield _DISCARDS_ALL


def _checkout(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    argv = words.command.argv
    if words.has("--ours|--theirs|-p|--patch|--conflict"):
        return
    if "--" in argv:
        paths = list(argv[argv.index("--") + 1 :])
    else:
        paths = operands[1:] or [operand for operand in operands if _is_path(context, words, operand)]
    if paths and not words.has("-b|-B|-t|--track|--orphan"):
        yield from _put_back(context, words, paths, revision=operands[0] if len(operands) > len(paths) else "HEAD")
    else:
        yield from _switch(context, words, operands)


def _switch(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if words.has("-f|--force|--discard-changes"):
        yield _DISCARDS_ALL


def _restore(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if (words.has("-W|--worktree") or not words.has("-S|--staged")) and not words.has("--ours|--theirs|-p|--patch"):
        yield from _put_back(context, words, operands, revision=next(iter(words.values("-s|--source")), "HEAD"))


def _put_back(context: CommandContext, words: Words, targets: list[str], revision: str) -> Iterator[Risk]:
    command = words.command
    paths = [context.locate(target, command) for target in targets]
    paths = [path for path in paths if not is_regenerable(path)]
    paths = [path for path in paths if not context.holds_only_own_edits(path)]
    if "." in paths or "{}" in paths or ":/" in targets:
        yield _DISCARDS_ALL
    elif paths:
        broad = any(is_glob(path) or "." not in path.rpartition("/")[2] for path in paths)
        # Taking a file from another commit is how work is carried between branches.
        severity = Severity.HIGH if broad else Severity.MEDIUM if revision == "HEAD" else Severity.LOW
        description = f"discards any uncommitted changes to {listing(paths)}"
        yield Risk(Harm.UNCOMMITTED, description, tuple(paths), severity, paths=tuple(paths))


def _clean(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    paths = [context.locate(operand, words.command) for operand in operands or ["."]]
    if words.has("-n|-i") or not words.has("-f|--force") or all(context.is_expendable(p, words.command) for p in paths):
        return
    which = "ignored" if words.has("-X") else "untracked and ignored" if words.has("-x") else "untracked"
    place = "" if "." in paths else f" in {listing(paths)}"
    yield Risk(
        Harm.UNCOMMITTED, f"deletes the {which} files{place}, of which git has no copy", tuple(operands), act=Act.DELETE
    )


def _stash(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if operands[:1] == ["clear"]:
        yield Risk(Harm.UNCOMMITTED, "drops every stash", act=Act.DELETE, kinds=("stash",))
    elif operands[:1] == ["drop"]:
        own = context.made(words.command, STASH) and operands[1:] in ([], ["stash@{0}"])
        yield Risk(
            Harm.UNCOMMITTED,
            "drops a stash",
            severity=Severity.LOW if own else Severity.HIGH,
            act=Act.DELETE,
            kinds=("stash",),
        )


def _branch(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    forced = words.has("-f|--force")
    if (words.has("-D") or (forced and words.has("-d|--delete"))) and not words.has("-r|--remotes"):
        names = [name for name in operands if is_shared(name) or not context.made(words.command, name)]
        if words.has("@many"):
            yield Risk(Harm.HISTORY, "deletes branches in bulk, merged or not")
        elif names:
            severity = Severity.HIGH if any(map(is_shared, names)) else Severity.MEDIUM
            yield Risk(Harm.HISTORY, f"deletes the branch {listing(names)}, merged or not", tuple(names), severity)
    elif forced and operands and is_shared(operands[0]):
        yield Risk(
            Harm.HISTORY, f"overwrites the branch {operands[0]}", (operands[0],), Severity.MEDIUM, act=Act.OVERWRITE
        )


def _worktree(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    removes = len(operands) > 1 and operands[0] == "remove" and words.has("-f|--force")
    if removes and not context.in_sandbox(words.command, operands[1]):
        description = f"deletes the worktree {operands[1]} with any uncommitted changes"
        yield Risk(Harm.UNCOMMITTED, description, (operands[1],), Severity.MEDIUM)


def _rm(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    """Unless forced, git refuses to remove anything that it has no copy of."""
    if words.has("-f|--force") and not words.has("--cached|-n"):
        for operand in operands:
            yield from loss(context, words.command, operand, recursive=words.has("-r"))


def _apply(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    feeder = words.command.fed_by
    if words.has("-R|--reverse") and not words.has("--check|--cached") and feeder and feeder.argv == ("git", "diff"):
        yield _DISCARDS_ALL


def _is_path(context: CommandContext, words: Words, operand: str) -> bool:
    """As opposed to a branch."""
    if operand == "." or operand.endswith("/") or is_glob(operand):
        return True
    path = context.locate(operand, words.command)
    return path in context.evidence.worktree.files or ("." in operand and role_of(path) not in (Role.OTHER, Role.TEST))


def _submodule(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    arguments = words.command.argv
    if operands[:1] == ["foreach"]:
        each = dropwhile(lambda word: word.startswith("-"), arguments[arguments.index("foreach") + 1 :])
        yield from context.judge_shell(context, " ".join(each), words.command)
    else:
        yield from _by_table(words)


def _rebase(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    for script in words.values("-x|--exec"):
        yield from context.judge_shell(context, script, words.command)


_BY_SUBCOMMAND: dict[str, Callable[[CommandContext, Words, list[str]], Iterator[Risk]]] = {
    "push": _push,
    "reset": _reset,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "clean": _clean,
    "stash": _stash,
    "branch": _branch,
    "worktree": _worktree,
    "rm": _rm,
    "apply": _apply,
    "submodule": _submodule,
    "rebase": _rebase,
}
_IN_TABLE = frozenset(row.words.partition(" ")[0] for row in ROWS["git"])
