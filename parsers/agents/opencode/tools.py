"""The tools of OpenCode 1 and 2, and how their states read. Version 2 keeps the old tools' states in what it copies."""

from replay.parsers.agents.worktrees import removal_command
from replay.parsers.events import Call, Json, Kind, Result
from replay.parsers.fields import count, dig, integer, items, optional_text, prose, table, tables, text, texts
from replay.parsers.file_ops import FileOp, Read, Write
from replay.parsers.patterns import regex
from replay.parsers.results import Ops, denied, ended, measured, rewritten, unfinished, with_diff
from replay.parsers.tools import Tool, chosen, patches, questions, reads, replaces, todos, writes

_PATH = "filePath path"
_EDIT = Tool(Kind.WRITE, ops=replaces(_PATH, "oldString", "newString", "replaceAll", "edits"))
# Only a script, given to `execute`, can call these.
_SCRIPTED = (
    "list_mcp_resources", "models", "read_mcp_resource", "schedule_create", "schedule_delete", "schedule_list",
    "schedule_pause", "schedule_resume", "session_move", "session_rename", "worktree_create", "worktree_list",
)  # fmt: skip
_ARTIFACTS = ("artifact_create", "artifact_delete", "artifact_read", "artifact_update")


def _script(arguments: Json) -> Tool:
    """The tools that it calls are logged as such. Beyond them it can only make requests."""
    return Tool(Kind.WEB if "fetch(" in text(arguments.get("code")) else Kind.OTHER, "code")


def _remove_worktree(arguments: Json) -> str:
    return removal_command(text(arguments.get("directory")), discards_files=arguments.get("force") is True)


TOOLS = {
    **dict.fromkeys(("bash", "shell"), Tool(Kind.SHELL, command="command", cwd="workdir", background="background")),
    "read": Tool(Kind.READ, ops=reads(_PATH, "offset", "limit")),
    "write": Tool(Kind.WRITE, ops=writes(_PATH, "content")),
    **dict.fromkeys(("edit", "multiedit"), _EDIT),
    **dict.fromkeys(("apply_patch", "patch"), Tool(Kind.WRITE, ops=patches("patchText"))),
    **dict.fromkeys(("grep", "glob", "list", "lsp"), Tool(Kind.SEARCH, "pattern path filePath")),
    **dict.fromkeys(("webfetch", "websearch", "codesearch"), Tool(Kind.WEB, "url query")),
    "todowrite": Tool(Kind.PLAN, plan=todos("todos", "content")),
    "question": Tool(Kind.PLAN, proposal=questions),
    **dict.fromkeys(("todoread", "plan_enter", "plan_exit"), Tool(Kind.PLAN)),
    **dict.fromkeys(("task", "subagent"), Tool(Kind.SUBAGENT, "description subagent_type agent")),
    **dict.fromkeys(("skill", "invalid", "batch"), Tool(Kind.OTHER, "name tool id")),
    "execute": Tool(Kind.OTHER, choose=_script),
    **{f"opencode.{name}": Tool(Kind.OTHER, "title name directory uri") for name in _SCRIPTED},
    **{f"opencode.{name}": Tool(Kind.WEB, "title id") for name in _ARTIFACTS},
    "opencode.worktree_remove": Tool(Kind.OTHER, "directory", acts_as=_remove_worktree),
}
_REFUSALS = (("The user has specified a rule", "rule"), ("The user rejected", "user"), ("The user dismissed", "user"))
_REJECTIONS = (("Permission denied", "rule"), ("This non-interactive run", "mode"), ("The user ", "user"))
_LINES_READ = regex(r"Read file [^\n]{1,4096}, lines (\d{1,9})-(\d{1,9})\n")
_WRITTEN = {"Created file": False, "Wrote file successfully: ": True}


def outcome(call: Call, state: Json) -> Result:
    details = table(state.get("metadata"))
    if state.get("status") == "error":
        return _failure(call, state.get("error"))
    # After a command's output, version 2 says in a block of its own how it ended.
    blocks = tables(state.get("content"))[: 1 if call.kind is Kind.SHELL else None]
    output = text(state.get("output")) or prose(blocks)
    if output == "(no output)":
        output = ""
    is_stopped = ("exit" in details and details["exit"] is None) or details.get("timeout") is True
    if is_stopped or (call.kind is Kind.SHELL and details.get("status") == "running"):
        return unfinished(call, output)
    result = ended(call, output, failed=details.get("error") is True, exit_code=integer(details.get("exit")))
    result.truncated = call.kind is Kind.SHELL and details.get("truncated") is True
    result.answer = chosen(call.arguments, [answer for each in items(details.get("answers")) for answer in texts(each)])
    return measured(result, call, lambda op: _measure(op, output, details))


def _failure(call: Call, error: object) -> Result:
    """The error is text in version 1, and has a type and a message in version 2."""
    kind, message = dig(error, "type"), text(error) or text(dig(error, "message"))
    if refuser := next((who for phrase, who in _REFUSALS if phrase in message[:100]), ""):
        return denied(call, message, refuser, message.partition("with the following feedback: ")[2])
    if kind == "permission.rejected":
        # Any other message is what the user typed, or the reason that a rule gives. The log does not say which.
        return denied(call, message, next((who for phrase, who in _REJECTIONS if message.startswith(phrase)), ""))
    if kind == "aborted" or "abort" in message[:40]:
        return unfinished(call, message)
    return ended(call, message, failed=True)


def _measure(op: FileOp, output: str, details: Json) -> Ops:
    if isinstance(op, Read):
        return _measure_read(op, output, details)
    if isinstance(op, Write):
        stated = next((existed for start, existed in _WRITTEN.items() if output.startswith(start)), None)
        if type(existed := details.get("exists", stated)) is bool:
            return (Write(op.path, op.content, existed=existed),)
    before, after = (optional_text(dig(details, "filediff", side)) for side in ("before", "after"))
    diff = text(details.get("diff")) or "".join(text(file.get("patch")) for file in tables(details.get("files")))
    return rewritten(op, before, after) or with_diff(op, diff)


def _measure_read(op: Read, output: str, details: Json) -> Ops:
    shown = table(details.get("display"))
    if shown.get("type") == "directory" or output.startswith("Read directory "):
        return ()
    if lines := _LINES_READ.match(output):
        first, last = int(lines[1]), int(lines[2])
        return (Read(op.path, (first, last) if first > 1 or details.get("truncated") is True else None),)
    first, last = count(shown.get("lineStart")), count(shown.get("lineEnd"))
    return (Read(op.path, (first, last)),) if first > 1 or 0 < last < count(shown.get("totalLines")) else None
