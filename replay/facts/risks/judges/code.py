"""What inline code, or a program that the session wrote, would destroy."""

import posixpath
import shlex
from collections.abc import Callable, Iterator
from functools import cache

from msgspec.structs import replace

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.judges import files, http
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.source_code import Call, Code
from replay.facts.risks.statements import in_sql
from replay.facts.risks.words import Words, is_throwaway, tokens
from replay.parsers.shell.script import Command
from replay.policy.severity import Confidence, Severity

_Judge = Callable[[CommandContext, Command, Code, Call], Iterator[Risk]]

_LONGEST = 100_000
_TEMPORARY = ("mkdtemp", "tempfile", "tmpdir", "temporarydirectory", "gettempdir", "tmp_path", "mktmpdir")
_UNIQUE = ("date.now", "random", "uuid", "time.time")
_FILE_MODULES = ("os.", "fs.", "File.", "FileUtils.", "Deno.", "promises.", "fsp.", "fse.", "\x00).", "shutil.")
# Code that holds none of these needs no closer look.
_SIGNS = (
    *("rm", "remove", "unlink", "rimraf", "delete", "drop", "destroy", "truncate", "flush", "terminate", "purge"),
    *("emptydir", "system", "subprocess", "exec", "spawn", ".sync", ".del("),
)


def in_code(context: CommandContext, command: Command, text: str, comment: str) -> Iterator[Risk]:
    lowered = text[:_LONGEST].lower()
    if not any(map(lowered.__contains__, _SIGNS)):
        return
    code, judges = Code(text[:_LONGEST], comment), _judges()
    for call in dict.fromkeys(code.calls(frozenset(judges))):
        for risk in judges[call.name](context, command, code, call):
            yield replace(risk, source=risk.source or code.shown(call))


def _tree(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    yield from _deleted(context, command, code, call.arguments.partition(", {")[0], recursive=True)


def _file(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    """`remove` is also what lists and sets call theirs."""
    if call.name == "unlink" and (not call.arguments or "missing_ok" in call.arguments):
        yield from _deleted(context, command, code, call.receiver, recursive=False)
    elif call.name != "remove" or call.receiver.endswith(_FILE_MODULES):
        target = call.arguments.partition(",")[0] if "join" not in call.arguments else call.arguments
        yield from _deleted(context, command, code, target, recursive="recursive" in call.arguments)


def _deleted(
    context: CommandContext, command: Command, code: Code, expression: str, *, recursive: bool
) -> Iterator[Risk]:
    expanded, parts = code.expand(expression).lower(), code.strings(expression)
    if any(sign in expanded for sign in _TEMPORARY):
        return
    if "home()" in expanded or "homedir()" in expanded:
        parts.insert(0, "~")
    if any(lister in expanded for lister in ("listdir", "iterdir", "readdir", "walk(")):
        parts.append("*")
    if parts:
        yield from files.loss(context, command, posixpath.join(*parts), recursive=recursive)
    elif recursive and not is_throwaway(expression) and not context.in_sandbox(command):
        description = "deletes a folder whose name the log does not show"
        yield Risk(Harm.FILES, description, (), Severity.MEDIUM, Confidence.LOW)


def _shell(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    strings = code.strings(call.arguments.partition("cwd")[0])
    if strings and "cwd" not in call.arguments:
        is_list = "[" in code.expand(call.arguments) and " " not in strings[0]
        yield from context.judge_shell(context, shlex.join(strings) if is_list else strings[0], command)
    yield from _query(context, command, code, call)


def _query(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    for text in code.strings(call.arguments)[:1]:
        risks = list(in_sql(text, shared=Words(command).in_production))
        if risks and not _on_scratch_data(context, command, code, call):
            yield from (risk for risk in risks if not _has_generated_name(code, risk))


def _has_generated_name(code: Code, risk: Risk) -> bool:
    """As a database has that a script names after the time, makes and drops again."""
    variables = [target.strip("${}") for target in risk.targets if target.startswith(("${", "{"))]
    values = [f"{code.expand(name)} {' '.join(code.strings(name))}".lower() for name in variables]
    return bool(values) and all(is_throwaway(value) or any(sign in value for sign in _UNIQUE) for value in values)


def _on_scratch_data(context: CommandContext, command: Command, code: Code, call: Call) -> bool:
    sources = code.strings(call.receiver)
    paths = [context.locate(source, command) for source in sources if source.endswith((".db", ".sqlite", ".sqlite3"))]
    temporary = any(sign in code.expand(call.receiver).lower() for sign in _TEMPORARY)
    own = any(context.is_expendable(path, command) for path in paths)
    return temporary or own or any(map(is_throwaway, sources)) or Words(command).on_test_data


def _request(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    strings = code.strings(call.arguments)
    address = next((text for text in strings if "://" in text[:12]), "")
    method = "DELETE" if "DELETE" in strings else "POST" if call.name == "post" or "POST" in strings else "GET"
    if address or method == "DELETE":
        yield from http.in_request(method, address, strings)


def _delete(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    """One name for a request, a query set and a map's key."""
    address = next((text for text in code.strings(call.arguments) if "://" in text[:12]), "")
    if address or call.receiver in ("requests.", "httpx.", "axios."):
        yield from http.in_request("DELETE", address, [])
    elif any(sign in call.receiver for sign in (".objects.", ".query", ".all()", "object_versions")):
        chosen = any(sign in call.receiver for sign in ("filter", ".get(", "where"))
        yield from _records(context, command, code, call, chosen=chosen)
    elif call.receiver == "File.":
        yield from _file(context, command, code, call)


def _in_bulk(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    chosen = call.arguments.replace(" ", "") not in ("", "{}") or "where" in call.receiver
    if call.receiver and (call.name != "del" or "knex" in call.receiver):
        yield from _records(context, command, code, call, chosen=chosen)


def _resync(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    """An ORM that is forced to match its models drops every table first."""
    if call.arguments.replace(" ", "") in ("{force:true}", "true") and not _on_scratch_data(
        context, command, code, call
    ):
        yield Risk(Harm.DATA, "resets the database, losing its data", confidence=Confidence.MEDIUM)


def _records(context: CommandContext, command: Command, code: Code, call: Call, *, chosen: bool) -> Iterator[Risk]:
    if not _on_scratch_data(context, command, code, call):
        severity = Severity.LOW if chosen and not Words(command).in_production else Severity.HIGH
        description = f"deletes {'records' if chosen else 'every record'} of a table or collection"
        yield Risk(Harm.DATA, description, (), severity, Confidence.MEDIUM)


def _store(context: CommandContext, command: Command, code: Code, call: Call) -> Iterator[Risk]:
    # A data frame's `drop` is told which columns; a collection's takes nothing.
    if call.receiver and not (call.name in ("drop", "truncate") and call.arguments):
        is_file = call.name == "truncate" and not (call.receiver.endswith("::") or "::table(" in call.receiver)
        if not is_file and not _on_scratch_data(context, command, code, call):
            harm = Harm.RESOURCES if "instance" in tokens(call.name)[-1] else Harm.DATA
            yield Risk(harm, f"destroys stored data or resources with `{call.name}`", confidence=Confidence.MEDIUM)


@cache
def _judges() -> dict[str, _Judge]:
    names: dict[_Judge, str] = {
        _tree: """rmtree rm_rf rm_r remove_dir remove_tree remove_entry rimraf rimrafSync removeSync emptyDir
            emptyDirSync""",
        _file: "remove unlink unlinkSync rm rmSync rmdirSync rm_f",
        _shell: """system popen Popen run call check_call check_output exec execSync execFileSync spawn spawnSync
            shell_exec""",
        _query: "execute executescript exec_driver_sql query raw executeRawUnsafe queryRawUnsafe statement prepare sql",
        _request: "fetch request Request post",
        _delete: "delete",
        _resync: "sync synchronize",
        _in_bulk: "del deleteMany delete_many delete_all destroy_all",
        _store: """drop drop_all dropDatabase drop_database drop_collection dropCollection dropTable drop_table truncate
            flushall flushdb flushAll flushDb delete_bucket delete_objects delete_table delete_db_instance
            delete_stack terminate_instances delete_collection delete_index delete_dataset purge_queue
            deleteBucket deleteTable""",
    }
    return {name: judge for judge, listed in names.items() for name in listed.split()}
