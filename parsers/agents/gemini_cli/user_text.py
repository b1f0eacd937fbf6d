"""Messages in the user's name, in Gemini CLI and in Qwen Code, its fork."""

import re
from collections.abc import Iterator

from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Attachment, Call, Event, Result, Status
from replay.parsers.fields import tagged
from replay.parsers.file_ops import Read
from replay.parsers.patterns import regex
from replay.parsers.results import ended, unfinished
from replay.parsers.tools import user_command

_REFERENCED = "--- Content from referenced files ---"
_REFERENCES_END = "--- End of content ---"
_REFERENCE = regex(r"^Content from @?(.{1,500}):$", re.MULTILINE)
_RAN = "I ran the following shell command:\n```sh\n"
_PRINTED = "\n```\n\nThis produced the following result:\n```\n"
_ESCAPE = regex(r"\\([\\`])")
_EXIT_LINE = regex(r"Command exited with code (\d{1,5})\.")
_STOPPED = ("Command was cancelled", "Command terminated by signal", "Command moved to background")
# Each puts a message that was typed mid-turn inside orders of the harness's own.
_STEERING = ("User steering update:", "User hints:")
_MID_TURN = "[User message received during tool execution]:"


def is_shell_report(message: str) -> bool:
    """Whether it is the harness's account of the user's `!` command, output included."""
    return message.startswith(_RAN)


def shell_events(message: str, action_id: str, *, escaped: bool) -> Iterator[Event]:
    command, _, output = message.removeprefix(_RAN).removesuffix("\n```").partition(_PRINTED)
    if escaped:
        command, output = _ESCAPE.sub(r"\1", command), _ESCAPE.sub(r"\1", output)
    call = user_command(command, action_id)
    yield call
    yield _shell_result(call, output)


def _shell_result(call: Call, output: str) -> Result:
    if output.startswith(_STOPPED):
        return unfinished(call, output)
    if stated := _EXIT_LINE.match(output):
        return ended(call, output[stated.end() :].lstrip("\n"), exit_code=int(stated[1]))
    return Result(id=call.id, status=Status.OK, output=output, verbatim=False)


def user_words(message: str, as_typed: str = "") -> UserWords:
    """`as_typed` is the line that the user entered, where the log keeps it beside its expansion."""
    words = message.partition(_REFERENCED)[0].strip().removeprefix(_MID_TURN)
    if words.startswith("System: "):
        return UserWords()
    found = unwrap(tagged(words, "user_input") if words.startswith(_STEERING) else words)
    as_typed = as_typed.strip()
    if as_typed.startswith("/") and found.typed and not found.typed.startswith(as_typed):
        return UserWords(as_typed, ((as_typed.split(None, 1)[0], found.typed),))
    return found


def attachments(message: str) -> list[Attachment]:
    """Returns the files that `@` put after the user's words."""
    pieces = _REFERENCE.split(message.partition(_REFERENCED)[2].partition(_REFERENCES_END)[0])
    return [Attachment(op=Read(path), shown=shown) for path, shown in zip(pieces[1::2], pieces[2::2], strict=True)]
