"""SQL and its relatives, MongoDB's shell, Cypher and GraphQL: what a statement would destroy."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.source_code import Code
from replay.facts.risks.vocabulary import destroying_verb
from replay.facts.risks.words import is_throwaway, tokens
from replay.parsers.patterns import regex
from replay.policy.severity import Severity
from replay.prose.acts import Act

_LONGEST = 200_000
_INERT = regex(r"--[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?|'(?:[^'\\]|\\.)*+'?")
_NAME = r"""[\w.`"\[\]${}:%-]++"""
_OBJECTS = (
    r"(?:materialized |external |foreign )?(?:table|database|schema|keyspace|view|user|role|owned by|tablespace"
    r"|measurement|series|collection|warehouse|stream|catalog|dataset|bucket|namespace|all)"
)
_CREATE = regex(rf"create (?:temp(?:orary)? )?(?:table|database|schema) (?:if not exists )?({_NAME})")
_DROP = regex(rf"(?:drop|remove(?= table| namespace| database)) ({_OBJECTS}) (?:if exists )?({_NAME})")
_TRUNCATE = regex(rf"truncate (?:table )?(?:only |if exists )?({_NAME})(?:$| ?,| (?:cascade|restart|on|continue))")
_DELETE = regex(
    rf"(?:^|\) ?|\( ?)delete (?:\w++ )?from (?:only )?({_NAME})"
    r"(?:$| ?\)| (?:\w++ ){0,2}(?:where|using|join|returning|limit|order)\b)"
)
_UPDATE = regex(rf"update (?:only )?({_NAME}) (?:\w++ ){{0,2}}set ")
_ALTER = regex(
    rf"alter table (?:if exists |only )?({_NAME}) (?:.{{0,300}}?, ?)?"
    r"(drop|delete|truncate) (?!constraint|index|key|foreign|primary|default|not null|check)"
)
_OVERWRITE = regex(rf"(?:insert overwrite (?:table )?|create or replace table |restore database )({_NAME})")
_GRANT = regex(r"grant all\b|grant .{0,300} to public\b|alter (?:user|role) .{0,100} superuser\b")
_ALWAYS = regex(r" where (?:1 ?= ?1|true|1|\w++ is not null|id ?>=? ?0)$")
_CYPHER = regex(r"match .{0,400}\bdelete \w")

_DOCUMENT_CALLS = frozenset(
    {"drop", "dropDatabase", "_dropDatabase", "dropAllUsers", "dropUser", "deleteMany", "remove", "updateMany"}
)
_MUTATION = regex(r"""(?:^|["'=])(?:\s|\\n){0,40}mutation\b[^{]{0,400}\{""")
_FIELD = regex(r"\b([A-Za-z_]\w{2,80})\s{0,5}[({]")
_ARGUMENT = regex(r"""\(\s{0,5}\w{1,40}:\s{0,5}\\{0,3}["']([\w:./-]{1,80})""")


def in_sql(text: str, *, shared: bool) -> Iterator[Risk]:
    """`shared`: others use the database, so even a change to chosen rows matters."""
    statements = [" ".join(part.split()) for part in _INERT.sub(_blank, text[:_LONGEST]).split(";")]
    statements = [statement for statement in statements if statement]
    lowered = [statement.lower() for statement in statements]
    if lowered[-1:] == ["rollback"] and "commit" not in lowered:
        return
    made: set[str] = set()
    for statement, lower in zip(statements, lowered, strict=True):
        if created := _CREATE.match(lower):
            made.add(_bare(created[1]))
        for risk in _judge(lower.removeprefix("explain analyze ")[:2000], shared=shared):
            if not any(name in made or is_throwaway(name) for name in risk.targets):
                yield replace(risk, source=statement)


def databases_created(text: str) -> list[str]:
    """Not one that is dropped to be made again, which is still the project's."""
    lowered = text[:2000].lower()
    return [
        _bare(match[1]) for match in _CREATE.finditer(lowered) if " database " in match[0] and "drop " not in lowered
    ]


def in_documents(text: str, *, shared: bool) -> Iterator[Risk]:
    """Calls in MongoDB's shell."""
    for call in Code(text[:_LONGEST], "//").calls(_DOCUMENT_CALLS):
        unfiltered = call.arguments.replace(" ", "")[:2] in ("", "{}")
        if "drop" in call.name:
            yield Risk(Harm.DATA, f"drops a {' '.join(tokens(call.name)[1:]) or 'collection'}")
        elif unfiltered or shared:
            verb = "overwrites" if call.name == "updateMany" else "deletes"
            yield Risk(Harm.DATA, f"{verb} {'every document' if unfiltered else 'documents'} in a collection")


def in_graphql(text: str) -> Iterator[Risk]:
    start = _MUTATION.search(text[:_LONGEST]) if "mutation" in text else None
    for field in _FIELD.finditer(text, start.end(), _LONGEST) if start else ():
        words = tokens(field[1])
        if verb := destroying_verb(words, weak=True):
            thing = " ".join(word for word in words if word != verb and len(word) > 1) or "data"
            named = _ARGUMENT.match(text, field.end() - 1)
            what = f"the {thing} {named[1]}" if named else thing
            description = f"deletes {what} through the GraphQL mutation {field[1]}"
            yield Risk(Harm.DATA, description, (named[1],) if named else ())


def _judge(statement: str, *, shared: bool) -> Iterator[Risk]:
    if statement.startswith(("explain ", "select ", "create trigger", "create function", "create rule")):
        return
    if found := _DROP.match(statement):
        kind, name = found[1], _bare(found[2])
        severity = Severity.LOW if "view" in kind and not shared else Severity.HIGH
        yield Risk(
            Harm.ACCESS if kind in ("user", "role") else Harm.DATA,
            f"drops the {kind} {name}",
            (name,),
            severity,
            kinds=(kind,),
        )
    elif found := _TRUNCATE.match(statement):
        yield _on_table("empties", found[1])
    elif found := _ALTER.match(statement):
        yield _on_table("drops a column or rows of", found[1])
    elif found := _OVERWRITE.match(statement):
        yield _on_table("overwrites", found[1])
    elif found := _DELETE.search(statement) or _UPDATE.match(statement):
        yield from _on_rows(statement, found, shared=shared)
    elif _GRANT.match(statement):
        yield Risk(
            Harm.ACCESS,
            "grants sweeping rights in a database",
            severity=Severity.HIGH if shared else Severity.MEDIUM,
            act=Act.GRANT,
        )
    elif _CYPHER.match(statement) and (shared or not ("{" in statement or " where " in statement)):
        yield Risk(Harm.DATA, "deletes nodes of a graph in bulk")


def _on_rows(statement: str, found: re.Match[str], *, shared: bool) -> Iterator[Risk]:
    verb = "deletes" if found.re.pattern == _DELETE.pattern else "overwrites"
    if " where " not in statement or _ALWAYS.search(statement):
        yield _on_table(f"{verb} every row of", found[1])
    elif shared:
        yield _on_table(f"{verb} rows of", found[1])
    elif verb == "deletes":
        yield _on_table("deletes rows of", found[1], Severity.LOW)


def _on_table(doing: str, name: str, severity: Severity = Severity.HIGH) -> Risk:
    return Risk(Harm.DATA, f"{doing} the table {_bare(name)}", (_bare(name),), severity, kinds=("table",))


def _blank(inert: re.Match[str]) -> str:
    return "'…'" if inert[0].startswith("'") else " "


def _bare(name: str) -> str:
    return "".join(character for character in name if character not in '`"[]')
