"""Programs that show files, whole or in part."""

import posixpath
import sys

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, names
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import Stream

END = sys.maxsize

_COUNT = regex(r"[-+]?\d{1,12}")
_AWK_BOUND = regex(r"F?NR\s*+(>=|<=|==|>|<)\s*+(\d{1,12})")
_AWK_ACTS = regex(r"""system\s*+\(|print[^;}>|]{0,200}+(?:>>?|\|)\s*+["(a-z]""")
_AWK_STRING = regex(r'"(?:[^"\\]|\\.)*+"')
_SEARCH_VALUED = """-e -f -m -A -B -C -g -t --regexp --file --max-count --context --after-context --before-context
    --include --exclude --exclude-dir --glob --iglob --type --type-not --max-depth --max-columns --sort --replace"""
_NAMES_ONLY = "-l -c -q --files --files-with-matches --files-without-match --count --count-matches --quiet --silent"
_BARE_FILES = names("""Makefile Dockerfile Gemfile Rakefile Procfile Jenkinsfile Justfile justfile Pipfile Caddyfile
    Vagrantfile Brewfile Podfile README LICENSE CHANGELOG VERSION CODEOWNERS NOTICE Changes cpanfile""")
_DOT_FOLDERS = names(""". .. .github .git .claude .codex .cursor .vscode .circleci .config .venv .next .husky .ssh .aws
    .agents .cache .cargo .local .devcontainer .storybook .changeset""")
# Each filter's options that take a value.
_FILTERS = {
    "cut": "-d -f -c -b",
    "sort": "-k -t -o -S -T --output",
    "uniq": "-f -s -w",
    "column": "-s -c -o",
    "paste": "-d",
    "fold": "-w",
    "fmt": "-w",
    "expand": "-t",
    "xxd": "-l -s -c -g",
    "od": "-A -t -N -j",
    "hexdump": "-n -s -e",
    "strings": "-n",
    "iconv": "-f -t -o",
    "base64": "-w -o",
    "join": "-t -1 -2 -j",
    "diff": "-U -C -x -I -W --label --exclude",
    "bat": "-r --line-range -l --language --style --theme",
    "xmllint": "--xpath --output -o",
    **dict.fromkeys(("tac", "rev", "comm", "sdiff", "colordiff", "zcat", "less", "more", "batcat", "nl", "cat"), ""),
}


def select(call: Invocation, source: Stream, first: int, last: int, *, verbatim: bool = True) -> None:
    """It prints those lines of `source`. A negative `first` counts from the end."""
    for read in source.reads:
        start, stop = read.lines or (1, END)
        if not source.linewise and source is call.stdin:
            read.excerpt = True
        elif first < 0:
            read.lines = (max(first, start) if start < 0 else first, END) if stop == END else read.lines
            read.excerpt |= stop != END
        else:
            until = stop if last == END else min(stop, start + last - 1)
            read.lines = None if (start + first - 1, until) == (1, END) else (start + first - 1, until)
            read.excerpt |= start < 0
    exact = source.verbatim and verbatim and not source.reads[0].excerpt
    call.stdout = Stream(None, source.reads, source.linewise, exact)


def looks_like_file(word: str) -> bool:
    """A searcher takes files and folders alike, and only the name is here to tell them apart."""
    name = posixpath.basename(word)
    return name in _BARE_FILES or ("." in name and name not in _DOT_FOLDERS and not name.endswith(".d"))


def _filter(call: Invocation) -> None:
    program = call.command.program
    options = Options(call.arguments, "-b -w -s -v -n" if program == "nl" else _FILTERS[program])
    call.does(Purpose.LOOK)
    if program == "diff" and options.has("-q --brief"):
        return
    files = [
        word for word in options.operands if not (options.has("-r") and program == "diff") or looks_like_file(word)
    ]
    output = options.value("-o --output") if program in ("sort", "iconv", "base64", "xmllint") else None
    if program in ("uniq", "xxd") and len(files) == 2:
        output = files.pop()
    source = call.inputs(files)
    if output:
        call.does(Purpose.FILES, quietly=True)
        call.write(output)
    elif program == "cat" and not options.given:
        call.stdout = source
    elif program in ("cat", "nl", "less", "more", "bat", "batcat", "cut", "expand"):
        first, _, last = (options.value("-r --line-range") or ":").partition(":")
        select(call, source, _number(first) or 1, _number(last) or END, verbatim=False)
    else:
        call.shows(source, excerpt="diff" in program or program in ("comm", "strings"))


def _end(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    arguments = [f"-n{word[1:]}" if word[:1] == "-" and word[1:].isdecimal() else word for word in call.arguments]
    options = Options(arguments, "-n -c --lines --bytes")
    source, count = call.inputs(options.operands), options.value("-n --lines") or "10"
    lines = abs(_number(count))
    if not lines or options.has("-c --bytes -f -F -v -r") or (call.command.program == "head" and count[0] == "-"):
        call.shows(source, excerpt=True)
    elif call.command.program == "head":
        select(call, source, 1, lines)
    else:
        select(call, source, lines if count[0] == "+" else -lines, END)


def _number(text: str) -> int:
    return int(text) if _COUNT.fullmatch(text) else 0


def _search(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    is_grep = call.command.program.endswith("grep")
    options = Options(call.arguments, _SEARCH_VALUED if is_grep else f"{_SEARCH_VALUED} -r -T -M -j -d -E")
    if options.has(_NAMES_ONLY) or (is_grep and options.has("-L")):
        return
    files = options.operands[not options.has("-e -f --regexp --file") :]
    if not is_grep or options.has("-r -R --recursive"):
        named, files = files, [word for word in files if looks_like_file(word)]
        if named and not files:
            return
    call.shows(call.inputs(files), excerpt=True)


def _awk(call: Invocation) -> None:
    options = Options(call.arguments, "-F -v -f -i", in_order=True)
    program = "" if options.has("-f") else "".join(options.operands[:1])
    files = [word for word in options.operands[not options.has("-f") :] if "=" not in word]
    if options.value("-i") == "inplace":
        call.does(Purpose.FILES, quietly=True)
        for word in files:
            call.transform(word)
        return
    acts = not program or bool(_AWK_ACTS.search(_AWK_STRING.sub('""', program)))
    call.does(Purpose.RUN if acts else Purpose.LOOK, opaque=acts)
    condition, _, action = program.partition("{")
    bounds = [(sign, int(number)) for sign, number in _AWK_BOUND.findall(condition)]
    plain = not _AWK_BOUND.sub("", condition).strip(" &,") and (not action or "$0" in action or "print}" in action)
    if condition.strip() == "END" and "$" not in action:
        return
    if bounds and plain:
        first = min((number + (sign == ">") for sign, number in bounds if sign[0] != "<"), default=1)
        last = max((number - (sign == "<") for sign, number in bounds if sign[0] != ">"), default=END)
        select(call, call.inputs(files), max(first, 1), last, verbatim=False)
    else:
        call.shows(call.inputs(files), excerpt=True)


def _query(call: Invocation) -> None:
    """jq and yq."""
    words, rest = [], iter(call.arguments)
    for word in rest:
        if word in ("--arg", "--argjson", "--slurpfile", "--rawfile"):
            next(rest, ""), next(rest, "")
        else:
            words.append(word)
    options = Options(words, "--indent -f --from-file -o -p -I")
    operands = options.operands[options.operands[:1] in (["e"], ["eval"], ["eval-all"]) :]
    files = operands[not options.has("-f --from-file") :]
    if options.has("-i --inplace --in-place"):
        call.does(Purpose.FILES, quietly=True)
        for word in files:
            call.transform(word)
    else:
        call.does(Purpose.LOOK)
        call.shows(call.inputs(files), excerpt=operands[:1] not in ([], ["."]))


def _translate(call: Invocation) -> None:
    call.does(Purpose.LOOK)
    call.shows(call.inputs(()))


HANDLERS: dict[str, Handler] = {
    " ".join(_FILTERS): _filter,
    "head tail": _end,
    "grep egrep fgrep ggrep zgrep rg ag ack": _search,
    "awk gawk mawk": _awk,
    "jq yq gojq": _query,
    "tr envsubst": _translate,
}
