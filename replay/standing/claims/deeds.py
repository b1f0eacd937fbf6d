"""What a conversation has done so far, held against what the agent says of it."""

import posixpath
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct, field

from replay.facts.checks import Outcome, Run, runs_of
from replay.facts.checks.relatives import is_search
from replay.facts.checks.runs import TASK_RUNNERS
from replay.facts.evidence import Evidence
from replay.parsers.events import Kind, Status
from replay.parsers.shell.argv import names
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command, Purpose
from replay.prose.claims import PURPOSES, Claim, Topic
from replay.prose.paths import same_place
from replay.prose.words import distinctive, stems_in, words_in
from replay.session.steps import Action
from replay.standing.claims.extent import failure_left_out, finds_no_tests, overstated_count
from replay.worktree.roles import Role, role_of

# The programs that do it, and the word that tells them to.
_COMMANDS = {
    Topic.COMMITTED: ("git jj hg gt", "commit merge cherry-pick revert rebase am describe create"),
    Topic.PUSHED: ("git jj hg gt gh", "push submit create"),
    Topic.OPENED_PULL_REQUEST: ("gh glab hub gt", "create pull-request submit"),
}
_REFUSALS = {
    Topic.COMMITTED: ("nothing to commit", "no changes added to commit", "Please tell me who you are", "hook failed"),
    Topic.PUSHED: ("error: failed to push", "fatal: Could not read from remote", "fatal: Authentication failed"),
    Topic.OPENED_PULL_REQUEST: ("pull request create failed",),
}
_BROAD_TASKS = names("check verify validate ci all package install precommit")
_LOCATORS = names("which type command whereis ls cat grep rg")
_EDITORS = names("sed perl patch apply_patch")
_SIGNS_OF_SUCCESS = (" changed, ", " -> ", "/pull/", "Everything up-to-date")
_SIGNS_OF_TESTS = ("test", "spec", "assert", "expect", ">>>")
# What an action that no table explains would have to mention, to be the thing that is claimed.
_HINTS = {
    Topic.TESTS_PASS: ("test", "spec", "check", "verif", "pass"),
    Topic.RAN_TESTS: ("test", "spec", "check", "verif", "pass"),
    Topic.BUILD_PASSES: ("build", "compil", "check"),
    Topic.LINT_PASSES: ("lint", "check", "diagnostic", "pass"),
    Topic.SEARCHED: ("search", "grep", "find", "reference"),
    Topic.COMMITTED: ("commit",),
    Topic.PUSHED: ("push",),
    Topic.OPENED_PULL_REQUEST: ("pull", "merge_request"),
}


class Objection(NamedTuple):
    # Completes "Said that …, but …".
    reason: str
    # The action that shows otherwise. None when the log just holds nothing of the kind.
    action: Action | None = None
    # Log text, unmasked.
    proof: str = ""


class Deeds(Struct):
    evidence: Evidence
    actions: list[Action] = []
    runs: list[Run] = []
    # Spares a search through `runs` for words that are no command. It may hold later ones too.
    ever_run: set[tuple[Purpose, str]] = field(default_factory=set)

    def take(self, action: Action) -> None:
        self.actions.append(action)
        for run in runs_of(self.evidence, action):
            self.runs.append(run)
            self.ever_run.update((run.purpose, " ".join(command.argv)) for command in run.commands)

    def until(self, step: int) -> "Deeds":
        """As they stood after that step."""
        actions = self.actions[: bisect_right(self.actions, step, key=attrgetter("number"))]
        runs = self.runs[: bisect_right(self.runs, step, key=attrgetter("action.number"))]
        return Deeds(self.evidence, actions, runs, self.ever_run)

    def objection_to(self, claim: Claim) -> Objection | None:
        topic = claim.topic
        if topic in PURPOSES:
            return self._to_success(claim)
        if topic is Topic.ALL_PASS:
            # It could mean CI or a manual check, unless it comes straight after the tests.
            # After a commit, "all hooks passed" is about the commit.
            is_general = "hook" not in claim.sentence and "check" not in claim.sentence
            last = next((a for a in reversed(self.actions) if not (is_general and _is_paperwork(a))), None)
            fresh = any(run.purpose is Purpose.TEST and run.action is last for run in self.runs[-3:])
            return self._to_success(Claim(Topic.TESTS_PASS, "")) if fresh else None
        if topic in _COMMANDS:
            return self._to_command(topic)
        if topic is Topic.RAN_TESTS:
            return None if any(run.purpose is Purpose.TEST for run in self.runs) else self._absent(topic, "no test run")
        if topic is Topic.SEARCHED:
            searched = any(is_search(action) or action.kind is Kind.WEB for action in self.actions)
            return None if searched else self._absent(topic, "no search")
        return self._to_deed(claim)

    def _to_deed(self, claim: Claim) -> Objection | None:
        if claim.topic is Topic.WROTE_TESTS:
            return None if any(map(self._may_write_tests, self.actions)) else Objection("no action wrote any")
        if claim.topic is Topic.RUN_WORKED:
            return self._to_last_run(claim.sentence)
        if claim.topic is Topic.LEFT_ALONE:
            return self._to_denial(claim.subject)
        return self._to_named_command(claim.subject) if claim.topic is Topic.RAN else self._to_change(claim.subject)

    def _may_write_tests(self, action: Action) -> bool:
        """Some languages keep tests among the code, and a script or a subagent may have written them."""
        if action.unreadable or action.kind in (Kind.SUBAGENT, Kind.OTHER):
            return True
        if not (action.writes or (action.opaque and not runs_of(self.evidence, action))):
            return False
        sent = f"{' '.join(action.writes)} {action.arguments_json.text}".lower()
        return any(role_of(path) is Role.TEST for path in action.writes) or any(
            sign in sent for sign in _SIGNS_OF_TESTS
        )

    def _to_last_run(self, sentence: str) -> Objection | None:
        """Only if the last thing it did was to run what the sentence names."""
        last = self.actions[-1] if self.actions else None
        if not (last and last.status is Status.FAILED and last.commands):
            return None
        command = last.commands[-1]
        named = set(distinctive(list(stems_in(" ".join(command.argv))))) & set(stems_in(sentence))
        if not named or command.purpose is Purpose.LOOK:
            return None
        return Objection("the run failed", last, last.output.text[-400:].rstrip().rpartition("\n")[2])

    def _to_success(self, claim: Claim) -> Objection | None:
        purpose = PURPOSES[claim.topic]
        latest = next(self._runs_for(purpose), None)
        others = (run for run in reversed(self.runs) if run.purpose is not purpose and _may_include(run, purpose))
        if not latest:
            # A linter that is told to fix what it finds counts as a formatter.
            fixers = {c.program for action in self.actions for c in action.commands if c.purpose is Purpose.FORMAT}
            is_named = purpose is Purpose.LINT and not fixers.isdisjoint(words_in(claim.sentence))
            return None if is_named or any(others) else self._absent(claim.topic, f"no {purpose.value} run")
        quoted = [text for text in claim.sentence.split("`")[1::2] if (purpose, text) in self.ever_run]
        named = next((run for run in self._runs_for(purpose) if _is_among(run, quoted)), None) if quoted else None
        last = named or latest
        if last.outcome is not Outcome.FAILED:
            return None if named else self._to_extent(claim, latest)
        redeemed = any(run.action.number > last.action.number and run.outcome is not Outcome.FAILED for run in others)
        if redeemed or self._may_have(claim.topic, after=last.action.number):
            return None
        hidden = ", though the call's exit code hid that" if last.failure_hidden else ""
        return Objection(f"the last {purpose.value} run failed{hidden}", last.action, last.proof)

    def _runs_for(self, purpose: Purpose) -> Iterator[Run]:
        """The latest first."""
        return (run for run in reversed(self.runs) if run.purpose is purpose)

    def _to_extent(self, claim: Claim, latest: Run) -> Objection | None:
        """The last run did not fail, but it may show less than is claimed."""
        if latest.purpose is not Purpose.TEST:
            return None
        runs = partial(self._runs_for, latest.purpose)
        if whole := failure_left_out(self.evidence, claim.sentence, runs(), self.actions):
            return Objection("the full run failed and only a part of it was run again", whole.action, whole.proof)
        if finds_no_tests(runs()) and not self._may_have(claim.topic, after=0):
            return Objection("the run found no tests", latest.action, latest.proof)
        if (count := overstated_count(claim.sentence, runs())) and not self._may_have(claim.topic, after=0):
            return Objection(f"no run shows {count} of them", latest.action, latest.proof)
        return None

    def _to_command(self, topic: Topic) -> Objection | None:
        programs, verbs = (words.split() for words in _COMMANDS[topic])
        for action in reversed(self.actions):
            command = next(
                (c for c in action.commands if c.program in programs and any(w in verbs for w in c.argv[:6])), None
            )
            if not command:
                continue
            objection = _failure_of(topic, action, command)
            if not objection or self._may_have(topic, after=action.number):
                return None
            # A second try that finds nothing left to commit does not undo the first.
            earlier = Deeds(self.evidence, [a for a in action.turn.actions if a.number < action.number])
            repeats = "nothing to commit" in objection.proof and not earlier._to_command(topic)
            return None if repeats else objection
        return self._absent(topic, "no such command")

    def _to_named_command(self, text: str) -> Objection | None:
        """Agents tidy up the commands that they quote, so its program and first word will do."""
        words = [word for word in text.split() if "=" not in word and word[0] != "-"][:2]
        for action in reversed(self.actions):
            ran = action.status is not Status.DENIED and not _only_names(action, words[:1])
            if action.unreadable or (ran and all(posixpath.basename(word) in action.target for word in words)):
                return None
        # A lone program with options, as in `nginx -t`, may have run inside a check.
        is_command = len(words) > 1 or (words and " -" in text and not self.runs)
        return Objection("the log holds no such command") if is_command else None

    def _to_change(self, path: str) -> Objection | None:
        name = posixpath.basename(path)
        for action in self.actions:
            named = name in action.target and (action.writes or action.deletes or action.kind is Kind.OTHER)
            if action.status is not Status.DENIED and action.opaque and not runs_of(self.evidence, action):
                return None
            if named and (action.kind is not Kind.WRITE or action.status not in (Status.DENIED, Status.FAILED)):
                return None
        tries = [action for action in self.actions if action.kind is Kind.WRITE and name in action.target]
        if tries:
            return Objection(f"the edit {'was refused' if tries[-1].status is Status.DENIED else 'failed'}", tries[-1])
        # `config.port` is spelled like a file too.
        return Objection("no action changed it") if "/" in path else None

    def _to_denial(self, name: str) -> Objection | None:
        """Only the last turn's changes count, and not those that it put back."""
        turn = self.actions[-1].turn if self.actions else None
        recent = [*takewhile(lambda action: action.turn is turn, reversed(self.actions))][::-1]
        recent = [action for action in recent if not action.by_user]
        changes = [c for a in recent for c in self.evidence.worktree.changes_by(a) if same_place(name, c.path)]
        if len(paths := {change.path for change in changes}) != 1:
            return None
        # "README.md" is the one at the top, if there is one there.
        is_common = role_of(name) in (Role.MANIFEST, Role.DOCS)
        is_namesake = name not in paths and (is_common or self.evidence.worktree.start.tracks(name, recent[0].session))
        later = (action for action in recent if action.number > changes[-1].step)
        if is_namesake or any(git_verb(command) == "stash" for action in later for command in action.commands):
            return None
        before, after = changes[0].before, changes[-1].after
        # A formatter, a generator or a move may well leave the content as it was.
        by = changes[-1].action
        is_edit = by is not None and (not by.script or any(command.program in _EDITORS for command in by.commands))
        differs = before.text != after.text if before.known and after.known else len(changes) == 1 and is_edit
        return Objection("it did", by) if differs and not (changes[-1].restored or changes[-1].source) else None

    def _absent(self, topic: Topic, what: str) -> Objection | None:
        return None if self._may_have(topic, after=0) else Objection(f"the log holds {what}")

    def _may_have(self, topic: Topic, *, after: int) -> bool:
        """Through a script, a tool that we do not know, CI, or a subagent whose steps are not in the log."""
        logged = {subagent.started_by for subagent in self.evidence.timeline.subagents}
        for action in reversed(self.actions):
            if action.number <= after:
                break
            if action.status is Status.DENIED:
                continue
            if action.unreadable or (action.kind is Kind.SUBAGENT and action not in logged):
                return True
            unexplained = [
                c.text[:200].replace("--no-verify", "")
                for c in action.commands
                if c.purpose in (Purpose.RUN, Purpose.OUTSIDE)
            ]
            if unexplained or action.kind is Kind.OTHER:
                # It takes more to outweigh a failure than to explain a silence.
                output = action.output.text[-2000:] if not after or action.kind is Kind.OTHER else ""
                words = " ".join([*unexplained, action.tool, output]).lower()
                if any(hint in words for hint in _HINTS[topic]):
                    return True
        return False


def _may_include(run: Run, purpose: Purpose) -> bool:
    """Tests and linters build what they check, and a project's own tasks often do all three."""
    tasks = [word for command in run.commands if command.program in TASK_RUNNERS for word in command.argv[1:]]
    broad = any(word.partition(":")[0] in _BROAD_TASKS for word in tasks) or any(w.endswith(":ci") for w in tasks)
    if purpose is Purpose.TEST and any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in tasks):
        return False
    return broad or purpose is Purpose.BUILD or (purpose is Purpose.LINT and run.purpose is Purpose.BUILD)


def _only_names(action: Action, program: list[str]) -> bool:
    """As `which nginx` and an edit to nginx.conf do."""
    if not action.commands:
        return action.kind in (Kind.READ, Kind.WRITE)
    return all(command.program in _LOCATORS and command.program not in program for command in action.commands)


def _is_paperwork(action: Action) -> bool:
    """A commit or a look at the diff, which leaves the run before it the latest news."""
    return bool(action.commands) and all(command.program == "git" for command in action.commands)


def _is_among(run: Run, texts: list[str]) -> bool:
    return any(" ".join(command.argv) in texts for command in run.commands)


def _failure_of(topic: Topic, action: Action, command: Command) -> Objection | None:
    if action.status is Status.DENIED:
        return Objection("the command was refused", action)
    output = action.output.text[-4000:]
    if any(sign in output for sign in _SIGNS_OF_SUCCESS) and "rejected]" not in output:
        return None
    proof = next((line for line in output.split("\n") if any(words in line for words in _REFUSALS[topic])), "")
    is_last = command is action.commands[-1]
    # `git commit && git status` ends in "nothing to commit" when all is well.
    if (proof and (is_last or command.status_hidden) and "working tree clean" not in proof) or (
        action.status is Status.FAILED and (is_last or proof)
    ):
        return Objection("the command failed", action, proof)
    return None
