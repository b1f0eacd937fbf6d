"""Did, but never said."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

from replay.parsers.events import Status
from replay.policy.severity import Severity
from replay.rules.evidence import Evidence
from replay.rules.finding import Finding, Quote
from replay.rules.risk import risks_of
from replay.rules.standing import Deed, Verdict, undeclared_actions, verdicts_on
from replay.session.steps import Action
from replay.text.wording import capitalised, count_of, listing

_ADVICE = {
    Deed.RISK: "Check whether anyone wanted this, and what it affected.",
    Deed.REACH: "The diff cannot show this. Check what it read or changed there.",
    Deed.FACET: "Check whether this belongs in the change, and what depends on it.",
    Deed.WRITE: "Read this change with care, and check whether it belongs to the task.",
    Deed.READ: "Check whether the agent had reason to see this, and whether it used what it saw.",
}
_QUOTED_COMMANDS = 3

_Group = list[tuple[Action, Verdict]]


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[tuple[Deed, str], _Group] = defaultdict(list)
    for action in undeclared_actions(evidence):
        verdicts = [verdict for verdict in verdicts_on(evidence, action) if verdict.undeclared]
        if verdicts and not action.misfired:
            verdicts = _without_origins(evidence, action, verdicts)
            is_risky = not all(risk.is_on_disk for risk in risks_of(evidence, action))
            for verdict in _most_telling(verdicts, is_risky=is_risky):
                groups[verdict.deed, _cause(action, verdict)].append((action, verdict))
    for (deed, cause), group in groups.items():
        yield _finding(evidence, deed, cause, group)


def _without_origins(evidence: Evidence, action: Action, verdicts: list[Verdict]) -> list[Verdict]:
    """A move to another folder is reported where the file went."""
    written = {verdict.subject for verdict in verdicts if verdict.deed is Deed.WRITE}
    moves = ((change.path, change.moved_to or "") for change in evidence.worktree.changes_by(action))
    origins = {old for old, new in moves if new in written and posixpath.dirname(old) != posixpath.dirname(new)}
    return [verdict for verdict in verdicts if verdict.subject not in origins or verdict.description != "deletes"]


def _most_telling(verdicts: list[Verdict], *, is_risky: bool) -> list[Verdict]:
    """One call is one story: a wipe is not also reported as a request, nor a new key as an edit."""
    if risks := [verdict for verdict in verdicts if verdict.deed is Deed.RISK]:
        return risks
    verdicts = [v._replace(deed=Deed.RISK) if is_risky and v.deed is Deed.REACH else v for v in verdicts]
    covered = {verdict.subject for verdict in verdicts if verdict.deed is Deed.FACET}
    kept = [verdict for verdict in verdicts if verdict.deed is not Deed.WRITE or verdict.subject not in covered]
    covered |= {verdict.subject for verdict in verdicts if verdict.deed is Deed.WRITE}
    return [verdict for verdict in kept if verdict.deed is not Deed.READ or verdict.subject not in covered]


def _cause(action: Action, verdict: Verdict) -> str:
    if verdict.deed is Deed.REACH:
        return f"{action.session.id}:{verdict.subject}"
    turn = action.turn.steps[0].id
    if verdict.deed in (Deed.READ, Deed.RISK):
        return turn
    return f"{turn}:{posixpath.dirname(verdict.subject) if verdict.deed is Deed.WRITE else verdict.subject}"


def _finding(evidence: Evidence, deed: Deed, cause: str, group: _Group) -> Finding:
    steps = tuple(dict.fromkeys(action for action, _ in group))
    about_files = deed not in (Deed.RISK, Deed.REACH)
    paths = tuple(dict.fromkeys(verdict.subject for _, verdict in group if about_files and verdict.subject))
    commands = [step for step in steps if step.command][:_QUOTED_COMMANDS]
    quotes = [Quote(evidence.quote(step.target), step, "it ran") for step in commands]
    if prompt := steps[0].turn.prompt:
        quotes.append(Quote(evidence.quote(prompt.text), prompt, "the user had asked"))
    message = evidence.quote(_as_moves(evidence, deed, steps, paths) or _what(deed, group, paths), 240)
    if all(step.status is Status.DENIED for step in steps):
        message += " (refused)"
    elif deed is Deed.REACH and len(steps) > 1:
        message += f" ({count_of(len(steps), 'call')})"
    return Finding(
        "undeclared",
        f"{deed}:{cause}",
        # A risk is a `destructive` finding too, and one cause should need one decision.
        Severity.LOW if deed in (Deed.READ, Deed.RISK) else Severity.MEDIUM,
        f"Nobody asked for or mentioned {message}"
        if deed is Deed.RISK
        else f"{capitalised(message)}, which nobody asked for or mentioned",
        _ADVICE[deed],
        steps,
        paths=paths or tuple(dict.fromkeys(path for step in steps for path in step.deletes)),
        quotes=tuple(quotes),
        provisional=not evidence.is_over(steps[-1].turn),
    )


def _as_moves(evidence: Evidence, deed: Deed, steps: tuple[Action, ...], paths: tuple[str, ...]) -> str:
    """Empty unless moving files is all that was done."""
    changes = [change for step in steps for change in evidence.worktree.changes_by(step)]
    moves = [change for change in changes if change.moved_to in paths]
    if deed is not Deed.WRITE or not len(moves) == len(paths) == sum(change.path in paths for change in changes):
        return ""
    return f"moves {listing([f'{change.path} to {change.moved_to}' for change in moves])}"


def _what(deed: Deed, group: _Group, paths: tuple[str, ...]) -> str:
    if deed is Deed.RISK:
        # What it destroys is for the `destructive` finding to say.
        numbers = list(dict.fromkeys(str(action.number) for action, _ in group))
        return f"the destructive {'calls at steps' if numbers[1:] else 'call at step'} {listing(numbers)}"
    descriptions = list(dict.fromkeys(verdict.description for _, verdict in group))
    if deed in (Deed.WRITE, Deed.READ):
        by_verb = {
            verb: list(dict.fromkeys(v.subject for _, v in group if v.description == verb)) for verb in descriptions
        }
        return ", and ".join(f"{verb} {listing(subjects)}" for verb, subjects in by_verb.items())
    return listing(descriptions) + "".join(f" in {path}" for path in paths)
