"""The audit record: an in-toto Statement whose file name ends in the digest of its content."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property

from replay.parsers.errors import ReplayError
from replay.parsers.events import Json
from replay.review.remarks import Verdict

STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
VERSION = 1
PREDICATE_PREFIX = "urn:replay-audit:record:v"
SIGNATURE_SUFFIX = ".sig"
_DIGEST_LENGTH = 16
NAME = re.compile(rf"\d{{4}}-\d\d-\d\d-[a-z0-9]{{1,8}}-([0-9a-f]{{{_DIGEST_LENGTH}}})\.json")


class BadRecord(ReplayError):
    pass


@dataclass(frozen=True, eq=False)
class Record:
    name: str
    # With LF line endings: the bytes that are digested and signed.
    data: bytes
    statement: Json
    signature: bytes | None = None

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
    def session_ids(self) -> frozenset[str]:
        return frozenset(session["id"] for session in self.predicate["sessions"])
