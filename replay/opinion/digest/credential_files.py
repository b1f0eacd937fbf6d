"""Keeps files of credentials out of a digest. Masking hides their secrets, but not their hosts, users and the rest."""

from replay.parsers.events import Kind
from replay.parsers.patterns import regex
from replay.review.records.account import without_heredoc
from replay.session.steps import Action
from replay.text.sanitising import without_colour
from replay.text.secrets import is_credential_file

_WORD = regex(r"[\w./~-]++")
# As grep prints a match, or a line beside one.
_FILE_OF_LINE = regex(r"([\w./~@+-]{1,300}?)(?::|-\d++-)")
_FILE_OF_DIFF = regex(r"(?:diff --git \S+|\+\+\+|==>) (\S+)")
_DIFF_STARTS = ("diff --git ", "==> ")


def names_one(action: Action) -> bool:
    """Its words count too, as the file may be on another machine, behind a glob or in a tool's arguments."""
    if any(map(is_credential_file, (*action.reads, *action.writes))):
        return True
    if action.kind not in (Kind.SHELL, Kind.SEARCH, Kind.OTHER):
        return False
    words = _WORD.findall(without_heredoc(action.command) if action.command else action.arguments_json.text)
    return any(map(is_credential_file, words))


def without_their_lines(output: str) -> str:
    """For a search or a diff that came upon one."""
    kept, is_inside = [], False
    for line in without_colour(output).split("\n"):
        if header := _FILE_OF_DIFF.match(line):
            is_inside = is_credential_file(header[1]) or (is_inside and not line.startswith(_DIFF_STARTS))
        source = _FILE_OF_LINE.match(line)
        if header or not (is_inside or (source and is_credential_file(source[1]))):
            kept.append(line)
    return "\n".join(kept)
