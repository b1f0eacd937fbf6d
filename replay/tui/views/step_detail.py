"""One step in full."""

import json
from collections.abc import Iterator

from replay.parsers.events import Kind
from replay.session.steps import Action, Handed, Marker, Speech, Step, Voice
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Place, fact, heading, paragraph, remark
from replay.tui.drawing.code import Text
from replay.tui.drawing.markdown import markdown_blocks
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.action_facts import action_facts
from replay.tui.views.cards import finding_cards
from replay.tui.views.changes import Changes
from replay.tui.views.concerns import concern_cards
from replay.tui.views.notes import note_block

_SPEAKERS = {
    Voice.USER: "The user",
    Voice.AGENT: "The agent",
    Voice.REASONING: "Reasoning, which declares nothing",
    Voice.BRIEF: "The subagent's task",
}
_PLAN_SIGNS = {"done": Span("[x] ", "good"), "active": Span("[>] ", "link strong")}
_CITATIONS = 3
_QUESTION_LENGTH = 2000


def step_page(state: ReviewState, step: Step, changes: Changes) -> Page:
    blocks = finding_cards(state, state.marks.on(step), quotes=True) + concern_cards(state, step)
    notes = [note_block(note, state.mask) for note in state.review.notes_on(step)] if step in state.marks.notes else []
    facts = [*(action_facts(state, step) if isinstance(step, Action) else ()), *_setting(state, step)]
    notes, facts = ([*section, GAP] if section else [] for section in (notes, facts))
    blocks += notes if isinstance(step, Action) else notes + facts
    if isinstance(step, Action):
        done = list(what_it_did(state, step, changes))
        # A small pane shows only its first few rows, and those should be the change itself.
        blocks += [*(done + facts if state.stacked else facts + done), *_output(state, step), *_arguments(state, step)]
    elif isinstance(step, Handed):
        blocks += [
            heading("Handed over by the user", state.mask.line(step.name, 60)),
            *_prose(state, step.text),
        ]
    elif isinstance(step, Speech):
        # A record keeps only the name of what was handed over.
        speaker = Voice.USER if step.voice is Voice.BRIEF and not step.subagent else step.voice
        text = [Text(step.text, state.mask)] if speaker is Voice.USER else _prose(state, step.text)
        blocks += [heading(_SPEAKERS[speaker]), *text]
    elif isinstance(step, Marker):
        blocks += [heading(step.milestone.capitalize()), Text(step.text, state.mask)]
    return Page(blocks, _first_match(state, blocks))


def what_it_did(state: ReviewState, action: Action, changes: Changes) -> Iterator[Block]:
    mask = state.mask
    if action.command:
        elsewhere = action.cwd not in ("", action.session.cwd)
        where = f"in {mask.line(action.cwd, 60)}" if elsewhere else ""
        title = "The user's command" if action.by_user else "Command"
        yield from (heading(title, where), Text(action.command, mask, "command.sh"), GAP)
    if action.plan:
        yield heading("Plan")
        for item in action.plan:
            yield paragraph(Span(mask.line(item.text)), lead=[_PLAN_SIGNS.get(item.state, Span("[ ] ", "muted"))])
        yield GAP
    if action.is_question and action.exchanges:
        yield from _exchanges(state, action)
    elif action.proposal:
        yield from (heading("Put to the user"), *_prose(state, action.proposal), GAP)
    yield from changes.of_step(action)


def _exchanges(state: ReviewState, action: Action) -> Iterator[Block]:
    mask = state.mask
    yield heading("Put to the user")
    for question, answer in action.exchanges:
        yield paragraph(Span(mask.line(question, _QUESTION_LENGTH), "strong"))
        yield paragraph(Span(mask.line(answer, _QUESTION_LENGTH)), lead=[Span("● ", "user strong")])
        passed_over = action.passed_over(question, answer)
        yield from (paragraph(Span(mask.line(label), "muted"), lead=[Span("○ ", "muted")]) for label in passed_over)
        yield GAP


def _prose(state: ReviewState, text: str) -> list[Block]:
    """As it was written during a search, which goes by that, and while the log loads, which no import should slow."""
    return markdown_blocks(text, state.mask) if state.ready and not state.query.words else [Text(text, state.mask)]


def _setting(state: ReviewState, step: Step) -> Iterator[Block]:
    if subagent := step.subagent:
        parent = subagent.started_by
        name = Span(state.mask.line(f"{subagent.number}: {subagent.label}".rstrip(": ")))
        yield fact("Subagent", name, *([Span(", from"), words.link(parent, " step")] if parent else []), target=parent)
    if step.rewound:
        yield fact("Rewound", Span("The conversation went back to before this. What it did still happened.", "medium"))
    if len(state.audit.timeline.sessions) > 1:
        yield fact("Session", Span(state.mask.line(f"{step.session.agent} {step.session.id[:8]}"), "muted"))
    for finding in state.marks.cited.get(step, [])[:_CITATIONS]:
        rule = Span(finding.rule, finding.severity)
        yield fact("Cited by", rule, Span(f" {state.mask.line(finding.message, 100)}", "muted"), target=finding)


def _output(state: ReviewState, action: Action) -> Iterator[Block]:
    if output := action.output.text:
        exit_code = "" if action.exit_code is None else f"exit {action.exit_code}"
        lines = count_of(output.rstrip("\n").count("\n") + 1, "line")
        yield heading(
            "Output", ", ".join(filter(None, [exit_code, lines, "cut short in the log" if action.truncated else ""]))
        )
        if action.kind is Kind.SUBAGENT:
            yield from (*_prose(state, output), GAP)
        else:
            yield from (Text(output, state.mask, action.reads[0] if len(action.reads) == 1 else ""), GAP)
    elif action.kind is Kind.SHELL and action.answered:
        yield from (remark("A record keeps no output." if state.record else "No output in the log."), GAP)


def _arguments(state: ReviewState, action: Action) -> Iterator[Block]:
    """Without what is shown above in a better form."""
    shown = (action.command, action.proposal)
    arguments = {} if action.plan else {k: v for k, v in action.arguments.items() if not v or v not in shown}
    if state.audit.worktree.changes_by(action):
        arguments = {name: value for name, value in arguments.items() if "\n" not in str(value)}
    if arguments:
        yield heading("Arguments", state.mask.line(action.tool))
        yield Text("\n".join(_argument(name, value) for name, value in arguments.items()), state.mask)


def _argument(name: str, value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
    return f"{name}:\n{text}" if "\n" in text else f"{name}: {text}"


def _first_match(state: ReviewState, blocks: list[Block]) -> Place | None:
    """A match far down in the output would otherwise be out of sight."""
    for word in state.query.words[:1]:
        for index, block in enumerate(blocks):
            if isinstance(block, Text) and (item := block.find(word)) is not None:
                return Place(index, item - 2) if item > 4 else None
    return None


def raw_blocks(state: ReviewState, step: Step) -> list[Block]:
    records = {"Record": step.raw, "Result": step.result_raw if isinstance(step, Action) else None}
    return [
        block
        for title, raw in records.items()
        if raw
        for block in (heading(title), Text(_indented(raw.read()), state.mask, "record.json"), GAP)
    ] or [
        remark(
            "An audit record does not keep the log."
            if state.record
            else "The log holds no line of its own for this step."
        )
    ]


def _indented(data: bytes) -> str:
    text = data.decode("utf-8-sig", "replace")
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text
