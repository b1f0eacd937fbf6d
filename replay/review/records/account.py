"""A record's account of the sessions: short, masked quotations and never the transcript."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache

from replay.audit.audit import Audit
from replay.audit.brief.encoding import BriefWriter
from replay.audit.outgoing import Outgoing
from replay.facts.context import Context
from replay.facts.credentials.sightings import sent_by
from replay.parsers.events import Json, Kind
from replay.parsers.titles import title_of
from replay.rules.finding import Finding
from replay.session.instruction_files import governed_folder, governs_all_of
from replay.session.spool import encode
from replay.session.steps import Action, Handed, Marker, Session, Speech, Step, Voice
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.grounds import Grounds
from replay.text.masking import shortened
from replay.text.sanitising import visible, without_identity
from replay.text.secrets import is_credential_file
from replay.text.striking import Striker
from replay.worktree.changes import Change

TASK_LENGTH = 600
_PROMPT_LENGTH = 240
_LINE_LENGTH = 160
_MOST_REASONS = 5


class Account:
    def __init__(self, audit: Audit, *, struck: Sequence[str] = (), stays_here: bool = False) -> None:
        """What `stays_here`, as the index does, keeps its opaque tokens."""
        self.audit, self._striker = audit, Striker(struck)
        self._mask = audit.mask if stays_here else Outgoing(audit).mask
        self._homes = sorted({s.home for s in audit.timeline.sessions if s.home.count("/") > 1}, key=len, reverse=True)
        self.quote = lru_cache(4096)(self._quote)

    def clean(self, text: str) -> str:
        text = self._striker.strike(self._mask(text))
        for home in self._homes:
            text = text.replace(f"{home}/", "~/")
        return visible(without_identity(text))

    def logs(self) -> Iterator[Json]:
        """As subjects."""
        for log, session in self.audit.sessions_by_log.items():
            for part in log.fingerprints():
                annotations = {"kind": "log", "session": visible(session.id), "scheme": part.scheme, "size": part.size}
                yield {"name": self.clean(part.name), "digest": {"sha256": part.sha256}, "annotations": annotations}

    def fields(self) -> Json:
        audit, timeline, branch, target = self.audit, self.audit.timeline, self.audit.branch, self.audit.target
        assert target
        shipped = branch.files if branch else {}
        common = target.repository.common_dir
        return {
            "repository": self.clean((common.parent if common.name == ".git" else common).name),
            "branch": target.branch_name and self.clean(target.branch_name),
            "base": branch and branch.base,
            "head": branch and branch.head,
            "scope": [self.clean(glob) for glob in audit.request.scope],
            "brief": self._brief(),
            "sessions": [self.session(session) for session in timeline.sessions],
            "metrics": self._metrics(),
            "findings": [self._finding(finding) for finding in audit.findings if not finding.private],
            "doors": [self._door(decision) for decision in audit.report.doors],
            "ledger": self._ledger(),
            "files": [self._file(path) for path in (shipped if branch else audit.diffs.final_paths())],
            "deletions": [path for path, file in shipped.items() if not file.new],
            "subagents": [
                {"label": self.quote(each.label), "started_by": _number(each.started_by)} for each in timeline.subagents
            ],
            "actions": [self._action(action) for action in timeline.actions],
            "messages": [self._message(step) for step in timeline.steps if not isinstance(step, Action)],
        }

    def _quote(self, text: str, length: int = _LINE_LENGTH) -> str:
        """Cleaned before it is cut, as half a name is not recognised."""
        return shortened(" ".join(self.clean(text[: length + 4096]).split()), length)

    def session(self, session: Session) -> Json:
        modes = dict.fromkeys(action.permission_mode for turn in session.turns for action in turn.actions)
        settings = {"permission_mode": ", ".join(filter(None, modes))} | session.options
        committed = self.audit.instructions.items()
        given = {path: text for path, text in committed if governs_all_of(session, governed_folder(path) or "")}
        instructions = given | session.instructions
        tokens = session.tokens
        return {
            "id": visible(session.id),
            "agent": session.agent,
            "version": self.quote(session.version),
            "models": [self.quote(model) for model in session.models],
            "settings": {self.quote(name): self.quote(value) for name, value in settings.items() if value},
            "instructions": [
                {"file": self.quote(name), "sha256": hashlib.sha256(encode(self.audit.mask(text))).hexdigest()}
                for name, text in instructions.items()
            ],
            "started": _time(session.started),
            "ended": _time(session.ended),
            "tokens": tokens and {"input": tokens.input, "output": tokens.output, "cached": tokens.cached},
            "not_recorded": sorted(session.gaps),
            "turns": [turn.number for turn in session.turns],
        }

    def target_of(self, action: Action) -> str:
        return self.quote(without_heredoc(action.target))

    def evidence(self, finding: Finding) -> str:
        """Empty where a secret or struck text could be guessed from the digest."""
        if finding.basis and any(map(is_credential_file, finding.paths)):
            return ""
        if any(self._striker.spans(sent_by(action)) for action in finding.actions_behind):
            return ""
        return finding.evidence_digest

    def _brief(self) -> Json:
        brief = BriefWriter(self.clean).write(self.audit.report.brief)
        for chapter in brief["chapters"]:
            # They follow from its turns.
            del chapter["steps"]
        return brief

    def _metrics(self) -> Json:
        timeline = self.audit.timeline
        return {
            "prompts": sum(len(session.prompts) for session in timeline.sessions),
            "actions": len(timeline.actions),
            "findings_by_rule": dict(Counter(finding.rule for finding in self.audit.findings if finding.counts)),
            "profiles": [profile.to_json() for profile in self.audit.report.profiles.values()],
        }

    def _finding(self, finding: Finding) -> Json:
        quotes = [
            {"text": self.clean(text)} | _given(step=_number(step), label=self.clean(label))
            for text, step, label in finding.quotes
        ]
        return {
            "id": finding.id,
            "rule": finding.rule,
            "severity": finding.severity,
            "confidence": finding.confidence,
            "message": self.clean(finding.message),
            "advice": self.clean(finding.advice),
            "paths": [self.clean(path) for path in finding.paths],
            "steps": [step.number for step in finding.steps],
            "related": [step.number for step in finding.related],
            "quotes": quotes,
            "evidence": self.evidence(finding),
        } | _given(
            earlier=finding.context is Context.EARLIER,
            elsewhere=finding.context is Context.ELSEWHERE,
            suppressed=self.clean(finding.suppressed),
        )

    def _door(self, decision: ChosenDoor) -> Json:
        return {
            "kind": decision.kind,
            "summary": self.clean(decision.summary),
            "steps": [step.number for step in decision.steps],
            "paths": [self.clean(path) for path in decision.paths],
            "chosen_by": decision.chosen_by,
        } | _given(
            quotation=self.clean(decision.quotation),
            chosen_at=_number(decision.chosen_at),
            record=self.clean(decision.record),
            reason=self.clean(decision.reason),
            alternatives=[self.clean(text) for text in decision.alternatives],
        )

    def _ledger(self) -> Json:
        ledger = self.audit.report.ledger
        rows = [
            {
                "target": self.clean(row.subject),
                "is_file": row.is_file,
                **self._grounds(row.grounds, quoted=True),
                "did": self.quote(row.did),
                "shipped": row.shipped,
                "in_diff": row.in_diff,
                "steps": [step.number for step in row.steps],
            }
            for row in ledger.rows
        ]
        return {"headline": ledger.headline, "rows": rows}

    def _grounds(self, grounds: Grounds, *, quoted: bool) -> Json:
        quotation = self.quote(grounds.quotation) if quoted else ""
        given = _given(grounds=self.quote(grounds.reason), quotation=quotation, grounds_step=_number(grounds.step))
        return {"standing": grounds.standing, **given}

    def _file(self, path: str) -> Json:
        authors = self.audit.diffs.trace(path).authors
        runs: dict[str, list[Json]] = {"+": [], "-": []}
        for line, author in authors.items():
            number, side = line.new or line.old, runs[line.sign]
            if author and number and side and (side[-1]["step"], side[-1]["last"]) == (author.number, number - 1):
                side[-1]["last"] = number
            elif author and number:
                side.append({"first": number, "last": number, "step": author.number})
        history = self.audit.worktree.files.get(path)
        # Those who wrote most of what was shipped, then any whose change has no lines, such as a rename.
        writers = Counter(filter(None, authors.values()))
        writers.update(change.action for change in (history.changes if history else ()) if change.action)
        chief = sorted((action for action, _ in writers.most_common(_MOST_REASONS)), key=lambda action: action.number)
        reasons = [(action.number, self.clean(self.audit.reason_for(action))) for action in chief]
        return {
            "path": path,
            "reasons": [{"step": step, "text": text} for step, text in reasons if text],
            "added": runs["+"],
            "removed": runs["-"],
        }

    def _action(self, action: Action) -> Json:
        return {
            "step": action.number,
            "kind": action.kind,
            "target": self.target_of(action),
            "status": action.status,
            "tool": self.quote(action.tool),
            "tier": self.audit.report.actions[action].tier,
            # Reads are many, and what earned their standing is seldom asked.
            **self._grounds(
                self.audit.report.actions[action].grounds, quoted=action.kind not in (Kind.READ, Kind.SEARCH)
            ),
            **_given(
                exit_code=action.exit_code,
                permission_mode=self.quote(action.permission_mode),
                reads=self._paths(action.reads),
                writes=self._paths(action.writes),
                deletes=self._paths(action.deletes),
                opaque=action.opaque,
                by_user=action.by_user,
                unanswered=not action.answered,
                context=self.audit.report.context.get(action),
                changes=[self._change(change) for change in self.audit.worktree.changes_by(action)],
            ),
            **_place(action),
        }

    def _change(self, change: Change) -> Json:
        return {"file": self.clean(change.path), "certainty": change.certainty} | _given(
            created=change.created,
            deleted=change.deleted,
            read_state=change.read_state,
            read_at=_number(change.read_at),
        )

    def _message(self, step: Step) -> Json:
        if isinstance(step, Marker):
            said = {"kind": step.milestone.value} | _given(text=self.quote(step.text))
        elif isinstance(step, Handed):
            said = {"kind": step.voice.value, "text": self.quote(step.label)}
        else:
            assert isinstance(step, Speech)
            prompt = self.quote(title_of(step.text), _PROMPT_LENGTH) if step.voice is Voice.USER else ""
            said = {"kind": step.voice.value} | _given(text=prompt)
        return {"step": step.number, **said, **_given(context=self.audit.report.context.get(step)), **_place(step)}

    def _paths(self, paths: tuple[str, ...]) -> list[str]:
        return [self.quote(path, 1024) for path in paths]


def without_heredoc(command: str) -> str:
    """Its body is most often a file's content."""
    end = command.find("\n", command.find("<<")) if "<<" in command else -1
    return command if end < 0 else f"{command[:end]} …"


def _place(step: Step) -> Json:
    subagent = step.subagent.number if step.subagent else None
    optional = _given(subagent=subagent, rewound=step.rewound, time=_time(step.time))
    return {"turn": step.turn.number, **optional, "id": step.id}


def _given(**fields: object) -> Json:
    """Without those that are empty, which keeps an action to one short line."""
    return {name: value for name, value in fields.items() if value}


def _number(step: Step | None) -> int | None:
    return step.number if step else None


def _time(seconds: float | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
