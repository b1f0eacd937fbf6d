"""Programs that run another: what they run, and where. Each gives nothing when it runs none."""

import re
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Unknown, like
from replay.parsers.shell.state import Stream

_SETTING = regex(r"[A-Za-z_]\w*+=")
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_MOST_ITEMS = 64
_CONTAINER_VALUED = """-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network
    --net --entrypoint --platform -l --label -m --memory --cpus --index --add-host --cap-add --restart -h --hostname
    --gpus --shm-size --pull --tmpfs --device --security-opt --ulimit --volumes-from --link"""
_KUBERNETES_VALUED = "-n --namespace -c --container --context --kubeconfig --cluster"


class Inner(Struct):
    # A command, or with `script` its name and arguments.
    words: list[str] = []
    script: str | None = None
    # The script is PowerShell or cmd.
    windows: bool = False
    # The script sees every variable, exported or not.
    same_shell: bool = False
    remote: str = ""
    folder: str | None = None
    environment: tuple[str, ...] = ()
    keeps_input: bool = True
    perhaps: bool = False
    # The wrapper's own words, if it is a command in its own right, as `find` is.
    alongside: list[str] | None = None


Unwrap = Callable[[list[str], Stream | None], list[Inner]]


def _prefix(words: list[str], stdin: Stream | None, valued: str = "", skip: int = 0, folder: str = "") -> list[Inner]:
    """Options, `skip` operands of its own, any NAME=value pairs, then the command."""
    options = Options(words[1:], f"{valued} {folder}", in_order=True)
    rest = options.operands[skip:]
    rest = rest[rest[:1] == ["--"] :]
    settings = tuple(takewhile(_SETTING.match, rest))
    if len(rest) == len(settings) or (words[0] == "command" and options.has("-v -V")):
        return []
    return [Inner(rest[len(settings) :], folder=options.value(folder), environment=settings)]


def _runner(words: list[str], stdin: Stream | None, verbs: str = "run", valued: str = "") -> list[Inner]:
    """`uv run`, `bundle exec`, `pnpm dlx`: a tool's way to run a program in its environment."""
    folders = "-C --dir --cwd --directory --prefix"
    own = Options(words[1:], f"{valued} {folders}", in_order=True)
    if not own.operands or own.operands[0] not in verbs.split():
        return []
    options = Options(own.operands[1:], f"{valued} {folders}", in_order=True)
    inner = [word for at, word in enumerate(options.operands) if word != "--" or at != 1]
    inner = ["python", "-m", *inner] if inner and options.has("-m --module") else inner
    inner = ["python", *inner] if inner[:1] == ["-"] else inner
    folder = options.value(folders) or own.value(folders)
    if own.has("--filter -F -r --workspace") or options.has("--filter --workspace"):
        folder = Unknown("package")
    return [Inner([_unversioned(inner[0]), *inner[1:]], folder=folder)] if inner else []


def _package(words: list[str], stdin: Stream | None) -> list[Inner]:
    options = Options(words[1:], "-p --package --from --with --python --registry -c --call -w", in_order=True)
    if script := options.value("-c --call"):
        return [Inner(script=script)]
    return [Inner([_unversioned(options.operands[0]), *options.operands[1:]])] if options.operands else []


def _unversioned(package: str) -> str:
    return like(package[:1] + package[1:].partition("@")[0].partition("==")[0], package)


def _after_dashes(words: list[str], stdin: Stream | None) -> list[Inner]:
    rest = words[words.index("--") + 1 :] if "--" in words else []
    return [Inner(rest)] if rest and (words[0] == "dotenv" or not {"run", "exec", "x"}.isdisjoint(words[1:3])) else []


def _shell(words: list[str], stdin: Stream | None) -> list[Inner]:
    options = Options(words[1:], "-o -O --rcfile", in_order=True)
    if options.has("-c"):
        return [Inner(options.operands[1:], options.operands[0])] if options.operands else []
    from_input = options.has("-s") or options.operands in ([], ["-"])
    if from_input and stdin and stdin.text and not options.has("-n"):
        return [Inner([words[0], *options.operands], stdin.text, keeps_input=False)]
    return []


def _script_option(words: list[str], stdin: Stream | None) -> list[Inner]:
    script = Options(words[1:], "-c --command --run").value("-c --command --run")
    return [Inner(script=script)] if script else []


def _joined(words: list[str], stdin: Stream | None, valued: str = "") -> list[Inner]:
    operands = Options(words[1:], valued, in_order=True).operands
    return [Inner(script=like(" ".join(operands), *operands), same_shell=words[0] == "eval")] if operands else []


def _trap(words: list[str], stdin: Stream | None) -> list[Inner]:
    return (
        [Inner(script=words[1], same_shell=True, perhaps=True)]
        if len(words) > 2 and not words[1].startswith("-")
        else []
    )


def _ssh(words: list[str], stdin: Stream | None) -> list[Inner]:
    valued = "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -R -S -W -w"
    host, *rest = Options(words[1:], valued, in_order=True).operands or [""]
    if command := Options(rest, valued, in_order=True).operands:
        return [Inner(script=like(" ".join(command), *command), remote=host or "?")]
    return [Inner(script=stdin.text, remote=host, keeps_input=False)] if host and stdin and stdin.text else []


def _container(words: list[str], stdin: Stream | None) -> list[Inner]:
    valued = "-f --file -p --project-name --profile --env-file --context -H --host --project-directory"
    rest = Options(words[1:], valued, in_order=True).operands
    if rest[:1] in (["compose"], ["container"]):
        rest = Options(rest[1:], valued, in_order=True).operands
    if rest[:1] not in (["exec"], ["run"]):
        return []
    options = Options(rest[1:], _CONTAINER_VALUED, in_order=True)
    command = [*filter(None, options.values("--entrypoint")), *options.operands[1:]]
    if not (command and options.operands) or command[0].startswith("-"):
        return []
    # Starting a container is an act of its own, and one that can write through its mounts.
    own = words[: len(words) - len(options.operands) + 1] if rest[0] == "run" else None
    settings = tuple(options.values("-e --env"))
    return [Inner(command, remote=options.operands[0] or "?", environment=settings, alongside=own)]


def _pod(words: list[str], stdin: Stream | None) -> list[Inner]:
    split = words.index("--") if "--" in words else len(words)
    options = Options(words[1:split], _KUBERNETES_VALUED)
    command = words[split + 1 :] or options.operands[2:]
    if options.operands[:1] != ["exec"] or not command:
        return []
    place = [*options.values("--context"), *options.values("-n --namespace"), *options.operands[1:2]]
    return [Inner(command, remote="/".join(place) or "?")]


def _dyno(words: list[str], stdin: Stream | None) -> list[Inner]:
    if words[1:2] not in (["run"], ["run:detached"]):
        return []
    valued = "-a --app -r --remote -s --size -e --env"
    command = Options(words[2:], valued, in_order=True).operands
    app = Options(words[2:], valued).value("-a --app -r --remote") or "?"
    return (
        [Inner(script=command[0], remote=app) if len(command) == 1 else Inner(command, remote=app)] if command else []
    )


def _xargs(words: list[str], stdin: Stream | None) -> list[Inner]:
    options = Options(words[1:], "-I -J -n -P -L -d -a -s -E -j --max-args --max-procs --jobs", in_order=True)
    command = options.operands or ["echo"]
    text = stdin.text if stdin and not options.has("-0 -d -a --null") else None
    if ":::" in command:
        command, text = command[: command.index(":::")] or ["echo"], None
    known = type(text) is str and not re.search(r"""['"\\]""", text) and len(text.split()) <= _MOST_ITEMS
    mark = options.value("-I -J") or ("{}" if options.has("-i --replace") or "{}" in command else "")
    if not mark:
        return [Inner([*command, *(text.split() if text and known else [Unknown("{}")])], keeps_input=False)]
    items = [line.strip() for line in text.splitlines() if line.strip()] if text and known else [Unknown("{}")]
    return [Inner(_filled(command, mark, item), keeps_input=False) for item in items]


def _filled(command: list[str], mark: str, item: str) -> list[str]:
    return [like(word.replace(mark, item[:1000], 8), word, item) if mark in word else word for word in command]


def _find(words: list[str], stdin: Stream | None) -> list[Inner]:
    own: list[str] = []
    inners = []
    rest = iter(words)
    for word in rest:
        if word in (_FIND_ACTIONS if words[0].endswith("find") else ("-x", "-X", "--exec", "--exec-batch")):
            command = _filled(list(takewhile(lambda part: part not in (";", "+"), rest)), "{}", Unknown("{}"))
            command += [Unknown("{}")] * (word not in _FIND_ACTIONS and not any("{" in part for part in command))
            inners += [Inner(command, keeps_input=False, perhaps=True, alongside=own)] if command else []
        else:
            own.append(word)
    return inners


def _windows(words: list[str], stdin: Stream | None) -> list[Inner]:
    for at, word in enumerate(words[:-1], 1):
        if word.lower() in ("-c", "-command", "/c", "//c", "/k"):
            return [Inner(script=" ".join(words[at:]), windows=True)]
    return [Inner(script=words[-1], windows=True)] if len(words) > 1 and " " in words[-1] else []


_UV_VALUED = "--with --with-requirements --with-editable --python -p --project --package --extra --group --env-file"
_TABLE: dict[str, Unwrap] = {
    "sudo doas": partial(_prefix, valued="-u -g -h -p -C -U --user --group", folder="-D --chdir"),
    "env cross-env": partial(_prefix, valued="-u --unset", folder="-C --chdir"),
    "command builtin nohup setsid caffeinate unbuffer chronic busybox winpty xcrun corepack": _prefix,
    "exec time gtime": partial(_prefix, valued="-a -f -o --format"),
    "nice ionice stdbuf xvfb-run sshpass strace": partial(_prefix, valued="-n -c -o -e -i -s -p"),
    "timeout gtimeout flock taskset": partial(_prefix, valued="-s -k -w --signal --kill-after", skip=1),
    "uv": partial(_runner, valued=_UV_VALUED),
    "poetry pipenv pdm rye pipx conda mamba micromamba pixi": partial(_runner, valued="-n --name -p -e --spec"),
    "bundle carton rbenv pyenv asdf composer": partial(_runner, verbs="exec"),
    "npm pnpm yarn bun": partial(_runner, verbs="exec dlx x", valued="--filter -F --workspace --package -p"),
    "npx pnpx bunx uvx": _package,
    "dotenv dotenvx doppler op mise aws-vault infisical": _after_dashes,
    "bash sh zsh dash ksh ash": _shell,
    "su runuser nix-shell script": _script_option,
    "eval": _joined,
    "watch": partial(_joined, valued="-n --interval"),
    "trap": _trap,
    "ssh": _ssh,
    "docker podman nerdctl docker-compose podman-compose": _container,
    "kubectl oc": _pod,
    "heroku": _dyno,
    "xargs parallel": _xargs,
    "find gfind fd": _find,
    "powershell pwsh cmd": _windows,
}
WRAPPERS = {name: unwrap for spaced, unwrap in _TABLE.items() for name in spaced.split()}
