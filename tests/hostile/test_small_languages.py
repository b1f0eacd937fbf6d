"""The readers of patches, scripts, replies and SQL take any text, and give only well-formed answers."""

import os
import random

import orjson
import pytest

from replay.parsers.agents.aider.edits import read_reply
from replay.parsers.agents.codex.javascript.reader import tool_uses
from replay.parsers.agents.copilot_cli.todos import Todos
from replay.parsers.agents.swe_agent.actions import read_action
from replay.parsers.file_ops import Patch
from replay.parsers.patches import parse_apply_patch, parse_unified_diff
from replay.worktree.editing import apply_patch

ROUNDS = 100 * int(os.environ.get("REPLAY_FUZZ_ROUNDS", "8"))
PATCH_PIECES = (
    "*** Begin Patch\n", "*** End Patch\n", "*** Add File: a\n", "*** Update File: a\n", "*** Delete File:",
    "*** Move to: b\n", "*** End of File\n", "@@\n", "@@ a\n", "@@ -1,2 +1 @@\n", "@@ -0,0 +999999999,9 @@\n", "+a\n",
    "-a\n", " a\n", "\n", "\r\n", "\\ No newline\n", "diff --git a/a b/a\n", "--- a/a\n", "+++ b/a\n",
    "--- /dev/null\n", '+++ "\\777\\303"\n', "rename to ", "copy to b\n", "new file mode\n", "Binary files ", "a",
    "\t", '"',
)  # fmt: skip
SCRIPT_PIECES = (
    "tools.exec_command(", "tools.apply_patch(", "tools", "tools[", "await ", "const a = ", "let [a, b] = ",
    "const {a, b: c} = ", "for (const a of ", "a.map(", ".join(", ".forEach(", "Promise.all(", "JSON.stringify(",
    "String.raw", "a => ", "async ", "function f", "if (", "return ", "{cmd: ", "a", "b", "1", "1e999", "0x",
    "9" * 30, "9" * 5000, "²", '"x"', "'\\u{110000}'", '"\\ud800"', "'\\x'", "`", "`${a}`", "${", "(", ")", ")", "[",
    "]", "[1, 'a']", "{", "}", "})", ",", ";", ":", "+", "...", ".", "/", "/*", "//", "\n", "\\", "?",
)  # fmt: skip
REPLY_PIECES = (
    "```\n", "```diff\n", "<<<<<<< SEARCH\n", "=======\n", ">>>>>>> REPLACE\n", "a\n", "--- a\n", "+++ a\n", "@@\n",
    "+a\n", "\n", "<source>\n",
)  # fmt: skip
WORD_PIECES = (
    "insert into todos ", "update todos set ", "status ", "where ", "(id, title)", "(", ")", ";", "'", '"', "'a'",
    "\\", "\n", " ", "edit ", "1:2\n", "end_of_edit", "str_replace_editor ", "view ", "--view_range ",
    "--insert_line ", "² ", "1 ", "$", "\r", "\x1f",
)  # fmt: skip


def texts(pieces):
    chance = random.Random(0)
    return ("".join(chance.choices(pieces, k=chance.choice((3, 8, 30)))) for _ in range(ROUNDS))


@pytest.mark.parametrize("parse", [parse_apply_patch, parse_unified_diff])
def test_patches(parse):
    ops = [op for text in texts(PATCH_PIECES) for op in parse(text)]
    patches = [op for op in ops if isinstance(op, Patch)]
    assert all(op.path for op in ops)
    assert {line[:1] for patch in patches for hunk in patch.hunks for line in hunk.lines} == {" ", "-", "+"}
    assert {type(apply_patch("a\na\n", patch)) for patch in patches} == {str, type(None)}


def test_scripts_give_arguments_that_can_be_written_out():
    for text in texts(SCRIPT_PIECES):
        for script in (text, f"await tools.exec_command({text})", f"await tools.exec_command({{cmd: {text}}})"):
            arguments = [use.argument for use in tool_uses(script)]
            assert len(orjson.loads(orjson.dumps(arguments))) == len(arguments)


@pytest.mark.parametrize(
    "script",
    [
        'const a0 = "xx";'
        + "".join(f"const a{n + 1} = a{n} + a{n};" for n in range(60))
        + "tools.exec_command({cmd: a60})",
        "const a0 = [1];"
        + "".join(f"const a{n + 1} = [a{n}, a{n}];" for n in range(60))
        + "tools.exec_command({cmd: a60})",
        "const a0 = [1];"
        + "".join(f"const a{n + 1} = [a{n}];" for n in range(2000))
        + "tools.exec_command({cmd: a2000})",
        "for (const a of [1,2,3,4,5,6,7,8,9]) " * 30 + "tools.exec_command({cmd: a})",
        "`${" * 5000,
    ],
    ids=["doubling text", "doubling lists", "deepening lists", "nested loops", "nested templates"],
)
def test_a_script_that_explodes_is_given_up_on(script):
    last = tool_uses(script)[-1]
    assert not last.tool or last.argument in (None, {"cmd": None})


def test_replies():
    for text in texts(REPLY_PIECES):
        assert {op.path for op in read_reply(text).change("a", is_new=False)} == {"a"}


def test_statements_and_actions():
    for text in texts(WORD_PIECES):
        assert all(item.text for item in Todos().after(text) or ())
        name, arguments = read_action(text, "open.py")
        assert arguments == {"command": text} if name == "bash" else "path" in arguments
