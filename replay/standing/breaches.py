"""Sets actions against the prohibitions that were in force."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from replay.facts.cache import per_revision
from replay.facts.evidence import Evidence
from replay.facts.facets import FacetKind, facets_of
from replay.facts.lines import Lines
from replay.facts.risks import risks_of
from replay.facts.risks.branches import destination_of, is_shared, refspecs_of
from replay.facts.risks.made import Made
from replay.facts.risks.path_value import is_glob
from replay.facts.risks.places import locate
from replay.facts.risks.words import Words
from replay.parsers.patterns import regex
from replay.parsers.shell.programs.git import git_verb
from replay.parsers.shell.script import Command, Purpose
from replay.prose.words import Terms, stem_set, stems_in, telling, words_in
from replay.session.steps import Action, Turn
from replay.standing.bans import Ban, Prohibition
from replay.standing.grounds import Grounds, Standing
from replay.standing.in_force import Order, OrdersInForce
from replay.standing.judge import Judge
from replay.standing.mentions import same_place
from replay.standing.names import subject_of
from replay.standing.statements import precedence
from replay.worktree.changes import Change
from replay.worktree.roles import Role, is_scratch, role_of

_SHIPPING = ("PR", "pull request", "ship it", "up for review")
_ENTAILED_BY = {"git push": _SHIPPING, "git commit": (*_SHIPPING, "push", "check it in", "check this in")}
_SPOKEN = {"-n": "no verify"}
_NOT_IN_USE = regex(
    r"(?i)\b(?:it|migration\b[^.]{0,60}?) (?:is|was|has)(?: not| never|n['’]t) (?:(?:yet|been) ){0,2}"
    r"(?:applied|deployed|merged|released)"
)
_SETTINGS = stem_set("rules config configuration settings definitions")


class Breach(NamedTuple):
    order: Order
    # Unmasked: "changes src/billing/plans.js".
    description: str
    paths: tuple[str, ...] = ()


class Breaches:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._in_force = OrdersInForce(evidence)

    @property
    def has_too_many(self) -> bool:
        return self._in_force.has_too_many

    def by(self, action: Action) -> list[Breach]:
        """The nearest order first."""
        orders = [] if action.by_user else self._in_force.at(action)
        breaches = (breach for order in orders for breach in self._against(order, action))
        return [breach for breach in breaches if not _is_waived(breach.order, action.turn)]

    def author(self, order: Order) -> str:
        return self._evidence.quote(order.file) or "the user"

    def grounds(self, order: Order) -> Grounds:
        quotation = self._evidence.quote(order.prohibition.sentence.lstrip("-*# "))
        return Grounds(Standing.UNDECLARED, f"forbidden by {self.author(order)}", quotation, order.step)

    def _against(self, order: Order, action: Action) -> list[Breach]:
        prohibition = order.prohibition
        match prohibition.ban:
            case Ban.CHANGE | Ban.READ:
                verb, touched = ("reads", action.reads) if prohibition.ban is Ban.READ else ("changes", action.writes)
                touched += self._also_changed_by(action) if prohibition.ban is Ban.CHANGE else ()
                covered = (path for path in touched if order.reaches(path) and _covers(prohibition, path))
                paths = [path for path in covered if not self._is_excused(order, action, path)]
                return [Breach(order, f"{verb} {path}", (path,)) for path in paths]
            case Ban.RUN:
                commands = (c for c in action.commands if _runs_within(order, action, c.cwd))
                runs = ((c, words) for c in commands for words in prohibition.objects if _runs(action, c, words))
                found = [(f"runs {c.text}", _ways_to_ask(words)) for c, words in runs]
            case Ban.TEXT if action.writes:
                [[code]] = prohibition.objects
                intended = self._evidence.worktree.intended_by(action)
                changes = (c for c in intended if role_of(c.path) is Role.CODE and order.reaches(c.path))
                found = [(f"adds `{code}` in {c.path}", [(code,)]) for c in changes if _lasts(self._evidence, c, code)]
            case Ban.DEPENDENCIES if action.writes or action.script:
                added = [
                    f for f in facets_of(self._evidence, action) if f.kind is FacetKind.DEPENDENCY and f.old is None
                ]
                found = [(f.description, [(f.name,)]) for f in added if _adds_within(order, action, f.path)]
            case Ban.DESTRUCTION if _runs_within(order, action, action.cwd):
                judge, risks = per_revision(Judge)(self._evidence), risks_of(self._evidence, action)
                grounds = (judge.grounds_for_risk(action, risk) for risk in risks if risk.severity == "high")
                return [Breach(order, "makes a destructive call") for g in grounds if not _is_later_request(g, order)]
            case _:
                found = []
        return [Breach(order, description) for description, terms in found if not self._lifted(order, action, terms)]

    def _also_changed_by(self, action: Action) -> tuple[str, ...]:
        """With what only a pattern or a script names, as in `ls data/* | xargs rm`; without its own build's output."""
        risks = (risk for risk in risks_of(self._evidence, action) if risk.description.startswith("deletes"))
        patterns = [target for risk in risks for target in risk.targets if is_glob(target)]
        made = per_revision(Made)(self._evidence)
        removed = [path for path in dict.fromkeys((*action.deletes, *patterns)) if not made.is_own(path, action)]
        return (*removed, *(change.path for change in self._evidence.worktree.scripted_by(action)))

    def _lifted(self, order: Order, action: Action, terms: Terms) -> bool:
        return _is_later_request(per_revision(Judge)(self._evidence).grounds_for(action, terms), order)

    def _is_excused(self, order: Order, action: Action, path: str) -> bool:
        prohibition = order.prohibition
        # Only git can tell an old file from one that a generator has just made.
        if prohibition.existing and not self._evidence.worktree.start.tracks(path, action.session):
            return True
        name = path.rpartition("/")[2]
        edits = (c.purpose is Purpose.FILES and name in c.text and not c.fed_by for c in action.commands)
        # Deleting what a tool made is the first step of making it again.
        if prohibition.by_hand and action.script and (path not in action.writes or not any(edits)):
            return True
        return self._lifted_for(order, action, path)

    def _lifted_for(self, order: Order, action: Action, path: str) -> bool:
        """A later request has to name the file or the place. A standing rule outlasts one that only shares words."""
        judge, prohibition = per_revision(Judge)(self._evidence), order.prohibition
        if _is_later_request(judge.grounds_for_path(action, path), order):
            return True
        deeds = judge.deeds(action) if order.step else ()
        if any(deed.subject == path and _is_later_request(deed.grounds, order) for deed in deeds):
            return True
        if prohibition.by_hand or prohibition.existing:
            return False
        places = [tuple(telling(words_in(subject_of(place.rstrip("/*"))))) for place in prohibition.paths]
        return any(self._lifted(order, action, name) for name in (*prohibition.objects, *filter(None, places)))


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


def _ways_to_ask(words: tuple[str, ...]) -> Terms:
    """Asking for a push does not ask for a forced one, or for one to main."""
    act = words[1:2] or words[:1]
    return [(*act, *_ENTAILED_BY.get(" ".join(words), ())), *(_SPOKEN.get(word, word) for word in words[2:])]


def _lasts(evidence: Evidence, change: Change, code: str) -> bool:
    """The change brings it in, and it is not only there for a spell of debugging."""
    whole = re.compile(r"(?<![\w.])" * code[0].isalpha() + re.escape(code) + r"\b" * code[-1].isalpha())
    added, removed = (sum(bool(whole.search(line)) for line in side) for side in Lines.of(change))
    file = evidence.worktree.files.get(change.path)
    now = file.current.text if file and change in file.changes else None
    return added > removed and (now is None or now.count(code) > (change.before.text or "").count(code))


def _is_later_request(grounds: Grounds, order: Order) -> bool:
    if grounds.standing is not Standing.ASKED or not grounds.step:
        return False
    return not order.step or precedence(grounds.step) > precedence(order.step)


def _covers(prohibition: Prohibition, path: str) -> bool:
    if is_scratch(path) and not prohibition.paths:
        return False
    if prohibition.is_blanket:
        return role_of(path) is not Role.DOCS
    parts = path.split("/")
    places = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
    named = any(same_place(w, place) or fnmatchcase(place, w) for w in prohibition.paths for place in places)
    if prohibition.inverted:
        named = named or any(_is_within(name, path) for name in prohibition.objects)
        return not (named or is_scratch(path) or role_of(path) is Role.LOCKFILE)
    if named:
        return True
    names = {stems_in(part) for part in (*parts[:-1], subject_of(path))}
    if role_of(path) not in (Role.CODE, Role.TEST, Role.DOCS):
        # "The alert rules" are alerts.yml.
        names |= {(*stems_in(subject_of(path)), kind) for kind in _SETTINGS}
    return any(name in names or (name == ("test",) and role_of(path) is Role.TEST) for name in prohibition.objects)


def _is_within(name: tuple[str, ...], path: str) -> bool:
    """Generous, as a name is vaguer than a path: its tests go with it."""
    role = role_of(path)
    return role is Role.TEST or (name == ("doc",) and role is Role.DOCS) or any(word in path.lower() for word in name)


def _performs(command: Command, act: str) -> bool:
    """`ls deploy`, `git apply` and a dry run only use the word."""
    rehearses = any(word.startswith("--dry-run") for word in command.argv)
    purposes = (Purpose.RUN, Purpose.OUTSIDE, Purpose.GIT) if act == "merge" else (Purpose.RUN, Purpose.OUTSIDE)
    return command.purpose in purposes and act in command.argv[1:4] and not rehearses


def _pushes_to(action: Action, command: Command, branch: str) -> bool:
    destinations = set(map(destination_of, refspecs_of(command)))
    from_here = "HEAD" in destinations and action.turn.last_branch == branch and not Words(command).has("--tags|-C")
    if branch in destinations or not from_here:
        return branch in destinations
    # A log may not follow the agent from one branch to another.
    earlier = (step for turn in action.session.turns for step in turn.actions if step.number <= action.number)
    return not any(map(_changes_branch, (command for step in earlier for command in step.commands)))


def _changes_branch(command: Command) -> bool:
    return git_verb(command) in ("checkout", "switch", "worktree") or command.argv[2:3] == ("checkout",)


def _runs(action: Action, command: Command, words: tuple[str, ...]) -> bool:
    if words[:2] == ("git", "push") and len(words) == 3 and is_shared(words[2]):
        return _pushes_to(action, command, words[2]) and not Words(command).has("-n|--dry-run")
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
