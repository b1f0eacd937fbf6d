"""Decisions on findings."""

from replay.review.remarks import Choice
from replay.text.wording import count_of
from replay.tui.commands.replies import Ask, Reply
from replay.tui.state.review_state import ReviewState

_QUESTIONS = {
    Choice.ACCEPT: ("Accept", "Why it is fine (optional)"),
    Choice.DISMISS: ("Dismiss", "Why it is a false alarm (optional)"),
    Choice.FIX: ("Ask for a fix to", "What the agent should change (optional)"),
}


def decide(state: ReviewState, choice: Choice) -> Reply:
    if not (finding := state.finding_in_hand):
        return _no_finding(state)
    earlier = state.marks.decisions[finding]
    reason = earlier.reason if earlier and earlier.choice is choice else ""

    def save(reason: str) -> Reply:
        state.review.decide(finding, choice, reason)
        state.finding = finding
        return _decided(state, f"{choice.label.capitalize()}: {finding.rule}.")

    # Accepting takes one key, unless that would wipe out someone's reason. A second time, it asks for a reason.
    if choice is Choice.ACCEPT and not (earlier and (earlier.choice is choice or earlier.reason)):
        return save("")
    verb, hint = _QUESTIONS[choice]
    replacing = f", in place of “{earlier.choice.label}”" if earlier and earlier.choice is not choice else ""
    return Ask(f"{verb} this {finding.rule} finding{replacing}", save, reason, hint, long=True)


def decide_rule(state: ReviewState, choice: Choice) -> Reply:
    if not (finding := state.finding_in_hand):
        return _no_finding(state)
    count = sum(f.rule == finding.rule and f.counts and not state.marks.decisions[f] for f in state.marks.findings)
    if not count:
        return f"Every {finding.rule} finding is decided already."
    which = count_of(count, f"undecided {finding.rule} finding")

    def save(reason: str) -> Reply:
        state.review.decide_rule(finding.rule, choice, reason)
        return _decided(state, f"{choice.label.capitalize()}: {count_of(count, 'finding')}.")

    verb, hint = _QUESTIONS[choice]
    return Ask(f"{verb} {which}", save, hint=hint, long=True)


def undecide(state: ReviewState) -> Reply:
    finding = state.finding_in_hand
    if not finding or not state.marks.decisions[finding]:
        return "There is no decision here to take back."
    state.review.decide(finding, None)
    state.revise()
    return "Decision taken back."


def hand_over(state: ReviewState) -> Reply:
    review = state.review
    if len(review.reviewers) < 2:
        return "There is one reviewer. Start with --reviewer NAME --reviewer NAME for a pair."
    review.author = review.reviewers[(review.reviewers.index(review.author) + 1) % len(review.reviewers)]
    return f"Notes and decisions are now by {review.author}."


def _decided(state: ReviewState, message: str) -> str:
    state.revise()
    left = len(state.review.outstanding.undecided)
    return f"{message} {left or 'Nothing'} left."


def _no_finding(state: ReviewState) -> str:
    return f"There is no finding here. {state.keys['next-finding']} goes to the next."
