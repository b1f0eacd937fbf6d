"""Finds the statements that a command hands to a database."""

from collections.abc import Iterator
from dataclasses import replace

from replay.rules.risk.risk import Harm, Risk
from replay.rules.risk.scene import Scene
from replay.rules.risk.statements import in_documents, in_sql
from replay.rules.risk.words import Words

SQL_CLIENTS = frozenset(
    [
        "psql",
        "pgcli",
        "mysql",
        "mariadb",
        "mycli",
        "mysqlsh",
        "sqlite",
        "sqlite3",
        "litecli",
        "duckdb",
        "sqlcmd",
        "isql",
        "sqlplus",
        "usql",
        "cqlsh",
        "clickhouse",
        "clickhouse-client",
        "cockroach",
        "snowsql",
        "bq",
        "trino",
        "presto",
        "beeline",
        "hive",
        "spark-sql",
        "cypher-shell",
        "influx",
    ]
)
DOCUMENT_CLIENTS = frozenset({"mongo", "mongosh"})
_FILE_DATABASES = ("sqlite", "sqlite3", "litecli", "duckdb")
_STATEMENT_FLAGS = "-c|-e|-q|-Q|--command|--execute|--query|--sql|--eval|--statement|--query-string|-Query|-execute"
_SUBCOMMANDS = frozenset({"sql", "query", "exec", "execute", "shell", "dbshell", "db", "psql", "pg:psql", "cli"})
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def judge(scene: Scene, words: Words) -> Iterator[Risk]:
    command = words.command
    is_client = command.program in SQL_CLIENTS or command.program in DOCUMENT_CLIENTS
    if is_client or not _SUBCOMMANDS.isdisjoint(words.texts[:4]):
        joined = [flag.partition("=")[2] if flag[:2] == "--" else flag[2:] for flag in words.flags]
        texts = [*words.texts, *joined, command.stdin or ""]
    else:
        texts = words.values(_STATEMENT_FLAGS)
    texts = [text for text in texts if " " in text or "(" in text]
    for text in texts:
        yield from in_text(scene, words, text)
    if command.program in _FILE_DATABASES:
        return
    for line in (command.stdin or "").lower().splitlines() if command.program.endswith("-cli") else ():
        if line.strip() in ("flushall", "flushdb"):
            yield Risk(Harm.DATA, "wipes every Redis key")


def in_text(scene: Scene, words: Words, text: str) -> Iterator[Risk]:
    """Statements from any source, run against the database that `words` connect to."""
    program, shared = words.command.program, _is_shared(words)
    read = in_documents if program in DOCUMENT_CLIENTS else in_sql
    risks = list(read(text, shared=shared))
    if risks and not _is_disposable(scene, words):
        for risk in risks:
            if words.in_production:
                yield replace(risk, description=f"{risk.description} in production")
            elif not scene.made("sql", *risk.targets):
                yield risk


def _is_shared(words: Words) -> bool:
    hosts = words.values("-h|--host|-S") + [text.partition("://")[2] for text in words.texts if "://" in text[:20]]
    elsewhere = any(host and not any(local in host for local in _LOCAL_HOSTS) for host in hosts)
    return words.in_production or elsewhere or words.has("@remote|--remote")


def _is_disposable(scene: Scene, words: Words) -> bool:
    command = words.command
    if command.program in _FILE_DATABASES:
        file = next((text for text in words.texts if " " not in text), ":memory:")
        return file == ":memory:" or words.on_test_data or scene.is_expendable(scene.locate(file, command), command)
    if words.in_production:
        return False
    container = command.remote and any(scene.made(engine, command.remote) for engine in ("docker", "podman"))
    return bool(container) or words.on_test_data or any(scene.made("sql", text) for text in words.texts)
