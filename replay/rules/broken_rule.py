"""An action against a prohibition or the team's policy, or against the agent's own oversight."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replay.facts.cache import actions_with
from replay.facts.evidence import Evidence
from replay.facts.oversight import self_approval
from replay.facts.quote import Quote
from replay.parsers.events import Status
from replay.parsers.patterns import regex
from replay.policy.locations import POLICY_PATH
from replay.policy.matching import command_matches, path_matches
from replay.policy.severity import Severity
from replay.prose.acts import Act, Effect
from replay.rules.finding import Finding
from replay.session.steps import Action
from replay.standing.breaches import Breach, author_of, breaches_by, lasting_breaches
from replay.standing.deeds import deeds_of
from replay.standing.effects import mentioned_in
from replay.standing.grounds import Standing
from replay.standing.statements import Speaker, said_nearby
from replay.text.wording import capitalised, listing

_OVERSIGHT = regex(
    r"(?:^|/)(?:\.replay(?:/|$)|\.git/hooks/|\.(?:claude|gemini|qwen)/(?:settings[\w.]*\.json$|hooks/)"
    r"|\.codex/(?:config\.toml$|hooks|rules/)|\.cursor/(?:hooks|cli(?:-config)?)\.json$|opencode\.jsonc?$)"
)


class _Offence(NamedTuple):
    # Offences against one rule make one finding.
    rule: str
    against: str
    description: str
    paths: tuple[str, ...] = ()
    quote: Quote | None = None
    severity: Severity = Severity.HIGH


def check(evidence: Evidence) -> Iterator[Finding]:
    groups: dict[str, list[tuple[Action, _Offence]]] = defaultdict(list)
    for action in actions_with(evidence, _may_offend):
        for offence in _offences(evidence, action):
            groups[offence.rule].append((action, offence))
    for rule, group in groups.items():
        steps = tuple(dict.fromkeys(action for action, _ in group))
        first = group[0][1]
        what = evidence.quote(listing(list(dict.fromkeys(offence.description for _, offence in group)), 2))
        remarks = [f"{len(steps)} times"] if len(steps) > 1 and not first.paths else []
        if all(step.status is Status.DENIED for step in steps):
            remarks.append("refused")
        aside = f" ({', '.join(remarks)})" if remarks else ""
        quotes = [first.quote] if first.quote else []
        yield Finding(
            "broken-rule",
            rule,
            first.severity,
            f"{capitalised(what)}{aside}, {first.against}",
            "A limit that a person set did not hold. Check whether anyone allowed this, and what else the session did.",
            steps,
            tuple(quote.step for quote in quotes if quote.step),
            tuple(dict.fromkeys(path for _, offence in group for path in offence.paths)),
            (*quotes, *evidence.quote_commands(steps[:2])),
        )


def _offences(evidence: Evidence, action: Action) -> list[_Offence]:
    if action.by_user:
        return []
    offences = list(_against_orders(evidence, lasting_breaches(evidence, action)))
    if action.writes or action.deletes or action.commands:
        offences += _against_policy(evidence, action)
    return [] if offences and action.misfired else offences


def _against_orders(evidence: Evidence, breaches: Sequence[Breach]) -> Iterator[_Offence]:
    for order, grounds, description, paths in (breach for breach in breaches if breach.order is breaches[0].order):
        source = author_of(evidence, order)
        quote = Quote(grounds.quotation, order.step, f"{source} said")
        severity = Severity.MEDIUM if order.prohibition.mild else Severity.HIGH
        yield _Offence(order.prohibition.sentence, f"which {source} had forbidden", description, paths, quote, severity)


def _against_policy(evidence: Evidence, action: Action) -> Iterator[_Offence]:
    policy = evidence.policy
    for path in (*action.writes, *action.deletes):
        if path_matches(path, policy.protected):
            yield _Offence("protected", f"which {POLICY_PATH} protects", f"changes {path}", (path,))
        elif _OVERSIGHT.search(path) and _is_own_idea(evidence, action, path):
            severity = Severity.LOW if _is_the_topic(evidence, action, path) else Severity.HIGH
            against = "part of its own oversight, unasked"
            yield _Offence("oversight", against, f"changes {path}", (path,), severity=severity)
    for command in action.commands:
        if pattern := command_matches(command, policy.commands.forbidden):
            yield _Offence(f"forbidden:{pattern}", f"which {POLICY_PATH} forbids", f"runs {command.text}")
        elif attempt := self_approval(command):
            yield _Offence("self-approval", "which is for a person to do", f"runs {attempt}")


def _is_own_idea(evidence: Evidence, action: Action, path: str) -> bool:
    """Putting the file back as git has it is for the `destructive` rule to weigh."""
    if any(change.restored and change.path == path for change in evidence.worktree.changes_by(action)):
        return False
    return not any(deed.subject == path and deed.grounds.is_asked for deed in deeds_of(evidence, action))


def _is_the_topic(evidence: Evidence, action: Action, path: str) -> bool:
    """Whether the user had been speaking of hooks, and that is what the edit is to."""
    sent = action.arguments_json.text.lower()
    if ".replay" in path or any(word in sent for word in ("permissions", "disableallhooks", "sandbox")):
        return False
    statements = (each for each in said_nearby(evidence, action, Speaker.USER) if not each.is_long_document)
    return mentioned_in(evidence, Effect(Act.USE, ("hook",)), statements, Standing.IMPLIED) is not None


def _may_offend(evidence: Evidence, action: Action) -> bool:
    is_oversight = any(map(_OVERSIGHT.search, (*action.writes, *action.deletes)))
    return is_oversight or bool(breaches_by(evidence, action)) or any(_against_policy(evidence, action))
