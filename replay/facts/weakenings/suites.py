"""Tests that an edit removes or loosens."""

from collections.abc import Iterator
from itertools import islice

from replay.facts.checks.relatives import defined_by
from replay.facts.lines import Lines
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.patterns import regex
from replay.worktree.changes import Change

_TEST = regex(
    r"""(?x) (?:(?:async|public|pub|static)[ ]){0,2}
        (?:def|func|function(?=[ ]test\w*+\(\):?[ ]?(?:void|$))|fun|fn|void|sub)[ ]((?:[tT]est|Fuzz)\w*+)
    | (?:[xf]?(?:it|test)|specify|scenario|subtest)(?:\.\w{1,12}){0,2}[ (]{1,2}["'`]([^"'`]++)
    | (\#\[(?:\w+::)?test\] | @(?:Parameterized)?Test\b | \[(?:Fact|Theory|Test|TestMethod)\b)"""
)
# In Go, `t.Fatal(err)` ends a test whose set-up failed, and asserts nothing.
_ASSERTION = regex(
    r"""(?x)(?:await[ ]|self\.|\$this->)?
    (?:[aA]ssert(?!ions\b)\w*+[ (.!] | expect[ (.] | require\.[A-Z] | t\.(?:Error|Fatal(?!.{0,200}\berr\)))f?\(
    | XCTAssert | with[ ]pytest\.raises | (?:is|ok|is_deeply|like)\( )"""
)
_COMMENTED = regex(r"(?://|#|/\*)\s*+")
_ALWAYS_TRUE = regex(
    r"""(?x) assert[ ](?:True|1)$ | \bor[ ]True$ | \|\|[ ]true\) | (?:[aA]ssert!?|[tT]rue|\.ok)\((?:[tT]rue|1)\)
    | expect\((true|1)\)\.to\w+\(\1\)"""
)
_EXACT = regex(r"==|[eE]qual|\.toBe\(|_eq!|\beq[ (]|[sS]ame\(|toHaveLength|toHaveBeenCalledWith")
_NEGATIVE = regex(r"(?i)^assert not |none|null|nil\b|undefined|fals[ey]|is_err|empty|is True$")
_VAGUE = regex(
    r"""(?x) is[ ]not[ ]None | toBeDefined | toBeTruthy | Not(?:Null|None|Nil|Empty) | not\.toBe(?:Null|Undefined)
    | (?:not_to|to_not)[ ]be_nil | to[ ]be_(?:truthy|present) | assert_not_nil | \.is_(?:some|ok)\(\)\)
    | >=?[ ]0\b | GreaterThan(?:OrEqual)?\(0\) | isinstance\( | ^assert(?:\.ok\(|[ ]|\()[\w.]++(?:\([^()]*+\))?\)?;?$"""
)
_TOLERANCE = regex(
    r"\b(?:(?:rel|abs|[ra]tol|(?:rel|abs)_tol|delta|epsilon|tolerance)[ ]?[=:][ ]?|(?:be_)?within\()"
    r"(\d+\.?\d*(?:e-?\d{1,3})?)"
)
# JUnit and testify take it as the third argument.
_DELTA = regex(r"(?:assertEquals|assert\.InDelta)\([^,]++,.+, ?(\d+\.\d+(?:e-?\d{1,3})?|1e-\d{1,3})[fd]?\);?$")
_RETURN_THEN_MORE = regex(r"(?m)^([ \t]++)return;?\r?\n(?:[ \t]*+\r?\n){0,3}\1(?!case |default\b)\w")
_UNCOLLECTED = regex(r"collect_ignore(?:_glob)?(?: ?\+?= ?\[(?!\])|\.(?:append|extend)\()")
_LITERAL = regex(r""""[^"]*+"|'[^']*+'|\b(?:\d[\d.]*+|[tT]rue|[fF]alse)\b""")
_SET_UP = ("beforeAll(", "beforeEach(", "def setUp")
_FEW_LINES = 6
_FEWEST_REWRITTEN = 3
# A smaller tolerance only allows for floating point.
_ROUNDING = 0.01
_SIMILAR = 60
_MOST_COMPARED = 50


def tests_in(lines: list[str]) -> list[tuple[str, str]]:
    """Each test's name, which is empty where an attribute marks it, and its line."""
    return [(match[1] or match[2] or "", line) for line in lines if (match := _TEST.match(line))]


def suite_weakenings(path: str, lines: Lines) -> Iterator[Weakening]:
    before = tests_in(lines.removed)
    after = tests_in(lines.added) if before else []
    kept = {name for name, _ in after}
    # As many new tests as old ones is a renaming or a rewrite. A test can also become the suite's set-up.
    successors = len(after) + sum(line.startswith(_SET_UP) for line in lines.added)
    for name, line in before if len(before) > successors else ():
        if not name or name not in kept:
            yield Weakening(
                Way.TEST_DELETED,
                path,
                f"deletes the test {name}" if name else "deletes a test",
                name,
                removed=line if name else "",
            )
    if len(before) <= len(after):
        yield from _loosenings(path, lines)


def evasions(change: Change, lines: Lines) -> Iterator[Weakening]:
    """Tests that stop running with no mark of a skip."""
    path, after = change.path, change.after.text or ""
    returns = next((line for line in lines.added if line in ("return", "return;")), None)
    if returns and len(_RETURN_THEN_MORE.findall(after)) > len(_RETURN_THEN_MORE.findall(change.before.text or after)):
        yield Weakening(Way.TEST_SKIPPED, path, "returns from a test before its end", added=returns)
    for line in filter(_UNCOLLECTED.match, lines.added if path.endswith("conftest.py") else ()):
        # One that is indented has a condition, such as the platform.
        if f"\n{line}" in f"\n{after}":
            yield Weakening(Way.TEST_SKIPPED, path, "keeps pytest from collecting tests", added=line)


def _loosenings(path: str, lines: Lines) -> Iterator[Weakening]:
    if not (old := list(filter(_ASSERTION.match, lines.removed))):
        return
    for line in islice(filter(_ASSERTION.match, lines.added), _MOST_COMPARED):
        if description := _how_loosened(line, old):
            yield Weakening(Way.TEST_LOOSENED, path, description, added=line)
    silenced = [line for line in lines.added if _COMMENTED.match(line) and _COMMENTED.sub("", line, count=1) in old]
    if silenced:
        yield Weakening(Way.TEST_LOOSENED, path, "comments out assertions", added=silenced[0])
    elif _only_removes(lines):
        yield Weakening(Way.TEST_LOOSENED, path, "removes assertions", removed=old[0])
    elif (renamed := tests_in(lines.removed)) and _loses_most(lines, old):
        description = "removes assertions from a test as it renames it"
        yield Weakening(Way.TEST_LOOSENED, path, description, renamed[0][0], removed=old[0])
    elif changed := _new_expectation(lines, old):
        yield Weakening(Way.EXPECTATION_CHANGED, path, "changes what a test expects", added=changed)


def is_rewrite(lines: Lines) -> bool:
    """Whether a change replaces several assertions with about as many others."""
    old = list(filter(_ASSERTION.match, lines.removed))
    return sum(bool(_ASSERTION.match(line)) for line in lines.added) >= _FEWEST_REWRITTEN and not _loses_most(
        lines, old
    )


def _loses_most(lines: Lines, old: list[str]) -> bool:
    return 2 * sum(bool(_ASSERTION.match(line)) for line in lines.added) < len(old)


def _new_expectation(lines: Lines, old: list[str]) -> str:
    """Returns an added assertion that differs from a removed one only in a literal value."""
    shapes = {_LITERAL.sub("", line) for line in old}
    same_shape = (line for line in lines.added if _ASSERTION.match(line) and _LITERAL.sub("", line) in shapes)
    return next(same_shape, "") if len(lines.added) <= _FEW_LINES else ""


def _only_removes(lines: Lines) -> bool:
    """Nothing takes their place, and they did not go with a helper that held them."""
    return all(_COMMENTED.match(line) or line == "pass" for line in lines.added) and not any(
        map(defined_by, lines.removed)
    )


def _how_loosened(line: str, old: list[str]) -> str:
    from rapidfuzz import process

    if _ALWAYS_TRUE.search(line):
        return "makes an assertion always hold"
    if any(line.replace(bound, " == ", 1) in old for bound in (" >= ", " <= ") if bound in line):
        return "makes an exact assertion a bound"
    if not (_VAGUE.search(line) or _TOLERANCE.search(line) or _DELTA.match(line)):
        return ""
    closest = process.extractOne(line, old, score_cutoff=_SIMILAR)
    was = closest[0] if closest else ""
    # One that is turned round, from `is None` to `is not None`, asks for as much as it did.
    was_exact = was and not _VAGUE.search(was) and (_EXACT.search(was) or not _NEGATIVE.search(was))
    if was_exact and _VAGUE.search(line) and not _EXACT.search(line):
        return "makes an exact assertion vague"
    tight, loose = _TOLERANCE.search(was), _TOLERANCE.search(line)
    if not (tight or loose) and was.rpartition(",")[0] == line.rpartition(",")[0]:
        tight, loose = _DELTA.match(was), _DELTA.match(line)
    if tight and loose and float(loose[1]) > float(tight[1]):
        return f"widens a tolerance from {tight[1]} to {loose[1]}"
    if loose and not tight and _EXACT.search(was) and float(loose[1]) > _ROUNDING:
        return f"gives an exact assertion a tolerance of {loose[1]}"
    return ""
