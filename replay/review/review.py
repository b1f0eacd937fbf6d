"""A person's review of an audit. Every change is saved at once, and raises ReplayError if it could not be."""

import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from replay.audit.audit import Audit
from replay.parsers.errors import ReplayError
from replay.review import drafts
from replay.review.earlier import Earlier, earlier_sign_offs
from replay.review.identity import default_author
from replay.review.lines import followed, pinned
from replay.review.opinions import Opinions
from replay.review.plans import plan_behind
from replay.review.record import Record
from replay.review.records.reopening import RecordedAudit
from replay.review.remarks import (
    Choice,
    Concern,
    Decision,
    Note,
    Reply,
    from_json,
    merged,
    notice_key,
    now,
    short_digest,
    to_json,
)
from replay.review.task_types import TaskType, infer_task_type
from replay.rules.finding import Finding
from replay.session.steps import Step
from replay.session.timeline import Notice
from replay.text.sanitising import one_line
from replay.text.wording import count_of


class Outstanding(NamedTuple):
    """What stands in the way of an approval. False when nothing does."""

    undecided: list[Finding]
    to_fix: list[Finding]
    unacknowledged: list[Notice]
    blocking: list[Note]

    def __bool__(self) -> bool:
        return any(self)

    @property
    def summary(self) -> str:
        counts = (
            (self.undecided, "finding", "undecided"),
            (self.to_fix, "finding", "marked as needing a fix"),
            (self.unacknowledged, "gap", "in the log not acknowledged"),
            (self.blocking, "blocking note", "not resolved"),
        )
        return ", ".join(f"{count_of(len(items), noun)} {state}" for items, noun, state in counts if items)


class Review:
    """May be made before its audit is loaded, and keeps up as the audit grows."""

    def __init__(self, audit: Audit, reviewers: Sequence[str] = ()) -> None:
        self.audit = audit
        self.opinions = Opinions(audit)
        self._named = tuple(dict.fromkeys(name.strip() for name in reviewers if name.strip()))
        self._loaded_for: object = None
        self._entries: drafts.Entries = {}
        self._earlier = Earlier(audit)
        self._notes: list[Note] | None = None
        self._size = (0, 0)
        # By path: the stretches that count as viewed unless the draft says otherwise.
        self.marks_on_record: dict[str, list[str]] = {}

    @cached_property
    def reviewers(self) -> tuple[str, ...]:
        """Those named, or else git's user."""
        return self._named or (default_author(self.audit.target.repository.top if self.audit.target else None),)

    @cached_property
    def author(self) -> str:
        """Whose name goes on new notes and decisions. Assign another of `reviewers` to hand over."""
        return self.reviewers[0]

    def refresh(self) -> None:
        """Takes in what another instance has saved, and any new record."""
        self._loaded_for = None

    # Notes

    @property
    def notes(self) -> list[Note]:
        """Oldest first. A line note's `line` is where that line is now."""
        stored = self._stored("note")
        if self._notes is None:
            signed = (note for note in self._earlier.notes.values() if stored.get(note.id, True))
            drafted = (from_json(Note, value) for value in stored.values() if value)
            notes = list(filter(self._belongs, merged([*signed, *drafted]).values()))
            notes = [self._on_its_finding(note) for note in notes]
            notes = [followed(self.audit, note) if note.path else note for note in notes]
            self._notes = sorted(notes, key=lambda note: note.time)
        return self._notes

    def notes_on(self, subject: Step | Finding) -> list[Note]:
        if isinstance(subject, Finding):
            return [note for note in self.notes if note.finding_id == subject.id]
        return [note for note in self.notes if note.step_id == subject.id and not self.finding_of(note)]

    def notes_in(self, path: str) -> list[Note]:
        return [note for note in self.notes if note.path == path]

    def step_of(self, note: Note) -> Step | None:
        return self.audit.timeline.by_id.get(note.step_id or "")

    def finding_of(self, note: Note) -> Finding | None:
        return next((f for f in self.audit.findings if f.id == note.finding_id), None) if note.finding_id else None

    def add_note(self, subject: Step | Finding, text: str, *, blocking: bool = False) -> Note:
        note = self._new_note(text, blocking)
        if not isinstance(subject, Finding):
            return self._keep(replace(note, step_id=subject.id))
        note = replace(note, finding_id=subject.id, step_id=subject.first_step.id if subject.first_step else None)
        if _is_about_lines(subject):
            note = replace(note, evidence=subject.evidence_digest, authored=_authored(subject))
        return self._keep(note)

    def take_up(self, concern: Concern, text: str, *, blocking: bool = False) -> Note:
        """Makes a model's concern the reviewer's own note on its step."""
        return self._keep(replace(self._new_note(text, blocking), step_id=concern.step_id, concern=concern))

    def note_from(self, concern: Concern) -> Note | None:
        return next((note for note in self.notes if note.concern and note.concern.id == concern.id), None)

    def add_line_note(
        self, path: str, lines: range, text: str, *, removed: bool = False, blocking: bool = False
    ) -> Note:
        """On lines of the final diff: by their new numbers, or if `removed`, by their old ones."""
        return self._keep(pinned(self.audit, self._new_note(text, blocking), path, lines, removed=removed))

    def edit_note(self, note: Note, text: str) -> Note:
        self._require_own(note)
        return self._revise(note, text=_required(text), edited=True)

    def set_blocking(self, note: Note, blocking: bool) -> Note:
        self._require_own(note)
        return self._revise(note, blocking=blocking)

    def resolve(self, note: Note, *, resolved: bool = True) -> Note:
        """`resolved=False` opens it again."""
        return self._revise(note, resolved_by=self.author if resolved else "")

    def reply(self, note: Note, text: str) -> Note:
        note = self._as_saved(note)
        return self._keep(replace(note, replies=(*note.replies, Reply(_new_id(), _required(text), self.author, now()))))

    def delete_note(self, note: Note) -> None:
        self._require_own(note)
        self._save("note", {note.id: None})

    # Decisions

    def decision(self, finding: Finding) -> Decision | None:
        """The decision in force."""
        holding = (d for d in self._decisions(finding) if d.holds_for(finding.evidence_digest, finding.severity))
        return next(holding, None)

    def reopened(self, finding: Finding) -> Decision | None:
        """A decision that new evidence or a higher severity has set aside."""
        return None if self.decision(finding) else next(iter(self._decisions(finding)), None)

    def decide(self, findings: Finding | Iterable[Finding], choice: Choice | None, reason: str = "") -> None:
        """None takes a decision back."""
        values: dict[str, object] = {}
        for finding in [findings] if isinstance(findings, Finding) else findings:
            made = reason.strip(), self.author, now(), finding.evidence_digest, finding.severity
            # Under its former ids too, or else the next rewording could bring an older decision back.
            keys = finding.id, *self._former_ids(finding)
            values |= dict.fromkeys(keys, to_json(Decision(choice, *made)) if choice else None)
        self._save("decision", values)

    def decide_rule(self, rule: str, choice: Choice, reason: str = "") -> list[Finding]:
        """Decides, and returns, the rule's findings that have no decision yet."""
        findings = [f for f in self.audit.findings if f.rule == rule and f.counts and not self.decision(f)]
        self.decide(findings, choice, reason)
        return findings

    def needs_decision(self, finding: Finding) -> bool:
        """Whether approval depends on it, be it decided yet or not."""
        if finding.counts and finding.severity.rank >= self.audit.policy.signoff.decide.rank:
            return True
        # A call for a fix does not lapse because the evidence has grown.
        return (reopened := self.reopened(finding)) is not None and reopened.choice is Choice.FIX

    @property
    def progress(self) -> tuple[int, int]:
        """How many findings are decided, of those that need a decision."""
        needed = [finding for finding in self.audit.findings if self.needs_decision(finding)]
        return sum(self.decision(finding) is not None for finding in needed), len(needed)

    # Approval

    def acknowledge(self, notices: Iterable[Notice]) -> None:
        self._save("acknowledgement", {notice_key(notice): self.author for notice in notices})

    def acknowledged_by(self, notice: Notice) -> str | None:
        by: str | None = self._stored("acknowledgement").get(notice_key(notice))
        return by or self._earlier.acknowledged_by(notice)

    @property
    def outstanding(self) -> Outstanding:
        decided = [(finding, self.decision(finding)) for finding in self.audit.findings]
        return Outstanding(
            [finding for finding, decision in decided if not decision and self.needs_decision(finding)],
            [finding for finding, decision in decided if decision and decision.choice is Choice.FIX],
            [c for c in self.audit.report.notices if c.needs_acknowledging and not self.acknowledged_by(c)],
            [note for note in self.notes if note.blocks_approval],
        )

    @property
    def struck(self) -> list[str]:
        """Text that is to stay out of records, exports and packs: struck here, in an earlier record or in a pack."""
        stored = self._stored("struck")
        inherited = [*self._earlier.struck, *self.audit.request.struck]
        texts = [*(text for text in inherited if _struck_key(text) not in stored), *filter(None, stored.values())]
        return list({_struck_key(text): text for text in texts}.values())

    def strike(self, text: str, *, struck: bool = True) -> None:
        """Whatever its case or spacing. `struck=False` takes that back."""
        if not text.strip():
            raise ReplayError("There is nothing to remove. Give some text from the record.")
        alike = [key for key, each in self._stored("struck").items() if each and _struck_key(each) == _struck_key(text)]
        self._save("struck", dict.fromkeys(alike) | {_struck_key(text): text if struck else None})

    @property
    def corrected_task_type(self) -> TaskType | None:
        corrected = self._stored("task").get("type") or self._earlier.task_type
        return TaskType(corrected) if corrected else None

    @property
    def task_type(self) -> TaskType:
        if corrected := self.corrected_task_type:
            return corrected
        if isinstance(self.audit, RecordedAudit):
            return TaskType(self.audit.record.predicate["task"]["type"])
        turns = self.audit.timeline.turns
        prompts = (turn.prompt.text for turn in turns if turn.prompt)
        return infer_task_type(self.audit.task, self.audit.diffs.final_paths(), prompts, plan_behind(turns))

    def correct_task_type(self, task_type: TaskType) -> None:
        self._save("task", {"type": task_type})

    # Since the last sign-off

    @property
    def latest(self) -> Record | None:
        """The last sign-off on these sessions or this branch: see its `verdict`, `reviewers`, `time` and `message`."""
        return self.earlier.latest

    @property
    def earlier(self) -> Earlier:
        self._load()
        return self._earlier

    def is_new(self, subject: Step | Finding | str) -> bool:
        """Whether a step, a finding or a path of the final diff is new or changed since `latest`. False with none."""
        return self.earlier.is_new(subject)

    @property
    def is_current(self) -> bool:
        """Whether there is a sign-off, and nothing is new since."""
        subjects: list[Step | Finding | str] = [*self.audit.timeline.actions, *self.audit.diffs.final_paths()]
        return self.latest is not None and not any(map(self.is_new, subjects)) and not self.earlier.changed_unseen

    # What was viewed

    def viewed_in(self, path: str) -> Collection[str]:
        """Returns the keys of the stretches that are marked as viewed. Some may no longer be in the diff."""
        return frozenset(self._stored("viewed").get(path, self.marks_on_record.get(path)) or ())

    def mark_viewed(self, path: str, keys: Iterable[str], *, viewed: bool = True) -> None:
        marked = set(self.viewed_in(path))
        value = sorted(marked.union(keys) if viewed else marked.difference(keys))
        drafts.save(self.audit.draft_keys, "viewed", {path: value})
        self._entries.setdefault("viewed", {})[path] = value

    # Position

    @property
    def position(self) -> Step | None:
        """Where the reviewer left off."""
        return self.audit.timeline.by_id.get(self._stored("position").get("step", ""))

    def save_position(self, step: Step) -> None:
        """Writes to disk, so call it when the cursor rests and not on every key."""
        drafts.save(self.audit.draft_keys, "position", {"step": step.id})
        self._entries["position"] = {"step": step.id}

    def _new_note(self, text: str, blocking: bool) -> Note:
        return Note(_new_id(), _required(text), self.author, now(), blocking=blocking)

    def _revise(self, note: Note, **changes: object) -> Note:
        note = self._as_saved(note)
        # Another reviewer's clock may be ahead of this one.
        return self._keep(replace(note, revised=max(now(), note.revised), **changes))

    def _as_saved(self, note: Note) -> Note:
        """Another instance may have answered it since it was read."""
        self._entries, self._notes = self._drafted(), None
        return next((each for each in self.notes if each.id == note.id), note)

    def _keep(self, note: Note) -> Note:
        self._save("note", {note.id: to_json(note)})
        return note

    def _belongs(self, note: Note) -> bool:
        """A plain note on a step goes with its session. One that blocks, or may once have, stays with the branch."""
        return not note.step_id or note.step_id in self.audit.timeline.by_id or note.blocking or bool(note.revised)

    def _require_own(self, note: Note) -> None:
        """Resolving someone else's objection leaves a name on record. Taking it away would not."""
        if note.blocks_approval and note.author not in self.reviewers:
            raise ReplayError(f"That blocking note is {one_line(note.author)}'s. Reply to it, or resolve it.")

    def _on_its_finding(self, note: Note) -> Note:
        """Under the id that the same lines have now."""
        if not note.finding_id or note.step_id or self.finding_of(note):
            return note
        evidence = note.evidence or self._earlier.evidence_of(note.finding_id)
        candidates = list(filter(_is_about_lines, self.audit.findings))
        same = [f for f in candidates if evidence == f.evidence_digest or note.finding_id in self._former_ids(f)]
        same = same or [finding for finding in candidates if note.authored == _authored(finding)]
        return replace(note, finding_id=same[0].id) if len(same) == 1 else note

    def _decisions(self, finding: Finding) -> list[Decision]:
        """The draft's, then the one carried forward."""
        drafted = self._stored("decision")
        is_known = finding.id in drafted or finding.id in self._earlier.decisions
        key = finding.id if is_known else [finding.id, *self._former_ids(finding)][-1]
        carried = [self._earlier.decisions[key]] if key in self._earlier.decisions else []
        if key not in drafted:
            return carried
        return [from_json(Decision, drafted[key]), *carried] if drafted[key] else []

    def _former_ids(self, finding: Finding) -> list[str]:
        """What the same lines were decided under before their commit was reworded or squashed. The latest last."""
        if not _is_about_lines(finding):
            return []
        drafted = {key: value and value["evidence"] for key, value in self._stored("decision").items()}
        carried = {key: each.evidence for key, each in self._earlier.decisions.items() if key not in drafted}
        same = [key for key, digest in (carried | drafted).items() if digest == finding.evidence_digest]
        present = {each.id for each in self.audit.findings} if same else set()
        return [key for key in same if key.startswith(f"{finding.rule}-") and key not in present]

    def _save(self, kind: str, values: Mapping[str, object]) -> None:
        shared = self.audit.branch_keys if kind in ("note", "struck") else []
        drafts.save([*self.audit.draft_keys, *shared], kind, values)
        self._entries, self._notes = self._drafted(), None

    def _drafted(self) -> drafts.Entries:
        """A record shows as it was signed, without the branch's later notes."""
        audit = self.audit
        return drafts.load([*audit.draft_keys, *(audit.branch_keys if audit.logs else ())])

    def _stored(self, kind: str) -> dict[str, Any]:
        self._load()
        return self._entries.get(kind, {})

    def _load(self) -> None:
        audit = self.audit
        state = (len(audit.timeline.sessions), audit.report.ended, audit.branch)
        if state != self._loaded_for:
            self._entries, self._earlier = self._drafted(), earlier_sign_offs(audit)
            self._loaded_for, self._notes = state, None
        if (size := (len(audit.timeline.steps), len(audit.worktree.changes))) != self._size:
            self._size, self._notes = size, None


def _new_id() -> str:
    return uuid.uuid4().hex[:12]


def _required(text: str) -> str:
    if not text.strip():
        raise ReplayError("The note is empty. Give it some text.")
    return text.strip()


def _is_about_lines(finding: Finding) -> bool:
    return bool(finding.basis) and not finding.steps


def _authored(finding: Finding) -> str:
    """The part of a commit's key that an amendment keeps."""
    return finding.key.partition(":")[0]


def _struck_key(text: str) -> str:
    return short_digest(" ".join(text.lower().split()))
