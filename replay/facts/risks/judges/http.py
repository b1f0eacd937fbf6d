"""Requests that delete something: by their method, their path, or a query in their body."""

from collections.abc import Iterator
from urllib.parse import unquote_plus

from replay.facts.hosts import is_loopback
from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.statements import in_graphql, in_sql
from replay.facts.risks.vocabulary import WEAK_VERBS, destroying_verb, harm_to
from replay.facts.risks.words import Words, tokens
from replay.parsers.patterns import regex
from replay.policy.severity import Confidence, Severity

CLIENTS = frozenset({"curl", "wget", "http", "https", "xh", "xhs", "curlie", "httpie", "grpcurl"})
# Subcommands by which other programs send a request of the user's own making.
SUBCOMMANDS = frozenset({"api", "rest", "curl"})
_METHOD_FLAGS = "-X|--request|--method|-m|-Method|-method"
_BODY_FLAGS = "-d|--data|--data-raw|--data-binary|--data-urlencode|--json|--post-data|--body|-f|-F|--raw-field|-Body"
_URL = regex(r"https?://[\w.:-]{1,260}")
_CLUSTERED_METHOD = regex(r"-[a-zA-Z]{0,6}X(\w{0,8})")
# Where data stores listen: on these, a local DELETE is no mere try of the project's own API.
_STORE_PORTS = (":9200", ":5984", ":6333", ":7700", ":8086", ":8108", ":8123", ":8500", ":8983", ":2379", ":15672")


def judge(context: CommandContext, words: Words) -> Iterator[Risk]:
    bodies = [
        *words.values(_BODY_FLAGS),
        *(text for text in words.texts if "mutation" in text),
        words.command.stdin or "",
    ]
    address = _address(words)
    if "://" not in address and (given := _URL.findall(context.text)) and all(map(is_loopback, given)):
        # The address is in a variable, and the only ones that the script gives are this machine's.
        address = f"{given[0]}/{address.partition('/')[2]}"
    yield from in_request(
        _method(words, has_body=any(bodies) or words.has(_BODY_FLAGS)), address, list(dict.fromkeys(bodies))
    )


def in_request(method: str, address: str, bodies: list[str]) -> Iterator[Risk]:
    location, _, query = address.partition("?")
    path = location.partition("://")[2].partition("/")[2] if "://" in location else location
    last = path.rstrip("/").rpartition("/")[2]
    said = tokens(path)
    if method == "DELETE":
        own_api = is_loopback(address) and not any(port in address for port in _STORE_PORTS)
        trivial = not {"cache", "caches", "reactions", "labels", "scroll", "session", "assignees"}.isdisjoint(said)
        if not (own_api and any(map(str.isdigit, last))) and not trivial:
            severity = Severity.LOW if own_api else Severity.HIGH
            yield Risk(harm_to(said) or Harm.DATA, f"deletes {location or 'a resource'} over HTTP", (last,), severity)
    elif method != "GET" and _is_destroying(last, said, local=is_loopback(address)):
        yield Risk(harm_to(said) or Harm.DATA, f"deletes through {location}", (last,), confidence=Confidence.MEDIUM)
    for body in (*bodies, unquote_plus(query.partition("query=")[2])):
        yield from in_graphql(body)
        yield from in_sql(body.removeprefix("q=").removeprefix("query="), shared=not is_loopback(address))


def _is_destroying(last: str, path: list[str], *, local: bool) -> bool:
    """`/databases/9/reset` is, and `/users/9/password/reset` is not."""
    on_data = harm_to(path) in (Harm.DATA, Harm.BACKUPS)
    if local and not on_data:
        return False
    return destroying_verb(tokens(last), weak=True) is not None or (on_data and last in WEAK_VERBS)


def _method(words: Words, *, has_body: bool) -> str:
    stated = words.values(_METHOD_FLAGS) + words.texts[:1]
    for flag in words.flags:
        if clustered := _CLUSTERED_METHOD.fullmatch(flag):
            stated += [clustered[1], *words.values(flag)]
    methods = (word.upper() for word in stated if word.upper() in ("DELETE", "POST", "PUT", "PATCH", "GET"))
    return next(methods, "POST" if has_body or words.command.program == "grpcurl" else "GET")


def _address(words: Words) -> str:
    candidates = [text for text in words.without_values_of(f"{_BODY_FLAGS}|-H|--header|-o|-u|-w") if " " not in text]
    if words.command.program == "grpcurl":
        return "/".join(candidates[-2:])
    likely = [text for text in candidates if "://" in text] or [
        text for text in candidates if "/" in text or "$" in text
    ]
    return next(iter(likely), "")
