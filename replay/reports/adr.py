"""Turns a decision into a draft architecture decision record."""

from collections.abc import Callable
from datetime import UTC, datetime

from msgspec.structs import replace

from replay.parsers.patterns import regex
from replay.standing.choices.chosen_door import Chooser, ChosenDoor
from replay.text.sanitising import one_line
from replay.text.wording import listing

_MARKUP = regex(r"[\\`*_\[\]<>|&~#]")
# A summary starts with a verb in the third person; a title takes the imperative.
_THIRD_PERSON = regex(r"(?<=sh|ch)es$|s$")


def draft_adr(decision: ChosenDoor, mask: Callable[[str], str] = str) -> str:
    """Markdown. What the log does not hold is left as a comment for the author to replace."""
    decision = replace(
        decision,
        summary=mask(decision.summary),
        reason=mask(decision.reason),
        quotation=mask(decision.quotation),
        alternatives=tuple(map(mask, decision.alternatives)),
    )
    first = decision.steps[0]
    verb, _, rest = decision.summary.partition(" ")
    title = _text(f"{_THIRD_PERSON.sub('', verb.replace('ies', 'ys')).capitalize()} {rest}")
    steps = listing([str(step.number) for step in decision.steps], most=8)
    facts = [
        f"Status: {'proposed' if decision.chosen_by is Chooser.AGENT else 'accepted'}",
        *([f"Date: {datetime.fromtimestamp(first.time, UTC):%Y-%m-%d}"] if first.time else []),
        f"Chosen by: {_text(decision.who.removesuffix(' (undocumented)'))}",
        f"Source: session {_text(first.session.id)}, step{'s' * (len(decision.steps) > 1)} {steps}",
    ]
    context = [
        f"{label}:\n\n> {_text(words)}"
        for label, words in (("The agent's reason", decision.reason), ("Chosen with the words", decision.quotation))
        if words
    ]
    sections = {
        "Context": "\n\n".join(context) or "<!-- The session gives no reason. What called for this? -->",
        "Decision": "\n\n".join(filter(None, [f"{title}.", _bullets(decision.paths)])),
        "Alternatives": _bullets(decision.alternatives) or "<!-- The session names none. What else was possible? -->",
        "Consequences": "<!-- What becomes easier or harder, and what would it cost to reverse? -->",
    }
    body = "".join(f"\n## {heading}\n\n{text}\n" for heading, text in sections.items())
    return f"# {title}\n\n" + "".join(f"- {fact}\n" for fact in facts) + body


def _bullets(items: tuple[str, ...]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))
