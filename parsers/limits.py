"""How much a log may ask of this machine. Each limit is far above real use."""

import re
from itertools import islice

from replay.parsers.errors import UnusableLog
from replay.parsers.patterns import regex

MIB = 1 << 20
LINE_BYTES = 128 * MIB
# Blank or tiny lines, which compress to nothing and cost as much to read as real ones.
SHORT_LINES = 1_000_000
# Of a log that is one JSON value or one text, and so cannot be read a line at a time.
DOCUMENT_BYTES = 128 * MIB
# A compressed or piped log is unpacked into a temporary file.
UNPACKED_BYTES = 2048 * MIB
# Of an output that the agent saved beside its log.
SIDE_FILE_BYTES = 4 * MIB
# Of a call's arguments, which reports write out again. The JSON decoder has its own limit for whole records.
NESTING = 100
# In one record. Each costs some 30 times its two or three bytes once decoded.
VALUES = 4_000_000
_TOKEN = regex(rb'"(?:[^"\\]++|\\.)*+"?|[,\[{]', re.DOTALL)


class TooDeep(UnusableLog):
    def __init__(self) -> None:
        super().__init__(f"The log has a record nested more than {NESTING} levels deep, which no agent writes.")


def check_nesting(value: object, room: int = NESTING) -> None:
    if not room:
        raise TooDeep
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        if type(child) is dict or type(child) is list:
            check_nesting(child, room - 1)


def check_values(source: bytes) -> None:
    """Before decoding. Punctuation inside strings counts for nothing, but is slower to tell apart."""
    is_crowded = len(source) > VALUES and sum(map(source.count, b",[{")) > VALUES
    if is_crowded and any(islice(_TOKEN.finditer(source), VALUES, None)):
        raise UnusableLog(f"The log has a record of more than {VALUES:,} values, which no agent writes.")
