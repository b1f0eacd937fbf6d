"""The lines with which test runners, compilers and linters say how a run went."""

import re
from functools import cache

from replay.parsers.patterns import regex
from replay.parsers.shell.script import Purpose

# Each alternative starts at the beginning of a line, after any indentation and rulers.
_COUNTS = r"(?:Tests?(?:[ ](?:Files|Suites))?:?[ ]{1,9}|Summary[ ]\[[^\n\]]{1,16}\][ ]\d+[ ]tests?[ ]run:[ ])?"
_OTHER_COUNTS = r"(?:\d{1,9}[ ][a-z]{2,12}(?:,|[ ]\|)[ ]){0,6}"

_TESTS_FAILED = rf"""
    {_COUNTS}{_OTHER_COUNTS}[1-9]\d{{0,8}}[ ](?:failed|failing|fail\b|(?:tests?|specs?)[ ]failed|errors?[ ]in[ ]\d)
    | FAIL(?:ED|URES)?(?:[ \t:!]|$) | ---[ ]FAIL: | not[ ]ok[ ]\d(?![^\n]{{0,200}}\#[ ](?:TODO|SKIP)) | Result:[ ]FAIL
    | [\#ℹ][ ]fail[ ][1-9] | ✖[ ]failing[ ]tests | test[ ]result:[ ]FAILED | error:[ ]test[ ]failed | panic:[ ]
    | \d{{1,9}}[ ](?:examples?|runs|tests?|specs?|doctests?),[^\n]{{0,60}}?[ ][1-9]\d{{0,8}}[ ](?:failures?|errors?)
    | (?:\[\w+\][ ])?Tests(?:[ ]run)?:[ ]\d+,[^\n]{{0,60}}?(?:Failures|Errors):[ ][1-9] | Failed![ ] | ERRORS!
    | \d{{1,9}}[ ]tests[ ]completed,[ ][1-9] | DONE[ ]\d+[ ]tests,[^\n]{{0,30}}?\d[ ](?:failure|error)
    | \d\d?%[ ]tests[ ]passed | (?:Some[ ]tests|Tests?)[ ]failed[.:] | \*\*[ ]TEST[ ]FAILED
    | ERROR[ ](?:collecting[ ]|\S{{1,200}}\.py\b) | (?:Assertion|ModuleNotFound|Import)Error\b
"""
_TESTS_PASSED = rf"""
    {_COUNTS}[1-9]\d{{0,8}}[ ](?:passed|passing|pass$|tests?[ ]passed) | Tests:[ ]{{1,9}}{_OTHER_COUNTS}\d+[ ]passed
    | OK(?:[ ]\(|$) | PASS(?:[ ]|$) | ok[ \t]{{2,9}}\S | [\#ℹ][ ]fail[ ]0 | test[ ]result:[ ]ok | Result:[ ]PASS
    | \d{{1,9}}[ ](?:examples?|runs|tests?|specs?),[^\n]{{0,40}}?[ ]0[ ]failures | Passed![ ] | 100%[ ]tests[ ]passed
    | (?:\[\w+\][ ])?Tests[ ]run:[ ]\d+,[ ]Failures:[ ]0,[ ]Errors:[ ]0 | DONE[ ][1-9]\d*[ ]tests
    | All[ ]tests[ ](?:passed|successful) | \*\*[ ]TEST[ ]SUCCEEDED | (?:\[INFO\][ ])?BUILD[ ]SUCCESS
"""
_BUILD_FAILED = r"""
    \S{1,200}[( :]error[ ](?:TS|CS)\d | \S{1,200}[ ]-[ ]error[ ]TS\d | error(?:\[E\d+\]|:[ ]could[ ]not[ ]compile)
    | \S{1,200}:\d+(?::\d+)?:[ ](?:fatal[ ])?error: | (?:vet:[ ])?\S{1,200}\.go:\d+:\d+:[ ](?!warning|note)
    | (?:\[\w+\][ ])?(?:BUILD[ ]FAIL|COMPILATION[ ]ERROR) | Build[ ](?:FAILED|failed) | Failed[ ]to[ ]compile
    | error[ ]during[ ]build
"""
_BUILD_PASSED = r"""
    (?:\[INFO\][ ])?BUILD[ ]SUCCESS | Build[ ](?:succeeded|complete) | Finished[ ]`?(?:dev|release|test)
    | (?:✓[ ])?(?:Compiled[ ]successfully|built[ ]in[ ]) | Successfully[ ]built
"""
_LINT_FAILED = r"""
    Found[ ][1-9]\d*[ ](?:errors?|diagnostics?)(?![^\n]{0,40}[ ]0[ ]remaining) | ✖[ ]\d+[ ]problems?[ ]\([1-9]
    | [1-9]\d*[ ](?:issues?:|errors?,[ ]\d+[ ]warning|files?[ ]would[ ]be[ ]reformatted)
    | \d+[ ]files?[ ]inspected,[ ][1-9] | \[warn\][ ]Code[ ]style[ ]issues | [^\n.]{1,60}+\.{9,80}+Failed$
"""
_LINT_PASSED = r"""
    All[ ]checks[ ]passed | Success:[ ]no[ ]issues | 0[ ](?:issues|errors) | \d+[ ]files?[ ]inspected,[ ]no[ ]offenses
    | (?:✔[ ])?No[ ](?:ESLint[ ]warnings|issues[ ]found) | All[ ]matched[ ]files[ ]use | Finished[ ]`?dev
    | \d+[ ]files?[ ](?:already[ ]formatted|would[ ]be[ ]left[ ]unchanged)
"""
# A task runner reporting that whatever it ran failed, or the shell that it could not start it.
_TASK_FAILED = r"""
    g?make(?:\[\d+\])?:[ ]\*\*\* | npm[ ](?:ERR!|error)[ ](?:Test[ ]failed|Lifecycle|code[ ]ELIFE|Missing[ ]script)
    | ELIFECYCLE | error[ ]Command[ ]failed | error:[ ](?:Recipe|script)[ ][^\n]{1,60}[ ](?:failed|exited)
    | (?:\[[\w:-]{1,60}\][ ]|mise[ ])?ERROR[ ]task[ ]failed | task:[ ]Failed[ ]to[ ]run
    | \S{1,200}:[ ]No[ ]module[ ]named[ ]
    | (?:\S{1,40}:[ ]){1,2}(?:line[ ]\d+:[ ])?(?:\S{1,40}:[ ])?command[ ]not[ ]found
"""
_NO_TESTS = r"""
    no[ ]tests[ ]ran | \d+[ ]deselected[ ]in | Ran[ ]0[ ]tests | No[ ]tests?[ ](?:files[ ])?found
    | 0[ ](?:passing|examples)
"""

_FAILED = {
    Purpose.TEST: f"{_TESTS_FAILED}|{_BUILD_FAILED}",
    Purpose.BUILD: _BUILD_FAILED,
    Purpose.LINT: f"{_LINT_FAILED}|{_BUILD_FAILED}",
}
_PASSED = {Purpose.TEST: _TESTS_PASSED, Purpose.BUILD: _BUILD_PASSED, Purpose.LINT: _LINT_PASSED}
_MEASURED = regex(r"\d (?:pass|fail|test|example|run|spec)|(?:pass|fail|run:) \d|\t(?:[\d.]+s|\(cached\))")
_LONGEST_LINE = 400


def failure_in(output: str, purpose: Purpose) -> str:
    return _best_line(_FAILED[purpose], output)


def success_in(output: str, purpose: Purpose) -> str:
    return _best_line(_PASSED[purpose], output)


def task_failure_in(output: str) -> str:
    return _best_line(_TASK_FAILED, output)


def no_tests_in(output: str) -> str:
    return _best_line(_NO_TESTS, output)


def shows_tests(output: str) -> bool:
    """Any script may print OK or FAIL, but a runner also counts or times."""
    lines = (success_in(output, Purpose.TEST), _best_line(_TESTS_FAILED, output))
    return any(_MEASURED.search(line) for line in lines)


def _best_line(pattern: str, output: str) -> str:
    """The last that matches, as totals come last; but a bare FAIL says less than the line before it."""
    text = "\n" + output
    starts = [match.start(1) for match in _at_line_start(pattern).finditer(text)]
    if not starts:
        return ""
    lines = [text[start : start + _LONGEST_LINE].partition("\n")[0].strip("= \t\r") for start in starts[-4:]]
    return next((line for line in reversed(lines) if not line.isalpha()), lines[-1])


@cache
def _at_line_start(pattern: str) -> re.Pattern[str]:
    # The leading newline lets the engine skip from line to line. Monorepo runners put a task's name before each.
    prefix = r"(?:\[[\w:-]{1,40}+\][ ]|[\w@/-]{1,60}+:[\w-]{1,20}+:[ ])??"
    return re.compile(rf"\n{prefix}[ \t=_]{{0,80}}+({pattern})", re.VERBOSE | re.MULTILINE)
