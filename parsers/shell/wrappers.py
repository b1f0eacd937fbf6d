"""Programs that run another: what they run, and where."""

from collections.abc import Callable
from dataclasses import dataclass, field

from replay.parsers.shell.argv import Options
from replay.parsers.shell.state import Shell, Stream


@dataclass(slots=True)
class Inner:
    # A command, or with `script` its name and arguments.
    words: list[str] = field(default_factory=list)
    script: str | None = None
    # Follows a script that is not bash.
    dialect: Callable[[str, Shell, Stream | None], Stream] | None = None
    remote: str = ""
    folder: str | None = None
    environment: tuple[str, ...] = ()
    keeps_input: bool = True
    perhaps: bool = False
    # The wrapper's own words, if it is a command in its own right, as `find` is.
    alongside: list[str] | None = None


def _shell(words: list[str], stdin: Stream | None) -> list[Inner]:
    options = Options(words[1:], "-o -O", in_order=True)
    return [Inner(options.operands[1:], options.operands[0])] if options.has("-c") and options.operands else []


WRAPPERS = dict.fromkeys(("bash", "sh", "zsh"), _shell)
