"""The order in which to read the diff, and what in it can be left folded."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from replay.audit.brief.brief import Chapter
from replay.audit.target import Target
from replay.facts.evidence import Evidence
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.policy.severity import Severity
from replay.prose.file_names import subject_of
from replay.rules.finding import Finding
from replay.session.steps import Turn
from replay.worktree.attributes import marked_generated
from replay.worktree.diff import FileDiff
from replay.worktree.mechanical import mechanical_among
from replay.worktree.rewrites import MANY_REWRITES, lineages_in
from replay.worktree.roles import Role, role_of

_RANKS = {Role.CODE: 0, Role.TEST: 2, Role.DOCS: 3}
_OTHER_RANK = 1
_STYLE_SHEETS = (".css", ".scss")
_GENERATED_MARK = regex(r"(?i)\bgenerated\b.{0,120}\bdo not (?:edit|modify)\b|@generated\b")
_HEADER_LENGTH = 600
# By name, as any file can be given the ending.
_LOCKFILES = names(
    "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock Cargo.lock go.sum "
    "go.work.sum poetry.lock uv.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock mix.lock pubspec.lock flake.lock "
    "Podfile.lock Package.resolved packages.lock.json gradle.lockfile .terraform.lock.hcl"
)


class Placement(NamedTuple):
    # The one that wrote most of the file's changed lines. None if no action changed it.
    chapter: Chapter | None
    # Why it need not be read, in a few masked words. Empty if it should be.
    folded: str = ""


def reading_order(
    evidence: Evidence, chapters: Sequence[Chapter], findings: Iterable[Finding], target: Target | None
) -> dict[str, Placement]:
    """Returns every path of the diff: chapter by chapter, then what no log explains, then what is folded."""
    by_turn = {turn: chapter for chapter in chapters for turn in chapter.turns}
    changed_by = {path: chapter for chapter in reversed(chapters) for path in chapter.paths}
    homes: dict[Chapter | None, list[str]] = {chapter: [] for chapter in (*chapters, None)}
    for path in evidence.diffs.final_paths():
        homes[_main_writer(evidence, path, by_turn) or changed_by.get(path)].append(path)
    order = {path: chapter for chapter, paths in homes.items() for path in _in_order(evidence, paths)}

    serious = (finding for finding in findings if finding.counts and finding.severity.rank >= Severity.MEDIUM.rank)
    flagged = {path for finding in serious for path in finding.paths}
    # From the target branch, so that a branch cannot fold its own files away.
    marked = marked_generated(target.repository, target.tip, order) if target and target.tip else {}
    diffs = [evidence.diffs.final(path) for path in order if path not in flagged]
    folded = {diff.path: words for diff in diffs if (words := _generated(diff, marked))}
    folded |= mechanical_among([diff for diff in diffs if diff.path not in folded], partial(_names_in_base, evidence))
    paths = sorted(order, key=folded.__contains__)
    return {path: Placement(order[path], evidence.quote(folded[path]) if path in folded else "") for path in paths}


def _main_writer(evidence: Evidence, path: str, by_turn: Mapping[Turn, Chapter]) -> Chapter | None:
    authors = filter(None, evidence.diffs.trace(path).authors.values())
    lines = Counter(by_turn[author.turn] for author in authors if author.turn in by_turn)
    return lines.most_common(1)[0][0] if lines else None


def _in_order(evidence: Evidence, paths: list[str]) -> list[str]:
    """Code first, the most rewritten and then the largest, each with its own tests. Then settings, tests and docs."""

    def urgency(path: str) -> tuple[int, int, int]:
        diff = evidence.diffs.final(path)
        size = 0 if diff.deleted else diff.added + diff.removed
        rank = _OTHER_RANK if path.endswith(_STYLE_SHEETS) else _RANKS.get(role_of(path), _OTHER_RANK)
        return rank, -_struggle(evidence, path), -size

    ranked = sorted(paths, key=urgency)
    places = {path: place for place, path in enumerate(ranked)}
    code = {subject_of(path): places[path] for path in reversed(ranked) if role_of(path) is Role.CODE}
    places |= {
        path: code[subject_of(path)] for path in ranked if role_of(path) is Role.TEST and subject_of(path) in code
    }
    return sorted(ranked, key=places.__getitem__)


def _struggle(evidence: Evidence, path: str) -> int:
    """Returns how often its most rewritten line was rewritten, or 0 if that is not often."""
    history = evidence.worktree.files.get(path)
    if not history or len(history.changes) <= MANY_REWRITES:
        return 0
    rewrites = max(map(len, lineages_in(history).values()), default=1) - 1
    return rewrites if rewrites >= MANY_REWRITES else 0


def _names_in_base(evidence: Evidence, wanted: Collection[str]) -> Collection[str]:
    """With no base to look in, any of them may be."""
    branch = evidence.branch
    if not (branch and branch.base):
        return wanted
    return {name for _, name in branch.repository.search(branch.base, wanted, "--word-regexp", "--only-matching")}


def _generated(diff: FileDiff, marked: Mapping[str, bool]) -> str:
    """A mark in the file counts only if the base has it too, or else a change could hide itself."""
    if diff.path in marked:
        return "generated" if marked[diff.path] else ""
    if diff.path.rpartition("/")[2] in _LOCKFILES:
        return "lockfile"
    sides = (diff.before,) if diff.deleted else (diff.before, diff.after)
    return "generated" if all(side and _GENERATED_MARK.search(side, 0, _HEADER_LENGTH) for side in sides) else ""
