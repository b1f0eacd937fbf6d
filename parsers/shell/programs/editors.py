"""Programs that edit files in place: sed, Perl one-liners and patch tools."""

import re
from functools import partial

from replay.parsers.patches import parse_apply_patch, parse_unified_diff, split_lines
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Unknown, like
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs.sed_scripts import run_sed
from replay.parsers.shell.programs.substitutions import Flavour, UnsupportedError, delimited, substitution
from replay.parsers.shell.programs.viewers import END, select
from replay.parsers.shell.script import Purpose
from replay.parsers.shell.state import Stream

_PRINT = regex(r"\s*+(\d{1,12})(?:\s*+,\s*+(\+?\d{1,12}|\$))?\s*+p\s*+(?:;\s*+(?:\d++q)?)?")
_SED_IN_PLACE = regex(r"(-[nErsuz]*+)[iI](.*)|(--in-place)=?(.*)")
_SED_ACTS = regex(r"(?:^|[;{\n/\d$])[gp ]{0,3}+(?:w ++[\w./-]{1,200}+(?<!/)(?<!/g)|(?<=/)e)$")
_PERL_SWITCHES = regex(r"-((?:[pnlaw]|0\d*+)*+)(?:i(.*)|([eE]))?")
_PERL_NEXT = regex(r"[\s;]*+(?:s([/|#!,@~:%])|\Z)")
_PERL_FLAGS = regex(r"[a-z]*+")


def _sed(call: Invocation) -> None:
    words, backup = _without_in_place(list(call.arguments))
    options = Options(words, "-e -f -l --expression --file")
    scripts, files = options.values("-e --expression"), options.operands
    if not scripts and not options.has("-f --file"):
        scripts, files = files[:1], files[1:]
    script = like("\n".join(scripts), *scripts)
    flavour = Flavour.EXTENDED if options.has("-E -r --regexp-extended") else Flavour.BASIC
    plain = not isinstance(script, Unknown) and not options.has("-n --quiet -z -f --file")
    call.does(Purpose.LOOK if backup is None else Purpose.FILES, opaque=bool(_SED_ACTS.search(script)))
    if backup is not None:
        call.stdout = Stream("")
        for word in files:
            if backup:
                call.copy(word, like(word + backup, word))
            call.transform(word, partial(run_sed, script, flavour) if plain else None)
    elif options.has("-n --quiet") and (span := _PRINT.fullmatch(script)):
        first, last = max(int(span[1]), 1), span[2] or span[1]
        stop = END if last == "$" else int(last) + first * last.startswith("+")
        select(call, call.inputs(files), first, max(first, stop))
    else:
        call.shows(call.inputs(files), excerpt=not (plain and script.startswith("s")))


def _without_in_place(words: list[str]) -> tuple[list[str], str | None]:
    """The other words, and the suffix of the backup: empty for none, None if it does not edit in place."""
    for at, word in enumerate(words):
        if found := _SED_IN_PLACE.fullmatch(word):
            suffix, rest = found[2] or found[4] or "", words[at + 1 :]
            # BSD's takes the suffix as a word of its own.
            if not suffix and len(rest) > 2 and re.fullmatch(r"(?:\.\w++)?", rest[0]):
                suffix = rest.pop(0)
            return [*words[:at], *([found[1]] if len(found[1] or "") > 1 else []), *rest], suffix
    return words, None


def perl_filter(call: Invocation) -> bool:
    """Handles `perl -p` and `perl -n`, and says whether it was one."""
    switches, backup, scripts, files = "", None, [], []
    rest = iter(call.arguments)
    for word in rest:
        if found := _PERL_SWITCHES.fullmatch(word):
            switches, backup = switches + found[1], backup if found[2] is None else found[2]
            scripts += [next(rest, "")] if found[3] else []
        elif word.startswith("-"):
            switches += "?"
        else:
            files.append(word)
    if not scripts or not ("p" in switches or "n" in switches):
        return False
    call.does(Purpose.LOOK if backup is None else Purpose.FILES, quietly=True)
    if backup is None:
        call.shows(call.inputs(files), excerpt="n" in switches)
        return True
    mode = switches.replace("p", "").replace("w", "")
    plain = mode in ("", "0", "0777") and not any(isinstance(script, Unknown) for script in scripts)
    for word in files:
        if backup:
            call.copy(word, like(word + backup, word))
        call.transform(word, partial(_run_perl, "\n".join(scripts), bool(mode)) if plain else None)
    return True


def _run_perl(script: str, whole: bool, text: str) -> str | None:
    records, at = [text] if whole else split_lines(text), 0
    try:
        while (found := _PERL_NEXT.match(script, at)) and found[1]:
            pattern, at = delimited(script, found.end(), found[1])
            replacement, at = delimited(script, at, found[1])
            flags = _PERL_FLAGS.findall(script, at, at + 10)[0]
            at += len(flags)
            records = _substituted(records, pattern, replacement, flags, whole)
    except (UnsupportedError, UnicodeError):
        return None
    return "".join(records) if found else None


def _substituted(records: list[str], pattern: str, replacement: str, flags: str, whole: bool) -> list[str]:
    # Perl's `$` also matches before a final line ending, and its `^` never after one. RE2 differs on both.
    if re.search(r"(?<!\\)\$", pattern) and "m" not in flags:
        if whole or "^" in pattern or "\\s" in pattern or "\\n" in pattern or "s" in flags or "*" in pattern:
            raise UnsupportedError
        substitute = substitution(pattern, replacement, flags, Flavour.PERL)
        return [substitute(line.removesuffix("\n")) + "\n" * line.endswith("\n") for line in records]
    if "m" in flags and pattern.strip("^$") in ("", "\\s*", ".*"):
        raise UnsupportedError
    return list(map(substitution(pattern, replacement, flags, Flavour.PERL), records))


def _apply_patch(call: Invocation) -> None:
    text = call.arguments[0] if call.arguments else call.command.stdin
    ops = parse_apply_patch(text) if text else ()
    call.does(Purpose.FILES, opaque=not ops or isinstance(text, Unknown))
    call.apply(ops)


def apply_diff(call: Invocation, options: Options) -> None:
    """`patch` and `git apply`."""
    if options.has("--dry-run --check --stat --numstat --cached"):
        call.does(Purpose.LOOK)
        return
    text = call.command.stdin
    plain = type(text) is str and options.operands in ([], ["-"]) and not options.has("-R --reverse -d --directory -i")
    ops = parse_unified_diff(text) if text and plain else ()
    named = options.operands[:1] if call.command.program == "patch" else []
    call.does(Purpose.FILES, opaque=not (ops or named))
    call.apply(ops)
    for word in named:
        call.transform(word)


def _patch(call: Invocation) -> None:
    apply_diff(call, Options(call.arguments, "-p -i -d -o -F -r"))


def _rewrite(call: Invocation) -> None:
    program = call.command.program
    options = Options(call.arguments, "-c" if program != "sd" else "-f -n")
    files = options.operands[2:] if program == "sd" else options.operands
    call.does(Purpose.FILES if files else Purpose.LOOK, opaque=program in ("rename", "vi", "vim", "nvim"))
    for word in files if program != "rename" else ():
        call.transform(word)


HANDLERS: dict[str, Handler] = {
    "sed gsed": _sed,
    "apply_patch applypatch": _apply_patch,
    "patch": _patch,
    "ed ex vi vim nvim sd dos2unix unix2dos rename": _rewrite,
}
