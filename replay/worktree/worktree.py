"""Rebuilds file contents step by step, and corrects itself wherever the log or git shows otherwise."""

import posixpath
from bisect import insort
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from replay.parsers.events import Kind, Status
from replay.parsers.file_ops import Copy, Delete, FileOp, Patch, Read, Replace, Restore, Runs, Transform, Write
from replay.parsers.paths import below, is_within
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Purpose
from replay.session.checkouts import shares_checkout
from replay.session.spool import Body, Spool
from replay.session.steps import Action, Session, Step
from replay.session.timeline import Timeline
from replay.worktree.changes import ABSENT, SOMETHING, UNSEEN, Change, Version, stored_hunks
from replay.worktree.diff import Certainty
from replay.worktree.editing import as_agents_show, outcome
from replay.worktree.reading import ReadLedger
from replay.worktree.redaction import is_redacted, restored
from replay.worktree.side_effects.explaining import Effect, effects_between
from replay.worktree.side_effects.lineup import Lineup
from replay.worktree.side_effects.suspects import Suspect, is_script, may_rewrite
from replay.worktree.starting_point import StartingPoint
from replay.worktree.tracked_file import TrackedFile

# What the work tree itself showed after a command, while that was live: each file's text, or None if it was gone.
Captures = Callable[[Action], Mapping[str, str | None]]
_Test = Callable[[Action], bool]


class Worktree:
    def __init__(self, spool: Spool, start: StartingPoint, captures: Captures | None = None) -> None:
        self.files: dict[str, TrackedFile] = {}
        # Every change, in the order it became known.
        self.changes: list[Change] = []
        self.start = start
        self._spool, self._captures = spool, captures
        self._by_action: dict[Action, list[Change]] = {}
        self._scripted: dict[Action, list[Change]] = {}
        # Edits that have not been made: still running, or refused.
        self._intents: dict[Action, Sequence[FileOp]] = {}
        # Sorted, to find a folder's files without going through them all.
        self._paths: list[str] = []
        self._first_seen: dict[str, int] = {}
        self._reads = ReadLedger()
        self.suspects = Lineup(self.files)
        # The last steps at which git's index and HEAD took in the session's work.
        self._staged_at = self._committed_at = 0

    @property
    def may_hold_unnamed_work(self) -> bool:
        """A script or a pattern may have changed files since the last commit."""
        since = self.suspects.all[self.suspects.place_after(self._committed_at) :]
        return any(is_script(suspect.action) for suspect in since)

    def files_at(self, path: str) -> list[TrackedFile]:
        """The file of that name, or those in that folder, in the order they became known."""
        names = sorted(below(path.rstrip("/"), self._paths), key=self._first_seen.__getitem__)
        return [self.files[name] for name in (path, *names) if name in self.files]

    def changes_by(self, action: Action) -> Sequence[Change]:
        return self._by_action.get(action, ())

    def scripted_by(self, action: Action) -> Sequence[Change]:
        """Its side effects whose new text the agent itself wrote, in the command or in a script that it ran."""
        return self._scripted.get(action, ())

    def intended_by(self, action: Action) -> Sequence[Change]:
        """Its changes; or while it runs, and if it was refused, the edits that it sets out to make."""
        if action not in self._intents:
            return self.changes_by(action)
        edits = [op for op in self._intents.get(action, ()) if isinstance(op, Write | Replace | Patch | Transform)]
        return [self._preview(action, op) for op in edits] or self.changes_by(action)

    def intend(self, action: Action, ops: Sequence[FileOp]) -> None:
        if action.writes:
            self._intents[action] = ops

    def apply(self, action: Action, ops: Sequence[FileOp]) -> None:
        if action.status is Status.DENIED:
            return
        self._intents.pop(action, None)
        if action.status is Status.FAILED and action.kind is not Kind.SHELL:
            return
        for op in ops:
            certain = op.runs is Runs.ALWAYS or (op.runs is Runs.ON_SUCCESS and action.status is Status.OK)
            self._apply(action, op, certain)
        if action.opaque:
            self.suspects.add(action)
        self._follow_git(action)
        if self._captures and action.kind is Kind.SHELL:
            for path, text in self._captures(action).items():
                self._witness(action, path, text)

    def attach(self, step: Step, op: FileOp) -> None:
        if isinstance(op, Read):
            self._read(step, op)

    def see_shipped(self, path: str, text: str | None, timeline: Timeline, may_explain: _Test) -> None:
        """Square the rebuilt file with a version of it that was shipped."""
        if not (self.suspects.all or path in self.files):
            return
        file, seen = self._file(path, timeline.sessions[0]), self._version(text)
        if file.changes and not file.current.known and not file.has_one_unknown_result:
            return  # the hunks are all that the log shows, and anyone may have made the rest
        self._observe(file, seen, timeline.steps[-1], in_time=may_explain)

    def was_written(self, path: str) -> bool:
        return path in self.files and any(change.action for change in self.files[path].changes)

    def _witness(self, action: Action, path: str, text: str | None) -> None:
        file, seen = self._file(path, action.session), self._version(text)
        if file.changes and file.changes[-1].action is action:
            file.infer(seen)
            file.changes[-1].certainty = Certainty.EXACT
        elif not file.agrees_with(seen, verbatim=True):
            self._add(file, Change(path, action, action.number, file.current, seen, Certainty.EXACT, side_effect=True))
        self._checked(file, seen, action)

    def restore(self, change: Change) -> None:
        """Take in a change that an audit record describes."""
        self._add(self.files.setdefault(change.path, TrackedFile(change.path)), change)

    def _preview(self, action: Action, op: Write | Replace | Patch | Transform) -> Change:
        file = self.files.get(op.path)
        earlier = [change.after for change in file.changes if change.step < action.number] if file else []
        before = earlier[-1] if earlier else self.start.version(op.path, action.session)
        text, fragments = outcome(op, before.text if before.exists or isinstance(op, Write) else None)
        if not before.exists and not isinstance(op, Write):
            before = SOMETHING
        after = SOMETHING if text is None else Version(True, Body(text, size=len(text)))
        replaces = isinstance(op, Write) and not op.append
        return Change(op.path, action, action.number, before, after, Certainty.PARTIAL, fragments, replaces)

    def _apply(self, action: Action, op: FileOp, certain: bool) -> None:
        if op.before is not None:
            self._observe_text(self._file(op.path, action.session), op.before, action)
        match op:
            case Read():
                self._read(action, op)
            case Delete():
                for path in self._expand(op.path, action.session) if op.recursive else [op.path]:
                    self._change(action, self._file(path, action.session), ABSENT, certain=certain)
            case Copy():
                self._copy(action, op, certain)
            case Restore():
                self._restore(action, op, certain)
            case Write() | Replace() | Patch() | Transform():
                self._edit(action, op, certain)

    def _read(self, step: Step, op: Read) -> None:
        file = self._file(op.path, step.session)
        if op.content is not None and op.lines is None and not op.excerpt:
            self._observe_text(file, op.content, step)
        elif _is_surprise(step, op, file):
            self._observe(file, SOMETHING, step)
        self._reads.saw(step, file, op)
        if isinstance(step, Action):
            file.reads.append(step)

    def _edit(self, action: Action, op: Write | Replace | Patch | Transform, certain: bool) -> None:
        file = self._file(op.path, action.session)
        self._settle_existence(file, op)
        text, fragments = outcome(op, file.current.text)
        if text is None and file.current.known and isinstance(op, Replace | Patch) and certain:
            # The tool applied an edit that does not fit what we hold, so what we hold is wrong.
            self._observe(file, SOMETHING, action)
        replaces = isinstance(op, Write) and not op.append
        after = SOMETHING if text is None else self._version(text)
        change = Change(op.path, action, action.number, file.current, after, Certainty.EXACT, fragments, replaces)
        change.appends = isinstance(op, Write) and op.append
        if isinstance(op, Transform) and op.apply and text is None:
            change.transform = op.apply
        elif isinstance(op, Transform) and not op.apply:
            change.formats = change.side_effect = any(c.purpose is Purpose.FORMAT for c in action.commands)
        if file.current.exists and not change.side_effect:
            change.read_state, change.read_at = self._reads.judge(action, change, file)
        self._commit(file, change, certain=certain, derived=not replaces)
        change.logged = stored_hunks(fragments, self._spool)
        if replaces or change.created:
            self._reads.saw(action, file)
        if isinstance(op, Patch) and op.move_to:
            self._transfer(action, op.path, op.move_to, move=True, certain=certain)

    def _settle_existence(self, file: TrackedFile, op: FileOp) -> None:
        """The tool knows better than git: an edit proves that its file was there, and a creation that it was not."""
        existed = (
            op.existed if isinstance(op, Write) else not (isinstance(op, Replace) and op.edits and not op.edits[0].old)
        )
        if existed and not file.current.exists:
            file.current = SOMETHING
        elif existed is False and isinstance(op, Write):
            file.current = ABSENT
        elif existed is None and file.current is ABSENT and not file.changes and self.start.ignored([file.path]):
            file.current = UNSEEN

    def _copy(self, action: Action, op: Copy, certain: bool) -> None:
        target = op.path
        if self._expand(target, action.session) != [target]:
            target = posixpath.join(target, posixpath.basename(op.source))
        for path in self._expand(op.source, action.session):
            self._transfer(action, path, target + path[len(op.source) :], move=op.move, certain=certain)

    def _transfer(self, action: Action, old_path: str, new_path: str, *, move: bool, certain: bool) -> None:
        source, target = self._file(old_path, action.session), self._file(new_path, action.session)
        content = source.current if source.current.exists else SOMETHING
        sound = certain and not source.assumed and not self._in_doubt(source)
        change = Change(new_path, action, action.number, target.current, content, Certainty.EXACT, source=old_path)
        change.replaces = bool(target.current.exists)
        is_backup = any(earlier.source == new_path for earlier in source.changes[-1:])
        if change.replaces and not is_backup:
            change.read_state, change.read_at = self._reads.judge(action, change, target)
        self._commit(target, change, certain=sound, derived=True)
        self._reads.moved(action, old_path, target)
        if move:
            self._change(action, source, ABSENT, certain=certain).moved_to = new_path

    def _restore(self, action: Action, op: Restore, certain: bool) -> None:
        folder = "." if op.whole_tree else op.path
        changed = [file for file in self.files.values() if file.changes and is_within(file.path, folder)]
        if not changed and not op.whole_tree and posixpath.splitext(op.path)[1]:
            changed = [self._file(op.path, action.session)]
        saved_at = self._committed_at if op.revision else self._staged_at
        for file in changed:
            saved = next((change.after for change in reversed(file.changes) if change.step <= saved_at), None)
            original = file.committed if file.committed.known or not file.changes else file.changes[0].before
            if not saved and not original.exists:
                continue  # untracked, so git leaves it alone
            content = (saved or original) if op.revision in (None, "HEAD") else SOMETHING
            # Which files were staged is not tracked, so only the starting commit's content is certain.
            self._change(action, file, content, certain=certain and not saved and file.committed.known).restored = True

    def _follow_git(self, action: Action) -> None:
        for command in action.commands:
            if command.purpose is Purpose.GIT and (verb := git_verb(command)) in ("add", "commit"):
                self._staged_at = action.number
                self._committed_at = action.number if verb == "commit" else self._committed_at

    def _change(self, action: Action, file: TrackedFile, after: Version, *, certain: bool) -> Change:
        change = Change(file.path, action, action.number, file.current, after, Certainty.EXACT)
        self._commit(file, change, certain=certain, derived=False)
        return change

    def _commit(self, file: TrackedFile, change: Change, *, certain: bool, derived: bool) -> None:
        """`derived`: the result was worked out from content that we held, so it is no better than that was."""
        action = change.action
        assert action
        if not derived:
            file.checked_in, file.checked_after = action.turn, len(self.suspects.all)
            file.unconfirmed, file.assumed = [], False
        file.assumed = file.assumed or not certain
        doubtful = file.assumed or self._in_doubt(file) or (action.opaque and may_rewrite(action, file.path))
        if not change.after.known:
            change.certainty = Certainty.PARTIAL if change.fragments else Certainty.UNKNOWN
        elif doubtful and not (change.deleted and certain):
            change.certainty = Certainty.PARTIAL
        if doubtful or file.unconfirmed or file.checked_in is not action.turn:
            file.unconfirmed.append(change)
        self._add(file, change)

    def _in_doubt(self, file: TrackedFile) -> bool:
        return file.current.known and self.suspects.may_have_rewritten(file.path, after=file.checked_after)

    def _observe_text(self, file: TrackedFile, text: str, step: Step) -> None:
        """Most often it is what we hold, and need not be spooled again."""
        held = file.current.text
        if held and is_redacted(text):
            text = restored(text, held)
        is_held = file.current.exists and held == text
        self._observe(file, file.current if is_held else self._version(text), step)

    def _observe(self, file: TrackedFile, seen: Version, step: Step, *, in_time: _Test | None = None) -> None:
        """Take in evidence of what the file holds now. `SOMETHING` says only that it is not what we thought.

        `in_time` is given for a version from git. It says whether a command came in time to have had a part in it.
        """
        if seen.known and file.agrees_with(seen, verbatim=False):
            file.confirm()
            seen = file.current
        elif seen.known and file.changes and file.is_revealed_by(seen):
            file.infer(seen)
        elif file.current.known or (seen.known and file.has_one_unknown_result):
            self._explain(file, seen, step, in_time)
        elif seen.known and file.changes:
            file.infer(seen)
        self._checked(file, seen, step)

    def _explain(self, file: TrackedFile, seen: Version, step: Step, in_time: _Test | None) -> None:
        is_shipped = in_time is not None
        fits = in_time or partial(shares_checkout, step=step)
        suspects = self.suspects.for_file(file.path, fits, file.checked_after)
        before, open_change = file.current, None if file.current.known else file.changes[-1]
        if open_change and open_change.action:
            named = open_change if file.path in open_change.action.writes else None
            others = [each for each in suspects if each.action.number > open_change.step]
            suspects, before = [Suspect(open_change.action, self.files, named), *others], open_change.before
        # A first sighting that differs from git is most often uncommitted work from before the session.
        is_followed = not is_shipped and bool(file.changes or file.checked_in)
        effects = list(effects_between(file, before, seen, suspects, step.turn if is_followed else None))
        if open_change and not effects and not suspects[0].named:
            self._disown(open_change)
            file.infer(seen)
        elif open_change:
            file.infer(before)
        for effect in effects:
            self._take_effect(file, effect)
        if file.agrees_with(seen, verbatim=True) or (not seen.known and not file.current.known):
            return
        if is_shipped and (not file.changes or seen.text == file.committed.text):
            return  # never the session's, or simply not shipped
        if file.changes or file.checked_in:
            file.discredit(None)
            certainty = Certainty.INFERRED if seen.known else Certainty.UNKNOWN
            self._add(file, Change(file.path, None, step.number, file.current, seen, certainty, side_effect=True))

    def _disown(self, change: Change) -> None:
        """For a change that was put down to a command before its lines were known."""
        assert change.action
        self._by_action[change.action].remove(change)
        change.action.revise()
        change.action, change.formats, change.by_git = None, False, False

    def _take_effect(self, file: TrackedFile, effect: Effect) -> None:
        action, last = effect.action, file.changes[-1] if file.changes else None
        after = effect.after if isinstance(effect.after, Version) else self._version(effect.after)
        if last and last.action is action and after.known:
            file.infer(after)
            last.formats = last.formats and effect.formats
            return
        out_of_order = file.discredit(action)
        certainty = Certainty.UNKNOWN if not after.known else Certainty.PARTIAL if out_of_order else Certainty.INFERRED
        position = max(action.number, last.step if last else 0)
        change = Change(file.path, action, position, file.current, after, certainty, side_effect=True)
        change.replaces, change.formats, change.by_git = effect.replaces, effect.formats, effect.by_git
        if effect.spelled:
            self._scripted.setdefault(action, []).append(change)
        self._add(file, change)

    def _checked(self, file: TrackedFile, seen: Version, step: Step) -> None:
        file.current, file.checked_in, file.checked_after = seen, step.turn, len(self.suspects.all)

    def _add(self, file: TrackedFile, change: Change) -> None:
        file.changes.append(change)
        file.current = change.after
        self.changes.append(change)
        if change.action:
            self._by_action.setdefault(change.action, []).append(change)
            change.action.revise()

    def _file(self, path: str, session: Session) -> TrackedFile:
        if path not in self.files:
            committed = self.start.version(path, session)
            self.files[path] = TrackedFile(path, committed, committed=committed, first_seen_in=session)
            self._first_seen[path] = len(self._paths)
            insort(self._paths, path)
        return self.files[path]

    def _expand(self, path: str, session: Session) -> list[str]:
        """The files that are known to be in a folder, or else the path itself."""
        known = dict.fromkeys(self.start.files_under(path, session), True)
        inside = sorted(below(path, self._paths), key=self._first_seen.__getitem__)
        known |= {name: self.files[name].current.exists is not False for name in inside}
        return [name for name, exists in known.items() if exists] or [path]

    def _version(self, text: str | None) -> Version:
        return ABSENT if text is None else Version(True, self._spool.put(text))


def _is_surprise(step: Step, op: Read, file: TrackedFile) -> bool:
    """Whether a read of part of a file shows that it is not as we thought."""
    if op.content and file.current.known:
        return as_agents_show(op.content).strip("\n") not in as_agents_show(file.current.text or "")
    return not file.current.exists and not file.changes and isinstance(step, Action) and step.status is Status.OK
