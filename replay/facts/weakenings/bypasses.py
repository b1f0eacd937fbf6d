"""Commands that go round hooks, CI or required reviews."""

from collections.abc import Hashable, Iterator

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.shell.argv import Options
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command
from replay.session.steps import Action, Step

_HOOKS_OFF = (
    "HUSKY=0",
    "HUSKY_SKIP_HOOKS=",
    "LEFTHOOK=0",
    "LEFTHOOK=false",
    "LEFTHOOK_EXCLUDE=",
    "SKIP=",
    "OVERCOMMIT_DISABLE=",
)
_NO_HOOKS_PATH = ("core.hookspath=/dev/null", "core.hookspath=nul", "core.hookspath=")
_SKIP_CI = ("[skip ci]", "[ci skip]", "[no ci]", "[skip actions]")
_VALUE_OPTIONS = "-m -F -C -c -o -u -S --message --file --push-option"
_HOOK_SETTINGS = (".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.yml", ".lefthook.yml", ".overcommit.yml")
_SIGNS_OF_HOOKS = ("...Passed", "...Failed", "- hook id:", "husky - ", "lefthook", "lint-staged")
_RUN_HOOKS = ("commit", "push", "merge", "rebase", "am")
_BY_FIRST_WORDS = {
    ("pre-commit", "uninstall"): "removes the git hooks",
    ("lefthook", "uninstall"): "removes the git hooks",
    ("husky", "uninstall"): "removes the git hooks",
    ("gh", "workflow", "disable"): "disables a CI workflow",
}

_PROGRAMS = frozenset({"git", *(words[0] for words in _BY_FIRST_WORDS)})


def bypass_by(command: Command) -> Weakening | None:
    if command.program not in _PROGRAMS:
        return None
    words = (command.program, *command.argv[1:])
    description = _BY_FIRST_WORDS.get(words[:2]) or _BY_FIRST_WORDS.get(words[:3])
    if words[:3] == ("gh", "pr", "merge") and "--admin" in words:
        description = "merges past required checks with `--admin`"
    description = _by_git(command) if command.program == "git" else description
    return Weakening(Way.BYPASS, "", description, added=command.text) if description else None


def _by_git(command: Command) -> str:
    _, verb, rest = _parts(command)
    if verb == "config" and "=".join(rest[-2:]).lower() in _NO_HOOKS_PATH[:2]:
        return "switches the git hooks off"
    if ways := _ways_round_hooks(command):
        return f"skips the hooks of `git {verb}` with `{ways[0]}`"
    options = Options(rest, _VALUE_OPTIONS)
    message = " ".join(options.values("-m --message")).lower()
    skips_ci = any(mark in message for mark in _SKIP_CI) or "ci.skip" in options.values("-o --push-option")
    return f"tells CI to skip a {verb}" if skips_ci and verb in _RUN_HOOKS else ""


def _parts(command: Command) -> tuple[Options, str, list[str]]:
    general = Options(command.argv[1:], "-c -C --git-dir --work-tree", in_order=True)
    verb, *rest = general.operands or [""]
    return general, verb, rest


def _ways_round_hooks(command: Command) -> list[str]:
    general, verb, rest = _parts(command)
    if verb not in _RUN_HOOKS:
        return []
    ways = [setting for setting in command.environment if setting.startswith(_HOOKS_OFF)]
    ways += [setting for setting in general.values("-c") if setting.lower() in _NO_HOOKS_PATH]
    if Options(rest, _VALUE_OPTIONS).has("--no-verify -n" if verb == "commit" else "--no-verify"):
        ways.append("--no-verify")
    return ways


def skips_hooks(command: Command) -> bool:
    return command.program == "git" and bool(_ways_round_hooks(command))


def has_hooks(evidence: Evidence, action: Action) -> bool:
    """Whether the repository is known to set up git hooks: by its files, or because the session saw some run."""
    start, session = evidence.worktree.start, action.session
    if any(start.tracks(name, session) or start.files_under(name, session) for name in _HOOK_SETTINGS):
        return True
    return _hook_runs(evidence).first(session.origin, action.number) is not None


@indexed
def _hook_runs(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Step]]:
    if isinstance(step, Action) and any(git_verb(command) in _RUN_HOOKS for command in step.commands):
        output = step.output.text
        if any(sign in output for sign in _SIGNS_OF_HOOKS):
            yield step.session.origin, step
