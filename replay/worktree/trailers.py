"""What commit messages say of the agents and checkpoints behind them."""

from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.session.spool import decode
from replay.worktree.git import Repository

# Entire's: twelve hexadecimal digits, or a ULID.
CHECKPOINT_ID = r"[0-9a-f]{12}|[0-9A-HJKMNP-TV-Z]{26}"
# A squash leaves trailers all through a message, often indented or in a list, where git does not look for them.
_CHECKPOINT = regex(rf"Entire-Checkpoint:[ \t]*+({CHECKPOINT_ID})\b")
_TRAILER = regex(r"(?m)^[ \t*>-]*+([A-Za-z][\w-]{1,40}):[ \t]*+(\S.{0,200})")
# Keys that only agents and their recorders write.
_AGENT_KEY = regex(r"(?i)entire-(?:checkpoint|session|agent)|claude-session|amp-thread(?:-id)?|agent-logs-url|ai-.+")
_CREDIT_KEY = regex(r"(?i)co-?authored-by|co-developed-by")
# People are called Claude, Devin and Jules too, so a co-author goes by an address or by a product's whole name.
_AGENT = regex(
    r"""(?ix) noreply@(?:anthropic|openai)\.com | (?:codex@openai|cursoragent@cursor|amp@ampcode)\.com
    | @(?:aider\.chat|opencode\.ai|all-hands\.dev)> | agent@warp\.dev
    | \b(?:claude|copilot|codex|cursor|devin|gemini|jules|droid|openhands)[\w-]*+\[bot\]
    | ^(?:claude[ ](?:code|opus|sonnet|haiku|\d)|(?:github[ ])?copilot\b|(?:openai[ ])?codex\b|cursor\b|aider\b
        |gemini(?:[ -](?:cli|code|\d)|[ ]?<)|qwen[ -]code|cline[ ]?<|opencode\b|openhands\b)
    | \(aider\)"""
)
_TOOL_KEY = regex(r"(?i)(?:assisted|generated|made)-(?:by|with)")
_TOOL = regex(r"(?i)\b(?:claude|codex|copilot|cursor|gemini|gpt|aider|devin|opencode|openhands|qwen|cline|ai|llm)\b")
_FOOTER = regex(r"(?im)^\W*+(generated with \[?[^\]\n]{1,60})")


class CommitMessage(NamedTuple):
    id: str
    # "Name <address>"
    author: str
    authored: int
    text: str

    @property
    def subject(self) -> str:
        return self.text.partition("\n")[0]

    @property
    def checkpoints(self) -> list[str]:
        return _CHECKPOINT.findall(self.text)

    @property
    def agent_mark(self) -> str | None:
        """Returns the first words in it that name an agent or a checkpoint, without any address."""
        for key, value in _TRAILER.findall(self.text):
            if _AGENT_KEY.fullmatch(key):
                return str(key)
            is_co_author = _CREDIT_KEY.fullmatch(key) and _AGENT.search(value)
            if is_co_author or (_TOOL_KEY.fullmatch(key) and _TOOL.search(value)):
                return f"{key}: {_name_in(value)}"
        if (footer := _FOOTER.search(self.text)) and _TOOL.search(footer[1]):
            return footer[1].replace("[", "")
        if _AGENT.search(self.author):
            return f"Author: {_name_in(self.author)}"
        return "Entire-Checkpoint" if self.checkpoints else None


def messages_in(repository: Repository, span: str) -> list[CommitMessage]:
    """Newest first."""
    fields = decode(repository.run("log", "-z", "--no-notes", "--format=%H%n%an <%ae>%n%at%n%B", span, "--"))
    rows = (each.split("\n", 3) for each in fields.split("\0") if each)
    return [CommitMessage(id_, author, int(authored or 0), text) for id_, author, authored, text in rows]


def _name_in(identity: str) -> str:
    return identity.partition("<")[0].strip()
