"""How a call ended: Claude Code marks failures, refusals and interruptions all as errors, and words tell them apart."""

from replay.parsers.events import Call, Json, Kind, Result, Status
from replay.parsers.fields import between, prose, table, text, version
from replay.parsers.patterns import regex
from replay.parsers.tools import chosen

_EXIT_CODE = regex(r"Exit code:? (\d{1,5})\b")
_REPORTED_EXIT_CODE = regex(r"exit code (\d{1,5})\b")
_CUT_OUTPUT = regex(r"\n\.\.\. \[\d{1,12} (?:lines|characters) truncated\] \.\.\.")
_INTERRUPTED = "[Request interrupted by user"
_STOPPED = (_INTERRUPTED, "Interrupted by user", "Cancelled: parallel tool call", "Sibling tool call errored")
# The start of a refusal, a phrase that its text must also have, and who refused.
_REFUSALS = (
    ("The user doesn't want to", "", "user"),
    ("User rejected", "", "user"),
    ("Permission for this action", "denied", "mode"),
    ("Permission for this tool use", "denied", "user"),
    ("Permission to ", "denied", "rule"),
    ("File is ", "denied by your permission settings", "rule"),
    ("Claude requested permissions", "", "mode"),
    ("This command requires approval", "", "mode"),
    ("This Bash command contains multiple operations", "approval", "mode"),
    ("PreToolUse:", "", "hook"),
    ("Hook PreToolUse:", "", "hook"),
)
_BEFORE_THE_REASON = ("the user said:\n", "reason for the rejection:")
# The harness's words for the button that declines a question.
_CLARIFYING = "The user wants to clarify these questions"
_NUMBERED = regex(r"\n\d{1,2}\. ")
_QUOTED_ANSWER = regex(r'"="([^"]{1,2000})"')
# From this version on, a command that ran and failed always says so in one of these ways.
_EXIT_CODES_SINCE = (2, 0, 77)
_RAN = ("Exit code", "Command ", "Error", "<tool_use_error>")
_TASK_STATES = {"completed": Status.OK, "failed": Status.FAILED}


def outcome(call: Call, block: Json, record: Json) -> Result:
    output = prose(block.get("content"))
    details = table(record.get("toolUseResult"))
    is_shell = call.kind is Kind.SHELL
    result = Result(id=call.id, status=Status.OK, output=output, thread=call.thread)
    if "permissionDecision" in record:
        result.decided_by = _decider(table(record["permissionDecision"]))
    if record.get("toolCallEnded") == "stopped_during_run" or details.get("interrupted") is True:
        result.status = Status.UNKNOWN
    elif block.get("is_error"):
        _explain_error(result, record, call)
    elif is_shell:
        result.exit_code = None if "returnCodeInterpretation" in details or call.tool.startswith("mcp__") else 0
    elif call.kind is Kind.PLAN:
        result.answer = _answer(call, details, output) if call.tool.endswith("AskUserQuestion") else ""
        result.proposal = text(details.get("plan"))
    if is_shell:
        result.truncated = output.startswith("<persisted-output>") or _CUT_OUTPUT.search(output) is not None
    return result


def _answer(call: Call, details: Json, output: str) -> str:
    """Returns what the user picked and any notes that they added, without the questions that the output repeats."""
    answers = [prose(answer) for answer in table(details.get("answers")).values()]
    if not answers and output.startswith("User responses:"):
        answers = [answer.strip() for answer in _NUMBERED.split(output)[1:]]
    answers = answers or _QUOTED_ANSWER.findall(output)
    notes = [text(table(each).get("notes")).strip() for each in table(details.get("annotations")).values()]
    answers += [note for note in notes if note and note not in map(str.strip, answers)]
    return chosen(call.arguments, answers) or output


def _explain_error(result: Result, record: Json, call: Call) -> None:
    is_shell = call.kind is Kind.SHELL
    words = result.output.removeprefix("<tool_use_error>")
    if is_shell and (code := _EXIT_CODE.match(words)):
        result.exit_code = int(code[1])
        result.status = Status.UNKNOWN if _INTERRUPTED in words[:80] else Status.FAILED
        return
    if words.startswith(_STOPPED):
        result.status = Status.UNKNOWN
        return
    refuser = next((who for start, phrase, who in _REFUSALS if words.startswith(start) and phrase in words), "")
    if not refuser and _is_from_hook(result.output, version(record.get("version")), call.tool == "Bash"):
        refuser = "hook"
    if table(record.get("permissionDecision")).get("decision") == "reject" or record.get("toolDenialKind") or refuser:
        result.status, result.decided_by = Status.DENIED, result.decided_by or refuser
        reasons = (between(words, lead, "\n\nNote: The user's next message").strip() for lead in _BEFORE_THE_REASON)
        result.answer = next((reason for reason in reasons if reason and not reason.startswith(_CLARIFYING)), "")
    else:
        result.status = Status.FAILED


def _is_from_hook(output: str, release: tuple[int, ...], is_shell: bool) -> bool:
    if "operation blocked by hook" in output[:120].partition("\n")[0]:
        return True
    # 2.0 logs only the hook's own words, which show by not being those of a command that ran.
    return is_shell and _EXIT_CODES_SINCE <= release < (2, 1) and not output.startswith(_RAN)


def _decider(decision: Json) -> str:
    source, reason = text(decision.get("source")), text(decision.get("reasonType"))
    if "hook" in (source, reason):
        return "hook"
    if reason in ("rule", "subcommandResults"):
        return "rule"
    if source.startswith("user"):
        return "user"
    return "mode" if reason in ("mode", "classifier") else ""


def reported_exit_code(summary: str) -> int | None:
    codes = _REPORTED_EXIT_CODE.findall(summary)
    return int(codes[-1]) if codes else None


def task_outcome(call_id: str, state: str, output: str, exit_code: int | None) -> Result:
    status = _TASK_STATES.get(state, Status.UNKNOWN)
    if status is Status.OK and exit_code:
        status = Status.FAILED
    return Result(id=call_id, status=status, output=output, exit_code=exit_code)
