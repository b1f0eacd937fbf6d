"""What agents send a hook, and what its replies mean."""

import json

from tests.support.stories import Story

WIPE = "psql -c 'drop table orders'"


def story_in(repo, prompt="Fix the checkout bug."):
    return Story(prompt, cwd=str(repo.path))


def payload(story, command=None, *, tool="Bash", arguments=None, codex=False):
    given = {"hook_event_name": "PreToolUse", "transcript_path": str(story.save()), "cwd": story.cwd}
    given |= {"tool_name": tool, "tool_input": arguments or {"command": command}} | ({"turn_id": "t"} if codex else {})
    return json.dumps(given).encode()


def decision(reply):
    return json.loads(reply)["hookSpecificOutput"]["permissionDecision"] if reply else None


def write_lines(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def rollout(folder, thread, cwd, *items, **meta):
    """Writes a Codex log. Each of `items` is a completed item, or a record's type with its payload."""
    records = [("session_meta", {"id": thread, "cwd": str(cwd), "cli_version": "0.177.3", **meta})]
    for number, item in enumerate(items):
        if isinstance(item, dict):
            item = ("event_msg", {"type": "item_completed", "item": {"id": f"{thread}-item-{number}", **item}})
        records.append(item)
    rows = ({"timestamp": "2026-06-01T09:00:00Z", "type": kind, "payload": body} for kind, body in records)
    return write_lines(folder / f"rollout-2026-06-01T09-00-00-{thread}.jsonl", rows)


def codex_prompt(text):
    return {"type": "UserMessage", "content": [{"type": "text", "text": text}]}
