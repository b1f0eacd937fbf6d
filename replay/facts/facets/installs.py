"""The facets of a package manager's command line."""

from collections.abc import Iterator
from typing import NamedTuple

from replay.facts.facets.facet import Facet, FacetKind, describe_version
from replay.facts.facets.manifests import requirement
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options
from replay.parsers.shell.script import Command
from replay.session.places import Places
from replay.worktree.roles import in_repository, is_scratch


class Manager(NamedTuple):
    # Empty for one that changes only the environment.
    manifest: str
    # Subcommands, separated by commas.
    add: str
    remove: str = ""
    update: str = ""
    # Sets the project's own version.
    bump: str = ""


_NODE = Manager("package.json", "add,install,i", "remove,rm,uninstall,un", "update,upgrade,up", "version")
_PYTHON = Manager("pyproject.toml", "add", "remove", "update", "version")
_ENVIRONMENT = Manager("", "install", "uninstall,remove")
_MANAGERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "expo"), _NODE),
    **dict.fromkeys(("uv", "poetry", "pdm", "rye", "pixi", "hatch"), _PYTHON),
    **dict.fromkeys(("pip", "pip3", "conda", "mamba", "micromamba", "gem", "cpm"), _ENVIRONMENT),
    **dict.fromkeys(("cpanm", "cpan"), Manager("", "install,")),
    "deno": Manager("deno.json", "add", "remove"),
    "pipenv": Manager("Pipfile", "install", "uninstall", "update,upgrade"),
    "go": Manager("go.mod", "get"),
    "cargo": Manager("Cargo.toml", "add", "remove,rm", "update,upgrade", "set-version"),
    "bundle": Manager("Gemfile", "add", "remove", "update"),
    "composer": Manager("composer.json", "require,req", "remove,rm", "update,upgrade"),
    "dotnet": Manager("*.csproj", "add package,package add", "remove package,package remove", "package update"),
    "nuget": Manager("packages.config", "install", "", "update"),
    **dict.fromkeys(("flutter", "dart"), Manager("pubspec.yaml", "pub add", "pub remove", "pub upgrade")),
}
_FOLDER_OPTIONS = "--prefix -C --cwd --dir --directory --project --working-dir"
_VALUED = f"""{_FOLDER_OPTIONS} --filter -F --features --workspace --registry --tag --cache --omit --include --loglevel
    --group -G --extra --python -p --package --index --index-url --extra-index-url --default-index --find-links -r -c -e
    --requirement --requirements --constraint --editable --target --source --path --git --branch --rev --rename
    --manifest-path --version --framework --name --channel --precise -m --message --preid --bump --reporter
    --only-binary --no-binary --timeout --retries --cache-dir -l -L --mirror --store-dir --platform"""
# Options that take a value for some programs and none for others.
_ALSO_VALUED = {
    "npm": "-w",
    "composer": "-d",
    "uv": "--optional -i -f",
    **dict.fromkeys(("pip", "pip3"), "-i -f -t"),
    **dict.fromkeys(("conda", "mamba", "micromamba"), "-n"),
    **dict.fromkeys(("bundle", "gem", "dotnet"), "-v -s -g -f"),
}
_NO_EFFECT = frozenset({"--dry-run", "--help", "-h", "--global", "--location=global", "--installdeps", "--script"})
_NAME = regex(r"@?[A-Za-z][\w.:/-]*+")
_FILE = (".whl", ".gz", ".tgz", ".zip", ".txt", ".gem", ".csproj", ".fsproj", ".vbproj", "/", "...")


def install_facets(command: Command, places: Places) -> Iterator[Facet]:
    program, words = command.program, list(command.argv[1:])
    if program.startswith("python") and words[:1] == ["-m"] and len(words) > 1:
        program, words = words[1], words[2:]
    elif program == "uv" and words[:1] == ["pip"]:
        program, words = "pip", words[1:]
    manager = _MANAGERS.get(program)
    if not manager or command.remote or not _NO_EFFECT.isdisjoint(words) or (manager is _NODE and "-g" in words):
        return
    options = Options(words, f"{_VALUED} {_ALSO_VALUED.get(program, '')}")
    operands = options.operands[2:] if options.operands[:1] == ["workspace"] else options.operands
    path = _manifest(manager, operands, options, command, places)
    if path is None:
        return
    operands = [word for word in operands if not word.endswith(_FILE)]
    if (target := _after(manager.bump, operands) or options.values("--bump")) and manager.bump:
        yield Facet(FacetKind.VERSION, path, "version", "", target[0], describe_version("version", "", target[0]))
    pinned = options.value("--version -v --precise") or ""
    for name, _ in _packages(_after(manager.remove, operands), manager):
        yield _removal(path, name)
    for name, wanted in _packages(_after(manager.update, operands), manager):
        yield Facet(FacetKind.VERSION, path, name, "", wanted or pinned, describe_version(name, "", wanted or pinned))
    for name, wanted in _packages(_after(manager.add, operands), manager):
        description = f"adds the dependency {name}" if path else f"installs {name}"
        added = Facet(FacetKind.DEPENDENCY, path, name, None, wanted or pinned, description)
        yield _removal(path, name) if wanted == "none" else added


def _removal(path: str, name: str) -> Facet:
    description = f"removes the dependency {name}" if path else f"uninstalls {name}"
    return Facet(FacetKind.DEPENDENCY, path, name, "", None, description)


def _manifest(manager: Manager, operands: list[str], options: Options, command: Command, places: Places) -> str | None:
    """None if it belongs to no project of ours."""
    if not manager.manifest or options.has("--no-save"):
        return ""
    folder = options.value(_FOLDER_OPTIONS) or "."
    named = options.value("--manifest-path") or next((word for word in operands if word.endswith("proj")), "")
    path = places.locate(named or f"{folder}/{manager.manifest}", command.cwd) if command.cwd else None
    return path if path and in_repository(path) and not is_scratch(path) else None


def _after(subcommands: str, operands: list[str]) -> list[str]:
    for subcommand in subcommands.split(",") if subcommands else ():
        words = subcommand.split()
        if operands[: len(words)] == words:
            return operands[len(words) :]
    return []


def _packages(specs: list[str], manager: Manager) -> Iterator[tuple[str, str]]:
    for spec in specs:
        spec = spec.removeprefix("npm:").removeprefix("jsr:")
        separator = ":" if manager.manifest in ("composer.json", "pubspec.yaml") else "@"
        name, _, wanted = spec[1:].partition(separator)
        if _NAME.fullmatch(name := spec[:1] + name) and "://" not in name:
            yield name, wanted
        else:
            yield from ((entry.name, entry.value) for entry in requirement(spec).values())
