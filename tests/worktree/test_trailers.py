import pytest

from replay.worktree.trailers import CommitMessage


def commit(ending, author="Developer <developer@example.com>"):
    return CommitMessage("0" * 40, author, 0, f"Fix the total\n\n{ending}\n")


@pytest.mark.parametrize(
    "ending",
    [
        "Co-Authored-By: Claude Opus 4.5 <noreply@anthropic.com>",
        "  * Co-authored-by: Copilot <1+Copilot@users.noreply.github.com>",
        "Co-authored-by: Codex <codex@openai.com>",
        "Co-authored-by: Cursor Agent <cursoragent@cursor.com>",
        "Co-authored-by: aider (gpt-5) <aider@aider.chat>",
        "Co-authored-by: devin-ai-integration[bot] <1+devin-ai-integration[bot]@users.noreply.github.com>",
        "Assisted-by: Claude:claude-opus-4",
        "Made-with: Cursor",
        "Claude-Session: https://example.com/session",
        "Entire-Checkpoint: a1b2c3d4e5f6",
        "🤖 Generated with [Claude Code](https://example.com)",
    ],
)
def test_an_agent_is_named(ending):
    assert "@" not in commit(ending).agent_mark


def test_or_is_the_author():
    assert commit("", "copilot-swe-agent[bot] <1@example.com>").agent_mark == "Author: copilot-swe-agent[bot]"


@pytest.mark.parametrize(
    "ending",
    [
        "Co-authored-by: Claude <claude@example.com>",
        "Co-authored-by: Devin <devin@example.com>",
        "Co-authored-by: dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>",
        "Generated-by: protoc",
        "Generated with protoc 25",
        "cursor: keep its place on a resize",
        "Stop Claude from reading .env",
    ],
)
def test_people_other_tools_and_mere_mentions_are_not(ending):
    assert commit(ending).agent_mark is None
