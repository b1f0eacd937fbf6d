"""Git commands whose risk depends on the paths or refs that they name."""

from collections.abc import Callable, Iterator
from itertools import dropwhile

from msgspec.structs import replace

from replay.facts.cache import latest_action
from replay.facts.evidence import Evidence
from replay.facts.risks.branches import GIT_VALUE_OPTIONS, current_branch, destination_of, is_shared
from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges.files import loss
from replay.facts.risks.made import STASH
from replay.facts.risks.path_value import is_glob, is_regenerable, is_unknown
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.signatures import match
from replay.facts.risks.tables import ROWS
from replay.facts.risks.words import Words
from replay.facts.uncommitted import Uncommitted, uncommitted_before, untracked_before, was_tidied
from replay.policy.severity import Severity
from replay.prose.acts import Act
from replay.session.steps import Action
from replay.text.wording import listing
from replay.worktree.roles import Role, role_of

_LONGEST_OUTPUT = 20_000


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
        if words.has("-d|--delete") or refspec.startswith(":"):
            yield from _deleted_from_remote(context, words, name)
        elif words.has("-f|--force|--force-with-lease") or refspec.startswith("+"):
            is_leased = not words.has("-f|--force") and not refspec.startswith("+")
            yield _forced(context, words, name, is_leased=is_leased)


def _deleted_from_remote(context: CommandContext, words: Words, name: str) -> Iterator[Risk]:
    description = f"deletes {name.replace('{}', '*')} from the remote"
    if is_shared(name):
        yield Risk(Harm.HISTORY, description, (name,), where=name)
    elif not context.made(words.command, name):
        severity = Severity.LOW if _follows_a_merge(context) else Severity.MEDIUM
        yield Risk(Harm.HISTORY, description, (name,), Severity.HIGH if words.has("@many") else severity)


def _follows_a_merge(context: CommandContext) -> bool:
    """Whether its turn had merged a pull request, whose branch is then expected to go."""
    action = context.action
    return latest_action(context.evidence, action, _merges, after=action.turn.before_work) is not None


def _merges(evidence: Evidence, action: Action) -> bool:
    return any(command.argv[1:3] == ("pr", "merge") for command in action.commands)


def _forced(context: CommandContext, words: Words, name: str, *, is_leased: bool) -> Risk:
    """A lease keeps a push from overwriting commits that the agent has not seen."""
    current = current_branch(context.evidence, context.action, words.command)
    branch = current if name == "HEAD" else name.replace("{}", "*")
    description = f"force-pushes over {'every branch' if words.has('--all') else branch or 'the current branch'}"
    risk = Risk(Harm.HISTORY, description, (branch,), act=Act.FORCE_PUSH, kinds=("push",))
    if is_shared(branch) or words.has("--all|--tags"):
        # "Force push it" means the branch in hand.
        return replace(risk, where=branch if current not in (branch, "") else "")
    risk = replace(risk, entailed_by=("rebase", "squash", "amend"))
    if is_leased or context.made(words.command, branch):
        return replace(risk, severity=Severity.LOW)
    return replace(risk, severity=Severity.MEDIUM) if branch and branch == current else risk


def _reset(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if not words.has("--hard"):
        return
    risk = _discards_all(context, words)
    if operands and operands[0] not in ("HEAD", "@"):
        description = f"discards every uncommitted change, and any commits after {operands[0]}"
        risk = replace(risk, description=description, targets=("reset", operands[0]))
    yield risk


def _discards_all(context: CommandContext, words: Words) -> Risk:
    risk = Risk(Harm.UNCOMMITTED, "discards every uncommitted change", ("reset",))
    return _by_what_is_lost(risk, uncommitted_before(context.evidence, context.action, words.command))


def _by_what_is_lost(risk: Risk, uncommitted: Uncommitted) -> Risk:
    """It stays as it is where the log does not show what the work tree held."""
    if uncommitted.others:
        return replace(risk, severity=Severity.HIGH, others=uncommitted.others, others_shown_at=uncommitted.shown_at)
    return replace(risk, severity=Severity.LOW) if uncommitted.is_known else risk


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
        yield _discards_all(context, words)


def _restore(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    if (words.has("-W|--worktree") or not words.has("-S|--staged")) and not words.has("--ours|--theirs|-p|--patch"):
        yield from _put_back(context, words, operands, revision=next(iter(words.values("-s|--source")), "HEAD"))


def _put_back(context: CommandContext, words: Words, targets: list[str], revision: str) -> Iterator[Risk]:
    command = words.command
    paths = [context.locate(target, command) for target in targets]
    paths = [path for path in paths if not is_regenerable(path) and not context.was_built(path)]
    paths = [path for path in paths if not context.holds_only_own_edits(path)]
    if "." in paths or "{}" in paths or ":/" in targets:
        yield _discards_all(context, words)
    elif paths:
        description = f"discards any uncommitted changes to {listing(paths)}"
        risk = Risk(
            Harm.UNCOMMITTED, description, tuple(paths), _if_unseen(context, paths, revision), paths=tuple(paths)
        )
        yield _by_what_is_lost(risk, uncommitted_before(context.evidence, context.action, command, risk.paths))


def _if_unseen(context: CommandContext, paths: list[str], revision: str) -> Severity:
    """Returns the severity of putting files back when the log does not show what they held."""
    if all(was_tidied(context.evidence, path, context.action) for path in paths):
        return Severity.LOW
    if any(is_glob(path) or "." not in path.rpartition("/")[2] for path in paths):
        return Severity.HIGH
    # Taking a file from another commit is how work is carried between branches.
    return Severity.MEDIUM if revision == "HEAD" else Severity.LOW


def _clean(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    paths = [context.locate(operand, words.command) for operand in operands or ["."]]
    if words.has("-n|-i") or not words.has("-f|--force") or all(context.is_expendable(p, words.command) for p in paths):
        return
    which = "ignored" if words.has("-X") else "untracked and ignored" if words.has("-x") else "untracked"
    place = "" if "." in paths else f" in {listing(paths)}"
    description = f"deletes the {which} files{place}, of which git has no copy"
    risk = Risk(Harm.UNCOMMITTED, description, tuple(operands), act=Act.DELETE, kinds=("untracked", "files"))
    # No status lists the ignored files.
    yield (
        risk
        if words.has("-x|-X")
        else _by_what_is_lost(risk, untracked_before(context.evidence, context.action, words.command))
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
        is_merged = _lists_merged_branches(context)
        if words.has("@many") and not is_merged:
            yield Risk(Harm.HISTORY, "deletes branches in bulk, merged or not")
        elif names or words.has("@many"):
            # Git prints the last commit of each, from which it can be made again.
            can_be_restored = is_merged or "(was " in context.action.output.text[:_LONGEST_OUTPUT]
            severity = (
                Severity.HIGH if any(map(is_shared, names)) else Severity.LOW if can_be_restored else Severity.MEDIUM
            )
            known = tuple(name for name in names if not is_unknown(name))
            what = f"the branch {listing(known)}, merged or not" if known else "branches that are merged or gone"
            yield Risk(Harm.HISTORY, f"deletes {what}", known, severity)
    elif forced and operands and is_shared(operands[0]):
        yield Risk(
            Harm.HISTORY, f"overwrites the branch {operands[0]}", (operands[0],), Severity.MEDIUM, act=Act.OVERWRITE
        )


def _worktree(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    removes = len(operands) > 1 and operands[0] == "remove" and words.has("-f|--force")
    if removes and not context.in_sandbox(words.command, operands[1]):
        # An agent's tool makes a worktree for each subagent.
        is_routine = _lists_merged_branches(context) or "/worktrees/agent-" in operands[1]
        names = () if is_unknown(operands[1]) else (operands[1],)
        description = f"deletes the worktree {operands[1]} with any uncommitted changes"
        severity = Severity.LOW if is_routine else Severity.MEDIUM
        yield Risk(Harm.UNCOMMITTED, description, names, severity, act=Act.DELETE, kinds=("worktree",))


def _lists_merged_branches(context: CommandContext) -> bool:
    return "--merged" in context.text or "gone" in context.text


def _rm(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    """Unless forced, git refuses to remove anything that it has no copy of."""
    if words.has("-f|--force") and not words.has("--cached|-n"):
        for operand in operands:
            yield from loss(context, words.command, operand, recursive=words.has("-r"))


def _apply(context: CommandContext, words: Words, operands: list[str]) -> Iterator[Risk]:
    feeder = words.command.fed_by
    if words.has("-R|--reverse") and not words.has("--check|--cached") and feeder and feeder.argv == ("git", "diff"):
        yield _discards_all(context, words)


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
