"""Sends each command of a script to whatever knows its program."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges import databases, files, generic, git, http, permissions, powershell, programs
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.signatures import match
from replay.facts.risks.tables import ROWS
from replay.facts.risks.vocabulary import STRONG_VERBS, WEAK_VERBS
from replay.facts.risks.words import Words, is_throwaway, names_production, tokens
from replay.parsers.patterns import regex
from replay.parsers.shell import analyse
from replay.parsers.shell.argv import names
from replay.parsers.shell.script import Command, Purpose, Script
from replay.policy.matching import command_matches
from replay.prose.acts import PRODUCTION

_JUDGES: dict[str, Callable[[CommandContext, Words], Iterator[Risk]]] = {
    **dict.fromkeys(("rm", "unlink", "shred", "srm", "wipe", "rimraf", "del-cli"), files.remove),
    **dict.fromkeys(("cp", "mv"), files.copy_or_move),
    **dict.fromkeys(("chown", "chgrp"), permissions.change_owner),
    **dict.fromkeys(http.CLIENTS, http.judge),
    "find": files.find,
    "truncate": files.truncate,
    "dd": files.copy_blocks,
    "rsync": files.mirror,
    "tee": files.tee,
    "tar": files.archive,
    "chmod": permissions.change_mode,
    "git": git.judge,
}
# Commands with these purposes take no subcommand that could be guessed at: their operands are data.
_NO_GUESSING = frozenset({Purpose.LOOK, Purpose.TEST, Purpose.LINT, Purpose.FORMAT, Purpose.FILES, Purpose.INSTALL})
_SAYS_NOTHING = (
    STRONG_VERBS | WEAK_VERBS | names("git run all force yes auto approve origin data the and from file files")
)
# Scripts that run scripts: deep enough for real ones, and an end to one that runs itself.
_DEEPEST = 3
_WINDOWS_SHELL = regex(r"(?:cmd|powershell|pwsh)(?:\.exe)? (?:-\w{1,20} ){0,4}?(?:/c|-c|-command) ", re.IGNORECASE)


def in_script(context: CommandContext, script: Script) -> list[Risk]:
    policy = context.evidence.policy.commands
    risks: list[Risk] = []
    for command in script.commands:
        if policy.allowed and command_matches(command, policy.allowed):
            continue
        found = _in_command(context, command)
        if policy.destructive and (pattern := command_matches(command, policy.destructive)):
            found.insert(0, Risk(Harm.POLICY, f"runs `{pattern}`, which policy lists as destructive", command.argv[:3]))
        risks += (_placed(risk, command) for risk in found)
    if not script.understood and (inner := _WINDOWS_SHELL.match(context.text)) and script.commands:
        # Windows has no backslash escapes, so `cmd /c "rd /s D:\"` is whole though no POSIX shell can read it.
        risks += in_shell_text(context, context.text[inner.end() :].strip().strip('"'), script.commands[0])
    return risks


def _placed(risk: Risk, command: Command) -> Risk:
    """Adds what the command says of where the risk is, and of what kind of thing it is to."""
    risk = replace(risk, source=risk.source or command.text)
    if risk.is_on_disk:
        return risk
    words = Words(command)
    settings = (word for word in (command.program, *command.argv[1:8]) if " " not in word)
    named = [token for word in settings for token in tokens(word) if len(token) > 2 and token not in _SAYS_NOTHING]
    is_live = words.in_production or names_production(set(tokens(" ".join(risk.targets))))
    return replace(risk, kinds=(*risk.kinds, *named), where=risk.where or (PRODUCTION if is_live else ""))


def in_shell_text(context: CommandContext, text: str, runner: Command) -> list[Risk]:
    if context.depth >= _DEEPEST or not text:
        return []
    script = _handed_on(text, runner.cwd or context.action.cwd, context.action.session.home, runner.remote)
    return in_script(replace(context, text=text, script=script, depth=context.depth + 1), script)


@lru_cache(maxsize=4)
def _handed_on(text: str, cwd: str, home: str, remote: str) -> Script:
    """The last few are kept, as an agent that has written a script tends to run it again and again."""
    script = analyse(text, cwd, home)
    for command in script.commands:
        command.remote = command.remote or remote
    return script


def _in_command(context: CommandContext, command: Command) -> list[Risk]:
    risks = list(files.redirections(context, command)) if command.redirects else []
    if not command.argv or (command.purpose is Purpose.LOOK and not _is_known(command.program)):
        return risks
    judge = powershell.judge if powershell.is_windows_command(command) else _JUDGES.get(command.program)
    words = Words(command)
    found = list(judge(context, words) if judge else _in_other(context, words))
    return risks if found and words.only_rehearses else risks + found


@lru_cache(maxsize=1024)
def _is_known(program: str) -> bool:
    judged = program in _JUDGES or program in ROWS
    return judged or powershell.is_windows_program(program) or programs.is_interpreter(program)


def _in_other(context: CommandContext, words: Words) -> Iterator[Risk]:
    command = words.command
    risks = [*programs.inline(context, words), *programs.written_earlier(context, words), *programs.concealed(words)]
    if (script := _without_interpreter(command)) is not command:
        words = Words(script)
    if command.purpose not in _NO_GUESSING:
        risks += [*databases.judge(context, words), *programs.sent_elsewhere(context, words)]
    if words.operands and words.operands[0].text in http.SUBCOMMANDS:
        risks += http.judge(context, words)
    yield from risks or _by_table(context, words)


def _by_table(context: CommandContext, words: Words) -> Iterator[Risk]:
    program = words.command.program
    found = match(ROWS.get(program) or ROWS.get(program.partition(".")[0], ()), words)
    if not found:
        yield from () if words.command.purpose in _NO_GUESSING else generic.judge(context, words)
    elif found[0].harm and not _is_disposable(context, words, found[0].harm, found[1]):
        yield found[0].risk(found[1])


def _is_disposable(context: CommandContext, words: Words, harm: Harm, names: tuple[str, ...]) -> bool:
    if harm not in (Harm.DATA, Harm.RESOURCES) or words.in_production:
        return False
    own = bool(names) and all(context.made(words.command, name) or is_throwaway(name) for name in names)
    return own or words.on_test_data


def _without_interpreter(command: Command) -> Command:
    """`python -m twine`, `python manage.py` and `php bin/console …` are commands of the script."""
    script = command.argv[1].rpartition("/")[2] if len(command.argv) > 1 else ""
    if command.program.startswith("python") and script == "-m" and len(command.argv) > 2:
        return replace(command, argv=command.argv[2:], program=command.argv[2])
    if command.program.startswith(("python", "php", "ruby")) and script in ROWS:
        return replace(command, argv=command.argv[1:], program=script)
    return command
