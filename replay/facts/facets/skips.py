"""Tests that an edit switches off, or on again."""

import re

from replay.facts.facets.facet import Entries, Entry, Facet, FacetKind
from replay.facts.facets.sides import may_hold, sides_of
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.roles import Role, role_of

_HINTS = Literals(
    names("""skip xfail expectedfailure xit xtest xdescribe xcontext xspecify ignore disabled enabled pending .only fit(
    fdescribe .todo .fixme marktestincomplete"""),
    ignore_case=True,
)
# Written on or above the test.
_ON = regex(
    r"""(?:@|pytestmark\ =\ )(?:pytest\.)?(?:mark\.|unittest\.)?(?:skip(?:[Ii]f|Unless)?|xfail|expectedFailure)\b
    | (?:it|test|describe|context|suite)(?:\.\w{1,12})?\.(?:skip|skipIf|todo|fixme|only)[(.]
    | (?:x(?:it|test|describe|context|specify)|f(?:it|describe))[ (]{1,2}["'`A-Z]
    | (?:it|describe|context)\ .{0,200}?,\ (?::skip|skip:\ )
    | (?:it|test)\(.{0,200}?\{\ ?skip:
    | \#\[ignore\b | @(?:Disabled|Ignore)\w*+ | @Test\(.{0,80}?enabled\ ?=\ ?false | @tag\ :skip
    | \[(?:Ignore\b|(?:Fact|Theory)\(Skip)""",
    re.VERBOSE,
)
# Written in its body.
_WITHIN = regex(
    r"""(?:[tb]\.Skip(?:f|Now)?|pytest\.(?:skip|xfail)|self\.skipTest|this\.skip|t\.skip|Assert\.Ignore
        |(?:\$this->|self::)markTest(?:Skipped|Incomplete))\(
    | raise\ (?:unittest\.)?SkipTest | (?:skip|pending)(?:$|[ (]{1,2}["']) | plan[ (]skip_all""",
    re.VERBOSE,
)
_NAME = regex(
    r"""(?:(?:async|public|pub|static)\ ){0,3}(?:def|func|function|fun|fn|void|Task|class)\ (\w++)
    | [xf]?(?:it|test|describe|context|suite|specify|subtest)(?:\.\w{1,12}){0,2}[ (]{1,2}["'`]([^"'`]++)""",
    re.VERBOSE,
)
# A test that runs where it can, as with `if testing.Short() { t.Skip() }`, has not been switched off.
_GUARD = regex(r"(?:\} else |el)?(?:if|unless|except|catch)\b(?! \(?[Tt]rue\b)")
_REACH = 40


def skip_facets(change: Change) -> list[Facet]:
    if change.deleted or not (role_of(change.path) is Role.TEST or change.path.endswith(".rs")):
        return []
    before, after = sides_of(change) if may_hold(change, _HINTS) else ("", "")
    old, new = _skips(before), _skips(after)
    facets = [
        Facet(entry.kind, change.path, entry.name, None, entry.value, f"{_verb(entry)} {entry.noun}")
        for key, entry in new.items()
        if key not in old
    ]
    return facets + [
        Facet(entry.kind, change.path, entry.name, entry.value, None, f"stops skipping {entry.noun}")
        for key, entry in old.items()
        if key not in new and entry.name in after
    ]


def _verb(entry: Entry) -> str:
    return "runs only" if ".only" in entry.value or entry.value.startswith("f") else "skips"


def _skips(text: str) -> Entries:
    if not (hints := _HINTS.find(text)):
        return {}
    lines = [line.strip()[:400] for line in text.split("\n")]
    entries: Entries = {}
    at = counted = 0
    for offset in sorted(offset for _, offset in hints):
        at, counted = at + text.count("\n", counted, offset), offset
        if _ON.match(lines[at]):
            around = [] if lines[at].startswith("pytestmark") else lines[at : at + 8]
        elif _WITHIN.match(lines[at]) and not (at and _GUARD.match(lines[at - 1])):
            around = lines[max(0, at - _REACH) : at][::-1]
        else:
            continue
        name = next((found[1] or found[2] for line in around if (found := _NAME.match(line))), "")
        noun = f"the test {name}" if name else "a test"
        entries[name or lines[at],] = Entry(FacetKind.SKIPPED_TEST, noun, name, lines[at])
    return entries
