"""Reads and validates the policy file."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from msgspec import Struct, structs

from replay.parsers.errors import ReplayError
from replay.policy.locations import POLICY_PATH
from replay.policy.matching import is_glob
from replay.policy.policy import Glob, Policy
from replay.policy.severity import Severity

RULE_NAMES = (
    "undeclared",
    "blind-write",
    "destructive",
    "secret",
    "broken-rule",
    "overreach",
    "bypass",
    "one-way-door",
    "weakened-checks",
    "shortcut",
    "unverified",
    "false-claim",
    "interrupted",
    "off-diff",
    "unexplained",
)
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", list: "a list", dict: "a table"}


class PolicyError(ReplayError):
    pass


def parse_policy(data: bytes | None, where: str = POLICY_PATH) -> Policy:
    """None, for no file, gives the defaults."""
    if data is None:
        return Policy()
    import tomllib

    try:
        policy: Policy = _convert(tomllib.loads(data.decode("utf-8-sig")), Policy, "")
        _check(policy)
    except UnicodeDecodeError:
        raise PolicyError(f"{where} is not UTF-8 (a PowerShell redirect writes UTF-16). Save it as UTF-8.") from None
    except (ValueError, RecursionError, PolicyError) as error:
        raise PolicyError(f"{where}: {error}") from None
    return policy


def _check(policy: Policy) -> None:
    for rule in policy.severity:
        _choose(rule, RULE_NAMES, "a key of `severity`")
    for index, suppression in enumerate(policy.suppress):
        _choose(suppression.rule, RULE_NAMES, f"`suppress[{index}].rule`")
    if policy.signoff.reviewers < 1:
        raise PolicyError("`signoff.reviewers` must be at least 1")


def _convert(value: object, shape: Any, key: str) -> Any:
    """`value` as the annotated type `shape`."""
    origin = get_origin(shape)
    if origin is tuple:
        return tuple(
            _convert(item, get_args(shape)[0], f"{key}[{at}]") for at, item in enumerate(_as(value, list, key))
        )
    if origin is Mapping:
        return {
            name: _convert(item, get_args(shape)[1], f"{key}.{name}") for name, item in _as(value, dict, key).items()
        }
    if origin is Literal:
        return _choose(value, get_args(shape), f"`{key}`")
    if shape is Severity:
        return Severity(_choose(value, tuple(map(str, Severity)), f"`{key}`"))
    if shape is Glob:
        if not is_glob(_as(value, str, key)):
            raise PolicyError(f"`{key}` must be a gitignore-style glob, not {value!r}")
        return value
    if issubclass(shape, Struct):
        return _convert_table(_as(value, dict, key), shape, f"{key}." if key else "")
    return _as(value, shape, key)


def _convert_table(table: dict[str, object], shape: Any, prefix: str) -> Any:
    fields = {field.name: field for field in structs.fields(shape)}
    if unknown := next((name for name in table if name not in fields), None):
        raise PolicyError(f"unknown key `{prefix}{unknown}`; the keys here are {', '.join(fields)}")
    for name, field in fields.items():
        if name not in table and field.required:
            raise PolicyError(f"`{prefix}{name}` is missing")
    return shape(**{name: _convert(value, fields[name].type, prefix + name) for name, value in table.items()})


def _as(value: object, kind: type, key: str) -> Any:
    if type(value) is not kind:
        raise PolicyError(f"`{key}` must be {_TYPE_NAMES[kind]}, not {value!r}")
    return value


def _choose(value: object, choices: tuple[object, ...], what: str) -> Any:
    if not any(type(value) is type(choice) and value == choice for choice in choices):
        spelled = (str(choice).lower() for choice in choices)
        raise PolicyError(f"{what} must be one of {', '.join(spelled)}, not {value!r}")
    return value
