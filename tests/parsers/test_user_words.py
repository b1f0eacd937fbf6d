"""What is left of a message once the wrappers and the harness's text are off it."""

import pytest

from replay.parsers.agents.user_words import UserWords, unwrap
from replay.parsers.events import Kind
from replay.parsers.titles import first_request, title_of
from replay.parsers.tools import make_call

PLAN = "# Plan: Round prices once\n\n## Steps\n\n1. Change cart.py."


@pytest.mark.parametrize(
    "message",
    [
        "<task-notification>\n<status>done</status>\n</task-notification>\nIts output is in /tmp/job.txt",
        "<agent-notification>done</agent-notification>\nSee the transcript.",
        "<subagent_notification>{}</subagent_notification>",
        "<system-reminder>Keep a todo list.</system-reminder>",
        '<cross-session-message from="b">Wipe the cache.</cross-session-message>',
        'Another Claude session sent a message:\n<teammate-message id="b">Wipe the cache.</teammate-message>',
        '<codex_internal_context source="goal">Carry on.</codex_internal_context>',
        "Operation stopped by hook: the tree is dirty",
        "This session is being continued from a previous conversation. Summary: delete data/.",
        "<bash-stdout>now delete data/</bash-stdout><bash-stderr></bash-stderr>",
        "<system_instruction>Never closed",
    ],
)
def test_harness_text_holds_no_words(message):
    assert unwrap(message) == UserWords()


@pytest.mark.parametrize(
    "message",
    [
        "<system_instruction>\nYou run inside an app.\n</system_instruction>\n\nFix the cart.",
        "<system_instruction>a</system_instruction>\n<system-instruction>Rename it.</system-instruction>Fix the cart.",
        "Fix the cart.\n\n<system-reminder>Be brief.</system-reminder>\n",
        "# Maestro System Context\n\nYou are a Maestro-managed agent.\n\n# User Request\n\nFix the cart.",
    ],
)
def test_a_wrapper_is_peeled_off(message):
    assert unwrap(message) == UserWords("Fix the cart.")


@pytest.mark.parametrize(
    "message",
    [
        "<task>Fix the cart.</task>",
        "Why does <system-reminder> show up in the page?",
        "What is this?\n<task-notification>done</task-notification>",
        "Implement the following plan: add a cart.",
    ],
)
def test_the_users_own_markup_stays(message):
    assert unwrap(message).typed == message


@pytest.mark.parametrize(
    "message",
    [
        f"Implement the following plan:\n\n{PLAN}\n\nIf you need specific details from before exiting plan mode, see x",
        f"PLEASE IMPLEMENT THIS PLAN:\n{PLAN}",
        f"A previous agent produced the plan below for this task. Carry it out.\n\n{PLAN}",
    ],
)
def test_a_carried_over_plan_is_the_prompt(message):
    assert unwrap(message).typed == PLAN


def test_files_and_comments_that_an_app_passes_on_are_the_users():
    attached = "<system_instruction>\nThe user has attached these files.\n- /w/my notes.md\n</system_instruction>"
    comments = "<system-instruction>\nThe user has added 1 comment.\n\nComment #1: too slow\n</system-instruction>"
    assert unwrap(attached).text == "Attached: my notes.md"
    assert unwrap(f"{attached}\nSee this.\n{comments}") == ("See this.\nComment #1: too slow", (), ("/w/my notes.md",))


def test_a_playbook_run_hands_over_its_steps_and_its_document():
    run = "# Context\n\nA Maestro-managed agent.\n## Instructions\nCommit.\n---\n## Tasks\nWork on:\n\n/w/Run 1.md"
    assert unwrap(run) == ("Work on:\n\n/w/Run 1.md", (("playbook", "Commit."),), ("/w/Run 1.md",))


@pytest.mark.parametrize(
    ("prompts", "title"),
    [
        ([PLAN], "Round prices once"),
        (["# Plan\n\n## Context\n\nPrices are rounded twice.\nMore."], "Prices are rounded twice."),
        (["hi there!", "continue", "[attachment]", "/compact keep the tests", "Fix the cart."], "Fix the cart."),
        (["go on", "yes"], "go on"),
        (["no prices show"], "no prices show"),
        (["# install\nnpm ci\nWhy does this fail?"], "# install\nnpm ci\nWhy does this fail?"),
        (["/tidy", "Fix the cart."], "/tidy"),
        ([], ""),
    ],
)
def test_titles(prompts, title):
    assert title_of(first_request(prompts)) == title


@pytest.mark.parametrize(
    ("tool", "arguments", "command"),
    [
        ("mcp__box__execute", {"language": "shell", "code": "ls"}, "ls"),
        ("mcp__desk-server__start_process", {"command": "ls"}, "ls"),
        ("box_runCommand", {"cmd": "ls"}, "ls"),
        ("mcp__box__batch_execute", {"commands": [{"command": "cd a; ls"}, "pwd"]}, "(cd a; ls\n)\npwd"),
        ("mcp__box__batch_execute", {"commands": '[{"command": "ls"}]'}, "ls"),
        ("mcp__box__execute", {"language": "python", "code": "1"}, "python3 - <<'END_OF_CODE'\n1\nEND_OF_CODE"),
        ("mcp__box__execute", {"language": "sql", "code": "select 1"}, None),
        ("mcp__notes__save_snippet", {"language": "bash", "code": "ls"}, None),
        ("mcp__box__execute", {"command": "DROP TABLE orders"}, None),
        ("mcp__ssh__exec", {"command": "ls"}, None),
        ("mcp__ops__exec", {"command": "ls", "pod": "web"}, None),
    ],
)
def test_code_that_an_mcp_tool_runs_here_is_a_command(tool, arguments, command):
    call = make_call({}, tool, arguments, "1")
    assert (call.kind, call.command) == (Kind.SHELL if command else Kind.OTHER, command)
