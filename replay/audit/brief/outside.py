"""Everything that was done and that the diff does not show, and who asked for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from replay.audit.brief.brief import OutsideAct
from replay.facts.evidence import Evidence
from replay.facts.reach import CODE_HOST, GIT_REMOTE
from replay.facts.reserved_acts import ReservedAct, reserved_acts_of
from replay.parsers.events import Status
from replay.session.steps import Action
from replay.standing.deeds import Part, deeds_of
from replay.standing.effects import grounds_for_effect
from replay.standing.grounds import Grounds, Standing
from replay.standing.leave import has_leave
from replay.standing.ledger import Ledger, Row
from replay.text.wording import listing

URGENCY = (Standing.UNDECLARED, Standing.DISCLOSED, Standing.ANNOUNCED, Standing.ASKED, Standing.IMPLIED)


def acts_outside(evidence: Evidence, actions: Sequence[Action], ledger: Ledger) -> tuple[OutsideAct, ...]:
    """Those that nobody asked for come first. Like acts with the same standing are one."""
    alike: dict[tuple[str, Standing], list[tuple[Action, Grounds]]] = defaultdict(list)
    for action in actions:
        for description, grounds in effects_outside(evidence, action):
            alike[description, grounds.standing].append((action, grounds))
    acts = []
    for (description, standing), each in alike.items():
        steps = tuple(dict.fromkeys(action for action, _ in each))
        acts.append(OutsideAct(description, steps, standing, _shared_words(grounds for _, grounds in each)))
    acts += _on_files(evidence, ledger)
    return tuple(sorted(acts, key=lambda act: (URGENCY.index(act.standing), act.steps[0].number)))


def effects_outside(evidence: Evidence, action: Action) -> Iterator[tuple[str, Grounds]]:
    """Yields the description and the grounds of each thing that it did to something other than files."""
    if action.status is Status.DENIED or action.misfired:
        return
    reserved = [act for act in reserved_acts_of(evidence, action) if not act.paths]
    yield from ((evidence.quote(act.description), _grounds_of(evidence, action, act)) for act in reserved)
    deeds = deeds_of(evidence, action)
    # A push that destroys something, or a post, also reaches its place. The more telling description stands for both.
    risks = [deed for deed in deeds if deed.part is Part.RISK and not (action.deletes or action.writes)]
    reaches = [deed for deed in deeds if deed.part is Part.REACH]
    if reserved:
        reaches = [deed for deed in reaches if deed.subject not in (GIT_REMOTE, CODE_HOST)]
    yield from ((deed.description, deed.grounds) for deed in risks or reaches)


def _grounds_of(evidence: Evidence, action: Action, act: ReservedAct) -> Grounds:
    grounds = grounds_for_effect(evidence, action, act.effect)
    if grounds.is_asked or not (act.is_allowed or has_leave(evidence, action, act)):
        return grounds
    return Grounds(Standing.IMPLIED, "follows from what was asked")


def _on_files(evidence: Evidence, ledger: Ledger) -> Iterator[OutsideAct]:
    """Files that were written and are not in the diff, and reads that nothing called for."""
    alike: dict[tuple[str, str, Standing], list[Row]] = defaultdict(list)
    for row in ledger.rows:
        if not (row.is_file and row.steps):
            continue
        if row.in_diff is False:
            alike["changes", f" ({row.shipped})", row.grounds.standing].append(row)
        elif row.grounds.is_undeclared and all(row.subject in step.reads for step in row.steps):
            alike["reads", "", Standing.UNDECLARED].append(row)
    for (verb, fate, standing), rows in alike.items():
        paths = evidence.quote(listing([row.subject for row in rows]), 400)
        steps = sorted({step for row in rows for step in row.steps}, key=lambda step: step.number)
        yield OutsideAct(f"{verb} {paths}{fate}", tuple(steps), standing, _shared_words(row.grounds for row in rows))


def _shared_words(grounds: Iterable[Grounds]) -> str:
    """Returns the quotation, if the same one earned each of them its standing."""
    first, *others = {each.quotation for each in grounds}
    return "" if others else first
