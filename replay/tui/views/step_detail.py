"""One step in full."""

import json
from collections.abc import Iterator

from replay.parsers.events import Kind
from replay.session.steps import Action, Handed, Marker, Speech, Step, Voice
from replay.text.wording import count_of
from replay.tui.drawing.blocks import GAP, Block, Place, fact, heading, paragraph, remark
from replay.tui.drawing.code import Text
from replay.tui.drawing.page import Page
from replay.tui.drawing.spans import Span
from replay.tui.state.review_state import ReviewState
from replay.tui.views import words
from replay.tui.views.action_facts import action_facts
from replay.tui.views.cards import finding_cards, note_block
from replay.tui.views.changes import Changes

_SPEAKERS = {
    Voice.USER: "The user",
    Voice.AGENT: "The agent",
    Voice.REASONING: "Reasoning, which declares nothing",
    Voice.BRIEF: "The subagent's task",
}
_PLAN_SIGNS = {"done": Span("[x] ", "good"), "active": Span("[>] ", "link strong")}
_CITATIONS = 3


def step_page(state: ReviewState, step: Step, changes: Changes) -> Page:
    blocks = finding_cards(state, state.marks.on(step), quotes=True)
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
            Text(step.text, state.mask, "text.md"),
        ]
    elif isinstance(step, Speech):
        # A record keeps only the name of what was handed over.
        speaker = Voice.USER if step.voice is Voice.BRIEF and not step.subagent else step.voice
        # The first frame shows a prompt, and should not wait for a lexer to be imported.
        blocks += [heading(_SPEAKERS[speaker]), Text(step.text, state.mask, "text.md" * state.ready)]
    elif isinstance(step, Marker):
        blocks += [heading(step.milestone.capitalize()), Text(step.text, state.mask)]
    return Page(blocks, _first_match(state, blocks))


def what_it_did(state: ReviewState, action: Action, changes: Changes) -> Iterator[Block]:
    mask = state.mask
    if action.command:
        elsewhere = action.cwd not in ("", action.session.cwd)
        where = f"in {mask.line(action.cwd, 60)}" * elsewhere
        title = "The user's command" if action.by_user else "Command"
        yield from (heading(title, where), Text(action.command, mask, "command.sh"), GAP)
    if action.plan:
        yield heading("Plan")
        for item in action.plan:
            yield paragraph(Span(mask.line(item.text)), lead=[_PLAN_SIGNS.get(item.state, Span("[ ] ", "muted"))])
        yield GAP
    if action.proposal:
        yield from (heading("Put to the user"), Text(action.proposal, mask, "text.md"), GAP)
    yield from changes.of_step(action)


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
        exit_code = f"exit {action.exit_code}" * (action.exit_code is not None)
        lines = count_of(output.rstrip("\n").count("\n") + 1, "line")
        aside = ", ".join(filter(None, [exit_code, lines, "cut short in the log" * action.truncated]))
        language = action.reads[0] if len(action.reads) == 1 else "text.md" * (action.kind is Kind.SUBAGENT)
        yield from (heading("Output", aside), Text(output, state.mask, language), GAP)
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
