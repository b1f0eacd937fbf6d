"""Works out what a plain sed script makes of a text: `s`, `d`, `a`, `i` and `c`, with addresses."""

import re
from collections.abc import Callable

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.parsers.shell.programs.substitutions import Flavour, UnsupportedError, compiled, delimited, substitution
from replay.parsers.shell.state import LONGEST_VALUE

_NUMBER = regex(r"\d{1,12}")
_VERB = regex(r"\s*+(!?)\s*+([sdaic])")
_FLAGS = regex(r"[^;\n]*+")
_TEXT = regex(r"[ \t]*+(?:\\\n|\\(?=.))?((?:\\.|[^\\\n])++)", re.S)
_GAP = regex(r"[\s;]*+")
_MOST_WORK = 2_000_000

# A line number, `$`, or a search of the line.
_Address = int | str | Callable[[str], object]


class _Instruction(Struct):
    first: _Address | None
    last: _Address | None
    negated: bool
    verb: str
    text: str = ""
    substitute: Callable[[str], str] = str
    in_range: bool = False

    def selects(self, line: str, number: int, total: int) -> bool:
        if self.first is None:
            return not self.negated
        chosen = self.in_range or _matches(self.first, line, number, total)
        if isinstance(self.last, int):
            chosen = chosen and not (self.in_range and number > self.last)
            self.in_range = chosen and number < self.last
        elif chosen and self.last is not None:
            self.in_range = not (self.in_range and _matches(self.last, line, number, total))
        return chosen != self.negated


def run_sed(script: str, flavour: Flavour, text: str) -> str | None:
    try:
        return _run(_parse(script, flavour), text)
    except (UnsupportedError, UnicodeError):
        return None


def _run(program: list[_Instruction], text: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    if len(lines) * len(program) > _MOST_WORK:
        raise UnsupportedError
    out: list[str] = []
    size = 0
    for number, line in enumerate(lines, 1):
        before, kept, after = _cycle(program, line, number, len(lines))
        # A last line with no ending keeps none, unless something follows it.
        bare = number == len(lines) and not text.endswith("\n") and not after
        out.append(before + ("" if kept is None else kept if bare else f"{kept}\n") + after)
        if (size := size + len(out[-1])) > len(text) + LONGEST_VALUE:
            raise UnsupportedError
    return "".join(out)


def _cycle(program: list[_Instruction], line: str, number: int, total: int) -> tuple[str, str | None, str]:
    before = after = ""
    for instruction in program:
        if not instruction.selects(line, number, total):
            continue
        if instruction.verb == "s":
            line = instruction.substitute(line)
        elif instruction.verb == "a":
            after += instruction.text
        elif instruction.verb == "i":
            before += instruction.text
        else:
            ends = instruction.negated or not instruction.in_range or (instruction.last == "$" and number == total)
            return before + instruction.text * ends, None, after
    return before, line, after


def _matches(address: _Address, line: str, number: int, total: int) -> bool:
    return bool(address(line)) if callable(address) else number == (total if address == "$" else address)


def _parse(script: str, flavour: Flavour) -> list[_Instruction]:
    program, at = [], 0
    while (at := _need(_GAP.match(script, at)).end()) < len(script):
        first, at = _address(script, at, flavour)
        last, at = _address(script, at + 1, flavour) if script[at : at + 1] == "," else (None, at)
        verb = _need(_VERB.match(script, at))
        instruction, at = _Instruction(first, last, bool(verb[1]), verb[2]), verb.end()
        if verb[2] == "s":
            delimiter = script[at : at + 1]
            pattern, at = delimited(script, at + 1, delimiter)
            replacement, at = delimited(script, at, delimiter)
            flags = _need(_FLAGS.match(script, at))
            instruction.substitute, at = substitution(pattern, replacement, flags[0].strip(), flavour), flags.end()
        elif verb[2] != "d":
            text = _need(_TEXT.match(script, at))
            instruction.text, at = re.sub(r"\\(.)", _unescape, text[1], flags=re.S) + "\n", text.end()
        program.append(instruction)
    return program


def _address(script: str, at: int, flavour: Flavour) -> tuple[_Address | None, int]:
    if number := _NUMBER.match(script, at):
        if not int(number[0]):
            raise UnsupportedError
        return int(number[0]), number.end()
    if script[at : at + 1] == "/":
        pattern, at = delimited(script, at + 1, "/")
        return compiled(pattern, flavour).search, at
    return ("$", at + 1) if script[at : at + 1] == "$" else (None, at)


def _unescape(escape: re.Match[str]) -> str:
    return {"n": "\n", "t": "\t"}.get(escape[1], escape[1])


def _need(match: re.Match[str] | None) -> re.Match[str]:
    if not match:
        raise UnsupportedError
    return match
