"""Works out an audit's brief."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from replay.audit.brief.brief import Authorship, Brief, Chapter, RatedClaim
from replay.audit.brief.chapters import actions_under_review, chapters_of
from replay.audit.brief.checks import commands_of, last_checks
from replay.audit.brief.choices import approved_plan, picks_in
from replay.audit.brief.interventions import interventions_in
from replay.audit.brief.outside import acts_outside
from replay.facts.checks import runs_of
from replay.facts.evidence import Evidence
from replay.parsers.titles import is_request
from replay.prose.summaries import without_links
from replay.session.steps import Action
from replay.session.titles import task_of
from replay.standing.choices.chosen_door import ChosenDoor
from replay.standing.claims.judging import is_final, judged_claims
from replay.standing.claims.verdict import JudgedClaim
from replay.standing.ledger import Ledger

_TITLE_LENGTH = 400
_CLAIM_LENGTH = 240


def brief_of(evidence: Evidence, ledger: Ledger, doors: Iterable[ChosenDoor]) -> Brief:
    chapters = chapters_of(evidence)
    turns = sorted((turn for chapter in chapters for turn in chapter.turns), key=lambda turn: turn.number)
    actions = actions_under_review(evidence, turns)
    claims = (judged for judged in judged_claims(evidence) if is_final(judged) and judged.step not in evidence.context)
    return Brief(
        evidence.quote(_title(evidence, chapters), _TITLE_LENGTH),
        chapters,
        tuple(interventions_in(evidence)),
        tuple(_rated(evidence, judged) for judged in claims),
        last_checks(evidence, actions),
        picks_in(evidence, turns, doors),
        acts_outside(evidence, actions, ledger),
        _authorship(evidence),
    )


def outline_of(evidence: Evidence, title: str, doors: Iterable[ChosenDoor]) -> Brief:
    """Returns what can be told from a record that holds no brief, and so none of the agent's messages."""
    chapters = tuple(replace(chapter, outcome=None) for chapter in chapters_of(evidence))
    interventions, picks = tuple(interventions_in(evidence)), picks_in(evidence, [], doors)
    return Brief(title, chapters, interventions, choices=picks, written=_authorship(evidence), is_whole=False)


def _title(evidence: Evidence, chapters: Sequence[Chapter]) -> str:
    """The logs may begin with other work, so it comes from the conversation that wrote most of the diff."""
    asking = [each for each in chapters if each.request and is_request(each.request.text)]
    if not asking:
        return task_of(evidence.timeline)
    main = max(asking, key=lambda chapter: chapter.added + chapter.removed)
    first = next(each for each in asking if each.turns[0].session.origin is main.turns[0].session.origin)
    requests = [each.request.text for each in (first, main) if each.request]
    if first.paths:
        return requests[0]
    # One that wrote nothing may set the subject out, or be an errand. The fuller request tells more.
    return approved_plan(actions_under_review(evidence, main.turns)) or max(requests, key=len)


def _authorship(evidence: Evidence) -> Authorship:
    counts: Counter[str] = Counter()
    for path in evidence.diffs.final_paths():
        trace = evidence.diffs.trace(path)
        counts.update(nobody=len(trace.unexplained), respaced=len(trace.respaced))
        for author, count in Counter(filter(None, trace.authors.values())).items():
            counts[_writer(evidence, author, path)] += count
    return Authorship(**counts)


def _writer(evidence: Evidence, action: Action, path: str) -> str:
    if action.by_user:
        return "user"
    changes = [change for change in evidence.worktree.changes_by(action) if change.path == path]
    is_side_effect = changes and all(change.side_effect or change.formats or change.by_git for change in changes)
    return "tools" if is_side_effect else "agent"


def _rated(evidence: Evidence, judged: JudgedClaim) -> RatedClaim:
    claim, step, ruling = judged
    return RatedClaim(
        evidence.quote(without_links(claim.sentence), _CLAIM_LENGTH),
        claim.topic.value,
        step,
        ruling.verdict,
        evidence.quote(ruling.reason, _CLAIM_LENGTH),
        ruling.action,
        commands_of(evidence, runs_of(evidence, ruling.action)) if ruling.action else "",
        evidence.quote(ruling.proof),
    )
