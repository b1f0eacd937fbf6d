"""What `;`, `&&`, `||` and pipes make of the commands between them: which run, and whose output and status count."""

from collections.abc import Callable

from replay.parsers.file_ops import Runs
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import SILENCE, Shell, Stream
from replay.parsers.shell.syntax import Stage

RunStage = Callable[[Stage, Shell, Stream | None], Stream]

_MOST_STEPS = 3_000
_DEEPEST = 40


def run_stages(stages: list[Stage], shell: Shell, stdin: Stream | None, run: RunStage) -> Stream:
    trace = shell.trace
    if trace.depth >= _DEEPEST:
        trace.understood = False
        return Stream()
    trace.depth += 1
    output, chain = SILENCE, []
    for stage in stages:
        chain.append(stage)
        if (last := stage is stages[-1]) or stage.then in (";", "&"):
            output = output.then(_chain(chain, shell, stdin, run, last))
            chain = []
    trace.depth -= 1
    return output


def _chain(chain: list[Stage], shell: Shell, stdin: Stream | None, run: RunStage, last: bool) -> Stream:
    """Pipelines joined by `&&` and `||`."""
    runs, hidden = shell.runs, shell.status_hidden
    lost = hidden or chain[-1].then == "&" or not (last or shell.errexit)
    fallbacks = 0
    for stage in chain:
        fallbacks += stage.then == "||"
    output, pipeline, start, certain = SILENCE, [], len(shell.trace.commands), None
    for stage in chain:
        pipeline.append(stage)
        if stage.then == "|" and stage is not chain[-1]:
            continue
        shell.status_hidden = lost or fallbacks > 0
        printed, pipeline = _pipeline(pipeline, shell, stdin, run), []
        output = output.then(printed if shell.runs is runs or printed.text == "" else Stream(None, printed.reads))
        if stage.then == "||":
            shell.runs, fallbacks, certain = Runs.MAYBE, fallbacks - 1, certain or shell.fork()
        elif stage.then == "&&" and shell.runs is not Runs.MAYBE and _may_fail(shell, start):
            shell.runs = Runs.MAYBE if hidden or fallbacks or not last else Runs.ON_SUCCESS
    if certain:
        shell.forget_changes(certain.variables, shell.variables)
        shell.cwd = shell.cwd if shell.cwd == certain.cwd else None
    shell.runs, shell.status_hidden = runs, hidden
    return output


def _pipeline(pipeline: list[Stage], shell: Shell, stdin: Stream | None, run: RunStage) -> Stream:
    trace, hidden, pipefail = shell.trace, shell.status_hidden, shell.pipefail
    if len(pipeline) > 1 or pipeline[0].then == "&":
        shell = shell.fork()
    for stage in pipeline:
        shell.status_hidden = hidden or not (stage is pipeline[-1] or pipefail)
        trace.steps += 1
        trace.understood &= trace.steps <= _MOST_STEPS
        stdin = run(stage, shell, stdin) if trace.steps <= _MOST_STEPS else Stream()
    return stdin or SILENCE


def _may_fail(shell: Shell, start: int) -> bool:
    """Whether any command since `start` is one that is run to find something out."""
    return any(
        command.purpose is not Purpose.FILES and command.program not in ("cd", "echo", "printf", "export", "cat")
        for command in shell.trace.commands[start:]
    )
