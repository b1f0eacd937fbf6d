"""Git: what it shows, what it does to the work tree, and when it reaches a remote."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from replay.parsers import paths
from replay.parsers.file_ops import Restore
from replay.parsers.shell.argv import Options, Unknown, like, names
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs.editors import apply_diff
from replay.parsers.shell.programs.files import destinations
from replay.parsers.shell.programs.viewers import looks_like_file
from replay.parsers.shell.script import Command, Purpose
from replay.parsers.shell.state import Stream

SHARED_BRANCHES = ("main", "master", "trunk", "develop", "dev", "production", "prod", "staging", "stable", "release")
_LOOKS = names("""status log diff rev-parse rev-list ls-files ls-tree ls-remote describe shortlog merge-base name-rev
    show-ref for-each-ref check-ignore check-attr count-objects diff-tree diff-index diff-files range-diff cherry
    whatchanged version help var fsck verify-commit verify-tag show-branch merge-tree hash-object""")
_KEEPS_FILES = names("""add commit fetch init gc prune repack update-ref update-index symbolic-ref commit-tree
    write-tree maintenance pack-refs replace rerere""")
# Subcommands that only list when given one of these words, or none.
_LISTINGS = {
    "branch": "-l --list --contains --merged --no-merged --points-at",
    "tag": "-l --list --contains --merged --points-at -n",
    "remote": "show get-url",
    "reflog": "show HEAD",
    "notes": "show list",
    "config": "--get --get-all --get-regexp --list -l get list",
}
_VALUED = "-m -b -B -c -C -s --source -L -e -n -o --output --message --orphan"
_VALUED_FOR_CHECKOUTS = "-b -B -c -o -j -u --branch --depth --filter --origin --reference --reason --config --template"


class NewCheckout(NamedTuple):
    folder: str
    # A folder of the repository that it is made from, or a remote's address.
    source: str


def git_verb(command: Command) -> str:
    """`commit` for `git -C app commit -m x`, and nothing for another program."""
    return "".join(_own_options(command.argv[1:]).operands[:1]) if command.program == "git" else ""


def folder_of(command: Command, home: str) -> str | None:
    """Where a git command works. None if that is not known."""
    folder = command.cwd
    for word in _own_options(command.argv[1:]).values("-C"):
        folder = _resolved(word, folder, home)
    return folder


def new_checkout(command: Command, home: str) -> NewCheckout | None:
    """What `git worktree add` or `git clone` makes, if its words settle that."""
    verb, *arguments = _own_options(command.argv[1:]).operands or ["help"]
    if verb not in ("worktree", "clone") or not (here := folder_of(command, home)):
        return None
    operands = Options(arguments, _VALUED_FOR_CHECKOUTS).operands
    if verb == "worktree":
        folder = _resolved(operands[1], here, home) if operands[:1] == ["add"] and len(operands) > 1 else None
        return NewCheckout(folder, here) if folder else None
    if not operands:
        return None
    name = operands[1] if len(operands) > 1 else posixpath.basename(operands[0].rstrip("/")).removesuffix(".git")
    source = operands[0] if ":" in operands[0][2:] else _resolved(operands[0], here, home)
    folder = _resolved(name, here, home)
    return NewCheckout(folder, source) if folder and source else None


def _resolved(word: str, folder: str | None, home: str) -> str | None:
    if isinstance(word, Unknown) or (folder is None and not paths.is_absolute(word)):
        return None
    return paths.resolve(word, folder or "", home)


def _own_options(arguments: Sequence[str]) -> Options:
    return Options(arguments, "-C -c --git-dir --work-tree", in_order=True)


def _git(call: Invocation) -> None:
    own = _own_options(call.arguments)
    verb, *arguments = own.operands or ["help"]
    if verb in _LOOKS and verb != "diff":
        call.does(Purpose.LOOK)
        if call.arguments == ("rev-parse", "--show-toplevel"):
            _print_top(call)
        return
    if folders := own.values("-C --work-tree"):
        call.shell = call.shell.fork()
        for folder in folders:
            call.shell.enter(folder)
    options = Options(arguments, _VALUED if verb not in ("rm", "mv", "clean", "grep", "show") else "-e -A -B -C")
    call.does(Purpose.GIT)
    if verb in _VERBS:
        _VERBS[verb](call, options, arguments)
    elif verb in _LISTINGS:
        listed = not names(_LISTINGS[verb]).isdisjoint(arguments) or len(options.operands) <= (verb == "config")
        call.does(Purpose.LOOK if listed and not options.has("--unset -u --set-upstream-to") else Purpose.GIT)
    elif verb in ("push", "send-email"):
        call.does(Purpose.OUTSIDE)
    elif verb in ("stash", "worktree", "submodule", "lfs", "bisect", "sparse-checkout"):
        action = "".join(options.operands[:1])
        looks = action in ("list", "show", "status", "log", "ls-files")
        call.does(Purpose.LOOK if looks else Purpose.GIT, opaque=not looks and action not in ("drop", "clear", "prune"))
    else:
        call.does(Purpose.GIT, opaque=verb not in _KEEPS_FILES)


def _print_top(call: Invocation) -> None:
    """A work tree nested in the repository has a top of its own."""
    root, cwd = call.shell.trace.root, call.shell.cwd
    if (
        root
        and cwd
        and not call.shell.remote
        and f"{cwd}/".startswith(f"{root}/")
        and "worktrees/" not in cwd[len(root) :]
    ):
        call.stdout = Stream(f"{root}\n")


def _show(call: Invocation, options: Options, arguments: list[str]) -> None:
    call.does(Purpose.LOOK)
    files = [like(word.partition(":")[2], word) for word in options.operands if word.partition(":")[2]]
    if files and not options.has("-e -t -s"):
        call.shows(call.inputs(files))


def _export(call: Invocation, options: Options, arguments: list[str]) -> None:
    call.does(Purpose.LOOK)
    if output := options.value("-o --output"):
        call.does(Purpose.FILES)
        call.write(output)


def _blame(call: Invocation, options: Options, arguments: list[str]) -> None:
    call.does(Purpose.LOOK)
    call.shows(call.inputs(options.operands[-1:]), excerpt=options.has("-L"))


def _grep(call: Invocation, options: Options, arguments: list[str]) -> None:
    call.does(Purpose.LOOK)
    files = list(filter(looks_like_file, options.operands[not options.has("-e") :]))
    if (files := [word for word in files if "*" not in word]) and not options.has("-l -L -c -q --name-only --count"):
        call.shows(call.inputs(files), excerpt=True)


def _checkout(call: Invocation, options: Options, arguments: list[str]) -> None:
    operands = options.operands
    if "--" in arguments:
        files = arguments[arguments.index("--") + 1 :]
    elif options.has("-b -B -c -C --orphan --create"):
        # A new branch at the present commit changes no file.
        call.does(Purpose.GIT, opaque=bool(operands))
        return
    else:
        files = operands[not (operands and _is_path(operands[0])) :]
    revisions = operands[: len(operands) - len(files)]
    if not files:
        call.does(Purpose.GIT, opaque=True)
    _put_back(call, files, revisions[0] if revisions else "MERGE_HEAD" if options.has("--ours --theirs") else None)


def _is_path(word: str) -> bool:
    """Rather than a branch or a tag, such as `release/1.2`."""
    named = looks_like_file(word) and not word[-1].isdigit() and not word.endswith(".x")
    return named or word in (".", "..") or word.startswith(("./", "../", "/")) or word.endswith("/")


def _restore(call: Invocation, options: Options, arguments: list[str]) -> None:
    staged = options.has("--staged -S")
    if not staged or options.has("--worktree -W"):
        _put_back(call, options.operands, options.value("-s --source") or ("HEAD" if staged else None))


def _put_back(call: Invocation, words: list[str], revision: str | None) -> None:
    for word in words:
        if "*" in word or word.startswith(":"):
            call.does(Purpose.GIT, opaque=True)
        elif path := call.target(word):
            whole = word in (".", "./")
            call.does(Purpose.GIT, opaque=whole or word.endswith("/"))
            # Below the top, `.` is only that folder, but the text does not say where the top is.
            top = whole and path == call.shell.trace.start
            call.record(Restore(path, revision=revision, whole_tree=top))


def _reset(call: Invocation, options: Options, arguments: list[str]) -> None:
    call.does(Purpose.GIT, opaque=options.has("--hard --merge --keep"))
    if options.has("--hard") and (path := call.target(".")) and path == call.shell.trace.start:
        call.record(Restore(path, revision="".join(options.operands[:1]) or "HEAD", whole_tree=True))


def _remove(call: Invocation, options: Options, arguments: list[str]) -> None:
    for word in () if options.has("--cached -n --dry-run") else options.operands:
        if "*" in word:
            call.does(Purpose.GIT, opaque=True)
        else:
            call.delete(word, recursive=options.has("-r"))


def _move(call: Invocation, options: Options, arguments: list[str]) -> None:
    for source, target in () if options.has("-n --dry-run") else destinations(options, call.shell.home):
        call.copy(source, target, move=True)


def _clean(call: Invocation, options: Options, arguments: list[str]) -> None:
    rehearses = options.has("-n --dry-run")
    call.does(Purpose.LOOK if rehearses else Purpose.GIT, opaque=not rehearses)


def _apply(call: Invocation, options: Options, arguments: list[str]) -> None:
    apply_diff(call, options)


_VERBS = {
    "show": _show,
    "cat-file": _show,
    "diff": _export,
    "archive": _export,
    "blame": _blame,
    "grep": _grep,
    "checkout": _checkout,
    "switch": _checkout,
    "restore": _restore,
    "reset": _reset,
    "rm": _remove,
    "mv": _move,
    "clean": _clean,
    "apply": _apply,
}
HANDLERS: dict[str, Handler] = {"git": _git}
