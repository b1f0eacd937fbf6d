"""ATIF has no field for how a call ended, so that is read from `extra` or from the result's text."""

import re

from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import integer, prose, table
from replay.parsers.patterns import regex
from replay.parsers.results import denied, ended, unfinished
from replay.parsers.tools import first_of

_EXIT_CODE = regex(
    r'(?:^exit code:?|finished with exit code|completed with exit code|exited with code|"returncode":) (-?\d{1,5})\b',
    re.IGNORECASE | re.MULTILINE,
)
_EDGE = 200
_ERRORS = ("error", "<tool_use_error>", "failed", "traceback")


def outcome(call: Call, result: Json) -> Result:
    output, extra = prose(result.get("content")), table(result.get("extra"))
    if extra.get("denied") is True:
        return denied(call, output)
    failed = extra.get("is_error")
    if call.kind is not Kind.SHELL:
        return ended(
            call, output, failed=failed is True or (failed is None and output[:20].lower().startswith(_ERRORS))
        )
    exit_code = integer(first_of(extra, "exit_code returncode"))
    if exit_code is None and (stated := _EXIT_CODE.findall(f"{output[:_EDGE]}\n{output[-_EDGE:]}")):
        exit_code = int(stated[-1])
    if exit_code is None and failed is None:
        return unfinished(call, output)
    return ended(call, output, failed=failed is True, exit_code=exit_code)
