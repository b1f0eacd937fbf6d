"""What earlier sign-offs hand on to a review."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from replay.audit.audit import Audit
from replay.audit.target import Target
from replay.parsers.agents.base import is_uuid
from replay.parsers.events import Json
from replay.review.record import BadRecord, Record, short_session
from replay.review.records.account import TASK_LENGTH, Account
from replay.review.records.files import FileChange, changes_in, dropped_from
from replay.review.records.record_store import names_at, records_in
from replay.review.records.reopening import RecordedAudit
from replay.review.records.succession import (
    Attestation,
    allowed_signers,
    in_order,
    lifted_objections,
    replacements,
    wants_signatures,
)
from replay.review.records.words import reworded, struck_between
from replay.review.remarks import Decision, Note, Verdict, from_json, merged
from replay.rules.finding import Finding
from replay.session.steps import Action, Step
from replay.session.timeline import Notice
from replay.text.masking import MASK
from replay.text.striking import STRUCK


class Earlier(Struct, dict=True):
    audit: Audit
    # The records whose remarks are carried forward, oldest first.
    records: list[Record] = []
    # Those of this branch that nothing has replaced.
    in_force: list[Attestation] = []
    # By name, why `verify` does not count a record of this branch.
    set_aside: dict[str, str] = {}
    # A sentence for each objection on this branch that somebody else has lifted.
    lifted: list[str] = []

    @property
    def latest(self) -> Record | None:
        return self.records[-1] if self.records else None

    @property
    def objections(self) -> list[Record]:
        """Rejections and requests for changes that still stand against an approval, and that fail `verify`."""
        if not self.latest or self.latest.verdict is not Verdict.APPROVE:
            return []
        # A record from elsewhere has nothing to do with this branch's.
        if isinstance(self.audit, RecordedAudit) and all(e.record.name != self.latest.name for e in self.in_force):
            return []
        return [each.record for each in self.in_force if not each.approves]

    @property
    def why_set_aside(self) -> str:
        """Empty unless `latest` was replaced, or is an approval that policy does not count."""
        return self.set_aside.get(self.latest.name, "") if self.latest else ""

    @cached_property
    def notes(self) -> dict[str, Note]:
        """A record repeats the notes before it on its sessions, so those that it lacks were deleted."""
        superseded = {
            earlier.name
            for earlier in self.records
            for later in self.records
            if earlier.name in later.predecessors and earlier.session_ids <= later.session_ids
        }
        kept = (record for record in self.records if record.name not in superseded)
        return _notes_of(kept) | {key: note for key, note in self.notes_beside.items() if note.blocks_approval}

    @cached_property
    def notes_beside(self) -> dict[str, Note]:
        """When a record is opened in place of the logs: the notes that only the branch's other records hold."""
        if not isinstance(self.audit, RecordedAudit):
            return {}
        own, others = _notes_of(self.records), _notes_of(in_order([each.record for each in self.in_force]))
        return {key: note for key, note in others.items() if key not in own}

    @cached_property
    def decisions(self) -> dict[str, Decision]:
        last = {finding["id"]: (record, finding) for record in self.records for finding in record.predicate["findings"]}
        return {
            key: from_json(Decision, finding | finding["decision"] | {"carried_from": record.name})
            for key, (record, finding) in last.items()
            if finding.get("decision")
        }

    @cached_property
    def struck(self) -> list[str]:
        """What the last records have struck, as far as the sessions show what it was."""
        records = self.records or self._records_without_a_diff()
        earlier = {name for record in records for name in record.predecessors}
        striking = [record for record in records if record.name not in earlier and STRUCK in record.text]
        if not striking or isinstance(self.audit, RecordedAudit):
            return []
        account = self._account
        whole = account.fields() | {"task": {"text": account.quote(self.audit.task, TASK_LENGTH)}}
        signed = (reworded(record.predicate, account.clean) for record in striking)
        return [text for predicate in signed for text in struck_between(whole, predicate)]

    @property
    def task_type(self) -> str | None:
        """As a reviewer of these sessions corrected it."""
        sessions = {session.id for session in self.audit.timeline.sessions}
        tasks = (record.predicate["task"] for record in reversed(self.records) if record.session_ids & sessions)
        return next((task["type"] for task in tasks if task["type_corrected"]), None)

    def evidence_of(self, finding_id: str) -> str | None:
        return next((evidence for key, evidence, _ in self._findings if key == finding_id and evidence), None)

    def acknowledged_by(self, notice: Notice) -> str | None:
        clean = self._account.clean
        for record in reversed(self.records):
            for stored in record.predicate["notices"]:
                if stored["kind"] == notice.kind and clean(stored["message"]) == clean(notice.message):
                    acknowledger: str | None = stored.get("acknowledged_by")
                    return acknowledger
        return None

    def is_new(self, subject: Step | Finding | str) -> bool:
        if self.latest is None or isinstance(self.audit, RecordedAudit):
            return False
        if isinstance(subject, Step):
            return subject.id not in self._steps or self._is_another_runs(subject)
        if isinstance(subject, Finding):
            digest = subject.evidence_digest
            return not subject.private and (subject.id, digest, subject.severity) not in self._findings
        return subject in self._changed_paths

    @cached_property
    def dropped(self) -> list[str]:
        """Files whose reviewed change has left the diff."""
        if not (self.latest and self.audit.branch) or isinstance(self.audit, RecordedAudit):
            return []
        return dropped_from(self.audit.branch, self.latest)

    @property
    def changed_unseen(self) -> list[str]:
        """Files that differ from the last sign-off, and that `is_new` cannot tell of."""
        return self.audit.outdated if isinstance(self.audit, RecordedAudit) else self.dropped

    @cached_property
    def _steps(self) -> dict[str, Json]:
        return {step["id"]: step for record in self.records for step in record.steps}

    @cached_property
    def _account(self) -> Account:
        return Account(self.audit)

    def _records_without_a_diff(self) -> list[Record]:
        """A handoff has no diff and carries no remarks forward, but must still know what was struck."""
        target, sessions = self.audit.target, {session.id for session in self.audit.timeline.sessions}
        if not target or self.audit.branch:
            return []
        return [each for each in records_in(target.repository, target.commit) if each.session_ids & sessions]

    def _is_another_runs(self, step: Step) -> bool:
        """Runs whose logs hold no ids can share them."""
        if not isinstance(step, Action) or is_uuid(step.session.id):
            return False
        recorded = self._account.clean(self._steps[step.id].get("target", ""))
        if STRUCK in recorded or MASK in recorded:
            return False
        return recorded != self._account.target_of(step)

    @cached_property
    def _findings(self) -> set[tuple[str, str, str]]:
        return {
            (f["id"], f["evidence"], f["severity"]) for record in self.records for f in record.predicate["findings"]
        }

    @cached_property
    def _changed_paths(self) -> set[str]:
        changes = changes_in(self.audit.branch).values() if self.audit.branch else ()
        return {(change.rename or change).file.path for change in changes if not self._was_reviewed(change)}

    def _was_reviewed(self, change: FileChange) -> bool:
        return self.latest is not None and change.compare(self.latest).holds


def _notes_of(records: Iterable[Record]) -> dict[str, Note]:
    return merged(from_json(Note, note) for record in records for note in record.predicate["notes"])


def earlier_sign_offs(audit: Audit) -> Earlier:
    """Those on this branch, and those on these sessions."""
    found, merged = _attestations(audit, audit.target) if audit.target and audit.branch else ([], set())
    policy = audit.policy.signoff
    replaced = replacements(found, policy)
    in_force = [each for each in found if each.record.name not in merged and each.record.name not in replaced]
    set_aside = {each.record.name: reason for each in in_force if (reason := each.objection(policy))}
    set_aside |= {name: f"it was replaced by {later}" for name, later in replaced.items()}
    lifted = lifted_objections([each for each in found if each.record.name not in merged], policy)
    if isinstance(audit, RecordedAudit):
        return Earlier(audit, [audit.record], in_force, set_aside, lifted)
    # Anyone who can commit can write an unsigned record, and dismiss every finding in it.
    trusted = [each.record for each in found if each.listed or not wants_signatures(policy)]
    return Earlier(audit, in_order(trusted), in_force, set_aside, lifted)


def _attestations(audit: Audit, target: Target) -> tuple[list[Attestation], set[str]]:
    """And the names of the records that are merged already."""
    assert audit.branch
    repository, signers = target.repository, allowed_signers(target)
    sessions = {session.id for session in audit.timeline.sessions}
    tags = tuple(f"-{short_session(session)}-" for session in sessions)
    merged = names_at(repository, target.fork_point if isinstance(audit, RecordedAudit) else audit.branch.base)
    committed = names_at(repository, target.commit)
    checked_out = not target.head_given or target.commit == repository.commit("HEAD")
    related: list[Attestation] = []
    for record in records_in(repository, target.commit, lambda name: name not in merged or name[10:].startswith(tags)):
        on_branch = record.name not in merged and (checked_out or record.name in committed)
        if on_branch or record.session_ids & sessions:
            with suppress(BadRecord):
                related.append(Attestation(record, signers.signer_of(record)))
    return related, set(merged)
