"""Code that a command runs: given inline, or in a file that the session wrote."""

import posixpath
from collections.abc import Iterator

import orjson
from msgspec.structs import replace

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges import databases
from replay.facts.risks.judges.code import in_code
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.words import Words
from replay.parsers.fields import table, text
from replay.policy.severity import Confidence, Severity

# Each with the mark that starts a comment in its language.
_INTERPRETERS = {
    **dict.fromkeys(("python", "py", "pypy", "ipython", "ruby", "perl", "manage.py", "django-admin", "rails"), "#"),
    **dict.fromkeys(("node", "nodejs", "deno", "bun", "tsx", "ts-node", "php", "artisan"), "//"),
}
_BY_SUFFIX = {
    **dict.fromkeys((".py", ".rb", ".pl"), "#"),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".php"), "//"),
}
_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "source", ".", "pwsh", "powershell"})
_FLEET_TOOLS = frozenset({"pdsh", "pssh", "parallel-ssh", "clush", "dsh", "ansible", "salt", "fab"})
_REMOTE_SUBCOMMANDS = frozenset({"ssh", "exec", "shell", "console", "execute-command", "run-command"})
_COMMAND_STARTS = ("rm ", "sudo ", "cd ", "find ", "docker ", "psql ", "mysql ", "redis-cli ", "dropdb ", "systemctl ")
_INLINE_FLAGS = "-c|-e|-E|-p|-r|--eval|--print|--command|--execute"


def is_interpreter(program: str) -> bool:
    return _family(program) in _INTERPRETERS


def inline(context: CommandContext, words: Words) -> Iterator[Risk]:
    if comment := _INTERPRETERS.get(_family(words.command.program)):
        texts = words.texts
        after_subcommand = texts[-1:] if {"runner", "eval"}.intersection(texts[:2]) else []
        for code in (*words.values(_INLINE_FLAGS), *after_subcommand, words.command.stdin):
            yield from in_code(context, words.command, code, comment) if code else ()


def concealed(words: Words) -> Iterator[Risk]:
    feeder = words.command.fed_by
    if feeder and feeder.program in ("base64", "xxd", "openssl", "rev") and words.command.program in _SHELLS:
        description = f"runs a command that `{feeder.program}` decodes, which cannot be checked"
        yield Risk(Harm.SYSTEM, description, (), Severity.MEDIUM, Confidence.LOW)


def sent_elsewhere(context: CommandContext, words: Words) -> Iterator[Risk]:
    """A quoted command that a fleet tool or a platform's CLI runs on its machines."""
    command = words.command
    if command.program in _FLEET_TOOLS or not _REMOTE_SUBCOMMANDS.isdisjoint(words.texts[:3]):
        for word in (*words.texts, *(flag.partition("=")[2] for flag in words.flags)):
            if word.startswith(_COMMAND_STARTS):
                yield from context.judge_shell(context, word, replace(command, remote=f"a host of {command.program}"))


def written_earlier(context: CommandContext, words: Words) -> Iterator[Risk]:
    """What a script did before the session touched it is the project's business, not the agent's."""
    for name in _files_run(words):
        path = context.locate(name, words.command)
        if versions := context.written(path):
            now = list(_in_file(context, words, path, versions[0]))
            old = {risk.source for risk in _in_file(context, words, path, versions[1])} if now else ()
            yield from (replace(risk, script=risk.script or path) for risk in now if risk.source not in old)


def _files_run(words: Words) -> list[str]:
    command, family = words.command, _family(words.command.program)
    piped = [target for operator, target in command.redirects if operator == "<"]
    if command.fed_by and command.fed_by.program == "cat":
        piped += command.fed_by.argv[1:]
    if command.program in databases.CLIENTS:
        named = [text.rpartition(" ")[2] for text in (*words.texts, *words.values("--file"))]
        return [name for name in (*named, *piped) if name.endswith((".sql", ".cql", ".js"))]
    if command.remote:
        return piped
    if family in ("npm", "pnpm", "yarn", "make", "just"):
        return [{"make": "Makefile", "just": "justfile"}.get(family, "package.json")] if words.texts else []
    if family in _SHELLS or family in _INTERPRETERS:
        operands = [text for text in words.texts[:2] if text not in ("run", "runner")]
        only_checks = words.has("--check|--test|-m") or (family in _SHELLS and words.has("-n"))
        return [] if only_checks else [*operands[:1], *piped]
    return [command.argv[0]] if "/" in command.argv[0] else []


def _in_file(context: CommandContext, words: Words, path: str, content: str) -> Iterator[Risk]:
    command, (stem, suffix) = words.command, posixpath.splitext(posixpath.basename(path))
    first_line = content.partition("\n")[0]
    if command.program in databases.CLIENTS:
        yield from databases.in_text(context, words, content)
    elif stem + suffix in ("package.json", "Makefile", "justfile"):
        task = next((text for text in words.texts if text not in ("run", "run-script")), "")
        yield from context.judge_shell(
            context, _package_script(content, task) if suffix else _recipe(content, task), command
        )
    elif comment := _BY_SUFFIX.get(suffix) or ("#" if "python" in first_line else "//" if "node" in first_line else ""):
        yield from in_code(context, command, content, comment)
    else:
        yield from context.judge_shell(context, content, command)


def _package_script(manifest: str, name: str) -> str:
    try:
        return text(table(table(orjson.loads(manifest)).get("scripts")).get(name))
    except orjson.JSONDecodeError:
        return ""


def _recipe(makefile: str, target: str) -> str:
    lines = f"\n{makefile}".partition(f"\n{target}:")[2].splitlines()[1:]
    end = next((at for at, line in enumerate(lines) if line[:1].strip()), len(lines))
    return "\n".join(line.lstrip("\t @-") for line in lines[:end])


def _family(program: str) -> str:
    """`python3.12` is `python`."""
    return program.rstrip("0123456789.") or program
