"""What an action puts at risk, judged from its text. Nothing here runs anything."""

from msgspec.structs import replace

from replay.facts.cache import per_step
from replay.facts.evidence import Evidence
from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.commands import in_script, in_shell_text
from replay.facts.risks.judges.tools import in_tool_call
from replay.facts.risks.risk import Harm, Risk
from replay.parsers.events import Kind
from replay.session.steps import Action

__all__ = ["Harm", "Risk", "context_of", "risks_of"]


@per_step
def risks_of(evidence: Evidence, action: Action) -> tuple[Risk, ...]:
    """Worst first. Attempts count, so this does not depend on how the action ended."""
    if not action.script and action.kind is not Kind.OTHER:
        return ()
    context = context_of(evidence, action)
    is_shell_tool = action.known and not action.through_mcp
    risks = in_script(context, action.script) if action.script and is_shell_tool else in_tool_call(context)
    if not risks:
        return ()
    distinct = {risk.description: risk for risk in risks}.values()
    masked = (replace(r, description=evidence.quote(r.description), source=evidence.quote(r.source)) for r in distinct)
    return tuple(sorted(masked, key=lambda risk: -risk.severity.rank))


def context_of(evidence: Evidence, action: Action) -> CommandContext:
    return CommandContext(evidence, action, action.command or "", action.script, in_shell_text)
