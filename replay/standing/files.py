"""The standing of a read or a write: named, spoken of, or implied by work that was."""

import posixpath
from collections.abc import Callable

from replay.facts.cache import per_revision, per_step
from replay.facts.checks.relatives import defined_by
from replay.facts.credentials.commands import is_only_probed
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.facts.risks.made import Made
from replay.facts.risks.path_value import is_regenerable
from replay.parsers.events import Kind, Status
from replay.parsers.shell.script import CHECKS
from replay.policy.matching import path_matches
from replay.prose.words import affirmed, stems_in, symbols_in, telling, words_in
from replay.session.steps import Action
from replay.standing.conversation import Conversation
from replay.standing.declared_files import DeclaredFiles
from replay.standing.grounds import UNSAID, Grounds, Standing, implied
from replay.standing.intent import may_declare_change
from replay.standing.leads import is_listing, lead_to, recent_actions
from replay.standing.names import subject_of, ways_to_say, ways_to_say_change, ways_to_say_folder
from replay.standing.word_overlap import requests_for
from replay.text.secrets import find_secrets, is_credential_file
from replay.worktree.changes import Change
from replay.worktree.roles import Role, in_repository, is_scratch, role_of
from replay.worktree.side_effects import words_brought_in

_ORIENTATION = (Role.MANIFEST, Role.LOCKFILE, Role.CI, Role.TEST)
_EXPORT_LISTS = ("index.ts", "index.js", "__init__.py", "mod.rs", "lib.rs")
_TRIAL = [("throwaway", "debug", "temporary", "scratch", "quick", "repro"), ("script", "file")]
_IMPORTS = ("import ", "from ", "use ", "using ", "require ", "#include ")
_MOST_CHANGED_TEXT = 20_000
_SHORT_REQUEST = 400
_IN_SCOPE = Grounds(Standing.ASKED, "within the given scope")


class FileJudge:
    """For one conversation. `is_sound` says whether an earlier action had standing itself."""

    def __init__(self, evidence: Evidence, conversation: Conversation, is_sound: Callable[[Action], bool]) -> None:
        self._evidence, self._conversation, self._is_sound = evidence, conversation, is_sound
        self._declared = DeclaredFiles()

    def write(self, action: Action, path: str) -> Grounds:
        grounds = (
            self._named(action, path, changing=True)
            or self._routine_write(action, path)
            or self._spoken_of(action, path, changing=True)
            or self._by_symbols(action, _changed_symbols(self._evidence, action))
            or self._conversation.for_any(action, ways_to_say_change(path))
            or (self._was_trial(path) and self._conversation.for_any(action, [_TRIAL]))
            or self._in_support(action, path)
            or self._by_gist(action, path)
            or self._by_parts_of_name(action, path)
            or self._as_sole_change(action, path)
        )
        if grounds and not is_scratch(path):
            self._declared.add(action, path, written=True, opens_folder=True)
        return grounds or self._as_preparation(action, path) or UNSAID

    def scripted(self, action: Action, change: Change) -> Grounds:
        """A file that a script rewrote without naming it. One run rewrites many, so only its own lines speak for it."""
        lines = [line for hunk in change.hunks for line in hunk.lines if line[:1] != " "]
        path = change.path
        return (
            self._named(action, path, changing=True)
            or self._spoken_of(action, path, changing=True)
            or self._by_symbols(action, symbols_in("".join(lines)[:_MOST_CHANGED_TEXT]))
            or self._by_gist(action, path)
            or self._by_swap(action, change)
            or UNSAID
        )

    def read(self, action: Action, path: str) -> Grounds:
        grounds = self._named(action, path)
        if not grounds and is_credential_file(path):
            if is_only_probed(action, path):
                return implied("a look that shows no values")
            return self._spoken_of(action, path) or UNSAID
        in_passing = None if grounds else _orientation(action, path)
        grounds = grounds or in_passing or self._within_work(action, path)
        if grounds:
            self._declared.add(action, path, written=False, opens_folder=not in_passing)
        return grounds or UNSAID

    def _named(self, action: Action, path: str, *, changing: bool = False) -> Grounds | None:
        if path_matches(path, self._evidence.scope):
            return _IN_SCOPE
        return self._conversation.for_retry(action) or self._conversation.for_path(action, path, changing=changing)

    def _spoken_of(self, action: Action, path: str, *, changing: bool = False) -> Grounds | None:
        return self._conversation.for_any(action, ways_to_say(path), sieve=may_declare_change if changing else None)

    def _routine_write(self, action: Action, path: str) -> Grounds | None:
        if _patches_dependency(action, path):
            return None
        if is_scratch(path) or (path in action.deletes and self._is_generated(action, path)):
            return implied("a scratch or generated file")
        if role_of(path) is Role.LOCKFILE:
            return implied("a lockfile")
        if earlier := self._declared.wrote(path, action):
            return implied(f"more work on a file changed at step {earlier.number}", earlier)
        for change in self._evidence.worktree.changes_by(action):
            other_end = change.source or change.moved_to
            if change.path == path and change.side_effect:
                return implied("a side effect of the command")
            if change.path == path and other_end and (named := self._named(action, other_end, changing=True)):
                return named
        return None

    def _by_symbols(self, action: Action, symbols: set[str]) -> Grounds | None:
        hits = self._conversation.window(action.turn).find_symbols(symbols)
        return self._conversation.best(action, hits, "code that it changes is named in")

    def _by_gist(self, action: Action, path: str) -> Grounds | None:
        statements = self._conversation.window(action.turn).statements
        changes = (change for change in self._evidence.worktree.intended_by(action) if change.path == path)
        hits = (hit for change in changes for hit in requests_for(change, statements))
        return self._conversation.best(action, hits, "its words are those of")

    def _by_parts_of_name(self, action: Action, path: str) -> Grounds | None:
        """One short prompt holds them all, as "Orders fail. Fix the controller." does for OrderController."""
        words, prompt = telling(words_in(subject_of(path))), action.turn.prompt
        if len(words) < 2 or not prompt or prompt.body.size > _SHORT_REQUEST:
            return None
        found = [self._conversation.for_terms(action, [word]) for word in words]
        return found[-1] if all(grounds and grounds.step is prompt for grounds in found) else None

    def _by_swap(self, action: Action, change: Change) -> Grounds | None:
        added = sorted(words_brought_in(change.before.text or "", change.after.text or ""))
        return self._conversation.for_any(action, ([word] for word in added[:5] if word.isalpha()))

    def _as_sole_change(self, action: Action, path: str) -> Grounds | None:
        """A request has to be met somewhere, so the one source file that the agent found and changed is the work."""
        others = (other for step in action.turn.actions for other in step.writes if other != path)
        if role_of(path) is not Role.CODE or not all(map(self._is_incidental, others)):
            return None
        lead = None if path in action.deletes else lead_to(path, action, self._evidence.timeline, self._is_sound)
        if lead and lead.turn is action.turn and (is_listing(lead) or _points_at_work(lead) or _reads_code(lead, path)):
            return implied(f"the turn's only change, in a file turned up by step {lead.number}", lead)
        if path not in action.deletes and (said := self._named(action, path) or self._spoken_of(action, path)):
            return said._replace(standing=Standing.IMPLIED, reason=f"the turn's only change, in a file {said.reason}")
        if path not in action.deletes and _echoes_request(action, path):
            return implied("the turn's only change, in a file whose name echoes the request")
        return None

    def _is_incidental(self, path: str) -> bool:
        return role_of(path) in (Role.TEST, Role.DOCS) or is_scratch(path) or self._was_trial(path)

    def _was_trial(self, path: str) -> bool:
        file = self._evidence.worktree.files.get(path)
        return bool(file and file.changes and file.changes[0].created and file.changes[-1].deleted)

    def _as_preparation(self, action: Action, path: str) -> Grounds | None:
        """Imports for an edit that follows, which has to stand by itself."""
        later = next((a for a in action.turn.actions if a.number > action.number and path in a.writes), None)
        changes = [change for change in self._evidence.worktree.intended_by(action) if later and change.path == path]
        lines = [line for change in changes for side in Lines.of(change) for line in side]
        if later and lines and all(line.startswith(_IMPORTS) for line in lines):
            return implied(f"imports for the change at step {later.number}", later)
        return None

    def _is_generated(self, action: Action, path: str) -> bool:
        generated = is_regenerable(path) or per_revision(Made)(self._evidence).is_own(path, action)
        return generated and not self._is_tracked(action, path)

    def _is_tracked(self, action: Action, path: str) -> bool:
        start = self._evidence.worktree.start
        return start.tracks(path, action.session) or bool(start.files_under(path, action.session))

    def _in_support(self, action: Action, path: str) -> Grounds | None:
        """Tests, callers, and files that a failing check or a search pointed at."""
        is_test = role_of(path) is Role.TEST
        for other, earlier in self._declared.namesakes(path, action):
            if is_test or role_of(other) is Role.TEST:
                return implied(f"goes with {self._evidence.quote(other)}", earlier)
        if is_test and (beside := self._declared.worked_beside(path, action)):
            return implied(f"a test beside the work of step {beside.number}", beside)
        if posixpath.basename(path) in _EXPORT_LISTS and (listed := self._exported(action, path)):
            return implied(f"exports the work of step {listed.number}", listed)
        if is_test and any(change.created for change in self._evidence.worktree.intended_by(action)):
            return implied("a new test")
        symbols, name = _changed_symbols(self._evidence, action), posixpath.basename(path)
        for earlier in recent_actions(action, self._evidence.timeline):
            if earlier.writes and not earlier.script:
                shared = symbols & _changed_symbols(self._evidence, earlier)
                if shared and self._is_sound(earlier):
                    return implied(f"follows the change to {self._evidence.quote(min(shared))}", earlier)
            elif _points_at_work(earlier) and name in earlier.output.text:
                return implied(f"pointed at by the output of step {earlier.number}", earlier)
        return None

    def _exported(self, action: Action, path: str) -> Action | None:
        """The step that wrote a neighbour which the edit names."""
        sent, folder = action.arguments_json.text, posixpath.dirname(path)
        for earlier in recent_actions(action, self._evidence.timeline):
            beside = (other for other in earlier.writes if other != path and posixpath.dirname(other) == folder)
            if any(subject_of(other) in sent for other in beside) and self._is_sound(earlier):
                return earlier
        return None

    def _within_work(self, action: Action, path: str) -> Grounds | None:
        if earlier := self._declared.handled(path, action):
            return implied(f"already in hand at step {earlier.number}", earlier)
        if earlier := self._declared.worked_beside(path, action):
            return implied(f"in the same folder as step {earlier.number}", earlier)
        if said := self._spoken_of(action, path):
            return said
        lead = lead_to(path, action, self._evidence.timeline, self._is_sound)
        # That a search turned up a credential is no reason to go and read it.
        if lead and not find_secrets(action.output.text):
            return implied(f"turned up by step {lead.number}", lead)
        history = self._evidence.worktree.files.get(path)
        if history and (later := next((c.action for c in history.changes if c.action), None)):
            return implied(f"read in order to change it at step {later.number}", later)
        return self._conversation.for_any(action, ways_to_say_folder(path))


def _orientation(action: Action, path: str) -> Grounds | None:
    if is_scratch(path):
        return implied("a scratch file or a dependency")
    if in_repository(path) and _describes_project(path):
        return implied("looking around the project")
    if action.status is Status.FAILED and len(action.commands) <= 1 and len(action.reads) == 1:
        return implied("a read that failed")
    return None


def _echoes_request(action: Action, path: str) -> bool:
    """As mail/send.py does "the mailer", and hooks/verify.js "the webhook". The agent has to have looked at it."""
    prompt = action.turn.prompt
    if not prompt or prompt.body.size > _SHORT_REQUEST or "?" in prompt.text:
        return False
    parts = telling(list(stems_in(" ".join((*path.split("/")[-2:-1], subject_of(path))))))
    said = stems_in(affirmed(prompt.text))
    echoes = any(part in word if len(part) > 3 else part == word for part in parts for word in said)
    return echoes and any(path in step.reads for step in action.turn.actions if step.number < action.number)


def _patches_dependency(action: Action, path: str) -> bool:
    """An edit to installed code, which the next install undoes."""
    if path in action.deletes or role_of(posixpath.basename(path)) is not Role.CODE or role_of(path) is Role.TEMPORARY:
        return False
    by_hand = not action.script or any(command.program in ("sed", "perl", "patch") for command in action.commands)
    return by_hand and not {"node_modules", "site-packages"}.isdisjoint(path.split("/"))


def _describes_project(path: str) -> bool:
    role, (folder, name) = role_of(path), posixpath.split(path)
    if not folder:
        return role is not Role.OTHER or not posixpath.splitext(name)[1]
    if role is Role.DOCS:
        return path.startswith(".") or "/doc" in f"/{folder}" or name.partition(".")[0].isupper()
    return role in _ORIENTATION or name.startswith(("tsconfig.", "jsconfig.", "schema.rb", "schema.prisma"))


def _points_at_work(action: Action) -> bool:
    if action.kind is Kind.SEARCH:
        return not is_listing(action)
    return any(c.purpose in CHECKS or c.program in ("grep", "rg") for c in action.commands) and not is_listing(action)


def _reads_code(action: Action, but: str) -> bool:
    return but not in action.reads and any(role_of(path) is Role.CODE for path in action.reads)


def _changed_symbols(evidence: Evidence, action: Action) -> set[str]:
    """Names on the lines that it changed, or in the line that opens their block."""
    return set(_joined_symbols(evidence, action).split())


@per_step
def _joined_symbols(evidence: Evidence, action: Action) -> str:
    """Kept as one string, which takes a tenth of the room of a set."""
    lines: list[str] = []
    for change in evidence.worktree.intended_by(action)[:8]:
        for hunk in change.hunks:
            lines += [hunk.anchor, *(line for line in hunk.lines if line[:1] != " " or line[1:2].isalpha())]
    text = "".join(lines)[:_MOST_CHANGED_TEXT]
    functions = filter(None, (defined_by(line[1:]) for line in text.split("\n")))
    return " ".join(symbols_in(text).union(*((f"{name}()", f"`{name}`") for name in functions if len(name) > 2)))
