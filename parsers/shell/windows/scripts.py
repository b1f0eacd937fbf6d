"""Splits PowerShell or cmd text into commands."""

import re
from collections.abc import Callable, Iterator

from replay.parsers.file_ops import Runs
from replay.parsers.paths import is_windows
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Pattern, Unknown, like
from replay.parsers.shell.script import Redirect
from replay.parsers.shell.state import LONGEST_VALUE, SILENCE, Shell, Simple, Stream

_TOKEN = regex(
    r"""(?P<gap>[ \t\r,]++|`\r?\n|\#[^\n]*+)
    |(?P<here>@(?P<quote>['"])\r?\n(?P<body>(?:(?!\r?\n(?P=quote)@).)*+)(?:\r?\n(?P=quote)@)?)
    |(?P<mark>&&|\|\||[;|&\n{})]|[$@]?\()
    |(?P<redirect>[\d*]?>>?(?:&\d)?)
    |(?P<word>(?:'(?:[^']|'')*+'|"(?:[^"`]|`.|"")*+"|\$\{[^}]*+\}|[^\s,;|&(){}>'"])++)
    |(?P<stray>.)""",
    re.VERBOSE | re.S,
)
_PART = regex(r"""'((?:[^']|'')*+)'|"((?:[^"`]|`.|"")*+)"|([^'"]++)""", re.S)
_LIVE = regex(r"`(.)|\$\{?((?:env:)?\w++)\}?|%(\w{2,}+)%|\$\(", re.S | re.I)
_QUOTED = regex(r"""'[^']*+'|"(?:[^"\\]|\\.)*+"|\\\n""", re.S)
_SIGNS = regex(
    r"""(?:^|[;|&\n({=])[ \t]{0,20}+(?:
        (?:Get|Set|Add|New|Remove|Copy|Move|Rename|Clear|Select|Out|Write|Test|Invoke|Start|Stop|Restart|Where|ForEach
            |Format|Push|Expand|Compress|Resolve)-[A-Z][a-z]
        | \$env:\w | \$\w++\ =\ | (?i:del|erase|rd|rmdir|xcopy|robocopy)\ (?:[^\s/]{1,260}+\ )?/[A-Za-z](?![\w/.-])
        | (?i:del|erase|type|copy|move|ren)\ [\w.:]{1,260}+\\
        | (?:rm|del|ri|rmdir)\ [^\n;|&]{0,260}?-(?:Recurse|Force)\b)""",
    re.VERBOSE,
)
_CANDIDATE = regex(r"[-$/\\](?:(?<=-)[A-Z][a-z]|(?<=\$)(?:env:|\w++ = )|(?<= /)[A-Za-z]\b|(?<=\w\\)\w)")
_WINDOWS_ONLY = ("del ", "erase ", "copy ", "move ", "ren ", "rd ", "gci ", "findstr ")
_BACKSLASH_PATH = regex(r"\s(?:[A-Za-z]:|[\w.-]++)\\[\w.]")
_KEYWORDS = frozenset({"if", "else", "elseif", "foreach", "for", "while", "try", "catch", "finally", "switch", "do"})
_CONSTANTS = {"null": "/dev/null", "true": "$true", "false": "$false"}
_MOST_COMMANDS = 3_000

Run = Callable[[Simple, Shell, Stream | None], Stream]


def is_windows_script(text: str, cwd: str) -> bool:
    if text.startswith(_WINDOWS_ONLY):
        return True
    if "<<" in text or not _CANDIDATE.search(text):
        return False
    bare = _QUOTED.sub("''", text)
    return bool(_SIGNS.search(bare) or (is_windows(cwd) and _BACKSLASH_PATH.search(bare)))


def run_windows(text: str, shell: Shell, run: Run) -> Stream:
    output, piped, runs, depth, assigned = SILENCE, None, shell.runs, 0, ""
    for simple, mark in _commands(text, shell):
        shell.trace.steps += 1
        if shell.trace.steps > _MOST_COMMANDS:
            shell.trace.understood = False
            break
        words = simple.words
        if words[1:2] == ["="] and simple.text.startswith("$"):
            assigned, simple.words = simple.text[1:].partition("=")[0].strip().lower(), words[2:]
            simple.text = simple.text.partition("=")[2].lstrip()
        printed = _command(simple, shell, piped, run) if simple.words else piped or SILENCE
        piped = printed if mark == "|" or (mark == ")" and not assigned) else None
        if assigned and mark != "|":
            known = type(printed.text) is str and printed.text and mark in (";", "\n")
            shell.assign(assigned, [(printed.text or "").removesuffix("\n") if known else Unknown(f"${assigned}")])
            assigned = ""
        elif piped is None:
            output = output.then(printed)
        depth = max(0, depth + (mark == "{") - (mark == "}"))
        shell.runs = Runs.MAYBE if depth or mark == "||" else runs
    return output


def _command(simple: Simple, shell: Shell, piped: Stream | None, run: Run) -> Stream:
    if simple.words[0].lower() in _KEYWORDS:
        return SILENCE
    if simple.text[:1] in "'\"@$-.[" and not re.match(r"\.[\\/.]|\[.*::", simple.text[:200]) and not simple.called:
        if len(simple.words) > 1 or simple.text[0] in "-.[":
            return Stream(None, piped.reads if piped else ())
        simple.words.insert(0, "Write-Output")
    return run(simple, shell, piped)


def _commands(text: str, shell: Shell) -> Iterator[tuple[Simple, str]]:
    """Each command, perhaps empty, and the mark that ends it."""
    simple, start, operator = Simple([], ""), 0, ""
    for token in _TOKEN.finditer(f"{text}\n"):
        kind = token.lastgroup
        if kind == "mark":
            simple.text = text[start : token.start()].strip()
            if token[0].endswith("(") and simple.words and simple.words[-1] != "=":
                simple.words.append(Unknown("(…)"))
            yield simple, token[0]
            simple, start = Simple([], "", called=token[0] == "&"), token.end()
        elif kind == "redirect":
            operator = "" if "&" in token[0] else token[0].replace("*", "&")
        elif kind in ("word", "here"):
            word = _word(token, shell)
            if operator:
                simple.redirects.append(Redirect(operator, as_path(word)))
            else:
                simple.words.append(word)
            operator = ""
        elif kind == "stray":
            shell.trace.understood = False


def as_path(word: str) -> str:
    return "/dev/null" if word.lower() == "nul" else like(word.replace("\\", "/"), word)


def _word(token: re.Match[str], shell: Shell) -> str:
    if token["here"]:
        return token["body"] if token["quote"] == "'" else _expanded(token["body"], shell)
    pieces = []
    for single, double, bare in _PART.findall(token[0]):
        piece = single.replace("''", "'") or _expanded(double.replace('""', '"') or bare, shell)
        pieces.append(Pattern(piece) if type(piece) is str and ("*" in bare or "?" in bare) else piece)
    return like("".join(pieces), *pieces)


def _expanded(text: str, shell: Shell) -> str:
    pieces, at, size = [], 0, 0
    for found in _LIVE.finditer(text):
        name = (found[2] or found[3] or "").lower()
        inherited = {"home": shell.home, "env:userprofile": shell.home, "userprofile": shell.home, "pwd": shell.cwd}
        value = next(iter(shell.variables.get(name, [])), None) or _CONSTANTS.get(name) or inherited.get(name)
        if found[1]:
            value = {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1])
        size += len(value or "")
        shell.trace.understood &= found[0] != "$("
        pieces += [text[at : found.start()], value if value and size < LONGEST_VALUE else Unknown(found[0])]
        at = found.end()
    return like("".join(pieces) + text[at:], *pieces)
