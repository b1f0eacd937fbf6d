"""What each action wrote, as far as it shipped.

Hunks have no line numbers: later work would shift them, and the digest would no longer be found in the cache.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from itertools import groupby

from replay.audit.audit import Audit
from replay.opinion.digest.passages import Excerpt, Share
from replay.parsers.file_ops import Hunk
from replay.session.steps import Action
from replay.text.secrets import is_credential_file
from replay.text.wording import count_of
from replay.worktree.roles import Role, role_of

_CODE, _PROSE, _NAMES = Share(8), Share(4, 6000), Share(4, 1500)


class ShippedHunks:
    def __init__(self, audit: Audit) -> None:
        self._audit = audit
        self._order = audit.report.reading_order
        self._final_lines = cache(self._lines_of)

    def of(self, action: Action) -> Iterator[Excerpt]:
        """Yields one for each file that it changed, with the path on its first line. Some files are only listed."""
        changes = {change.path: change for change in self._audit.worktree.changes_by(action) if not change.by_git}
        traced = self._traced.get(action, {})
        listed: dict[str, list[str]] = defaultdict(list)
        for path in {**changes, **traced}:
            change = changes.get(path)
            if label := "deleted" if change and change.deleted else self._why_only_listed(path):
                listed[label].append(path)
                continue
            # The log may not hold what a script wrote, but the diff does.
            lines = list(self._shipped(path, change.hunks)) if change and change.hunks else traced.get(path, [])
            share = _PROSE if role_of(path) is Role.DOCS else _CODE
            yield Excerpt("\n".join([path, *lines]), share, "created" if change and change.created else "changed")
        yield from (Excerpt("\n".join(paths), _NAMES, label) for label, paths in listed.items())

    def _why_only_listed(self, path: str) -> str:
        if path not in self._order:
            return "changed, but not in the diff"
        if is_credential_file(path):
            return "changed (a file of credentials, not shown)"
        return "changed (generated or mechanical, not shown)" if self._order[path].folded else ""

    def _shipped(self, path: str, hunks: Iterable[Hunk]) -> Iterator[str]:
        final = self._final_lines(path)

        def was_replaced(line: str) -> bool:
            return line.startswith("+") and final is not None and _words(line[1:]) not in final

        for hunk in hunks:
            yield "@@"
            for replaced, group in groupby(hunk.lines, was_replaced):
                lines = [line.rstrip("\r\n") for line in group]
                yield from [f"[{count_of(len(lines), 'added line')}, replaced later]"] if replaced else lines

    def _lines_of(self, path: str) -> Collection[str] | None:
        """None if the file's last content is not known."""
        text = self._audit.diffs.final(path).after
        return None if text is None else {_words(line) for line in text.split("\n")}

    @cached_property
    def _traced(self) -> dict[Action, dict[str, list[str]]]:
        """By action and path, the diff's lines that it wrote or removed."""
        lines: dict[Action, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path in self._order:
            for line, author in self._audit.diffs.trace(path).authors.items():
                if author:
                    lines[author][path].append(line.sign + line.text.rstrip("\r\n"))
        return lines


def _words(line: str) -> str:
    """A formatter may have spaced it differently since."""
    return "".join(line.split())
