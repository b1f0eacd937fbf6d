"""Who wrote each changed line of one file."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from replay.session.steps import Action
from replay.worktree.diff import FileDiff, Line, numbered
from replay.worktree.formatting import INDENTATION_COUNTS, has_words, spaced_evenly


class Trace:
    def __init__(self, diff: FileDiff, authors: dict[Line, Action | None]) -> None:
        """`authors` has every changed line, with None where no action accounts for it."""
        self._diff, self.authors = diff, authors

    @cached_property
    def respaced(self) -> set[Line]:
        """Lines of the base whose spacing changed with no action, as by an editor or a hook. Nobody wrote them anew."""
        found: set[Line] = set()
        for run in runs_of(self._diff) if None in self.authors.values() else ():
            keys = {line: self._without_spacing(line.text) for line in run}
            sides = {sign: Counter(keys[line] for line in run if line.sign == sign) for sign in "+-"}
            for line in run:
                other_side = sides["-" if line.sign == "+" else "+"]
                if not self.authors[line] and (other_side[keys[line]] > 0 or not line.text.strip()):
                    other_side[keys[line]] -= 1
                    found.add(line)
        return found

    @cached_property
    def unexplained(self) -> list[Line]:
        return [line for line, author in self.authors.items() if author is None and line not in self.respaced]

    def _without_spacing(self, text: str) -> str:
        indentation = text[: len(text) - len(text.lstrip())]
        counts = self._diff.path.endswith(INDENTATION_COUNTS) and has_words(text)
        return f"{indentation}{spaced_evenly(text)}" if counts else spaced_evenly(text)


def runs_of(diff: FileDiff) -> Iterator[list[Line]]:
    """Each stretch of changed lines."""
    for hunk in diff.hunks:
        run: list[Line] = []
        for line in numbered(hunk):
            if line.sign != " ":
                run.append(line)
            elif run:
                yield run
                run = []
        if run:
            yield run
