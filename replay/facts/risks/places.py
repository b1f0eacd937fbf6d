"""Where a command's operands point."""

from replay.facts.risks.path_value import is_unknown
from replay.parsers.paths import is_absolute, resolve
from replay.session.steps import Session

_HOME = ("$HOME", "${HOME}", "$env:USERPROFILE", "%USERPROFILE%")
_HERE = ("$PWD", "${PWD}", "$(pwd)", "$(git rev-parse --show-toplevel)")


def locate(path: str, cwd: str | None, session: Session) -> str:
    """Relative to the repository when inside it. A path that the log does not settle stays as written."""
    for spellings, meaning in ((_HOME, "~"), (_HERE, ".")):
        first, slash, rest = path.partition("/")
        if first in spellings:
            path = meaning + slash + rest
    if is_unknown(path):
        return path
    if cwd is None and not is_absolute(path):
        return resolve(path, "")
    return session.places.locate(path, cwd or "")
