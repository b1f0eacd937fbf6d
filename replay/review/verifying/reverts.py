"""Reverting a pull request deletes its records along with its change, and that is no tampering."""

from contextlib import suppress

from replay.review.record import BadRecord, Record
from replay.review.records.files import changes_in, entry_of
from replay.review.records.record_store import record_at
from replay.review.records.succession import in_order
from replay.worktree.bookkeeping import record_name
from replay.worktree.branch import Branch


def reverted_records(diff: Branch) -> list[Record]:
    """Those that `diff` deletes while it undoes what they were about."""
    deleted = (path for path, file in diff.every_file.items() if not file.new and path.endswith(".json"))
    records: dict[str, Record] = {}
    for name in filter(None, map(record_name, deleted)):
        with suppress(BadRecord):
            records[name] = record_at(diff.repository, diff.base or "", name)
    reverted = {name for name, record in records.items() if _is_undone(diff, record)}
    # The pull request's earlier records were about states of it that were never merged.
    for record in reversed(in_order(list(records.values()))):
        if record.name in reverted:
            reverted |= record.predecessors & records.keys()
    return [records[name] for name in reverted]


def _is_undone(diff: Branch, record: Record) -> bool:
    """Some of it exactly, and none of it left as it was. Later work may have changed the rest."""
    changes, base = changes_in(diff), diff.repository.tree(diff.base or "")
    for path, reviewed in record.files.items():
        if path not in changes and not reviewed.get("stray") and base.get(path) == entry_of(reviewed["after"]):
            return False
    return any(change.undoes(record) for change in changes.values())
