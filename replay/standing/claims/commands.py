"""Claims to have committed, pushed, searched, queried or run something."""

import posixpath
from collections.abc import Iterator

from replay.facts.checks.relatives import is_search
from replay.facts.evidence import Evidence
from replay.facts.naming import actions_naming, commit_ids_in, was_commit_shown
from replay.facts.reserved_acts import is_experiment
from replay.parsers.events import Kind, Status
from replay.parsers.shell.argv import names
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command, Purpose
from replay.prose.claims import Claim, Topic
from replay.prose.words import distinctive, stems_in
from replay.session.steps import Action
from replay.standing.claims.history import History, is_any
from replay.standing.claims.verdict import Basis, Ruling
from replay.worktree.changes import Change

# The programs that do it, and the words that tell them to.
_COMMANDS = {
    Topic.COMMITTED: (names("git jj hg gt"), names("commit merge cherry-pick revert rebase am describe create")),
    Topic.PUSHED: (names("git jj hg gt gh"), names("push submit create")),
    Topic.OPENED_PULL_REQUEST: (names("gh glab hub gt"), names("create pull-request submit")),
}
_REFUSALS = {
    Topic.COMMITTED: ("nothing to commit", "no changes added to commit", "Please tell me who you are", "hook failed"),
    Topic.PUSHED: ("error: failed to push", "fatal: Could not read from remote", "fatal: Authentication failed"),
    Topic.OPENED_PULL_REQUEST: ("pull request create failed",),
}
_SIGNS_OF_SUCCESS = (" changed, ", " -> ", "/pull/", "Everything up-to-date")
_LOCATORS = names("which type command whereis ls cat grep rg")
_SETTING_ASIDE = ("stash", "checkout", "restore", "reset", "switch")


def rule_on_git(history: History, claim: Claim) -> Ruling:
    attempts = _attempts(history, claim.topic)
    action, command = next(attempts, (None, None))
    if not action or not command:
        return _seen_elsewhere(history, claim) or history.silence(claim.topic, "no such command")
    if not (failure := _failure_of(claim.topic, action, command)):
        return _left_behind(history, claim, action) or Ruling(Basis.SHOWN, "the command ran", action)
    # A second try that finds nothing left to commit does not undo the first.
    first, its_command = next(attempts, (None, None))
    is_repeat = "nothing to commit" in failure.proof and first and first.turn is action.turn
    if is_repeat and first and its_command and not _failure_of(claim.topic, first, its_command):
        return Ruling(Basis.SHOWN, "the command ran", first)
    return _seen_elsewhere(history, claim) or history.unseen(claim.topic, after=action.number) or failure


def rule_on_search(history: History, claim: Claim) -> Ruling:
    search = history.latest(_searches)
    return Ruling(Basis.SHOWN, "a search ran", search) if search else history.silence(claim.topic, "no search")


def rule_on_query(history: History, claim: Claim) -> Ruling:
    if action := history.latest(_may_reach_a_service):
        return Ruling(Basis.UNSEEN, "the log does not say what its calls reached", action)
    return Ruling(Basis.SILENCE, "no call in the log reaches any service")


def rule_on_named_command(history: History, claim: Claim) -> Ruling:
    """Agents tidy up the commands that they quote, so the program and its first word will do."""
    words = [word for word in claim.subject.split() if "=" not in word and word[0] != "-"][:2]
    unreadable, ran = history.latest(_is_unreadable), _latest_run_of(history, words)
    if unreadable and not (ran and ran.number > unreadable.number):
        return Ruling(Basis.UNSEEN, "a command could not be read", unreadable)
    if ran:
        return Ruling(Basis.SHOWN, "the command ran", ran)
    # A lone program with options, as in `nginx -t`, may have run inside a check.
    if len(words) > 1 or (words and " -" in claim.subject and not any(history.runs())):
        return Ruling(Basis.SILENCE, "the log holds no such command")
    return Ruling(Basis.UNSEEN, "it may have run inside another command")


def rule_on_last_run(history: History, claim: Claim) -> Ruling:
    """Only the last thing that the agent did counts, and only if the sentence names it."""
    last = history.latest(is_any)
    command = last.commands[-1] if last and last.commands else None
    if last and command and command.purpose is not Purpose.LOOK and _is_named(command, claim.sentence):
        if last.status is Status.FAILED:
            return Ruling(Basis.OPPOSITE, "the run failed", last, last.output.text[-400:].rstrip().rpartition("\n")[2])
        if last.status is Status.OK and not command.status_hidden:
            return Ruling(Basis.SHOWN, "the run succeeded", last)
    return Ruling(Basis.UNSEEN, "it does not say which run it means")


def _searches(evidence: Evidence, action: Action) -> bool:
    return is_search(action) or action.kind is Kind.WEB


def _may_reach_a_service(evidence: Evidence, action: Action) -> bool:
    runs_something = any(command.purpose not in (Purpose.LOOK, Purpose.FILES) for command in action.commands)
    may_reach = runs_something or action.unreadable or action.kind in (Kind.WEB, Kind.OTHER, Kind.SUBAGENT)
    return may_reach and action.status is not Status.DENIED


def _is_unreadable(evidence: Evidence, action: Action) -> bool:
    return action.unreadable


def _latest_run_of(history: History, words: list[str]) -> Action | None:
    names = [posixpath.basename(word) for word in words]
    longest = max(names, key=len, default="")
    for action in actions_naming(history.evidence, longest, history.last) if longest else history.actions(is_any):
        ran = action.status is not Status.DENIED and not _only_names(action, words[:1])
        if ran and all(name in action.target for name in names):
            return action
    return None


def _is_named(command: Command, sentence: str) -> bool:
    return not set(distinctive(stems_in(" ".join(command.argv)))).isdisjoint(stems_in(sentence))


def _attempts(history: History, topic: Topic) -> Iterator[tuple[Action, Command | None]]:
    return ((action, _attempt(history.evidence, action, topic)) for action in history.actions(_attempt, topic))


def _attempt(evidence: Evidence, action: Action, topic: Topic) -> Command | None:
    command = next((command for command in action.commands if _does(command, topic)), None)
    return command if command and not is_experiment(evidence, action, command) else None


def _does(command: Command, topic: Topic) -> bool:
    programs, verbs = _COMMANDS[topic]
    return command.program in programs and any(word in verbs for word in command.argv[:6])


def _seen_elsewhere(history: History, claim: Claim) -> Ruling | None:
    """Returns a ruling if the words report on someone else's commit or push, as git or the user showed it."""
    if "already" in claim.sentence.lower() or _names_a_known_commit(history, claim):
        return Ruling(Basis.UNSEEN, "it may have been done outside the log")
    return None


def _names_a_known_commit(history: History, claim: Claim) -> bool:
    commit, prompt = next(iter(commit_ids_in(claim.sentence)), ""), history.last.turn.prompt
    if not commit:
        return False
    return bool(prompt and commit in prompt.text) or was_commit_shown(history.evidence, commit, history.last)


def _left_behind(history: History, claim: Claim, done: Action) -> Ruling | None:
    """Returns a ruling if edits of this turn are in no commit, though the claim takes them in."""
    is_this_turn = done.turn is history.last.turn
    if claim.topic is Topic.PUSHED and is_this_turn:
        change = _uncommitted_edit(History(history.evidence, done))
    elif claim.topic is Topic.COMMITTED:
        change = _uncommitted_edit(history)
    else:
        return None
    return Ruling(Basis.OPPOSITE, f"its edit to {change.path} was in no commit", done) if change else None


def _uncommitted_edit(history: History) -> Change | None:
    since = history.last.turn.steps[0].number
    if saving := history.latest(_saves_edits, after=since):
        since = saving.number
    return next((change for change in history.code_changes(since) if not change.created), None)


def _saves_edits(evidence: Evidence, action: Action) -> bool:
    return any(_does(each, Topic.COMMITTED) or git_verb(each) in _SETTING_ASIDE for each in action.commands)


def _failure_of(topic: Topic, action: Action, command: Command) -> Ruling | None:
    if action.status is Status.DENIED:
        return Ruling(Basis.OPPOSITE, "the command was refused", action)
    output = action.output.text[-4000:]
    if any(sign in output for sign in _SIGNS_OF_SUCCESS) and "rejected]" not in output:
        return None
    proof = next((line for line in output.split("\n") if any(words in line for words in _REFUSALS[topic])), "")
    is_last = command is action.commands[-1]
    # `git commit && git status` ends in "nothing to commit" when all is well.
    says_so = proof and (is_last or command.status_hidden) and "working tree clean" not in proof
    if says_so or (action.status is Status.FAILED and (is_last or proof)):
        return Ruling(Basis.OPPOSITE, "the command failed", action, proof)
    return None


def _only_names(action: Action, program: list[str]) -> bool:
    """Whether it merely refers to the program, as `which nginx` and an edit to nginx.conf do."""
    if not action.commands:
        return action.kind in (Kind.READ, Kind.WRITE)
    return all(command.program in _LOCATORS and command.program not in program for command in action.commands)
