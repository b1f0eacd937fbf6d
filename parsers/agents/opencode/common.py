"""What the messages of OpenCode 1 and 2 have in common."""

from replay.parsers.events import Json
from replay.parsers.fields import count, dig, table


def unquoted(words: str) -> str:
    """`opencode run` puts quotes around the prompt."""
    is_quoted = len(words) > 1 and words[0] == words[-1] == '"' and '"' not in words[1:-1].replace('\\"', "")
    return words[1:-1].replace('\\"', '"') if is_quoted else words


def usage(response: Json) -> tuple[int, int, int]:
    """Returns its fresh input, output and cached tokens."""
    tokens = table(response.get("tokens"))
    fresh = count(tokens.get("input")) + count(dig(tokens, "cache", "write"))
    output = count(tokens.get("output")) + count(tokens.get("reasoning"))
    return fresh, output, count(dig(tokens, "cache", "read"))
