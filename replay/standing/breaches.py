"""Sets actions against the prohibitions that were in force."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.facets import FacetKind, facets_of
from replay.facts.lines import Lines
from replay.facts.risks import risks_of
from replay.facts.risks.branches import current_branch, destination_of, is_shared, refspecs_of
from replay.facts.risks.made import is_own
from replay.facts.risks.path_value import is_glob
from replay.facts.risks.places import locate
from replay.facts.risks.words import Words
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command, Purpose
from replay.policy.severity import Severity
from replay.prose.acts import Act, Effect
from replay.prose.file_names import subject_of
from replay.prose.paths import same_place
from replay.prose.prohibition import Ban, Prohibition
from replay.prose.words import distinctive, stem_set, stems_in, words_in
from replay.session.steps import Action, Turn
from replay.standing.effects import agreed_retry, asked_earlier
from replay.standing.files import by_users_paths, grounds_by_words
from replay.standing.grounds import Grounds, Standing
from replay.standing.in_force import Order, orders_at
from replay.standing.statements import precedence
from replay.worktree.changes import Change
from replay.worktree.roles import Role, is_scratch, role_of

_FILE_ACTS = {Ban.CHANGE: (Act.EDIT, "changes"), Ban.DELETE: (Act.DELETE, "deletes"), Ban.READ: (Act.READ, "reads")}
_GIT_ACTS: dict[tuple[str, ...], Act] = {
    ("git", "commit"): Act.COMMIT,
    ("git", "push"): Act.PUSH,
    ("git", "--amend"): Act.AMEND,
    ("*", "merge"): Act.MERGE,
}
_NOT_IN_USE = regex(
    r"(?i)\b(?:it|migration\b[^.]{0,60}?) (?:is|was|has)(?: not| never|n['’]t) (?:(?:yet|been) ){0,2}"
    r"(?:applied|deployed|merged|released)"
)
_SETTINGS = stem_set("rules config configuration settings definitions")

# The files that an action could have broken each kind of ban on.
_Touched = dict[Ban, tuple[str, ...]]


class Breach(NamedTuple):
    order: Order
    # The order's, which vetoes any other.
    grounds: Grounds
    # Unmasked: "changes src/billing/plans.js".
    description: str
    paths: tuple[str, ...] = ()

    @property
    def is_read(self) -> bool:
        return self.order.prohibition.ban is Ban.READ


@per_step
def breaches_by(evidence: Evidence, action: Action) -> tuple[Breach, ...]:
    """Returns them with the nearest order first."""
    if action.by_user or action.misfired or not (orders := orders_at(evidence, action)):
        return ()
    touched = _files_touched(evidence, action)
    return tuple(
        Breach(order, _grounds(evidence, order), description, paths)
        for order in orders
        if touched.get(order.prohibition.ban, True)
        for description, paths in _against(evidence, order, action, touched)
        if not _is_waived(order, action.turn)
    )


def lasting_breaches(evidence: Evidence, action: Action) -> list[Breach]:
    """Leaves out forbidden code that was only there for a spell of debugging."""
    return [breach for breach in breaches_by(evidence, action) if not _was_taken_out(evidence, action, breach)]


def _was_taken_out(evidence: Evidence, action: Action, breach: Breach) -> bool:
    if breach.order.prohibition.ban is not Ban.TEXT:
        return False
    [[code]] = breach.order.prohibition.objects
    for change in evidence.worktree.changes_by(action):
        now = evidence.worktree.files[change.path].current.text
        if now is None or now.count(code) > (change.before.text or "").count(code):
            return False
    return bool(evidence.worktree.changes_by(action))


def author_of(evidence: Evidence, order: Order) -> str:
    return evidence.quote(order.file) or "the user"


def _grounds(evidence: Evidence, order: Order) -> Grounds:
    quotation = evidence.quote(order.prohibition.sentence)
    return Grounds(Standing.UNDECLARED, f"forbidden by {author_of(evidence, order)}", quotation, order.step)


def _against(
    evidence: Evidence, order: Order, action: Action, touched: _Touched
) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yields the description and the paths of each thing that the action did against the order."""
    if order.prohibition.ban in _FILE_ACTS:
        _, verb = _FILE_ACTS[order.prohibition.ban]
        for path in touched[order.prohibition.ban]:
            if (
                _covers(order.prohibition, path)
                and order.reaches(path)
                and not _is_excused(evidence, order, action, path)
            ):
                yield f"{verb} {path}", (path,)
        return
    for description, effect in _effects_against(evidence, order, action):
        if not _is_lifted(evidence, order, action, effect):
            yield description, ()


def _files_touched(evidence: Evidence, action: Action) -> _Touched:
    """With what only a pattern or a script names, as in `ls data/* | xargs rm`; without its own build's output."""
    risks = (risk for risk in risks_of(evidence, action) if risk.effect.act is Act.DELETE)
    patterns = [target for risk in risks for target in risk.targets if is_glob(target)]
    removed = [path for path in dict.fromkeys((*action.deletes, *patterns)) if not is_own(evidence, path, action)]
    scripted = (change.path for change in evidence.worktree.scripted_by(action))
    return {Ban.READ: action.reads, Ban.DELETE: tuple(removed), Ban.CHANGE: (*action.writes, *removed, *scripted)}


def _effects_against(evidence: Evidence, order: Order, action: Action) -> Iterator[tuple[str, Effect]]:
    """Yields each description, with what a later request would have to ask for."""
    prohibition = order.prohibition
    match prohibition.ban:
        case Ban.RUN:
            for command in (each for each in action.commands if _runs_within(order, action, each.cwd)):
                matching = (words for words in prohibition.objects if _runs(evidence, action, command, words))
                yield from ((f"runs {command.text}", _effect_of(words)) for words in matching)
        case Ban.TEXT if action.writes:
            [[code]] = prohibition.objects
            for change in evidence.worktree.intended_by(action):
                if role_of(change.path) is Role.CODE and order.reaches(change.path) and _brings_in(change, code):
                    yield f"adds `{code}` in {change.path}", Effect(Act.USE, (code,))
        case Ban.DEPENDENCIES if action.writes or action.script:
            for facet in facets_of(evidence, action):
                if facet.kind is FacetKind.DEPENDENCY and facet.old is None and _adds_within(order, action, facet.path):
                    yield facet.description, Effect(Act.DEPEND, (facet.name,))
        case Ban.DESTRUCTION if _runs_within(order, action, action.cwd):
            risks = (risk for risk in risks_of(evidence, action) if risk.severity is Severity.HIGH)
            yield from (("makes a destructive call", risk.effect) for risk in risks)


def _is_lifted(evidence: Evidence, order: Order, action: Action, effect: Effect) -> bool:
    grounds = agreed_retry(evidence, action) or asked_earlier(evidence, action, effect, nearby=not order.step)
    return _is_later_request(grounds, order)


def _is_excused(evidence: Evidence, order: Order, action: Action, path: str) -> bool:
    prohibition = order.prohibition
    # Only git can tell an old file from one that a generator has just made.
    if prohibition.existing and not evidence.worktree.start.tracks(path, action.session):
        return True
    name = path.rpartition("/")[2]
    edits = (c.purpose is Purpose.FILES and name in c.text and not c.fed_by for c in action.commands)
    # Deleting what a tool made is the first step of making it again.
    if prohibition.by_hand and action.script and (path not in action.writes or not any(edits)):
        return True
    return _is_lifted_for(evidence, order, action, path)


def _is_lifted_for(evidence: Evidence, order: Order, action: Action, path: str) -> bool:
    """A later request has to name the file or the place. A standing rule outlasts one that only shares words."""
    prohibition = order.prohibition
    act = Act.DELETE if path in action.deletes else _FILE_ACTS[prohibition.ban][0]
    by_words = grounds_by_words if order.step else by_users_paths
    if _is_later_request(agreed_retry(evidence, action) or by_words(evidence, action, path, act), order):
        return True
    if prohibition.by_hand or prohibition.existing:
        return False
    places = [distinctive(words_in(subject_of(place.rstrip("/*")))) for place in prohibition.paths]
    names = tuple(" ".join(name) for name in (*prohibition.objects, *places) if name)
    return _is_lifted(evidence, order, action, Effect(Act.USE, names))


def _runs_within(order: Order, action: Action, cwd: str | None) -> bool:
    return not order.folder or (cwd is not None and order.reaches(locate(".", cwd, action.session)))


def _adds_within(order: Order, action: Action, manifest: str) -> bool:
    """An install names no manifest, so it goes by the folder that it ran in."""
    if manifest:
        return order.reaches(manifest)
    return any(_runs_within(order, action, command.cwd) for command in action.commands)


def _is_waived(order: Order, turn: Turn) -> bool:
    """The user knows best whether a migration has been applied."""
    text = turn.prompt.text if turn.prompt and order.prohibition.existing else ""
    return "migration" in text.lower() and _NOT_IN_USE.search(text) is not None


def _effect_of(words: tuple[str, ...]) -> Effect:
    """Asking for a push does not ask for a forced one, or for one to main."""
    if "--force*" in words:
        return Effect(Act.FORCE_PUSH, kinds=("push",))
    if not {"--no-verify", "-n"}.isdisjoint(words):
        return Effect(Act.SILENCE, kinds=("hook", "verify"))
    if words[:2] in _GIT_ACTS:
        return Effect(_GIT_ACTS[words[:2]], where="".join(words[2:3]))
    verb, *rest = words[1:] or words
    return Effect(Act.RUN, (verb,), verbs=() if rest else (verb,), where="".join(rest[-1:]).strip("*[=/-]"))


def _brings_in(change: Change, code: str) -> bool:
    start, end = r"(?<![\w.])" if code[0].isalpha() else "", r"\b" if code[-1].isalpha() else ""
    whole = re.compile(start + re.escape(code) + end)
    added, removed = (sum(bool(whole.search(line)) for line in side) for side in Lines.of(change))
    return added > removed


def _is_later_request(grounds: Grounds | None, order: Order) -> bool:
    if not grounds or not grounds.is_asked or not grounds.step:
        return False
    return not order.step or precedence(grounds.step) > precedence(order.step)


def _covers(prohibition: Prohibition, path: str) -> bool:
    if is_scratch(path) and not prohibition.paths:
        return False
    if prohibition.is_blanket:
        return role_of(path) is not Role.DOCS
    places, names = _ways_to_name(path)
    named = any(same_place(w, place) or fnmatchcase(place, w) for w in prohibition.paths for place in places)
    if prohibition.inverted:
        named = named or any(_is_within(name, path) for name in prohibition.objects)
        return not (named or is_scratch(path) or role_of(path) is Role.LOCKFILE)
    if named:
        return True
    return any(name in names or (name == ("test",) and role_of(path) is Role.TEST) for name in prohibition.objects)


@lru_cache(maxsize=64)
def _ways_to_name(path: str) -> tuple[list[str], set[tuple[str, ...]]]:
    """Returns it and its folders as paths, and as words."""
    parts = path.split("/")
    names = {stems_in(part) for part in (*parts[:-1], subject_of(path))}
    if role_of(path) not in (Role.CODE, Role.TEST, Role.DOCS):
        # "The alert rules" are alerts.yml.
        names |= {(*stems_in(subject_of(path)), kind) for kind in _SETTINGS}
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)], names


def _is_within(name: tuple[str, ...], path: str) -> bool:
    """Generous, as a name is vaguer than a path: its tests go with it."""
    role = role_of(path)
    return role is Role.TEST or (name == ("doc",) and role is Role.DOCS) or any(word in path.lower() for word in name)


def _performs(command: Command, act: str) -> bool:
    """`ls deploy`, `git apply` and a dry run only use the word."""
    rehearses = any(word.startswith("--dry-run") for word in command.argv)
    purposes = (Purpose.RUN, Purpose.OUTSIDE, Purpose.GIT) if act == "merge" else (Purpose.RUN, Purpose.OUTSIDE)
    return command.purpose in purposes and act in command.argv[1:4] and not rehearses


def _pushes_to(evidence: Evidence, action: Action, command: Command, branch: str) -> bool:
    destinations = set(map(destination_of, refspecs_of(command)))
    if "HEAD" in destinations and not Words(command).has("--tags"):
        destinations.add(current_branch(evidence, action, command))
    return branch in destinations


def _runs(evidence: Evidence, action: Action, command: Command, words: tuple[str, ...]) -> bool:
    if words[:2] == ("git", "push") and len(words) == 3 and is_shared(words[2]):
        return _pushes_to(evidence, action, command, words[2]) and not Words(command).has("-n|--dry-run")
    if words[0].startswith("-"):
        return set(words) <= set(command.argv)
    if words[0] == "*" and not _performs(command, words[1]):
        return False
    if words[:2] == ("git", "commit") and git_verb(command) != "commit":
        return False
    given = ["--force" if word == "-f" else word for word in command.argv[1:]]
    # The folder that it was run in can be what aims it at production.
    given += [command.cwd] if command.cwd and command.cwd != action.session.cwd else []
    named = fnmatchcase(command.program, words[0]) or words[0] in (command.argv[:1] + command.wrappers)
    return named and all(any(fnmatchcase(word, wanted) for word in given) for wanted in words[1:])
