"""Search and filters are one thing: words to find, and terms such as `kind:run`."""

import shlex
from collections.abc import Callable, Iterable, Iterator

from replay.review.review import Review
from replay.session.steps import Action, Marker, Speech, Step, Voice
from replay.tui.state.marks import Marks

FIELDS = ("kind", "file", "standing", "finding", "tier", "status", "is", "step")
_FITS: dict[str, Callable[[str, str], bool]] = {"file": str.__contains__, "step": str.__eq__}
_VOICES = {Voice.USER: "prompt", Voice.AGENT: "says", Voice.REASONING: "thinks", Voice.BRIEF: "task"}


def kind_of(step: Step) -> str:
    """The word in a step's row."""
    if isinstance(step, Speech):
        return _VOICES[step.voice]
    if not isinstance(step, Action):
        return "event"
    return "asks" if step.is_question else step.verb


def term(field: str, value: str) -> str:
    return f'{field}:"{value}"' if " " in value else f"{field}:{value}"


def only_steps(steps: Iterable[Step]) -> "Query":
    return Query(term("step", ",".join(str(step.number) for step in steps)))


class Query:
    """A step has to hold every word, and one of the values given for each field."""

    def __init__(self, text: str = "") -> None:
        self.text = text.strip()
        self.words: list[str] = []
        self.terms: dict[str, list[str]] = {}
        for word in filter(None, _split(self.text.lower())):
            field, _, value = word.partition(":")
            if field in FIELDS and value:
                self.terms.setdefault(field, []).extend(value.split(",") if field == "step" else [value])
            else:
                self.words.append(word)

    def __bool__(self) -> bool:
        return bool(self.words or self.terms)

    def matches(self, step: Step, review: Review, marks: Marks) -> bool:
        for field, wanted in self.terms.items():
            fits = _FITS.get(field, str.startswith)
            if not any(fits(value.lower(), one) for value in _values(field, step, review, marks) for one in wanted):
                return False
        text = _searched(step).lower() if self.words else ""
        return all(word in text for word in self.words)


def _split(text: str) -> list[str]:
    """Only double quotes group, as apostrophes and backslashes are things that people search for."""
    lexer = shlex.shlex(f'{text}"' if text.count('"') % 2 else text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    return list(lexer)


def _values(field: str, step: Step, review: Review, marks: Marks) -> Iterator[str]:
    if field == "kind":
        yield kind_of(step)
        yield from _other_kinds(step, review)
    elif field == "step":
        yield str(step.number)
    elif field == "finding":
        yield from (name for finding in marks.on(step) for name in ("any", finding.rule, finding.severity, finding.id))
    elif field == "is":
        states = {"noted": step in marks.notes, "rewound": step.rewound, "subagent": step.subagent}
        yield from (state for state, holds in (states | {"new": review.is_new(step)}).items() if holds)
    elif isinstance(step, Action):
        yield from _action_values(field, step, review)


def _other_kinds(step: Step, review: Review) -> Iterator[str]:
    """A shell command that reads or writes is a read or an edit too."""
    if isinstance(step, Action):
        yield from ("action", step.kind)
        if step.reads:
            yield "read"
        if step.writes or step.deletes or review.audit.worktree.changes_by(step):
            yield from ("edit", "write")


def _action_values(field: str, action: Action, review: Review) -> Iterator[str]:
    audit = review.audit
    if field == "file":
        yield from (*action.reads, *action.writes, *action.deletes)
        yield from (change.path for change in audit.worktree.changes_by(action))
    elif field == "standing":
        yield audit.report.actions[action].grounds.standing
    else:
        yield action.status if field == "status" else audit.report.actions[action].tier


def _searched(step: Step) -> str:
    if isinstance(step, Action):
        return "\n".join((step.tool, step.target, step.arguments_json.text, step.answer, step.output.text))
    if isinstance(step, Marker):
        return f"{step.milestone} {step.text}"
    return step.text if isinstance(step, Speech) else ""
