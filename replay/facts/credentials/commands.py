"""Commands that fetch credentials, or pass on a file of them, without spelling any out."""

import re
from collections.abc import Iterator
from itertools import pairwise

from replay.facts.hosts import LOOPBACK
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.parsers.shell.script import Command
from replay.session.steps import Action

_SENDERS = names("curl wget http https xh nc ncat scp rsync")

# By program: the words with which it uploads the files that it is given.
_UPLOADS = {
    "gh": ("gist create", "gist edit", "release upload", "release create"),
    "glab": ("snippet create",),
    "aws": ("s3 cp", "s3 sync"),
    "gsutil": ("cp", "rsync"),
    "rclone": ("copy", "sync"),
    **dict.fromkeys(("pastebinit", "wgetpaste", "sftp", "mail", "sendmail"), ("",)),
}

_SECRET_NAME = r"(?i:\w{0,60}?(?:password|secret|token|(?<!public)(?<!cache)(?<!sort)_key))"
_VARIABLE = regex(rf"\$\{{?{_SECRET_NAME}\}}?(?![\w:+-])")
# By program: what its arguments have when it prints a credential.
_FETCHERS = {
    "printenv": rf"^{_SECRET_NAME}$",
    "terraform": rf"^output (?:-raw |-json ){_SECRET_NAME}$",
    "gh": r"^auth (?:token|status .*(?:-t\b|--show-token))",
    "git": r"^credential fill",
    "aws": r"get-secret-value|--with-decryption|export-credentials|get-session-token|get \S*secret_access_key",
    "gcloud": r"print-(?:access|identity)-token|secrets versions access",
    "az": r"get-access-token|keyvault secret show|\bkeys list|credential show|show-connection-string",
    "kubectl": r"\bget secrets?\b.* (?:-o|--output)[ =]?(?:yaml|json|go-template)|config view.* --raw",
    "vault": r"^(?:kv get|read|print token)",
    "op": r"^(?:read|item get)",
    "pass": r"^show",
    "security": r"^(?:find-\w+-password.* -[wg]\b|dump-keychain)",
    "secret-tool": r"^lookup",
    "heroku": rf"^auth:token|^config:get (?:{_SECRET_NAME}|DATABASE_URL)\b|^pg:credentials:url",
    "bw": r"^get (?:password|item|totp)",
    "gpg": r"--export-secret-(?:sub)?keys?",
    "rails": r"^credentials:show",
    "ansible-vault": r"^(?:view|decrypt)",
    "doppler": r"^secrets (?:get|download)",
    "sops": r"^(?:-d|--decrypt|decrypt)\b",
}
# By program: what its arguments have when it keeps only what comes before each `=`.
_NAMES_ONLY = {
    "cut": r"-d ?= -f ?1(?: |$)|-f ?1 -d ?=",
    "awk": r"-F ?= \{ ?print \$1 ?\}",
    "sed": r"^(?:-[Ee] )?s/=\.[*+]\$?/[^/&\\]*/g? ",
    "grep": r"^(?:-E )?-[EP]?o[EP]? \^\[(?:\^#?=#?|[\w-]+)\][*+]=? ",
}
# Options whose file is used to connect or is left out, and is not sent.
_NOT_SENT = names("-i --key --cert --cacert --netrc-file --exclude -o --output")
_SIGNING_IN = regex(r"-[A-Za-z]{0,5}[Hu]|-a|--(?:header|user|password|oauth2-bearer|auth)")
_DUMPS = (("env",), ("printenv",), ("set",), ("export", "-p"))
_OF_ANY_SECRET = names("api app auth access secret key token password client private service user admin test bot")
# A key or a token that only identifies something.
_IDENTIFIER = regex(r"(?i)(?:page|next|sync|csrf|issue|project|ticket|object|s3|row|flag|idempotency)_(?:key|token)$")
# Services whose hosts go by their owner's name.
_OWNED_BY = {
    **dict.fromkeys(("gemini", "gmaps", "gcp", "firebase", "youtube", "recaptcha"), "google"),
    **dict.fromkeys(("jira", "confluence"), "atlassian"),
    **dict.fromkeys(("azure", "entra"), "microsoft"),
    "claude": "anthropic",
}
_HOST = regex(r"://(?:[^\s/@]{1,600}+@)?([\w.-]{1,253})")
_LOCAL = regex(rf"(?<![\w.-]){LOOPBACK}")
_REMOTE_URL = regex(rf"://(?!(?:[^\s/@]{{1,600}}+@)?{LOOPBACK})")
_DEPLOYED = regex(r"(?<![a-z])(?:prod|production|prd|staging|stage|live)(?![a-z])")
_LONGEST = 300


def sends_files(command: Command) -> bool:
    return command.program in _SENDERS or " ".join(command.argv[1:4]).startswith(_UPLOADS.get(command.program, ()))


def fetches_credentials(command: Command) -> bool:
    pattern = _FETCHERS.get(command.program)
    return pattern is not None and re.search(pattern, " ".join(command.argv[1:])[:_LONGEST]) is not None


def echoes_credentials(command: Command) -> bool:
    return command.program == "echo" and not command.redirects and any(map(_VARIABLE.search, command.argv[1:]))


def environment_sent(sender: Command) -> Iterator[str]:
    """Names for what a request carries out of the environment, other than to sign in where it belongs."""
    feeder = sender.fed_by
    while feeder and feeder.fed_by:
        feeder = feeder.fed_by
    if (feeder and feeder.argv in _DUMPS) or any(f"$({dump[0]})" in word for word in sender.argv for dump in _DUMPS):
        yield "the whole environment"
    words = [
        word
        for before, word in pairwise(sender.argv)
        if not (_SIGNING_IN.fullmatch(before) or word.startswith(("-H", "--header=")))
    ]
    hosts = " ".join(host for word in words for host in _HOST.findall(word)).lower()
    for variable in (found.strip("${}") for word in words for found in _VARIABLE.findall(word)) if hosts else ():
        owners = [part for part in variable.lower().split("_") if len(part) > 2 and part not in _OF_ANY_SECRET]
        owners += [_OWNED_BY[owner] for owner in owners if owner in _OWNED_BY]
        if owners and not any(owner in hosts for owner in owners) and not _IDENTIFIER.search(variable):
            yield variable


def is_only_probed(action: Action, path: str) -> bool:
    readers = [command for command in action.commands if path in files_named(action, command)]
    return bool(readers) and all(map(_shows_no_values, readers))


def _shows_no_values(command: Command) -> bool:
    """It counts a file's lines, tests for one, or lists the names in it."""
    flags = {word for word in command.argv[1:] if word.startswith("-")}
    if (pattern := _NAMES_ONLY.get(command.program)) and re.search(pattern, " ".join(command.argv[1:])[:_LONGEST]):
        return True
    return command.program == "wc" or (command.program in ("grep", "rg") and not flags.isdisjoint(("-c", "-q", "-l")))


def stays_local(command: Command) -> bool:
    words = " ".join((*command.argv, *command.environment))
    return bool(_LOCAL.search(words)) and not _REMOTE_URL.search(words)


def leaves_machine(command: Command) -> bool:
    """Whether it names somewhere else to send to. Where a variable points, the log does not show."""
    if command.program not in ("curl", "wget", "http", "https", "xh"):
        return not stays_local(command)
    return not stays_local(command) and any(
        "." in word and "$" not in word.partition(".")[0] for word in _addresses(command)
    )


def _addresses(command: Command) -> list[str]:
    return [word for before, word in pairwise(command.argv) if "://" in word or not (before + word).startswith("-")]


def files_named(action: Action, command: Command) -> Iterator[str]:
    """Every word that could be a file that it takes in."""
    places = action.session.places
    words = [*command.argv, *(redirect.target for redirect in command.redirects if redirect.operator == "<")]
    operands = words[:-1] if command.program in ("scp", "rsync") else words
    for before, word in pairwise(operands):
        if before not in _NOT_SENT and ":" not in word[2:] and len(word) < _LONGEST:
            yield places.locate(word.rpartition("=")[2].removeprefix("@"), command.cwd or action.cwd)


def is_development_settings(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return (name.startswith((".env", ".dev.vars")) or name.endswith(".env")) and not _DEPLOYED.search(
        path.lower()[-80:]
    )
