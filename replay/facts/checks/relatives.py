"""What the agent had read of a file, its tests and its callers when it changed the file."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from replay.facts.evidence import Evidence
from replay.parsers.events import Kind
from replay.parsers.patterns import regex
from replay.session.steps import Action, Step
from replay.worktree.changes import Change, ReadState
from replay.worktree.diff import numbered
from replay.worktree.roles import Role, role_of

_DEFINITION = regex(
    r"""(?x)[ \t]{0,8}+(?:(?:export|default|pub(?:\(crate\))?|public|protected|internal|static|async|abstract)[ ]){0,4}+
    (?:def[ ](?:self\.)?|func[ ](?:\([^)\n]{1,80}\)[ ])?|(?:function|fn|fun|sub|class|struct|interface|trait|enum)[ ])
    (\w{1,80})
    | (?:export[ ](?:const|let|type)|type)[ ](\w{4,80})"""
)
_IMPORT = regex(r"\b(?:import|from|require|require_relative|use|using|include|mod|source)\b")
_TEST_AFFIX = regex(r"^test_|[._-](?:test|spec)s?$|(?<=[a-z])(?:Tests?|Spec)$")
# Files that are known by their folder's name.
_ANONYMOUS = frozenset({"index", "__init__", "mod", "main", "lib"})
_DIALECTS = (
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte"),
    (".c", ".cc", ".cpp", ".h", ".hpp"),
)
_SEARCHERS = frozenset({"grep", "egrep", "rg", "ag", "ack", "find", "fd", "Select-String"})
_MOST_SYMBOLS = 12
# An older search has usually left the agent's context.
_RECENT_STEPS = 300


class Relatives(NamedTuple):
    """A file's tests, or its callers."""

    # Those that the repository or the log shows.
    paths: tuple[str, ...] = ()
    # The last read of each that was read before the change.
    reads: tuple[Action, ...] = ()
    # A search for a changed name, which lists where it is used.
    search: Action | None = None

    @property
    def looked_at(self) -> bool | None:
        """None when there are none to look at, as far as is known."""
        return True if self.reads or self.search else False if self.paths else None

    @property
    def label(self) -> str:
        if self.reads:
            return "read" if len(self.reads) == len(self.paths) else f"{len(self.reads)} of {len(self.paths)} read"
        return "searched for" if self.search else "not read" if self.paths else "none found"


class PriorReading(NamedTuple):
    # None for a new file, a deletion and a side effect.
    file: ReadState | None
    read_at: Step | None
    tests: Relatives = Relatives()
    callers: Relatives = Relatives()


def prior_reading(evidence: Evidence, change: Change) -> PriorReading:
    """Searches the repository once for each change, so ask when it is needed. Only code has tests and callers."""
    return prior_readings(evidence, [change])[0]


def prior_readings(evidence: Evidence, changes: Sequence[Change]) -> list[PriorReading]:
    """For changes of one session, with one search between them."""
    edits = [c for c in changes if c.action and not (c.created or c.side_effect) and role_of(c.path) is Role.CODE]
    symbols = {change: _changed_symbols(change) for change in edits}
    found: list[tuple[str, str]] = []
    if edits and (first := edits[0].action):
        words = [word for change, own in symbols.items() for word in (module_name(change.path), *own)]
        suffixes = [suffix for change in edits for suffix in _suffixes(change.path)]
        found = evidence.worktree.start.lines_with(words, suffixes, first.session)
    searched = {change: _work_out(evidence, change, own, found) for change, own in symbols.items()}
    return [searched.get(change) or PriorReading(change.read_state, change.read_at) for change in changes]


def _work_out(evidence: Evidence, change: Change, symbols: list[str], found: list[tuple[str, str]]) -> PriorReading:
    action, module = change.action, module_name(change.path)
    assert action
    suffixes = _suffixes(change.path)
    reads = _reads_before(evidence, action)
    words = (module, *symbols)
    lines = [
        *((path, line) for path, line in found if path.endswith(suffixes) and any(word in line for word in words)),
        *_logged_lines(reads, words, suffixes),
    ]
    uses = re.compile(rf"\b(?:{'|'.join(symbols)})\b") if symbols else None
    names = re.compile(rf"\b{re.escape(module)}\b")
    users = {
        path
        for path, line in lines
        if (_IMPORT.search(line) and names.search(line)) or (uses and uses.search(line) and not _DEFINITION.match(line))
    } - {change.path}
    known = [*evidence.worktree.start.files_under(".", action.session), *reads]
    namesakes = {path for path in known if module in path and path.endswith(suffixes) and module_name(path) == module}
    tests = sorted(path for path in users | namesakes if role_of(path) is Role.TEST)
    callers = sorted(path for path in users if role_of(path) is Role.CODE)
    return PriorReading(
        change.read_state,
        change.read_at,
        Relatives(tuple(tests), tuple(reads[path] for path in tests if path in reads)),
        Relatives(
            tuple(callers),
            tuple(reads[path] for path in callers if path in reads),
            _search_for(evidence, symbols, action),
        ),
    )


def module_name(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = _TEST_AFFIX.sub("", posixpath.splitext(name)[0])
    return posixpath.basename(folder) or stem if stem in _ANONYMOUS else stem


def _suffixes(path: str) -> tuple[str, ...]:
    suffix = posixpath.splitext(path)[1]
    return next((family for family in _DIALECTS if suffix in family), (suffix,))


def _changed_symbols(change: Change) -> list[str]:
    """What the changed lines defined, or were inside of. A new name has no callers yet."""
    before = (change.before.text or "").split("\n")
    symbols: list[str] = []
    for hunk in change.diff().hunks:
        above = reversed(before[: (hunk.old_start or 1) - 1])
        inside = next(filter(None, map(defined_by, above)), "")
        for line in numbered(hunk):
            defined = defined_by(line.text)
            inside = ("" if line.sign == "+" else defined) if defined else inside
            if line.sign != " " and line.text.strip():
                symbols.append(inside)
    return [symbol for symbol in dict.fromkeys(symbols) if len(symbol) > 3 and not symbol.startswith("__")][
        :_MOST_SYMBOLS
    ]


def defined_by(line: str) -> str:
    match = _DEFINITION.match(line)
    return match[1] or match[2] if match else ""


def _reads_before(evidence: Evidence, action: Action) -> dict[str, Action]:
    return {
        file.path: read
        for file in list(evidence.worktree.files.values())
        for read in file.reads
        if read.number <= action.number and read.session.origin is action.session.origin
    }


def _logged_lines(
    reads: dict[str, Action], words: tuple[str, ...], suffixes: tuple[str, ...]
) -> Iterable[tuple[str, str]]:
    """Stands in for the repository where there is none, and adds the files that it lacks."""
    for path, read in reads.items():
        if path.endswith(suffixes) and len(read.reads) == 1:
            output = read.output.text
            yield from ((path, line) for word in words for line in _lines_with(word, output))


def _lines_with(word: str, output: str) -> tuple[str, ...]:
    lines = output.split("\n") if word in output else ()
    return tuple(line.lstrip("0123456789 →")[:400] for line in lines if word in line)


def _search_for(evidence: Evidence, symbols: list[str], action: Action) -> Action | None:
    steps = evidence.timeline.steps[max(0, action.number - _RECENT_STEPS) : action.number - 1] if symbols else []
    for step in (step for step in reversed(steps) if isinstance(step, Action)):
        pattern = _search_pattern(step)
        if pattern and step.session.origin is action.session.origin and any(name in pattern for name in symbols):
            return step
    return None


def is_search(action: Action) -> bool:
    return action.kind is Kind.SEARCH or bool(_search_pattern(action))


def _search_pattern(action: Action) -> str:
    """The words of a search, or nothing for any other action."""
    if action.kind is Kind.SEARCH:
        return action.subject
    searches = (c for c in action.commands if c.program in _SEARCHERS or c.argv[:2] == ("git", "grep"))
    return " ".join(command.text for command in searches if not command.fed_by or command.wrappers)
