"""Decides which step, if any, wrote one form of a line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.history.index.entries import Source, Write, line_digest
from replay.history.why.blame import Form, lines_of, place_in
from replay.policy.locations import AUDITS_FOLDER
from replay.text.masking import Masker
from replay.worktree.git import Repository

# Lines on each side that are compared.
_REACH = 3
# Shorter lines, such as `else:` or `return None`, are written by everyone.
_TELLING_LENGTH = 16
# Clocks differ a little, and commit times are whole seconds.
_SLACK = 120
_MOST_REBASED = 3


class Candidate(NamedTuple):
    # In the index's `sessions` table.
    row: int
    source: Source
    path: str
    write: Write


class Found(NamedTuple):
    candidate: Candidate
    # Where the line was in the file that a record was made on.
    reviewed_line: int | None = None


def by_record(repository: Repository, form: Form, candidates: Sequence[Candidate]) -> Found | None:
    """A record gives line numbers in a version of the file that git may still have."""
    recorded = [each for each in candidates if each.write.runs and each.write.blob]
    if not recorded:
        return None
    blob = form.commit and repository.ask("rev-parse", "--verify", "--quiet", f"{form.commit.id}:{form.path}")
    for each in recorded:
        if each.write.blob == blob and _wrote(each, form.line) and _in_time(each, form):
            return Found(each, form.line)
    # A record that was merged before the line's commit is about an earlier change.
    parent = f"{form.commit.id}^" if form.commit else "HEAD"
    merged = set((repository.ask("ls-tree", "--name-only", f"{parent}:{AUDITS_FOLDER}") or "").split("\n"))
    versions: dict[tuple[str, str], list[Candidate]] = {}
    for each in recorded:
        if each.source.name not in merged and _in_time(each, form):
            versions.setdefault((each.source.name, each.write.blob or ""), []).append(each)
    lines = _reviewed_lines(repository, form, list(versions.values()))
    return next((Found(each, line) for steps, line in lines for each in steps if line and _wrote(each, line)), None)


def by_text(form: Form, candidates: Sequence[Candidate]) -> Found | None:
    """A log gives the lines that each step added. The lines around tell one `}` from another."""
    first = max(0, form.line - 1 - _REACH)
    near = Masker().mask("\n".join(form.lines[first : form.line + _REACH])).split("\n")
    digests, own = [line_digest(line) for line in near], form.line - 1 - first
    bare = form.text.strip()
    distinctive = len(bare) >= _TELLING_LENGTH and sum(line.strip() == bare for line in form.lines) == 1
    best, most = None, -1
    for each in candidates:
        for hunk in each.write.hunks if _in_time(each, form) else ():
            for start in (at - own for at, digest in enumerate(hunk) if digest == digests[own]):
                overlap = [at for at in range(len(near)) if 0 <= start + at < len(hunk)]
                same = [at for at in overlap if abs(hunk[start + at]) == digests[at]]
                weight = sum(len(near[at].strip()) for at in same)
                is_all = len(same) == len(overlap) == len(hunk)
                backed = len(same) > 1 and weight >= _TELLING_LENGTH + len(bare) * (len(same) == 2)
                if (distinctive or backed or (is_all and len(hunk) == len(form.lines))) and weight > most:
                    best, most = each, weight
    return Found(best) if best else None


def _reviewed_lines(
    repository: Repository, form: Form, versions: Sequence[list[Candidate]]
) -> Iterator[tuple[list[Candidate], int | None]]:
    lost = []
    for steps in versions:
        if (data := repository.blob(steps[0].write.blob or "")) is not None:
            yield steps, place_in(lines_of(data), form)
        elif steps[0].path == form.path and not form.commit and _is_work_tree(repository, form, steps[0]):
            yield steps, form.line
        else:
            lost.append(steps)
    for steps in lost[:_MOST_REBASED]:
        from replay.history.why.rebased import line_as_reviewed

        yield steps, line_as_reviewed(repository, form, steps[0].source.name, steps[0].path)


def _is_work_tree(repository: Repository, form: Form, candidate: Candidate) -> bool:
    return repository.ask("hash-object", "--", form.path) == candidate.write.blob


def _wrote(candidate: Candidate, line: int) -> bool:
    return any(first <= line <= last for first, last in candidate.write.runs)


def _in_time(candidate: Candidate, form: Form) -> bool:
    time = candidate.write.time
    return not form.commit or time is None or time <= form.commit.time + _SLACK
