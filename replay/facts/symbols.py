"""The names in code that an action changed."""

from replay.facts.cache import per_step
from replay.facts.checks.relatives import defined_by
from replay.facts.evidence import Evidence
from replay.prose.words import symbols_in
from replay.session.steps import Action
from replay.worktree.changes import Change

_MOST_TEXT = 20_000
_MOST_FILES = 8


def changed_symbols(evidence: Evidence, action: Action, path: str = "") -> frozenset[str]:
    """Returns the names on the lines that it changed, or in the line that opens their block."""
    scripted = [change for change in evidence.worktree.scripted_by(action) if change.path == path]
    if scripted and path not in action.writes:
        # One run of a script rewrites many files, so only its own lines speak for each.
        return frozenset(_symbols_of(scripted))
    return frozenset(_joined(evidence, action).split())


@per_step
def _joined(evidence: Evidence, action: Action) -> str:
    """Kept as one string, which takes a tenth of the room of a set."""
    return " ".join(_symbols_of(list(evidence.worktree.intended_by(action)[:_MOST_FILES])))


def _symbols_of(changes: list[Change]) -> set[str]:
    lines: list[str] = []
    for hunk in (hunk for change in changes for hunk in change.hunks):
        lines += [hunk.anchor, *(line for line in hunk.lines if line[:1] != " " or line[1:2].isalpha())]
    text = "".join(lines)[:_MOST_TEXT]
    functions = filter(None, (defined_by(line[1:]) for line in text.split("\n")))
    # The marks show that a plain word is code.
    marked = (spelling for name in functions if len(name) > 2 for spelling in (f"{name}()", f"`{name}`"))
    return symbols_in(text).union(marked)
