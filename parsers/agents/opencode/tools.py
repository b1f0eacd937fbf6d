"""OpenCode's tools, and how their states read."""

from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import count, dig, integer, items, optional_text, table, text, texts
from replay.parsers.file_ops import FileOp, Read, Write
from replay.parsers.results import Ops, denied, ended, measured, rewritten, unfinished, with_diff
from replay.parsers.tools import Tool, chosen, patches, questions, reads, replaces, todos, writes

_EDIT = Tool(Kind.WRITE, ops=replaces("filePath", "oldString", "newString", "replaceAll", "edits"))

TOOLS = {
    **dict.fromkeys(("bash", "shell"), Tool(Kind.SHELL, command="command", cwd="workdir")),
    "read": Tool(Kind.READ, ops=reads("filePath", "offset", "limit")),
    "write": Tool(Kind.WRITE, ops=writes("filePath", "content")),
    **dict.fromkeys(("edit", "multiedit"), _EDIT),
    **dict.fromkeys(("apply_patch", "patch"), Tool(Kind.WRITE, ops=patches("patchText"))),
    **dict.fromkeys(("grep", "glob", "list", "lsp"), Tool(Kind.SEARCH, "pattern path filePath")),
    **dict.fromkeys(("webfetch", "websearch", "codesearch"), Tool(Kind.WEB, "url query")),
    "todowrite": Tool(Kind.PLAN, plan=todos("todos", "content")),
    "question": Tool(Kind.PLAN, proposal=questions),
    **dict.fromkeys(("todoread", "plan_enter", "plan_exit"), Tool(Kind.PLAN)),
    "task": Tool(Kind.SUBAGENT, "description subagent_type"),
    **dict.fromkeys(("skill", "invalid", "batch"), Tool(Kind.OTHER, "name tool")),
}
_REFUSALS = (("The user has specified a rule", "rule"), ("The user rejected", "user"), ("The user dismissed", "user"))


def outcome(call: Call, state: Json) -> Result:
    details = table(state.get("metadata"))
    if state.get("status") == "error":
        error = text(state.get("error"))
        if refuser := next((who for phrase, who in _REFUSALS if phrase in error[:100]), ""):
            return denied(call, error, refuser, error.partition("with the following feedback: ")[2])
        return unfinished(call, error) if "abort" in error[:40] else ended(call, error, failed=True)
    output = "" if state.get("output") == "(no output)" else text(state.get("output"))
    if "exit" in details and details["exit"] is None:
        return unfinished(call, output)
    result = ended(call, output, exit_code=integer(details.get("exit")))
    result.truncated = call.kind is Kind.SHELL and details.get("truncated") is True
    result.answer = chosen(call.arguments, [answer for each in items(details.get("answers")) for answer in texts(each)])
    return measured(result, call, lambda op: _measure(op, details))


def _measure(op: FileOp, details: Json) -> Ops:
    if isinstance(op, Read):
        shown = table(details.get("display"))
        first, last = count(shown.get("lineStart")), count(shown.get("lineEnd"))
        if shown.get("type") == "directory":
            return ()
        return (Read(op.path, (first, last)),) if first > 1 or 0 < last < count(shown.get("totalLines")) else None
    if isinstance(op, Write) and type(details.get("exists")) is bool:
        return (Write(op.path, op.content, existed=details["exists"]),)
    before, after = (optional_text(dig(details, "filediff", side)) for side in ("before", "after"))
    return rewritten(op, before, after) or with_diff(op, text(details.get("diff")))
