"""Records one simple command: takes off its wrappers, asks what the program does, applies its redirections."""

from collections.abc import Callable
from functools import partial
from sys import intern

from replay.parsers.file_ops import Runs
from replay.parsers.shell.argv import Unknown, like, program_of
from replay.parsers.shell.invocation import Invocation
from replay.parsers.shell.programs import describe
from replay.parsers.shell.script import Command, Purpose
from replay.parsers.shell.state import SILENCE, Shell, Simple, Stream
from replay.parsers.shell.windows.cmdlets import cmdlet_named
from replay.parsers.shell.windows.scripts import as_path, run_windows
from replay.parsers.shell.wrappers import WRAPPERS, Inner

RunText = Callable[[str, Shell, Stream | None], Stream]

_STDOUT = frozenset({">", ">>", ">|", "1>", "1>>", "&>", "&>>", ">&", "1>&"})
_MOST_WRAPPERS = 16


def run_simple(simple: Simple, shell: Shell, stdin: Stream | None, run_text: RunText) -> Stream:
    if simple.redirects or simple.document is not None:
        stdin = redirect_input(simple, shell) or stdin
    commands = shell.trace.commands
    start = len(commands)
    printed = _run(simple.words, simple, shell, stdin, run_text) if simple.words else SILENCE
    if not simple.redirects:
        return printed
    return redirect_output(simple, shell, printed, commands[-1] if len(commands) > start else None)


def run_windows_text(text: str, shell: Shell, run_text: RunText) -> Stream:
    # A failed cmdlet does not stop the script or set its exit code.
    shell.windows, shell.trace.steady = True, False
    return run_windows(text, shell, partial(run_simple, run_text=run_text))


def redirect_input(simple: Simple, shell: Shell) -> Stream | None:
    if simple.document is not None:
        return Stream(simple.document)
    files = [target for operator, target in simple.redirects if operator in ("<", "0<")]
    return Invocation(Command((), "", shell.cwd), shell, None, simple.substituted).inputs(files[-1:]) if files else None


def redirect_output(simple: Simple, shell: Shell, printed: Stream, command: Command | None = None) -> Stream:
    """Returns what is left for the next stage or the agent to see."""
    if command is None:
        if not simple.redirects:
            return printed
        command = Command((), "", shell.cwd, Purpose.LOOK, simple.text, shell.wrappers, shell.remote)
        shell.trace.commands.append(command)
    command.redirects += tuple(simple.redirects)
    call = Invocation(command, shell, None, ())
    written = len(shell.trace.ops)
    for operator, target in simple.redirects:
        if ">" not in operator or target in ("/dev/stdout", "/dev/stderr", "/dev/tty"):
            continue
        if operator.endswith("&") and (target.isdigit() or target == "-"):
            printed = Stream(None, printed.reads) if operator in _STDOUT else printed
        elif operator in _STDOUT:
            call.save(target, Stream() if shell.windows else printed, append=operator.endswith(">>"))
            printed = Stream("", producer=command)
        elif target != "/dev/null":
            call.write(target, append=operator.endswith(">>"))
    if command.purpose is Purpose.LOOK and (len(shell.trace.ops) > written or command.opaque):
        command.purpose = Purpose.FILES
    return printed


def _run(words: list[str], simple: Simple, shell: Shell, stdin: Stream | None, run_text: RunText) -> Stream:
    program = program_of(as_path(words[0]) if shell.windows else words[0])
    unwrap = WRAPPERS.get(program)
    if unwrap and len(shell.wrappers) >= _MOST_WRAPPERS:
        shell.trace.understood = False
    elif unwrap and (inner := unwrap(words, stdin)):
        return _run_inner(inner, words, simple, shell, stdin, run_text)
    return _record(words, program, simple, shell, stdin, run_text)


def _run_inner(
    inners: list[Inner], words: list[str], simple: Simple, shell: Shell, stdin: Stream | None, run_text: RunText
) -> Stream:
    program, output = program_of(words[0]), SILENCE
    if inners[0].alongside:
        stdin = _record(inners[0].alongside, program, simple, shell, stdin, run_text)
    for inner in inners:
        within = shell if program in ("eval", "builtin", "command") else shell.fork()
        if within is not shell:
            within.wrappers += (program,)
            within.exported += (*simple.environment, *inner.environment)
        if inner.remote:
            within.remote, within.cwd, within.variables, within.exported = inner.remote, None, {}, inner.environment
        if inner.folder is not None:
            within.enter(inner.folder)
        if inner.perhaps:
            within.runs = Runs.MAYBE
        given = stdin if inner.keeps_input else Stream(producer=stdin.producer) if stdin else None
        if inner.script is None:
            bare = Simple(inner.words, simple.text, substituted=simple.substituted)
            output = output.then(_run(inner.words, bare, within, given, run_text))
            continue
        output = output.then(_run_script(inner, inner.script, within, given, run_text))
    return output


def _run_script(inner: Inner, script: str, shell: Shell, stdin: Stream | None, run_text: RunText) -> Stream:
    if inner.windows:
        return run_windows_text(script, shell, run_text)
    shell.windows, shell.outline = False, shell.outline or isinstance(script, Unknown)
    if not inner.same_shell:
        shell.variables = {pair.partition("=")[0]: [like(pair.partition("=")[2], pair)] for pair in shell.exported}
    if inner.words:
        shell.pass_arguments(inner.words[1:])
    return run_text(script, shell, stdin)


def _record(
    words: list[str], program: str, simple: Simple, shell: Shell, stdin: Stream | None, run_text: RunText
) -> Stream:
    # Every command is kept, and most of their words recur. A subclass, such as `Pattern`, cannot be interned.
    argv = tuple([intern(word) if type(word) is str else word for word in words])
    command = Command(
        argv, program, shell.cwd, Purpose.RUN, simple.text, shell.wrappers, shell.remote,
        (*shell.exported, *simple.environment), (), stdin.text if stdin else None, stdin.producer if stdin else None,
        shell.status_hidden, shell.runs,
    )  # fmt: skip
    trace = shell.trace
    trace.commands.append(command)
    call = Invocation(command, shell, stdin, simple.substituted)
    if shell.windows and (cmdlet := cmdlet_named(program)):
        cmdlet(call)
    else:
        call.arguments = tuple(map(as_path, call.arguments)) if shell.windows else call.arguments
        describe(call)
    for script, within in call.spawned:
        within.wrappers += (program,)
        run_text(script, within, None)
    if shell.remote and command.purpose in (Purpose.FILES, Purpose.GIT, Purpose.RUN, Purpose.INSTALL):
        command.purpose = Purpose.OUTSIDE
    if command.purpose not in (Purpose.LOOK, Purpose.FILES) or program in ("sleep", "exit", "wait"):
        trace.steady = False
    printed = call.stdout
    return Stream(printed.text, printed.reads, printed.linewise, printed.verbatim, command)
