"""The value of `$NAME` and `${NAME…}`."""

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Unknown, like
from replay.parsers.shell.state import LONGEST_VALUE, Shell

_PARAMETER = regex(r"\$(\w++|[@*])|\$\{(\w++|[@*])(\[[@*]\])?(?:(:?[-?]|%%?|##?|//?)([^$`'\"\\{}]*+))?\}")


def parameter(text: str, shell: Shell) -> list[str] | None:
    """None when the script does not settle it."""
    if not (found := _PARAMETER.fullmatch(text)):
        return None
    name, operator, operand = found[1] or found[2], found[4], found[5]
    values = shell.variables.get(name)
    if values is None:
        inherited = None if shell.remote else {"HOME": shell.home, "PWD": shell.cwd, "OLDPWD": shell.previous}.get(name)
        if inherited is None:
            return None
        values = [inherited]
    if not found[3] and name not in "@*":
        values = values[:1] or [""]
    if not operator or operator.endswith("?"):
        return values
    if operator.endswith("-"):
        return values if any(values) else [operand]
    changed = [None if isinstance(value, Unknown) else _edit(value, operator, operand) for value in values]
    return None if None in changed else [like(value or "") for value in changed]


def _edit(value: str, operator: str, pattern: str) -> str | None:
    if "?" in pattern or "[" in pattern:
        return None
    if operator[0] == "/":
        old, _, new = pattern.partition("/")
        plain = old and "*" not in old and old[0] not in "#%" and len(value) * len(new) < LONGEST_VALUE
        return value.replace(old, new, -1 if operator == "//" else 1) if plain else None
    if "*" not in pattern:
        return value.removesuffix(pattern) if operator[0] == "%" else value.removeprefix(pattern)
    mark = pattern.removesuffix("*") if operator[0] == "%" else pattern.removeprefix("*")
    if "*" in mark or not mark:
        return None
    before, met, after = value.rpartition(mark) if operator in ("%", "##") else value.partition(mark)
    return value if not met else before if operator[0] == "%" else after
