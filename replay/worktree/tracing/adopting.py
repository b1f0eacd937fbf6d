"""Two diffs of one change can pair its lines differently. This settles the lines that only one of them shows."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from replay.session.steps import Action
from replay.worktree.diff import Line
from replay.worktree.formatting import has_words, tokens_of
from replay.worktree.tracing.carrying import ORIGINAL, Carrier
from replay.worktree.tracing.passages import TELLING_LINE

Authors = dict[Line, Action | None]


def adopt_lookalikes(authors: Authors, carrier: Carrier) -> None:
    """For old lines that the diff shows as added: a step wrote their like nearby, or moved other lines past them."""
    added = {line.new - 1: line for line in authors if line.sign == "+" and line.new}
    untouched = [at for at, line in added.items() if not authors[line] and carrier.origins[at] is ORIGINAL]
    if not untouched:
        return
    hidden: dict[str, dict[int, Action | None]] = defaultdict(dict)
    for at, origin in enumerate(carrier.origins):
        if origin.action and at not in added:
            hidden[carrier.lines[at]][at] = origin.action
    removed: dict[str, list[Line]] = defaultdict(list)
    for line in authors:
        if line.sign == "-" and not authors[line]:
            removed[line.text].append(line)
    credited = {at: authors[line] for at, line in added.items() if authors[line]}
    for at in untouched:
        line, twins = added[at], hidden[carrier.lines[at]]
        if twins:
            authors[line] = twins.pop(_nearest(twins, at))
        elif removed[line.text] and credited:
            authors[line] = authors[removed[line.text].pop(0)] = credited[_nearest(credited, at)]


def adopt_removals(runs: Sequence[Sequence[Line]], authors: Authors) -> None:
    """For lines that are shown as removed: a step put them elsewhere, or removed the lines on both sides of them."""
    added = {line.text: author for line, author in authors.items() if line.sign == "+" and author}
    for run in runs:
        removed = [line for line in run if line.sign == "-"]
        for at, line in enumerate(removed):
            if authors[line]:
                continue
            around = [authors[each] for each in removed[max(0, at - 1) : at + 2] if each is not line]
            if len(line.text.strip()) >= TELLING_LINE:
                authors[line] = added.get(line.text)
            elif len(around) == 2 and around[0] is around[1]:
                authors[line] = around[0]


def adopt_rewrapped(run: Sequence[Line], authors: Authors) -> None:
    """A step changed one line of a statement, and a formatter then joined the others to it."""
    removed = [line for line in run if line.sign == "-"]
    if all(authors[line] for line in removed):
        return
    added = [line for line in run if line.sign == "+" and authors[line]]
    for line in removed:
        tokens = "" if authors[line] else tokens_of(line.text)
        holder = next((each for each in added if tokens in tokens_of(each.text)), None) if tokens else None
        if holder and authors[holder] in map(authors.get, removed):
            authors[line] = authors[holder]


def adopt_filler(run: Sequence[Line], authors: Authors) -> None:
    """Blank lines and brackets go with the lines around them."""
    stretches = [(is_worded, list(lines)) for is_worded, lines in groupby(run, lambda line: has_words(line.text))]
    for at, (is_worded, lines) in enumerate(stretches):
        if is_worded:
            continue
        before = [authors[each[-1]] for _, each in stretches[max(0, at - 1) : at]]
        after = [authors[each[0]] for _, each in stretches[at + 1 : at + 2]]
        is_enclosed = bool(before) and before == after
        neighbour = next(iter(before + after), next(filter(None, map(authors.get, lines)), None))
        for line in lines:
            if is_enclosed or not authors[line]:
                authors[line] = neighbour


def _nearest(places: dict[int, Action | None], at: int) -> int:
    return min(places, key=lambda place: abs(place - at))
