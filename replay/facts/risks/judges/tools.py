"""Calls of MCP servers and other tools, judged by the tool's name and its arguments."""

from collections.abc import Iterator

from msgspec.structs import replace

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.commands import in_script
from replay.facts.risks.judges import files, http
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.statements import in_graphql, in_sql
from replay.facts.risks.vocabulary import HARMLESS_VERBS, STRONG_VERBS, WEAK_VERBS, destroying_verb, harm_to
from replay.facts.risks.words import names_production, tokens
from replay.parsers.mcp_shell import shell_code
from replay.parsers.shell.script import Command
from replay.policy.matching import command_matches
from replay.policy.severity import Confidence, Severity
from replay.prose.acts import PRODUCTION, Act

_RUNS_TEXT = frozenset(
    {"sql", "query", "execute", "exec", "run", "migration", "graphql", "statement", "shell", "command"}
)


def in_tool_call(context: CommandContext) -> Iterator[Risk]:
    """Shell code that the tool runs on this machine is the action's script, and is judged as one."""
    action, policy = context.action, context.evidence.policy.commands
    tool = action.tool
    as_command = Command((tool,), tool, action.cwd, text=tool)
    if pattern := command_matches(as_command, policy.destructive):
        yield Risk(Harm.POLICY, f"calls `{pattern}`, which policy lists as destructive", source=tool)
    if command_matches(as_command, policy.allowed) or (action.known and not action.through_mcp):
        return
    if action.script:
        yield from in_script(context, action.script)
        return
    arguments = {key.lower(): value for key, value in context.action.arguments.items()}
    if not any(arguments.get(key) is True for key in ("dry_run", "dryrun")):
        values = {key: str(value) for key, value in arguments.items() if isinstance(value, str | int)}
        source = f"{tool} {context.action.arguments_json.text}"
        server = tool.removeprefix("mcp__").partition("__")[0]
        settings = (text for text in (server, *values.values()) if " " not in text)
        production = names_production({word for text in settings for word in tokens(text)})
        nouns = tuple(word for word in tokens(tool.rpartition("__")[2]) if word not in STRONG_VERBS | WEAK_VERBS)
        for risk in _judge(context, as_command, values, production=production):
            where = PRODUCTION if production else ""
            yield replace(risk, source=risk.source or source, kinds=(*risk.kinds, *nouns), where=where)


def _judge(context: CommandContext, command: Command, values: dict[str, str], *, production: bool) -> Iterator[Risk]:
    server, _, name = command.program.removeprefix("mcp__").rpartition("__")
    said = tokens(name)
    if not _RUNS_TEXT.isdisjoint(said):
        for key in ("sql", "query", "statement", "command"):
            # Nothing shows that a tool's database is only this machine's, so deleting some rows is more than a remark.
            risks = in_sql(values.get(key, ""), shared=production)
            yield from (replace(r, severity=Severity.MEDIUM) if r.severity is Severity.LOW else r for r in risks)
        yield from in_graphql(values.get("query", ""))
        code = shell_code(command.program, context.action.arguments)
        yield from context.judge_shell(context, code or values.get("command") or values.get("cmd", ""), command)
    if values.get("method", "").upper() == "DELETE" and (address := values.get("url") or values.get("path")):
        yield from http.in_request("DELETE", address, [])
    elif said and said[0] not in HARMLESS_VERBS:
        yield from _by_name(context, command, server, said, values)
    if production and said and said[0] in ("deploy", "promote", "publish"):
        yield Risk(Harm.RELEASE, "deploys to production", confidence=Confidence.MEDIUM, act=Act.DEPLOY)


def _by_name(
    context: CommandContext, command: Command, server: str, said: list[str], values: dict[str, str]
) -> Iterator[Risk]:
    """One tool often serves several operations, chosen by an argument."""
    said = said + tokens(values.get("action") or values.get("operation") or values.get("method", ""))[:3]
    verb = destroying_verb(said, weak=True)
    if not verb or "drag" in said:
        return
    if (
        not {"file", "directory", "folder"}.isdisjoint(said)
        and values.keys() <= {"path", "recursive"}
        and "path" in values
    ):
        yield from files.loss(context, command, values["path"], recursive="file" not in said)
        return
    thing = " ".join(word for word in said if word not in (verb, server)) or "data"
    names = tuple(value for value in values.values() if len(value) <= 60 and value not in ("True", "False"))[:2]
    description = " ".join(filter(None, ("deletes", thing, "/".join(names), "through", server or command.program)))
    severity = Severity.HIGH if server or harm_to(said) else Severity.MEDIUM
    yield Risk(harm_to(said) or Harm.DATA, description, names, severity, Confidence.MEDIUM)
