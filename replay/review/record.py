"""The audit record: an in-toto Statement whose file name ends in the digest of its content."""

import json
import re
from collections.abc import Callable
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from replay.parsers.errors import ReplayError
from replay.parsers.events import Json
from replay.parsers.patterns import regex
from replay.policy.locations import AUDITS_FOLDER
from replay.review.remarks import Verdict
from replay.text.sanitising import escaped_in_json
from replay.worktree.bookkeeping import RECORD_NAME, digest_of, is_intact, with_lf

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
VERSION = 1
PREDICATE_PREFIX = "urn:replay-audit:record:v"
# Each item of these lists takes one line, which keeps a long session readable.
_ONE_LINE_EACH = frozenset({
    "subject", "actions", "messages", "quotes", "reasons", "added", "removed", "notices", "rows",
    "chapters", "interventions", "claims", "checks", "choices", "outside", "replies", "second_opinions",
})  # fmt: skip
_OPENING = regex(rb'\s*\{\s*"_type"\s*:\s*"https://in-toto\.io/Statement/')


class BadRecord(ReplayError):
    pass


class Record(Struct, frozen=True, eq=False, dict=True):
    name: str
    # With LF line endings: the bytes that are digested and signed.
    data: bytes
    statement: Json
    signature: bytes | None = None

    @classmethod
    def of(cls, subjects: list[Json], predicate: Json) -> "Record":
        statement = {
            "_type": STATEMENT_TYPE,
            "predicateType": f"{PREDICATE_PREFIX}{VERSION}",
            "subject": subjects,
            "predicate": predicate,
        }
        # File names and ids are kept exactly, whatever they hold.
        data = escaped_in_json(_indented(statement) + "\n").encode()
        return cls.parse(_name(statement, data), data)

    @classmethod
    def parse(cls, name: str, data: bytes, signature: bytes | None = None) -> "Record":
        """Whoever wrote it, a record that comes back is whole, of a known version and true to the schema."""
        data = with_lf(data)
        try:
            statement = json.loads(data)
            _check_version(name, statement["predicateType"])
        except (ValueError, TypeError, KeyError, RecursionError):
            raise BadRecord(f"{name} is not an audit record, or is cut short.") from None
        if not RECORD_NAME.fullmatch(name):
            raise BadRecord(f"{name} is not the name that this record was written under, which holds its digest.")
        if not is_intact(name, data):
            raise BadRecord(f"{name} was edited after sign-off: it does not match the digest in its name.")
        if problem := _departure_from_schema(statement):
            raise BadRecord(f"{name} is not a valid audit record: {problem}.")
        if name != _name(statement, data):
            raise BadRecord(f"{name} is a renamed copy of {_name(statement, data)}.")
        return cls(name, data, statement, signature and with_lf(signature))

    @property
    def path(self) -> str:
        """From the top of the repository."""
        return f"{AUDITS_FOLDER}/{self.name}"

    @property
    def text(self) -> str:
        return self.data.decode()

    @property
    def predicate(self) -> Json:
        predicate: Json = self.statement["predicate"]
        return predicate

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.predicate["verdict"])

    @property
    def reviewers(self) -> list[str]:
        return list(self.predicate["reviewers"])

    @property
    def time(self) -> str:
        """UTC, in ISO 8601, by the reviewer's clock."""
        return str(self.predicate["time"])

    @property
    def message(self) -> str:
        return str(self.predicate["message"])

    @property
    def scripted(self) -> bool:
        return bool(self.predicate["method"] == "script")

    @property
    def replaces(self) -> list[str]:
        return list(self.predicate["replaces"])

    @cached_property
    def predecessors(self) -> frozenset[str]:
        """The records that were in force when it was written, whether it replaces them or stands beside them."""
        return frozenset([*self.predicate["replaces"], *self.predicate["follows"]])

    @property
    def has_log(self) -> bool:
        """False for a review of the diff alone."""
        return bool(self.predicate["sessions"])

    @property
    def has_log_of_the_change(self) -> bool:
        """Whether a logged action changed a file of the diff."""
        return any(row["is_file"] and row["in_diff"] and row["steps"] for row in self.predicate["ledger"]["rows"])

    @cached_property
    def session_ids(self) -> frozenset[str]:
        return frozenset(session["id"] for session in self.predicate["sessions"])

    @cached_property
    def files(self) -> dict[str, Json]:
        """The annotations of each reviewed file, by path."""
        return {each["name"]: each["annotations"] for each in self.subjects("file")}

    @cached_property
    def steps(self) -> list[Json]:
        """Actions and messages together, in order."""
        return sorted([*self.predicate["actions"], *self.predicate["messages"]], key=lambda step: step["step"])

    def subjects(self, kind: str) -> list[Json]:
        return [each for each in self.statement["subject"] if each["annotations"]["kind"] == kind]


def short_session(session_id: str) -> str:
    """As a record's name has it."""
    return re.sub("[^a-z0-9]", "", session_id.lower())[:8] or "session"


def _name(statement: Json, data: bytes) -> str:
    predicate = statement["predicate"]
    session = short_session(predicate["sessions"][0]["id"]) if predicate["sessions"] else "nolog"
    return f"{predicate['time'][:10]}-{session}-{digest_of(data)}.json"


def _check_version(name: str, predicate_type: object) -> None:
    version = str(predicate_type).removeprefix(PREDICATE_PREFIX)
    if version.isdecimal() and int(version) > VERSION:
        raise BadRecord(f"{name} is in record format {version}, and this replay reads {VERSION}. Upgrade replay.")


def _departure_from_schema(statement: Json) -> str | None:
    try:
        _validator()(statement)
    except ValueError as error:
        return str(error).removeprefix("data.")
    numbers = sorted(step["step"] for kind in ("actions", "messages") for step in statement["predicate"][kind])
    return None if numbers == list(range(1, len(numbers) + 1)) else "its steps are not numbered from 1 without gaps"


@cache
def _validator() -> Callable[[Json], object]:
    import fastjsonschema

    schema = json.loads((files("replay") / "schemas" / "record.schema.json").read_bytes())
    validate: Callable[[Json], object] = fastjsonschema.compile(schema, use_default=False)
    return validate


def _indented(value: object, key: str = "", margin: str = "") -> str:
    inner = margin + "  "
    if isinstance(value, dict) and value:
        lines = [f"{_flat(name)}: {_indented(item, name, inner)}" for name, item in value.items()]
        opening, closing = "{}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        lines = [_flat(item) if key in _ONE_LINE_EACH else _indented(item, "", inner) for item in value]
        opening, closing = "[]"
    else:
        return _flat(value)
    return f"{opening}\n{inner}" + f",\n{inner}".join(lines) + f"\n{margin}{closing}"


_flat = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def is_record(name: str | Path) -> bool:
    """Whether a LOG argument is meant as a record, be it a valid one or not."""
    path = Path(name)
    if RECORD_NAME.fullmatch(path.name):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _OPENING.match(file.read(256)) is not None
