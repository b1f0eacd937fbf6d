"""Each step's changes to files, with what was said about them and what lets their lines be known again."""

from replay.audit.profile.edits import is_project_file
from replay.audit.profile.measuring import actions_of
from replay.history.index.entries import Write, line_digest
from replay.parsers.events import Json
from replay.review.record import Record
from replay.review.records.account import Account
from replay.review.remarks import Note
from replay.review.review import Review
from replay.session.steps import Action, Session
from replay.text.sanitising import one_line
from replay.text.secrets import is_credential_file
from replay.worktree.changes import Change

_PROMPT_LENGTH = 400
_NOTE_LENGTH = 1000


class Writes:
    def __init__(self, review: Review, account: Account, record: Record | None) -> None:
        self._review, self._audit, self._quote, self._record = review, review.audit, account.quote, record
        self._decisions = review.audit.report.doors
        self._recorded = {file["path"]: file for file in record.predicate["files"]} if record else {}

    def of(self, session: Session) -> list[tuple[str, Write]]:
        changes: dict[tuple[str, Action], list[Change]] = {}
        for action in actions_of(session):
            for change in self._audit.worktree.changes_by(action):
                if is_project_file(change.path):
                    changes.setdefault((change.path, action), []).append(change)
        for path, file in self._recorded.items():
            # Lines that a move brought here were written under another name.
            for step in (self._audit.timeline.step(run["step"]) for run in file["added"]):
                if isinstance(step, Action) and step.session is session:
                    changes.setdefault((path, step), [])
        return [(self._quote(path, 1024), self._write(path, action, own)) for (path, action), own in changes.items()]

    def _write(self, path: str, action: Action, changes: list[Change]) -> Write:
        prompt, file = action.turn.prompt, self._recorded.get(path, {})
        after = self._record and self._record.files.get(path, {}).get("after")
        reasons = {each["step"]: each["text"] for each in file.get("reasons", ())}
        reason = reasons.get(action.number, "") if self._record else self._audit.reason_for(action)
        deleted, created = bool(changes) and changes[-1].deleted, bool(changes) and changes[0].created
        return Write(
            step=action.number,
            step_id=one_line(action.id),
            time=action.time,
            what="deleted" if deleted else "created" if created else "edited",
            prompt=self._quote(prompt.text, _PROMPT_LENGTH) if prompt else "",
            reason=self._quote(reason, _PROMPT_LENGTH),
            standing=str(self._audit.report.actions[action].grounds.standing),
            notes=[self._note(note) for note in self._review.notes if self._is_about(note, path, action)],
            decisions=[
                {"summary": self._quote(each.summary), "chosen_by": self._quote(each.who)}
                for each in self._decisions
                if action in each.steps and (path in each.paths or not each.paths)
            ],
            findings=self._findings(path, action),
            hunks=[] if is_credential_file(path) else [hunk for change in changes for hunk in self._digests(change)],
            blob=after["blob"] if after else None,
            runs=[[run["first"], run["last"]] for run in file.get("added", ()) if run["step"] == action.number],
        )

    def _is_about(self, note: Note, path: str, action: Action) -> bool:
        if note.path:
            return note.path == path and not note.removed
        finding = self._review.finding_of(note)
        return action in finding.steps if finding else note.step_id == action.id

    def _note(self, note: Note) -> Json:
        text, author = self._quote(note.text, _NOTE_LENGTH), self._quote(note.author)
        return {"text": text, "author": author, "line": note.line, "excerpt": self._quote(note.excerpt)}

    def _findings(self, path: str, action: Action) -> list[Json]:
        about = [f for f in self._audit.findings if f.counts and action in f.steps and (path in f.paths or not f.paths)]
        return [
            {
                "rule": self._quote(finding.rule),
                "message": self._quote(finding.message, _PROMPT_LENGTH),
                "decision": decision and decision.choice.label,
                "reason": self._quote(decision.reason, _NOTE_LENGTH) if decision else "",
            }
            for finding, decision in zip(about, map(self._review.decision, about), strict=True)
        ]

    def _digests(self, change: Change) -> list[list[int]]:
        """A move, a restore, a checkout or a change of layout writes no line of its own."""
        if self._record or not change.writes_lines:
            return []
        hunks = []
        for hunk in change.diff().hunks:
            lines = [line.rstrip("\n") for line in hunk.lines if not line.startswith("-")]
            removed = {line_digest(line[1:]) for line in hunk.lines if line.startswith("-")}
            digests = map(line_digest, self._audit.mask("\n".join(line[1:] for line in lines)).split("\n"))
            signed = zip(lines, digests, strict=False)
            hunks.append([d if line.startswith("+") and d not in removed else -d for line, d in signed])
        return hunks
