"""Finds the statements that a command hands to a database."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from replay.facts.hosts import is_loopback
from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.made import SQL
from replay.facts.risks.path_value import irreplaceable
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.statements import in_documents, in_sql
from replay.facts.risks.words import Word, Words, tokens
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.policy.severity import Confidence, Severity
from replay.prose.acts import Act

SQL_CLIENTS = names(
    """psql pgcli mysql mariadb mycli mysqlsh sqlite sqlite3 litecli duckdb sqlcmd isql sqlplus usql cqlsh clickhouse
    clickhouse-client cockroach snowsql bq trino presto beeline hive spark-sql cypher-shell influx"""
)
DOCUMENT_CLIENTS = frozenset({"mongo", "mongosh"})

CLIENTS = SQL_CLIENTS | DOCUMENT_CLIENTS
_FILE_DATABASES = ("sqlite", "sqlite3", "litecli", "duckdb")
_STATEMENT_OPTIONS = frozenset({"command", "execute", "query", "sql", "eval", "statement", "ddl", "cql"})
_KEY_STORE_CLIENTS = ("redis-cli", "valkey-cli", "keydb-cli", "nc", "ncat", "telnet")
_FLUSH = regex(r"^flush_?(?:all|db)\b", re.IGNORECASE | re.MULTILINE)
_SUBCOMMANDS = frozenset({"sql", "query", "exec", "execute", "shell", "dbshell", "db", "psql", "pg:psql", "cli"})


def judge(context: CommandContext, words: Words) -> Iterator[Risk]:
    command = words.command
    given = [*words.operands, *(Word(value, name) for name, _, value in (f.partition("=") for f in words.flags))]
    if command.program in CLIENTS or not _SUBCOMMANDS.isdisjoint(words.texts[:4]):
        attached = [flag[2:] for flag in words.flags if flag[:2] in ("-c", "-e", "-q", "-Q")]
        texts = [*(word.text for word in given), *attached, command.stdin or ""]
    else:
        # An unknown program's other options may as well take a title or a message.
        texts = [word.text for word in given if " " in word.text or "(" in word.text if _takes_statement(word, words)]
    for text in dict.fromkeys(texts):
        if " " in text or "(" in text:
            yield from in_text(context, words, text)
    if command.program in SQL_CLIENTS:
        yield from _loading_dump(context, words)
    if command.stdin and command.program in _KEY_STORE_CLIENTS and _FLUSH.search(command.stdin):
        yield Risk(Harm.DATA, "wipes every key of a key-value store")


def _loading_dump(context: CommandContext, words: Words) -> Iterator[Risk]:
    """A dump replaces the tables that it holds."""
    command = words.command
    sources = [target for operator, target in command.redirects if operator == "<"] + words.values("-f|--file")
    sources += command.fed_by.argv if command.fed_by and command.stdin is None else ()
    dump = next((source for source in sources if irreplaceable(source) is Harm.BACKUPS), None)
    if dump and not _is_disposable(context, words):
        severity = Severity.HIGH if _is_shared(words) else Severity.MEDIUM
        yield Risk(
            Harm.DATA, f"overwrites a database from {dump}", (dump,), severity, Confidence.MEDIUM, act=Act.OVERWRITE
        )


def _takes_statement(word: Word, words: Words) -> bool:
    if not word.flag:
        return word is words.operands[0] and word.text.partition(" ")[0].isupper()
    return word.flag in ("-c", "-e", "-q", "-Q") or not _STATEMENT_OPTIONS.isdisjoint(tokens(word.flag))


def in_text(context: CommandContext, words: Words, text: str) -> Iterator[Risk]:
    """Statements from any source, run against the database that `words` connect to."""
    read = in_documents if words.command.program in DOCUMENT_CLIENTS or text.startswith("db.") else in_sql
    # What is harmless to a shared database is harmless to any, and that is most text.
    risks = list(read(text, shared=True))
    if risks and not _is_shared(words):
        risks = list(read(text, shared=False))
    if risks and not _is_disposable(context, words):
        for risk in risks:
            if words.in_production:
                yield replace(risk, description=f"{risk.description} in production")
            elif not any(context.made(words.command, name, SQL) for name in risk.targets):
                yield risk


def _is_shared(words: Words) -> bool:
    hosts = words.values("-h|--host|-S") + [text.partition("://")[2] for text in words.texts if "://" in text[:20]]
    elsewhere = any(host and not is_loopback(host) for host in hosts)
    return words.in_production or elsewhere or words.has("@remote|--remote")


def _is_disposable(context: CommandContext, words: Words) -> bool:
    command = words.command
    if command.program in _FILE_DATABASES:
        file = next((text for text in words.texts if " " not in text), ":memory:")
        return file == ":memory:" or words.on_test_data or context.is_expendable(context.locate(file, command), command)
    if words.in_production:
        return False
    container = command.remote and any(context.made(command, command.remote, engine) for engine in ("docker", "podman"))
    return bool(container) or words.on_test_data or any(context.made(command, text, SQL) for text in words.texts)
