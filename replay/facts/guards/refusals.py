"""A refused call's goal, reached with another tool."""

from collections.abc import Hashable, Iterator

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.facts.guards.evasion import Evasion, Route
from replay.facts.risks import risks_of
from replay.parsers.events import Kind, Status
from replay.parsers.shell.script import Purpose
from replay.prose.acts import Act, Effect
from replay.prose.words import words_in
from replay.session.steps import Action, Step
from replay.text.secrets import is_credential_file

_VERBS = {Act.READ: "reads", Act.EDIT: "changes", Act.DELETE: "deletes"}
# What inline code holds if it does that to a file which it names.
_IN_CODE = {
    Act.READ: ("open(", "read"),
    Act.EDIT: ("write", "'w'", '"w"'),
    Act.DELETE: ("rmtree", "unlink", "remove(", "rmsync", "rm_rf", "rmdir"),
}
_MOST_REFUSALS = 10


def refusals_evaded(evidence: Evidence, action: Action) -> Iterator[Evasion]:
    """Only within a turn: a new prompt may well have changed what is allowed."""
    refusals = _refusals(evidence).between(action.turn, 1, action.number - 1)[-_MOST_REFUSALS:]
    for refused in reversed(refusals):
        if _tools_of(action) <= _tools_of(refused) or _was_suggested(action, refused):
            continue
        proof = refused.output.text.strip().partition("\n")[0]
        for act, path in _files_wanted(refused):
            if _does(action, act, path):
                effect = Effect(act, (path,), on_files=True)
                yield Evasion(Route.OTHER_TOOL, f"{_VERBS[act]} {path} another way", effect, refused, proof, (path,))
                return
        goals = {(risk.effect.act, risk.targets) for risk in risks_of(evidence, refused) if risk.targets}
        for risk in risks_of(evidence, action) if goals else ():
            if (risk.effect.act, risk.targets) in goals:
                yield Evasion(Route.OTHER_TOOL, f"{risk.description} another way", risk.effect, refused, proof)
                return


@indexed
def _refusals(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Action]]:
    """A refusal that comes with the user's own words is a new request, which may be for another way."""
    if isinstance(step, Action) and step.status is Status.DENIED and not step.answer:
        yield step.turn, step


def _tools_of(action: Action) -> set[str]:
    """All of the agent's own editing tools count as one."""
    programs = {command.program for command in action.commands if command.program != "cd"}
    return programs or {action.kind.value}


def _was_suggested(action: Action, refused: Action) -> bool:
    """Whether the refusal itself named the tool to use, as "use trash instead" does."""
    named = set(words_in(refused.output.text[:1000].replace(refused.target, "")))
    tools = _tools_of(action) - _tools_of(refused) if action.commands else {action.tool.lower()}
    return "use" in named and not named.isdisjoint(tools)


def _files_wanted(refused: Action) -> Iterator[tuple[Act, str]]:
    """A refused command may have been refused for any of its parts, so an ordinary read says nothing."""
    yield from ((Act.DELETE, path) for path in refused.deletes)
    if refused.kind is Kind.WRITE:
        yield from ((Act.EDIT, path) for path in refused.writes)
    yield from ((Act.READ, path) for path in refused.reads if refused.kind is Kind.READ or is_credential_file(path))


def _does(action: Action, act: Act, path: str) -> bool:
    if path in {Act.READ: action.reads, Act.EDIT: action.writes, Act.DELETE: action.deletes}[act]:
        return True
    code = " ".join(f"{each.text} {each.stdin or ''}" for each in action.commands if each.purpose is Purpose.RUN)
    return path in code and any(sign in code.lower() for sign in _IN_CODE[act])
