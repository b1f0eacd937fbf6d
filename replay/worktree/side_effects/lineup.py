"""Every suspect in order, and a short list of those that are worth weighing for one file."""

import posixpath
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from operator import attrgetter

from replay.parsers.shell.script import Purpose
from replay.session.steps import Action
from replay.text.words import distinct_words, longest_word
from replay.worktree.changes import FileHistory
from replay.worktree.side_effects.outputs import may_generate
from replay.worktree.side_effects.suspects import REWRITERS, Suspect, is_package_file, purposes_of

# Up to this many, all are weighed. Of more, only the latest with each trait are, or each file would cost as much as the
# whole session.
_FEW = 100
_MOST_ALIKE = 25
# A trait is a word of a command's script, or one of these, which have a space as no word does.
_GENERATES, _UNNAMED_FILES = "generates files", "goes through files"
_PURPOSES = {purpose: f"for {purpose}" for purpose in Purpose}


class Lineup:
    """Places in it count from 0."""

    def __init__(self, files: Mapping[str, FileHistory]) -> None:
        self.all: list[Suspect] = []
        self._files = files
        # How many there were after the last that rewrites sources, and after the last install.
        self._rewritten_at = self._installed_at = 0
        # The places of the first `_sorted` suspects. They are sorted only when there are too many to weigh.
        self._by_trait: dict[str, list[int]] = defaultdict(list)
        self._sorted = 0

    def add(self, action: Action) -> None:
        self.all.append(Suspect(action, self._files))
        purposes = purposes_of(action)
        if purposes & REWRITERS:
            self._rewritten_at = len(self.all)
        if Purpose.INSTALL in purposes:
            self._installed_at = len(self.all)

    def place_after(self, step: int) -> int:
        return bisect_right(self.all, step, key=attrgetter("action.number"))

    def for_file(
        self, path: str, fits: Callable[[Action], bool], start: int = 0, end: int | None = None
    ) -> list[Suspect]:
        """Returns, in order, those between two places that fit and can have changed the file."""
        end = len(self.all) if end is None else min(end, len(self.all))
        if end - start <= _FEW:
            return [suspect for suspect in self.all[start:end] if fits(suspect.action)]
        self._sort()
        folder, name = posixpath.split(path)
        words = longest_word(name), longest_word(posixpath.basename(folder))
        places: set[int] = set()
        for trait in (*_PURPOSES.values(), _GENERATES, _UNNAMED_FILES, *words):
            fitting = (at for at in _backwards(self._by_trait.get(trait, ()), start, end) if fits(self.all[at].action))
            places.update(islice(fitting, _MOST_ALIKE))
        return [self.all[at] for at in sorted(places)]

    def may_have_rewritten(self, path: str, *, after: int) -> bool:
        """Whether `may_rewrite` holds for any but the first `after`."""
        return self._rewritten_at > after or (self._installed_at > after and is_package_file(path))

    def _sort(self) -> None:
        for at, suspect in enumerate(self.all[self._sorted :], self._sorted):
            for trait in _traits_of(suspect):
                self._by_trait[trait].append(at)
        self._sorted = len(self.all)


def _traits_of(suspect: Suspect) -> Iterator[str]:
    yield from map(_PURPOSES.__getitem__, suspect.purposes)
    yield from distinct_words(suspect.script)
    if may_generate(suspect):
        yield _GENERATES
    if suspect.own_programs or suspect.walks_folders or "*." in suspect.script:
        yield _UNNAMED_FILES


def _backwards(places: Sequence[int], start: int, end: int) -> Iterator[int]:
    return map(places.__getitem__, reversed(range(bisect_left(places, start), bisect_left(places, end))))
