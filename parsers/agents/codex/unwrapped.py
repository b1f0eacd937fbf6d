"""Rollouts from before September 2025: a bare header, then the model's items with no envelope and no events."""

from replay.parsers.agents.base import Output
from replay.parsers.agents.codex.rollout import Rollout
from replay.parsers.events import Gap, Json
from replay.parsers.fields import between, moment, prose, table, tagged, text
from replay.parsers.sources.document import LIST, DocumentSource
from replay.parsers.sources.snapshots import HEAD, PLACE, TAIL

_HEADER_FIELDS = frozenset({"id", "timestamp", "instructions"})


class Unwrapped(Rollout):
    """Each record is put into the envelope that later versions give it."""

    gaps = frozenset({Gap.EARLIER_CONTENT, Gap.TIMES, Gap.TOKENS})

    @staticmethod
    def recognises(record: Json) -> bool:
        return _is_header(record) or record == {"record_type": "state"}

    def translate(self, record: Json) -> Output:
        if "record_type" in record:
            return () if record["record_type"] == "state" else self.unknown(record["record_type"])
        if "type" not in record and "id" in record:
            return self._wrapped("session_meta", record)
        if record.get("role") == "user":
            return self._from_user(record)
        return self._wrapped("response_item", record)

    def _from_user(self, item: Json) -> Output:
        message = prose(item.get("content"))
        if message.startswith("<environment_context>"):
            cwd = tagged(message, "cwd") or between(message, "Current working directory: ", "\n")
            return self._wrapped("turn_context", {"cwd": cwd, "approval_policy": tagged(message, "approval_policy")})
        if message.startswith("<user_instructions>"):
            return self._wrapped("response_item", item)
        return self._wrapped("event_msg", {"type": "user_message", "message": message})

    def _wrapped(self, kind: str, payload: Json) -> Output:
        return super().translate({"type": kind, "payload": payload})


class WholeRollout(Unwrapped):
    """The first Codex CLI wrote the header and the items as one JSON value."""

    source_type = DocumentSource

    @staticmethod
    def recognises(record: Json) -> bool:
        return record.get(LIST) == "items" and _is_header(table(record.get("session")))

    def time(self, record: Json) -> float | None:
        return moment(table(record.get("session")).get("timestamp"))

    def translate(self, record: Json) -> Output:
        if record[PLACE] == TAIL:
            return ()
        return super().translate(table(record.get("session")) if record[PLACE] == HEAD else record)


def _is_header(record: Json) -> bool:
    return record.keys() >= _HEADER_FIELDS and "type" not in record and bool(text(record["id"]))
