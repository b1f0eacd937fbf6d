"""Programs that fetch, send, pack and unpack files."""

import posixpath

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Unknown, like
from replay.parsers.shell.invocation import Handler, Invocation
from replay.parsers.shell.programs.files import destinations
from replay.parsers.shell.script import Purpose

_CURL_VALUED = """-o --output -X --request -H --header -d --data --data-raw --data-binary --data-urlencode --json -F
    --form -u --user -A -e -b -c --cookie-jar -D --dump-header -m --max-time -w --write-out -T -x -K -r --retry
    --connect-timeout --output-dir"""
_ELSEWHERE = regex(r"(?![A-Z]:[\\/])[^/:]++:")
_SUFFIXES = {"gzip": ".gz", "gunzip": ".gz", "bzip2": ".bz2", "bunzip2": ".bz2", "xz": ".xz", "unxz": ".xz"}


def _curl(call: Invocation) -> None:
    call.does(Purpose.OUTSIDE)
    options = Options(call.arguments, _CURL_VALUED)
    saved = options.values("-o --output")
    if options.has("-O --remote-name"):
        saved += [Unknown(url) if options.has("-J") else _remote_name(url) for url in options.operands]
    folder = options.value("--output-dir") or "."
    saved = [like(posixpath.join(folder, word), folder, word) for word in saved if word != "-"]
    for word in saved + options.values("-c --cookie-jar -D --dump-header"):
        if word != "-":
            call.write(word)


def _wget(call: Invocation) -> None:
    options = Options(call.arguments, "-O --output-document -P --directory-prefix -o -T -t --header -U")
    call.does(Purpose.OUTSIDE, opaque=options.has("-r -m -i --recursive --mirror"))
    folder = options.value("-P --directory-prefix") or "."
    named = [like(f"{folder}/{_remote_name(url)}", folder, _remote_name(url)) for url in options.operands]
    for word in () if options.has("--spider") else options.values("-O --output-document") or named:
        if word != "-":
            call.write(word)


def _remote_name(url: str) -> str:
    return like(
        url.partition("?")[0].partition("//")[2].partition("/")[2].rpartition("/")[2] or "index.html",
        url if type(url) is Unknown else "",
    )


def _sync(call: Invocation) -> None:
    """scp and rsync."""
    is_scp = call.command.program == "scp"
    options = Options(call.arguments, "-i -P -o -F -J" if is_scp else "-e -f --exclude --include --filter --rsh")
    call.does(Purpose.OUTSIDE if any(map(_ELSEWHERE.match, options.operands)) else Purpose.FILES)
    if len(options.operands) < 2 or _ELSEWHERE.match(options.operands[-1]) or options.has("-n --dry-run"):
        return
    if not is_scp and options.has("-a -r --archive --recursive"):
        call.command.opaque |= not call.shell.remote
        return
    files = Options(["--", *(like(word.rpartition(":")[2], word) for word in options.operands)])
    for _, target in destinations(files, call.shell.home):
        call.write(target)


def _tar(call: Invocation) -> None:
    words = list(call.arguments)
    if words and not words[0].startswith("-"):
        words[0] = f"-{words[0]}"
    options = Options(words, "-f --file -C --directory --exclude -T -X")
    archive = options.value("-f --file")
    if options.has("-c --create -r -u"):
        call.does(Purpose.FILES, opaque=options.has("--remove-files"))
        if archive and archive != "-":
            call.write(archive)
    else:
        looks = options.has("-t --list -O --to-stdout")
        call.does(Purpose.LOOK if looks else Purpose.FILES, opaque=not looks)


def _zip(call: Invocation) -> None:
    options = Options(call.arguments)
    call.does(Purpose.FILES, opaque=options.has("-m"))
    for word in options.operands[:1]:
        call.write(word if "." in posixpath.basename(word) else like(f"{word}.zip", word))


def _unzip(call: Invocation) -> None:
    looks = Options(call.arguments, "-d").has("-l -p -t -v -Z -c")
    call.does(Purpose.LOOK if looks else Purpose.FILES, opaque=not looks)


def _compress(call: Invocation) -> None:
    options, suffix = Options(call.arguments), _SUFFIXES[call.command.program]
    if options.has("-c --stdout -l -t") or not options.operands:
        call.does(Purpose.LOOK)
        return
    call.does(Purpose.FILES, opaque=options.has("-r"))
    expands = "un" in call.command.program or options.has("-d --decompress")
    for word in options.operands:
        call.write(like(word.removesuffix(suffix) if expands else word + suffix, word))
        if not options.has("-k --keep"):
            call.delete(word)


def _openssl(call: Invocation) -> None:
    options = Options(call.arguments, "-out -keyout")
    outputs = options.values("-out -keyout")
    call.does(Purpose.OUTSIDE if "s_client" in call.arguments else Purpose.FILES if outputs else Purpose.LOOK)
    for word in outputs:
        call.write(word)


HANDLERS: dict[str, Handler] = {
    "curl": _curl,
    "wget": _wget,
    "scp rsync": _sync,
    "tar gtar bsdtar": _tar,
    "zip": _zip,
    "unzip": _unzip,
    " ".join(_SUFFIXES): _compress,
    "openssl": _openssl,
}
