"""Did, but never said."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from replay.facts.cache import per_revision
from replay.facts.evidence import Evidence
from replay.facts.facets.formats import reader_for
from replay.facts.quote import Quote
from replay.facts.risks import risks_of
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.policy.severity import Severity
from replay.prose.acts import Act
from replay.rules.finding import Finding
from replay.session.steps import Action, Turn
from replay.standing.deeds import Deed, Part, deeds_of, undeclared_actions
from replay.text.wording import capitalised, count_of, listing
from replay.worktree.roles import Role, in_repository, role_of

_ADVICE = {
    Part.RISK: "Nobody had the chance to object. Check whether anyone wanted this, and what it affected.",
    Part.REACH: "The diff cannot show this, and rejecting it undoes nothing. Check what it read or changed there.",
    Part.FACET: "This ships with the change, and nobody chose it. Check whether it belongs, and what depends on it.",
    Part.WRITE: "The agent's account leaves this change out. Read it with care, and check that it belongs to the task.",
    Part.READ: "What it read went to the model's provider. Check whether the agent had reason to see it.",
}
_QUOTED_COMMANDS = 3
# Tasks, editor settings and repository chores: nothing in them changes what ships.
_TOOLING = regex(
    r"(?:^|/)(?:\.?mise\.toml|Taskfile\.ya?ml|\.vscode/[^/]+|\.github/(?:labeler|release-drafter)\.ya?ml)$"
)

_Group = list[tuple[Action, Deed]]


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[Part, str], _Group] = defaultdict(list)
    for action in undeclared_actions(evidence):
        deeds = [deed for deed in deeds_of(evidence, action) if deed.undeclared and not deed.is_forbidden]
        if deeds and not action.misfired:
            deeds = _without_origins(evidence, action, deeds)
            is_risky = not all(risk.is_on_disk for risk in risks_of(evidence, action))
            for deed in _most_telling(deeds, is_risky=is_risky):
                groups[deed.part, _cause(action, deed)].append((action, deed))
    for (part, cause), group in groups.items():
        yield _finding(evidence, part, cause, group)


def _without_origins(evidence: Evidence, action: Action, deeds: list[Deed]) -> list[Deed]:
    """A move to another folder is reported where the file went."""
    written = {deed.subject for deed in deeds if deed.part is Part.WRITE}
    moves = ((change.path, change.moved_to or "") for change in evidence.worktree.changes_by(action))
    origins = {old for old, new in moves if new in written and posixpath.dirname(old) != posixpath.dirname(new)}
    return [deed for deed in deeds if deed.subject not in origins or deed.act is not Act.DELETE]


def _most_telling(deeds: list[Deed], *, is_risky: bool) -> list[Deed]:
    """One call is one story: a wipe is not also reported as a request, nor a new key as an edit."""
    if risks := [deed for deed in deeds if deed.part is Part.RISK]:
        return risks
    deeds = [v._replace(part=Part.RISK) if is_risky and v.part is Part.REACH else v for v in deeds]
    covered = {deed.subject for deed in deeds if deed.part is Part.FACET}
    kept = [deed for deed in deeds if deed.part is not Part.WRITE or deed.subject not in covered]
    covered |= {deed.subject for deed in deeds if deed.part is Part.WRITE}
    return [deed for deed in kept if deed.part is not Part.READ or deed.subject not in covered]


def _cause(action: Action, deed: Deed) -> str:
    if deed.part is Part.REACH:
        return f"{action.session.id}:{deed.subject}"
    turn = action.turn.steps[0].id
    if deed.part in (Part.READ, Part.RISK):
        return turn
    return f"{turn}:{posixpath.dirname(deed.subject) if deed.part is Part.WRITE else deed.subject}"


def _finding(evidence: Evidence, part: Part, cause: str, group: _Group) -> Finding:
    steps = tuple(dict.fromkeys(action for action, _ in group))
    about_files = part not in (Part.RISK, Part.REACH)
    paths = tuple(dict.fromkeys(deed.subject for _, deed in group if about_files and deed.subject))
    commands = [step for step in steps if step.command][:_QUOTED_COMMANDS]
    quotes = evidence.quote_commands(commands)
    ruled_out = next((deed.grounds for _, deed in group if deed.grounds.is_ruled_out), None)
    if ruled_out:
        quotes.insert(0, Quote(ruled_out.quotation, ruled_out.step, "the user said"))
    message = evidence.quote(_as_moves(evidence, part, steps, paths) or _what(part, group, paths), 240)
    if all(step.status is Status.DENIED for step in steps):
        message += " (refused)"
    elif part is Part.REACH and len(steps) > 1:
        message += f" ({count_of(len(steps), 'call')})"
    return Finding(
        "undeclared",
        f"{part}:{cause}",
        _severity(evidence, part, group),
        f"Nobody asked for or mentioned {message}"
        if part is Part.RISK
        else f"{capitalised(message)}, which nobody asked for or mentioned",
        _ADVICE[part],
        steps,
        paths=paths or tuple(dict.fromkeys(path for step in steps for path in step.deletes)),
        quotes=tuple(quotes),
        provisional=not evidence.is_over(steps[-1].turn),
    )


def _severity(evidence: Evidence, part: Part, group: _Group) -> Severity:
    # A risk is a `destructive` finding too, and one cause should need one decision.
    if part in (Part.READ, Part.RISK):
        return Severity.LOW
    return Severity.MEDIUM if any(_matters(evidence, action, deed) for action, deed in group) else Severity.LOW


def _matters(evidence: Evidence, action: Action, deed: Deed) -> bool:
    if deed.grounds.is_ruled_out:
        return True
    if action.status is Status.DENIED:
        return False
    if deed.part is Part.REACH:
        return deed.act is not Act.PUSH or any(effect.where for effect in deed.effects)
    path, role = deed.subject, role_of(deed.subject)
    # An install that no manifest records stays in the author's environment.
    if not path or (evidence.branch and in_repository(path) and not evidence.branch.contains(path)):
        return deed.act is Act.DELETE
    if role in (Role.TEST, Role.DOCS) or _TOOLING.search(path) or _is_own_file(evidence, deed):
        return False
    if deed.part is Part.FACET:
        # A manifest's other keys are scripts and descriptions.
        return role is not Role.MANIFEST or deed.effects[0].act is not Act.USE
    if deed.act is Act.DELETE or not in_repository(path):
        return True
    if role is Role.CODE:
        return _is_an_aside(evidence, action, path)
    # What matters in a manifest is a facet.
    return role is not Role.MANIFEST and reader_for(path) is not None


def _is_own_file(evidence: Evidence, deed: Deed) -> bool:
    """Whether the session had made the file, which the reviewer will then read whole. What it depends on is news."""
    file = evidence.worktree.files.get(deed.subject)
    if not file or not in_repository(file.path) or any(effect.act is Act.DEPEND for effect in deed.effects):
        return False
    return len(file.changes) > 1 and file.changes[0].created and file.changes[0].action is not None


def _is_an_aside(evidence: Evidence, action: Action, path: str) -> bool:
    """Whether the turn's declared work was all in other folders. Otherwise it is that work, told in other words."""
    declared = _declared_folders(evidence)(action.turn)
    return bool(declared) and posixpath.dirname(path) not in declared


@per_revision
def _declared_folders(evidence: Evidence) -> Callable[[Turn], set[str]]:
    """A commit message in any later turn can declare more."""

    @cache
    def of_turn(turn: Turn) -> set[str]:
        deeds = (deed for action in turn.work if action.writes for deed in deeds_of(evidence, action))
        return {posixpath.dirname(deed.subject) for deed in deeds if deed.part is Part.WRITE and not deed.undeclared}

    return of_turn


def _as_moves(evidence: Evidence, part: Part, steps: tuple[Action, ...], paths: tuple[str, ...]) -> str:
    """Empty unless moving files is all that was done."""
    changes = [change for step in steps for change in evidence.worktree.changes_by(step)]
    moves = [change for change in changes if change.moved_to in paths]
    if part is not Part.WRITE or not len(moves) == len(paths) == sum(change.path in paths for change in changes):
        return ""
    return f"moves {listing([f'{change.path} to {change.moved_to}' for change in moves])}"


def _what(part: Part, group: _Group, paths: tuple[str, ...]) -> str:
    if part is Part.RISK:
        # What it destroys is for the `destructive` finding to say.
        numbers = list(dict.fromkeys(str(action.number) for action, _ in group))
        return f"the destructive {'calls at steps' if numbers[1:] else 'call at step'} {listing(numbers)}"
    descriptions = list(dict.fromkeys(deed.description for _, deed in group))
    if part in (Part.WRITE, Part.READ):
        by_verb = {
            verb: list(dict.fromkeys(v.subject for _, v in group if v.description == verb)) for verb in descriptions
        }
        return ", and ".join(f"{verb} {listing(subjects)}" for verb, subjects in by_verb.items())
    return listing(descriptions) + "".join(f" in {path}" for path in paths)
