"""Shell code in the arguments of a tool that no agent's table lists, as MCP servers that run commands take it."""

import re

from replay.parsers.decoding import loads
from replay.parsers.events import Json
from replay.parsers.fields import items, table, text
from replay.parsers.patterns import regex

_LANGUAGES = frozenset({"bash", "sh", "shell", "zsh", "powershell", "pwsh"})
_INTERPRETERS = {"python": "python3", "javascript": "node", "typescript": "node"}
_END_OF_CODE = "END_OF_CODE"
_RUNNING = frozenset({"bash", "cmd", "command", "commands", "exec", "execute", "process", "run", "shell", "terminal"})
# In a tool's name or an argument's, these show that the text goes to another machine, or to something that is no shell.
_ELSEWHERE = frozenset({
    "adb", "aws", "azure", "blender", "browser", "chrome", "cluster", "connection", "container", "database", "daytona",
    "db", "device", "docker", "e2b", "gcloud", "gdb", "host", "hostname", "instance", "k8s", "kubectl", "kubernetes",
    "lldb", "mongo", "mongodb", "mysql", "namespace", "obsidian", "pod", "pods", "postgres", "redis", "remote",
    "sandbox", "server", "slash", "sql", "sqlite", "ssh", "unity", "vm", "vscode",
})  # fmt: skip
_STATEMENT = regex(r"(?i)\s*(?:select|insert|update|delete|drop|alter|create|truncate(?! -)|flushall|flushdb)\b(?!-)")


def shell_code(tool: str, arguments: Json) -> str:
    """Returns the commands that the call runs, wherever it runs them. Empty if it runs none."""
    if _RUNNING.isdisjoint(_words(tool.rpartition("__")[2])):
        return ""
    if language := text(arguments.get("language")):
        code = text(arguments.get("code")) or text(arguments.get("script"))
        return _as_shell(code, language.lower())
    return _batch(arguments.get("commands")) or text(arguments.get("command")) or text(arguments.get("cmd"))


def runs_here(tool: str, arguments: Json) -> bool:
    """Whether the files that its commands name are the session's own."""
    # Many a local server has "server" in its name.
    names = _words(tool) - {"server"} | _words(" ".join(arguments))
    return _ELSEWHERE.isdisjoint(names) and not _STATEMENT.match(text(arguments.get("command")))


def _as_shell(code: str, language: str) -> str:
    """Code in another language is given to its interpreter, so that it is analysed as an inline script is."""
    if language in _LANGUAGES:
        return code
    if code and language in _INTERPRETERS and _END_OF_CODE not in code:
        return f"{_INTERPRETERS[language]} - <<'{_END_OF_CODE}'\n{code.strip()}\n{_END_OF_CODE}"
    return ""


def _batch(listed: object) -> str:
    """Each command starts in the same folder. Models sometimes send the list as JSON text."""
    entries = items(loads(listed) if type(listed) is str else listed)
    commands = filter(None, (text(entry) or text(table(entry).get("command")) for entry in entries))
    return "\n".join(f"({command}\n)" if "cd " in command and len(entries) > 1 else command for command in commands)


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
