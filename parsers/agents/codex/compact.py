"""A session in Entire's compact form. It drops what scripts printed, and most commands run in one."""

from replay.parsers.agents import compact
from replay.parsers.agents.base import Output, Translator
from replay.parsers.agents.codex.calls import Calls
from replay.parsers.agents.codex.dialogue import Dialogue
from replay.parsers.agents.codex.tools import tool_name
from replay.parsers.events import Gap, Json
from replay.parsers.fields import moment
from replay.parsers.results import unfinished
from replay.parsers.sources.base import Source


class Compact(Translator):
    gaps = compact.GAPS | {Gap.OUTPUT, Gap.EXIT_CODES}

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._calls, self._dialogue = Calls(), Dialogue()

    @staticmethod
    def recognises(record: Json) -> bool:
        return compact.is_compact(record, "codex")

    def time(self, record: Json) -> float | None:
        return moment(record.get("ts"))

    def translate(self, record: Json) -> Output:
        yield from self.settle(session_id=self.source.path.stem)
        key = self.key(record)
        if record.get("type") == "user":
            yield from self._dialogue.user(compact.typed_in(record), key)
            return
        for index, part in enumerate(compact.parts_of(record)):
            if isinstance(part, str):
                yield from self._dialogue.agent(part, f"{key}:{index}", is_event=False)
                continue
            call_id = part.id or f"{key}:{index}"
            calls = list(self._calls.issue(tool_name(part.name), part.arguments, call_id))
            yield from calls
            if part.output:
                yield from self._calls.finish(call_id, part.output)
            elif part.output is not None:
                yield from map(unfinished, calls)

    def conclude(self) -> Output:
        return [compact.caution()]
