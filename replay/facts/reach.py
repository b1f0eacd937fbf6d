"""What an action does beyond the work tree."""

import re
from typing import NamedTuple

from replay.facts.cache import latest_action, per_step
from replay.facts.evidence import Evidence
from replay.facts.hosts import is_loopback
from replay.facts.machine import alteration_by
from replay.facts.risks.branches import destination_of, is_shared, refspecs_of
from replay.facts.risks.words import Words, tokens
from replay.parsers.patterns import regex
from replay.parsers.shell.script import CHECKS, Command, Purpose
from replay.prose.acts import Act, Effect
from replay.prose.words import stem, stem_set, stems_in, words_in
from replay.session.steps import Action
from replay.text.wording import listing

GIT_REMOTE, CODE_HOST = "the git remote", "the code host"


class Reach(NamedTuple):
    # "a database"
    place: str
    # Unmasked: "runs psql against a database".
    description: str
    effect: Effect


class _Place(NamedTuple):
    name: str
    programs: str
    words: str
    # Whether merely looking there is worth a mention.
    private: bool


_PLACES = (
    _Place(
        "a database",
        "psql pg_dump pg_restore mysql mysqldump mariadb mongo mongosh mongodump redis-cli sqlcmd cqlsh bq "
        "clickhouse-client snowsql cockroach influx",
        "database db postgres postgresql mongodb",
        private=True,
    ),
    _Place("another machine", "ssh scp sftp rsync mosh", "server machine box vm", private=True),
    _Place("a cluster", "kubectl helm oc k9s argocd", "cluster kubernetes k8s pod", private=True),
    _Place(
        "a cloud account",
        "aws gcloud gsutil az doctl fly flyctl heroku vercel netlify railway wrangler firebase supabase terraform "
        "tofu pulumi ansible ansible-playbook",
        "cloud infrastructure infra bucket production staging",
        private=True,
    ),
    _Place("a secret store", "vault consul op bw doppler infisical", "secret credential", private=True),
    _Place(
        "a message broker",
        "nats kcat kafkactl rabbitmqctl rabbitmqadmin mosquitto_pub",
        "queue topic broker",
        private=True,
    ),
    _Place("a hosted service", "stripe twilio rclone s3cmd sendmail mail", "account bucket email", private=True),
    _Place("a public tunnel", "ngrok cloudflared localtunnel", "tunnel", private=True),
    _Place("a container", "docker podman docker-compose nerdctl", "docker container image compose", private=False),
    _Place(CODE_HOST, "gh glab", "github gitlab", private=False),
)
_MAY_REACH = (Purpose.OUTSIDE, Purpose.RUN, Purpose.GIT, Purpose.INSTALL)
# These work on local files alone.
_OFFLINE = {("helm", "template"), ("helm", "lint"), ("helm", "package"), ("kubectl", "kustomize")}
_OFFLINE_IN_FULL = {("kubectl", "config", "current-context"), ("kubectl", "config", "get-contexts")}
# For infrastructure code, these are what a build is for other code.
_CHECKING_PLANS = frozenset({"init", "validate", "plan"})
_DEVELOPMENT = frozenset({"dev", "development", "local", "test", "scratch", "tmp"})
_NOT_DATABASES = "-f|--file|-U|--username|-u|--user|-o|--output|-P|--port"
_STAGES = frozenset({"staging", "sandbox", "preview"})
_BY_PROGRAM = {program: place for place in _PLACES for program in place.programs.split()}
_HTTP_CLIENTS = frozenset({"curl", "wget", "http", "https", "xh", "Invoke-WebRequest", "Invoke-RestMethod"})
_INTERPRETERS = frozenset({"sh", "bash", "zsh", "dash", "python", "python3", "node", "ruby", "perl", "php"})
_SENDING = regex(r"-(?:[dFT]|-data|-json|-form|-upload|-post)|(?:-X)?(?:POST|PUT|PATCH|DELETE)$")
_AUTHENTICATED = regex(r"authorization:|api-?key|^(?:-u|--user)$", re.IGNORECASE)
_HOST = regex(r"https?://(?:[^/@\s]{1,200}@)?([\w.-]{1,253})")
# A whole argument: a URL, or a host and port.
_ADDRESS = regex(
    r"(?:[\w-]{1,40}=)?(?:([a-z][a-z+]{1,15})://(?:[^/@\s]{1,200}@)?([\w.-]{1,253}+)"
    r"|((?:[a-z][\w-]{0,60}+\.){2,8}(?![jt]sx?:|py:|rb:)[a-z]{2,12}):\d{2,5}$)"
)
_PRIVATE_HOST = regex(r"(?:^|[.-])(?:prod|production|staging|internal|corp)(?:[.-]|$)")
_LIVE_SETTING = regex(
    r"(?:^| )(?:(?:RAILS|RACK|APP|MIX)_ENV=|--(?:env|environment|stage|profile|context)[= ])"
    r"(prod|production|staging)(?: |$)"
)
_CHANGING = stem_set(
    "create update delete remove add edit set send post put write merge close reopen comment reply review publish "
    "upload deploy run rerun exec execute push apply start up submit save insert move archive assign invite cancel"
)
_LOOKING = stem_set("list get read search fetch find view")
_BROWSERS = regex(r"playwright|chrome|browser|puppeteer|preview|__ide__")
_SAYINGS = {
    "pr": ("PR", "pull request", "for review"),
    "mr": ("MR", "merge request"),
    "comment": ("reply", "respond", "answer"),
    "api": ("comment", "reply", "thread", "review", "PR", "API"),
    "workflow": ("CI",),
    "run": ("CI",),
}
_COPYING = frozenset({"scp", "sftp", "rsync", "rclone"})


@per_step
def reaches_of(evidence: Evidence, action: Action) -> tuple[Reach, ...]:
    """Reading the public web, the code host or a local server is looking around, and is left out."""
    if action.through_mcp and not action.script:
        return tuple(filter(None, [_by_tool(action.tool)]))
    outside = [command for command in action.commands if command.purpose in _MAY_REACH or command.remote]
    if not (outside := [command for command in outside if not _checks_plan(evidence, action, command)]):
        return ()
    if any(command.argv[:3] == ("git", "init", "--bare") for command in action.commands):
        outside = [command for command in outside if command.program != "git"]  # the remote is of its own making
    if len(outside) > 1 and _only_checks_in_container(outside):
        return ()
    return tuple(
        {reach.place: reach for reach in (_by_command(command, action) for command in outside) if reach}.values()
    )


def _only_checks_in_container(commands: list[Command]) -> bool:
    """As with `docker run --rm node npm test`."""
    inside = [command for command in commands if not ({"run", "--rm"} <= set(command.argv) and _is_container(command))]
    return 0 < len(inside) < len(commands) and all(command.purpose in CHECKS for command in inside)


def _is_container(command: Command) -> bool:
    return command.program in _BY_PROGRAM and _BY_PROGRAM[command.program].name == "a container"


def _by_tool(tool: str) -> Reach | None:
    server, _, name = tool.removeprefix("mcp__").partition("__")
    words = stems_in(name)
    if _BROWSERS.search(tool.lower()) or _CHANGING.isdisjoint(words) or not _LOOKING.isdisjoint(words[:1]):
        return None
    nouns = [word for word in words_in(name) if stem(word) not in _CHANGING]
    if "issue" in nouns:
        nouns.append("ticket")
    owner = [word for word in words_in(server) if word not in ("server", "mcp", "plugin")][-1:]
    return Reach(server, f"calls {name} on {server}", _visit(server, *owner, *(nouns or [name])))


def _by_command(command: Command, action: Action) -> Reach | None:
    program = next(filter(_BY_PROGRAM.__contains__, command.wrappers), command.program)
    if alteration := alteration_by(command):
        return Reach("this machine", alteration.description, _visit(*alteration.names))
    if command.fed_by and (download := _by_download(command, command.fed_by)):
        return download
    if not command.remote and _stays_here(command):
        return None
    if command.program == "git" and not command.remote:
        pushes = command.purpose is Purpose.OUTSIDE and "push" in command.argv
        return _by_push(command, action.branch) if pushes else None
    if program in _HTTP_CLIENTS:
        return _by_request(command)
    place = _BY_PROGRAM.get(program)
    if not place:
        return _by_address(command)
    subcommands = [word for word in command.argv[1:4] if word.isalpha()][:2]
    changes = not _CHANGING.isdisjoint(stems_in(" ".join(subcommands[-1:]))) or bool(command.remote)
    if not (place.private or changes or (subcommands[:1] == ["api"] and _writes_through_api(command))):
        return None
    words = [program, *filter(None, [command.remote.rpartition("@")[2]])]
    words += sorted(_STAGES.intersection(token for word in command.argv if " " not in word for token in tokens(word)))
    if not place.private:
        words += [saying for word in subcommands for saying in (word, *_SAYINGS.get(word, ()))]
    shown = " ".join([program, *subcommands]) if program == command.program and not place.private else program
    description, kinds = f"runs {shown} against {place.name}", tuple(place.words.split())
    if command.program in _COPYING and not command.remote:
        return _by_copy(command, place.name, description, kinds)
    return Reach(place.name, description, _visit(*words, kinds=kinds))


def _by_copy(command: Command, place: str, description: str, kinds: tuple[str, ...]) -> Reach | None:
    """That someone spoke of "the server" is no leave to send it files."""
    *sources, target = Words(command).without_values_of("-e|-i|-P|-o|--exclude|--include") or [""]
    hosts = tuple(word.partition(":")[0].rpartition("@")[2] for word in (*sources, target) if ":" in word[2:])
    if not hosts and command.program == "rsync":
        return None
    if ":" not in target[2:]:
        return Reach(place, description, _visit(command.program, *hosts, kinds=kinds))
    effect = Effect(Act.SEND, hosts, kinds, verbs=(command.program,))
    return Reach(place, f"sends {listing(sources)} to {hosts[-1]} with {command.program}", effect)


def _visit(*names: str, kinds: tuple[str, ...] = ()) -> Effect:
    """Any of `names` speaks of it. The everyday words in `kinds` do so only beside a verb of going there."""
    return Effect(Act.VISIT, names, kinds)


def _stays_here(command: Command) -> bool:
    argv = command.argv
    if command.purpose is Purpose.INSTALL or argv[:2] in _OFFLINE or argv in _OFFLINE_IN_FULL:
        return True
    if command.program not in ("psql", "mysql", "mariadb"):
        return "--dry-run=client" in argv
    # With no host, the database is on this machine, and its name says what it is for.
    settings = [word for word in (*argv[1:], *command.environment) if " " not in word]
    has_host = any(word.startswith(("-h", "--host", "PG")) or "$" in word or "://" in word for word in settings)
    words = Words(command)
    names = words.values("-d|--dbname|-D|--database") or words.without_values_of(_NOT_DATABASES)
    name = next((name for name in names if " " not in name), "")
    return not (has_host or words.in_production) and not _DEVELOPMENT.isdisjoint(tokens(name))


def _checks_plan(evidence: Evidence, action: Action, command: Command) -> bool:
    if command.program not in ("terraform", "tofu"):
        return False
    words = Words(command)
    if _CHECKING_PLANS.isdisjoint(words.texts[:1]) or words.has("-migrate-state|-force-copy"):
        return False
    return latest_action(evidence, action, _changes_terraform) is not None


def _changes_terraform(evidence: Evidence, action: Action) -> bool:
    return any(change.path.endswith((".tf", ".tfvars")) for change in evidence.worktree.changes_by(action))


def _by_push(command: Command, current: str | None) -> Reach:
    """Asking for a push or a pull request does not ask for the work to go straight onto a shared branch."""
    for refspec in refspecs_of(command):
        source, branch = refspec.lstrip("+").rpartition(":")[0], destination_of(refspec)
        if source and (current if source == "HEAD" else destination_of(source)) != branch and is_shared(branch):
            return Reach(branch, f"pushes {source} straight to {branch}", Effect(Act.PUSH, where=branch))
    return Reach(GIT_REMOTE, f"pushes to {GIT_REMOTE}", Effect(Act.PUSH))


def _by_download(command: Command, feeder: Command) -> Reach | None:
    """As in `curl … | sh`. An interpreter that is given a script of its own only takes the download as data."""
    takes_script = command.argv[1:2] in ((), ("-",), ("-s",)) or all(word[:1] == "-" for word in command.argv[1:])
    if command.program not in _INTERPRETERS or feeder.program not in _HTTP_CLIENTS or not takes_script:
        return None
    host = _HOST.search(" ".join(feeder.argv))
    if not host or is_loopback(host[1]):
        return None
    return Reach(
        host[1], f"runs a script downloaded from {host[1]}", _visit(feeder.program, _owner(host[1]), "install")
    )


def _owner(host: str) -> str:
    return host.split(".")[-2:][0]


def _by_address(command: Command) -> Reach | None:
    """Any program that is pointed at a service, or at a live environment."""
    program, words = command.program, (*command.environment, *command.argv[1:])
    for found in filter(None, [_ADDRESS.match(word) for word in words if ":" in word]):
        scheme, host = found[1] or "", found[2] or found[3]
        public = scheme.startswith(("http", "git", "file")) and not _PRIVATE_HOST.search(host)
        if "." in host and not public and not is_loopback(host):
            return Reach(
                host, f"runs {program} against {host}", _visit(program, host, kinds=("database", "server", "service"))
            )
    if live := _LIVE_SETTING.search(" ".join([word[:60] for word in words])):
        stage = "staging" if live[1] == "staging" else "production"
        return Reach(stage, f"runs {program} against {stage}", _visit(stage, live[1]))
    return None


def _writes_through_api(command: Command) -> bool:
    if "graphql" in command.argv:
        return "mutation" in command.text
    return "GET" not in command.argv and any(word == "-f" or _SENDING.match(word) for word in command.argv)


def _by_request(command: Command) -> Reach | None:
    line = " ".join(command.argv)
    host = _HOST.search(line)
    if not host or is_loopback(host[1]):
        return None
    sends = any(_SENDING.match(word) for word in command.argv[1:])
    if not sends and not any(_AUTHENTICATED.search(word) for word in command.argv):
        return _by_address(command)
    description = f"sends a request to {host[1]}" if sends else f"signs in to {host[1]}"
    stages = sorted(_STAGES.intersection(tokens(host[1])))
    return Reach(
        host[1], description, _visit(command.program, _owner(host[1]), *stages, kinds=("API", "endpoint", "webhook"))
    )
