"""The user's own `!` commands. Some versions log each as an item, some as a message for the model, and some as both."""

from collections.abc import Iterator

from replay.parsers.agents.codex.outcomes import command_result, execution_result, read_reply
from replay.parsers.events import Event, Json
from replay.parsers.fields import tagged
from replay.parsers.tools import shell_text, user_command


class UserShell:
    def __init__(self) -> None:
        # The last command and how it was logged, while its other copy may still come.
        self._unpaired: tuple[str, str] | None = None

    def from_item(self, item: Json, action_id: str, cwd: str) -> Iterator[Event]:
        command = shell_text(item.get("command")) or ""
        if self._is_news(command, "item"):
            result = execution_result(item)
            result.id = action_id
            yield from (user_command(command, action_id, cwd), result)

    def from_message(self, message: str, action_id: str, cwd: str) -> Iterator[Event]:
        command = tagged(message, "command")
        if self._is_news(command, "message"):
            reply = read_reply(tagged(message, "result"))
            result = command_result(action_id, reply.output, reply.exit_code)
            result.verbatim = False
            yield from (user_command(command, action_id, cwd), result)

    def _is_news(self, command: str, form: str) -> bool:
        earlier, self._unpaired = self._unpaired, (command.strip(), form)
        if earlier and earlier[0] == command.strip() and earlier[1] != form:
            self._unpaired = None
            return False
        return bool(command)
