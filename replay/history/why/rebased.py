"""Finds a line in a record whose reviewed file git no longer has, as after a rebase or a squash onto later work."""

from replay.history.why.blame import Form, lines_of, place_in
from replay.policy.locations import AUDITS_FOLDER
from replay.review.record import BadRecord, Record
from replay.review.records.files import FileChange
from replay.worktree.branch import Branch, ShippedFile
from replay.worktree.diff import numbered
from replay.worktree.git import Repository

# How many commits to one file a reviewed change may be spread over.
_MOST_COMMITS = 12


def line_as_reviewed(repository: Repository, form: Form, name: str, path: str) -> int | None:
    """The record's digest proves a later change to be the same one, so their added lines pair up in order."""
    place = f"{AUDITS_FOLDER}/{name}"
    head = repository.ask("log", "-1", "--diff-filter=A", "--format=%H", "--", place)
    if not head or not (new := repository.tree(head).get(path)):
        return None
    try:
        record = Record.parse(name, repository.file(head, place) or b"")
    except BadRecord:
        return None
    runs: list[dict[str, int]] = next((file["added"] for file in record.predicate["files"] if file["path"] == path), [])
    line = place_in(lines_of(repository.blob(new.blob) or b""), form)
    parents = repository.ask("log", f"-{_MOST_COMMITS}", "--format=%P", head, "--", f":(literal){path}") or ""
    for base in dict.fromkeys(parents.split()) if line else ():
        branch, file = Branch(repository, base, head), ShippedFile(path, repository.tree(base).get(path), new)
        if path in branch.files and FileChange(branch, file).compare(record).holds:
            added = [each.new for hunk in branch.diff(path).hunks for each in numbered(hunk) if each.sign == "+"]
            # Lines that no step explained are not in the record, and would put the pairing out.
            if line not in added or len(added) != sum(run["last"] - run["first"] + 1 for run in runs):
                return None
            reviewed = sorted(number for run in runs for number in range(run["first"], run["last"] + 1))
            return reviewed[added.index(line)]
    return None
