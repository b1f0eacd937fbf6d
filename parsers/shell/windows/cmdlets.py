"""What PowerShell's cmdlets and cmd's built-ins do to files."""

import posixpath

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Pattern, Unknown, like, names
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs.files import destinations
from replay.parsers.shell.programs.viewers import END, select
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import Stream
from replay.parsers.shell.windows.scripts import as_path

_VALUED = names("""path literalpath filepath value destination newname name itemtype type encoding erroraction ea
    pattern totalcount head tail first last skip context filter include exclude inputobject outfile uri method
    property""")
_PATH = "path literalpath filepath"
_SWITCH = regex(r"/[A-Za-z](?::\S*+)?")
_LOOKING_VERBS = ("get-", "test-", "measure-", "resolve-", "split-", "join-", "compare-")
_PASSING_VERBS = ("format-", "where-", "sort-", "foreach-", "group-", "convertto-", "convertfrom-", "out-")


class _Parameters:
    def __init__(self, call: Invocation) -> None:
        self.named: dict[str, str] = {}
        self.positional: list[str] = []
        rest = iter(call.arguments)
        for word in rest:
            if (word[:1] == "-" and word[1:2].isalpha()) or _SWITCH.fullmatch(word):
                name = word[1:].lower().partition(":")[0]
                self.named[name] = next(rest, "") if name in _VALUED else ""
            else:
                self.positional.append(word)

    def has(self, spaced: str) -> bool:
        return not names(spaced).isdisjoint(self.named)

    def take(self, spaced: str) -> str | None:
        """A parameter by name, or else by its position."""
        named = next((self.named[name] for name in spaced.split() if name in self.named), None)
        return self.positional.pop(0) if named is None and self.positional else named

    def number(self, spaced: str) -> int:
        text = next((self.named[name] for name in spaced.split() if name in self.named), "")
        return int(text) if text.isdecimal() and len(text) < 12 else 0

    def path(self, spaced: str = _PATH) -> str:
        return _file(self.take(spaced) or Unknown(""))

    def paths(self) -> list[str]:
        return [self.path(), *map(_file, self.positional)]


def _file(word: str) -> str:
    """Cmdlets expand wildcards themselves, quoted or not."""
    return Pattern(as_path(word)) if "*" in word and type(word) is str else as_path(word)


def _get_content(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    given = _Parameters(call)
    first, last = -given.number("tail last") or 1, given.number("totalcount head first") or END
    select(call, call.inputs(given.paths()), first, last, verbatim=False)


def _select(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    given = _Parameters(call)
    skip, count = given.number("skip"), given.number("first")
    select(call, call.inputs(()), -given.number("last") or skip + 1, skip + count if count else END, verbatim=False)


def _select_string(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    given = _Parameters(call)
    given.take("pattern c")
    if not given.has("quiet s"):
        call.shows(call.inputs(given.paths() if given.positional or given.has(_PATH) else ()), excerpt=True)


def _set_content(call: Invocation) -> None:
    """Encoding and line endings depend on the edition of PowerShell, so the bytes are not known."""
    given, program = _Parameters(call), call.command.program.lower()
    call.does(Purpose.FILES, quietly=True)
    content = "" if program in ("clear-content", "clc") else None
    call.write(given.path(), content, append=given.has("append") or program in ("add-content", "ac"))
    if program.startswith("tee"):
        call.shows(call.inputs(()))


def _new_item(call: Invocation) -> None:
    given = _Parameters(call)
    call.does(Purpose.FILES)
    if not (given.named.get("itemtype") or given.named.get("type", "")).lower().startswith("d"):
        folder = given.path() if given.positional or given.has(_PATH) else "."
        name = given.named.get("name", "")
        call.write(like(posixpath.join(folder, name), folder, name))


def _remove(call: Invocation) -> None:
    given = _Parameters(call)
    call.does(Purpose.FILES, quietly=True)
    for word in () if given.has("whatif") else given.paths():
        if not word.lower().startswith("env:"):
            call.delete(word, recursive=given.has("recurse r rf s"))


def _copy(call: Invocation) -> None:
    given, program = _Parameters(call), call.command.program.lower()
    call.does(Purpose.FILES, quietly=True)
    source = given.path()
    sources = [source, *map(_file, given.positional[: None if given.has("destination") else -1])]
    given.positional = given.positional[-1:]
    target = given.path("destination newname")
    if program.startswith(("ren", "rni")):
        target = like(posixpath.join(posixpath.dirname(source), target), source, target)
    for origin, landing in (
        () if given.has("whatif") else destinations(Options(["--", *sources, target]), call.shell.home)
    ):
        call.copy(origin, landing, move=not program.startswith("c"))


def _set_location(call: Invocation) -> None:
    call.does(Purpose.LOOK, quietly=True)
    call.shell.enter(_Parameters(call).path())


def _write_output(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    lone = len(call.arguments) == 1
    call.stdout = Stream(like(call.arguments[0], call.arguments[0]) if lone else None)


def _web(call: Invocation) -> None:
    call.does(Purpose.OUTSIDE)
    if target := _Parameters(call).named.get("outfile"):
        call.write(as_path(target))


def _look(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    if call.command.program.lower().startswith(_PASSING_VERBS) and call.command.program.lower() != "out-null":
        call.shows(call.inputs(()), excerpt=True)


def _outside(call: Invocation) -> None:
    call.does(Purpose.OUTSIDE)


_TABLE: dict[str, Handler] = {
    "get-content gc cat type": _get_content,
    "select-object select": _select,
    "select-string sls findstr": _select_string,
    "set-content add-content ac clear-content clc out-file tee-object tee export-csv": _set_content,
    "new-item ni": _new_item,
    "remove-item ri rm del erase rd rmdir": _remove,
    "copy-item cpi cp copy move-item mi mv move rename-item rni ren rename": _copy,
    "set-location sl cd chdir push-location pop-location": _set_location,
    "write-output write-host echo": _write_output,
    "invoke-webrequest iwr invoke-restmethod irm": _web,
    "gci gi % ? ft fl measure md start-sleep cls": _look,
    "stop-process taskkill stop-service start-service restart-service": _outside,
}
_HANDLERS = {name: handler for spaced, handler in _TABLE.items() for name in spaced.split()}


def cmdlet_named(program: str) -> Handler | None:
    name = program.lower()
    looks = name.startswith(_LOOKING_VERBS + _PASSING_VERBS) and name != "format-volume"
    return _HANDLERS.get(name) or (_look if looks else None)
