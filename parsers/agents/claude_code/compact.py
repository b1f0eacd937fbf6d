"""A session in Entire's compact form, read by turning each record back into Claude Code's own."""

from replay.parsers.agents import compact
from replay.parsers.agents.base import Output
from replay.parsers.agents.claude_code.conversation import Conversation
from replay.parsers.events import Json
from replay.parsers.fields import moment


class Compact(Conversation):
    gaps = compact.GAPS
    # The next message in the user's name is then the skill's body.
    _loads_skill = False

    @staticmethod
    def recognises(record: Json) -> bool:
        return compact.is_compact(record, "claude-code")

    def time(self, record: Json) -> float | None:
        return moment(record.get("ts"))

    def translate(self, record: Json) -> Output:
        yield from self.settle(session_id=self.source.path.stem)
        if record.get("type") == "user":
            yield from () if self._loads_skill else self.end_turn()
            yield from self.user(_native(record, compact.typed_in(record)) | {"isMeta": self._loads_skill}, "")
            self._loads_skill = False
            return
        parts = list(compact.parts_of(record))
        self._loads_skill = any(isinstance(part, compact.CompactCall) and part.name == "Skill" for part in parts)
        yield from self.assistant(_native(record, list(map(_block, parts))), "")
        ended = [part for part in parts if isinstance(part, compact.CompactCall) and part.output is not None]
        yield from self.user(_native(record, list(map(_result, ended))), "") if ended else ()

    def conclude(self) -> Output:
        return [compact.caution()]


def _native(record: Json, content: object) -> Json:
    return {"timestamp": record.get("ts"), "message": {"id": record.get("id"), "content": content}}


def _block(part: str | compact.CompactCall) -> Json:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    return {"type": "tool_use", "id": part.id, "name": part.name, "input": part.arguments}


def _result(call: compact.CompactCall) -> Json:
    return {"type": "tool_result", "tool_use_id": call.id, "content": call.output, "is_error": call.failed}
