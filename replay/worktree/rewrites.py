"""Which actions wrote a line, and the lines that it took the place of."""

from replay.session.steps import Action
from replay.worktree.changes import FileHistory
from replay.worktree.diff import runs_in
from replay.worktree.formatting import has_words, spaced_evenly

# One rewrite is ordinary work.
MANY_REWRITES = 2

Lineage = tuple[Action, ...]


def lineages_in(history: FileHistory) -> dict[str, Lineage]:
    """Returns the writers of each line, oldest first, by its evenly spaced text. Mere brackets are left out."""
    lineages: dict[str, Lineage] = {}
    for change in history.changes:
        if not (change.action and change.writes_lines):
            continue
        for run in runs_in(change.hunks):
            texts = [(line.sign, spaced_evenly(line.text)) for line in run if has_words(line.text)]
            replaced = max((lineages.get(text, ()) for sign, text in texts if sign == "-"), key=len, default=())
            lineage = replaced if change.action in replaced else (*replaced, change.action)
            lineages |= {text: lineage for sign, text in texts if sign == "+"}
    return lineages
