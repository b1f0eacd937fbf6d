"""`replay handoff` as Markdown for the next agent, or as JSON."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from replay.history.handoff.brief import Brief, Changed
from replay.history.handoff.failures import Failure
from replay.history.handoff.related import Related
from replay.reports.history.sessions import about, session_json
from replay.reports.markup import code, fenced, quoted
from replay.reports.plain import write_document

# A brief is read whole by an agent with little room, so each list is kept short.
_MOST_PROMPTS, _MOST_ITEMS, _MOST_FILES, _MOST_FAILURES = 6, 10, 30, 6
# With no more than this many, each a small change, the changes themselves are shown.
_FEW_FILES = 3
_BOXES = {"done": "[x]", "active": "[ ] (in progress)"}


def render(brief: Brief, related: Sequence[Related]) -> str:
    """Every line of log text is in a list, a quotation or a fence, so it cannot pose as a section."""
    sections = {
        "Task": [quoted(brief.task or "(the log holds no prompt)"), *_later_prompts(brief.prompts)],
        "Where it stands": list(_standing(brief)),
        "Plan": list(_plan(brief)),
        "Decisions": _items(brief.decisions, _MOST_ITEMS),
        "Files changed": list(_changes(brief.changed)) or ["None."],
        "Files read, and not changed": [_paths(brief.read)] if brief.read else [],
        "What failed": _items(list(map(_failure, brief.failed)), _MOST_FAILURES),
        "Not verified": list(_unverified(brief)),
        "Reviewer's notes": _items(brief.notes, len(brief.notes)),
        "Open findings": _items(brief.findings[::-1], _MOST_ITEMS)[::-1],
        "Related past decisions": [f"- {each.text} ({about(each.session)})" for each in related],
        "Not checked": _items(brief.notices, _MOST_ITEMS),
    }
    opening = (
        f"# Hand-off from {brief.session}\n\nThis is an account of an earlier session, drawn from its log. Check "
        "`git status` and `git diff` before carrying on, as the files may have changed since."
    )
    return (
        "\n\n".join([opening, *(f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items() if lines)])
        + "\n"
    )


def write_json(brief: Brief, related: Sequence[Related], out: BinaryIO) -> None:
    lists = {name: [item._asdict() for item in getattr(brief, name)] for name in ("changed", "failed", "plan")}
    past = [{"session": session_json(each.session), "step": each.step, "text": each.text} for each in related]
    fields = {name: None if value == "" else value for name, value in brief._asdict().items()}
    write_document({**fields, **lists, "related": past}, out)


def _later_prompts(prompts: Sequence[str]) -> list[str]:
    return ["", "Then the user said:", "", *_items(prompts, _MOST_PROMPTS)] if prompts else []


def _standing(brief: Brief) -> Iterator[str]:
    yield f"**Not finished.** {brief.stopped}." if brief.stopped else "The agent finished its last turn."
    if brief.last_words:
        yield from ("", "Its last words:", "", quoted(brief.last_words))


def _plan(brief: Brief) -> Iterator[str]:
    if brief.approved_plan:
        yield from ("The user approved this:", "", quoted(brief.approved_plan), *[""] * bool(brief.plan))
    yield from (f"- {_BOXES.get(item.state, '[ ]')} {item.text}" for item in brief.plan)


def _unverified(brief: Brief) -> Iterator[str]:
    yield f"- Last test run: {brief.last_test}." if brief.last_test else "- No tests were run."
    if brief.unverified:
        yield f"- Changed with no passing test run since: {_paths(brief.unverified)}"
    if brief.untouched:
        yield f"- Named in the task, and neither read nor changed: {_paths(brief.untouched)}"


def _changes(files: Sequence[Changed]) -> Iterator[str]:
    lines = [f"{code(file.path)} ({file.change}){file.reason and ': ' + file.reason}" for file in files]
    yield from _items(lines, _MOST_FILES)
    if 0 < len(files) <= _FEW_FILES and all(file.diff for file in files):
        yield from ("", fenced("".join(f"{file.path}\n{file.diff}" for file in files).rstrip("\n")))


def _failure(failure: Failure) -> str:
    return f"{code(failure.action)} ({failure.outcome}, step {failure.step}){failure.detail and ': ' + failure.detail}"


def _paths(paths: Sequence[str]) -> str:
    latest = ", ".join(map(code, paths[-_MOST_FILES:]))
    return f"{latest} and {len(paths) - _MOST_FILES} more" if len(paths) > _MOST_FILES else latest


def _items(texts: Sequence[str], most: int) -> list[str]:
    """The last ones."""
    return [f"- ({len(texts) - most} more, which `--format json` lists)"] * (len(texts) > most) + [
        f"- {t}" for t in texts[-most:]
    ]
