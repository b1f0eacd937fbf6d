"""Gathers the turns under review into chapters."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from replay.audit.brief.brief import Chapter
from replay.audit.brief.caveats import caveats_of
from replay.audit.brief.checks import last_checks
from replay.audit.brief.choices import approved_plan
from replay.facts.evidence import Evidence
from replay.facts.quote import Quote
from replay.parsers.titles import is_request, title_of
from replay.prose.summaries import gist_of_report, gist_of_request
from replay.session.steps import Action, Handed, Speech, Turn
from replay.standing.request_in_force import leans_on_earlier_words
from replay.standing.statements import previous_turn
from replay.text.wording import listing
from replay.worktree.roles import Role, role_of

_GIST_LENGTH = 400

# By path and sign, how many lines of the diff were written in a turn.
_Lines = Counter[tuple[str, str]]


def chapters_of(evidence: Evidence) -> tuple[Chapter, ...]:
    lines = _lines_by_turn(evidence)
    return tuple(_chapter(evidence, number, turns, lines) for number, turns in enumerate(_grouped(evidence), 1))


def actions_under_review(evidence: Evidence, turns: Sequence[Turn]) -> list[Action]:
    return [action for turn in turns for action in turn.actions if action not in evidence.context]


def _grouped(evidence: Evidence) -> list[list[Turn]]:
    """Sessions that ran side by side take turns in the timeline, so a turn joins its own session's chapter."""
    groups: list[list[Turn]] = []
    group_of: dict[Turn | None, list[Turn]] = {}
    for turn in evidence.timeline.turns:
        if all(step in evidence.context for step in turn.steps):
            continue
        group = group_of.get(previous_turn(turn))
        if group is None or opens_a_chapter(turn, group):
            groups.append(group := [])
        group.append(turn)
        group_of[turn] = group
    return groups


def opens_a_chapter(turn: Turn, earlier: list[Turn]) -> bool:
    if not turn.prompt or turn.joins:
        return False
    text = turn.prompt.text
    if any(each.prompt and each.prompt.text == text for each in earlier[-1:]):
        return False
    return bool(_handed_over(turn)) or not leans_on_earlier_words(text)


def _handed_over(turn: Turn) -> list[str]:
    return [step.name for step in turn.steps if isinstance(step, Handed)]


def _lines_by_turn(evidence: Evidence) -> dict[Turn, _Lines]:
    lines: dict[Turn, _Lines] = defaultdict(Counter)
    for path in evidence.diffs.final_paths():
        for line, author in evidence.diffs.trace(path).authors.items():
            if author:
                lines[author.turn][path, line.sign] += 1
        history = evidence.worktree.files.get(path)
        for change in history.changes if history else ():
            if change.action and not change.by_git and change.action not in evidence.context:
                # It has a part in the file even if none of its lines are left.
                lines[change.action.turn][path, ""] = 0
    return lines


def _chapter(evidence: Evidence, number: int, turns: list[Turn], lines_by_turn: dict[Turn, _Lines]) -> Chapter:
    by_path: Counter[str] = Counter()
    by_sign: Counter[str] = Counter()
    for turn in turns:
        for (path, sign), count in lines_by_turn.get(turn, {}).items():
            by_path[path] += count
            by_sign[sign] += count
    actions, closing = actions_under_review(evidence, turns), _closing_message(turns)
    prompt = _opening_prompt(turns)
    added_words = (turn.prompt for turn in turns if turn.joins and turn.prompt and turn.prompt is not prompt)
    outcome = evidence.quote(gist_of_report(closing.text), _GIST_LENGTH) if closing else ""
    return Chapter(
        number,
        tuple(turns),
        request_in(evidence, prompt, approved_plan(actions)) if prompt else None,
        tuple(request_in(evidence, each) for each in added_words if not leans_on_earlier_words(each.text)),
        Quote(outcome, closing) if outcome else None,
        tuple(caveats_of(evidence, closing, actions)),
        tuple(sorted(by_path, key=lambda path: (role_of(path) is not Role.CODE, -by_path[path]))),
        by_sign["+"],
        by_sign["-"],
        last_checks(evidence, actions),
    )


def _opening_prompt(turns: list[Turn]) -> Speech | None:
    """If the work under review began with a "yes", what it answers is in a turn that belongs to other work."""
    turn = turns[0]
    prompts = [each.prompt for each in turns if each.prompt]
    while turn.prompt and not opens_a_chapter(turn, []) and (previous := previous_turn(turn)) and previous.prompt:
        turn = previous
        prompts.insert(0, previous.prompt)
    return next((prompt for prompt in prompts if is_request(prompt.text)), prompts[0] if prompts else None)


def request_in(evidence: Evidence, prompt: Speech, plan: str = "") -> Quote:
    """Its label names what the user's words lean on: what they handed over, and a plan that they approved."""
    text = gist_of_request(evidence.sightings.masker.mask(title_of(prompt.text)))
    given = [name for name in _handed_over(prompt.turn) if name.rpartition("/")[2] not in text]
    if plan and plan not in text:
        given.insert(0, f"the plan “{plan}”")
    return Quote(evidence.quote(text, _GIST_LENGTH), prompt, evidence.quote(listing(given), _GIST_LENGTH))


def _closing_message(turns: list[Turn]) -> Speech | None:
    """An earlier turn's does not speak for the work that came after it."""
    for turn in reversed(turns):
        if turn.closing_message or any(action.writes or action.deletes for action in turn.actions):
            return turn.closing_message
    return None
