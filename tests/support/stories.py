"""Writes small Claude Code logs, so that a test reads as the session it is about."""

import json
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

from replay.audit.opening import open_audit
from replay.audit.request import Request

CWD = "/home/dev/shop"


class Story:
    """`Story("Fix a.py").read("a.py", "x\\n").edit("a.py", "x", "y").say("Done.").audit()`"""

    def __init__(self, prompt="Fix the checkout bug.", *, cwd=CWD, branch="main", start=None):
        self.id, self.cwd, self.branch = str(uuid.uuid4()), cwd, branch
        # After any commit that a `Repo` makes by default, so those count as from before the session.
        self.time = start or datetime(2026, 6, 1, 9, tzinfo=UTC)
        self.records = []
        if prompt:
            self.prompt(prompt)

    def prompt(self, text):
        return self._add("user", text)

    def inject(self, text):
        """As the harness logs a command's body, among other things."""
        return self._add("user", [{"type": "text", "text": text}], isMeta=True)

    def user_runs(self, command, output=""):
        self._add("user", f"<bash-input>{command}</bash-input>")
        return self._add("user", f"<bash-stdout>{output}</bash-stdout><bash-stderr></bash-stderr>")

    def attach(self, attachment):
        self._add("attachment", "", attachment=attachment)
        del self.records[-1]["message"]
        return self

    def queue(self, operation, content=None, **extra):
        self.time += timedelta(seconds=5)
        row = {"type": "queue-operation", "operation": operation, "sessionId": self.id, **extra}
        self.records.append(row | {"timestamp": self.time.isoformat()} | ({"content": content} if content else {}))
        return self

    def say(self, text):
        return self._add("assistant", [{"type": "text", "text": text}])

    def think(self, text):
        return self._add("assistant", [{"type": "thinking", "thinking": text}])

    def call(self, tool, arguments, output="", *, result=None, error=False, answered=True):
        call_id = f"toolu_{uuid.uuid4().hex}"
        self._add("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": arguments}])
        if answered:
            reply = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": error}
            self._add("user", [reply], toolUseResult=f"Error: {output}" if error else result or {})
        return self

    def run(self, command, output="", *, exit_code=0, answered=True):
        shown = f"Exit code {exit_code}\n{output}" if exit_code else output
        result = {"stdout": output, "stderr": "", "interrupted": False}
        return self.call("Bash", {"command": command}, shown, result=result, error=bool(exit_code), answered=answered)

    def denied(self, command):
        refusal = "The user doesn't want to proceed with this tool use. The tool use was rejected."
        return self.call("Bash", {"command": command}, refusal, error=True)

    def read(self, path, content="x\n", *, start=1, total=None):
        count = content.count("\n")
        file = {"filePath": self._absolute(path), "content": content, "startLine": start, "numLines": count}
        arguments = {"file_path": file["filePath"]} | ({"offset": start, "limit": count} if total else {})
        result = {"type": "text", "file": file | {"totalLines": total or count}}
        return self.call("Read", arguments, content, result=result)

    def edit(self, path, old, new, *, before=None):
        path = self._absolute(path)
        result = {"filePath": path, "oldString": old, "newString": new, "originalFile": before}
        return self.call("Edit", {"file_path": path, "old_string": old, "new_string": new}, "Updated.", result=result)

    def write(self, path, content, *, before=None):
        path = self._absolute(path)
        kind = "create" if before is None else "update"
        result = {"type": kind, "filePath": path, "content": content, "originalFile": before}
        return self.call("Write", {"file_path": path, "content": content}, "Written.", result=result)

    def ask(self, question, options, answer):
        questions = [{"question": question, "options": [{"label": label} for label in options]}]
        result = {"questions": questions, "answers": {question: answer}}
        return self.call("AskUserQuestion", {"questions": questions}, "User has answered.", result=result)

    def plan(self, *items):
        return self.call("TodoWrite", {"todos": [{"content": item, "status": "pending"} for item in items]})

    def lines(self):
        return b"".join(json.dumps(record).encode() + b"\n" for record in self.records)

    def save(self, folder=None):
        """By default where Claude Code would, under the scratch home."""
        slug = "".join(character if character.isalnum() else "-" for character in self.cwd)
        folder = folder or Path.home() / ".claude" / "projects" / slug
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"{self.id}.jsonl"
        path.write_bytes(self.lines())
        return path

    def audit(self, repo=None, **request):
        return open_audit(Request((str(self.save()),), repo and repo.path, **request)).load()

    def findings(self, rule, repo=None, **request):
        return [finding for finding in self.audit(repo, **request).findings if finding.rule == rule and finding.counts]

    def _absolute(self, path):
        return path if path.startswith("/") else f"{self.cwd}/{path}"

    def _add(self, role, content, **extra):
        self.time += timedelta(seconds=5)
        message = {"role": role, "content": content}
        if role == "assistant":
            message |= {"id": f"msg_{uuid.uuid4().hex}", "model": "scripted"}
        self.records.append(
            {
                "type": role,
                "uuid": str(uuid.uuid4()),
                "parentUuid": next((each["uuid"] for each in reversed(self.records) if "uuid" in each), None),
                "isSidechain": False,
                "sessionId": self.id,
                "version": "2.1.150",
                "cwd": self.cwd,
                "gitBranch": self.branch,
                "timestamp": self.time.isoformat(),
                "message": message,
                **extra,
            }
        )
        return self
