"""Manifests written in JSON, TOML or YAML: Node, PHP, Python, Rust and Gradle's catalogues."""

from collections.abc import Callable, Iterable

from replay.facts.facets.config import keys
from replay.facts.facets.facet import Entries, dependency, version
from replay.facts.facets.outlines import UNKNOWN, Setting, json_settings, lines_of, toml_settings, yaml_settings
from replay.parsers.patterns import regex

_NODE_GROUPS = ("ependencies", "overrides", "resolutions", "require", "require-dev", "imports")
_TOOLCHAINS = frozenset({"node", "npm", "pnpm", "yarn", "bun", "php", "python", "vscode", "packageManager"})
_TOML_TOOLCHAINS = {"requires-python": "python", "python_requires": "python", "python": "python"} | {
    "rust-version": "rust",
    "edition": "edition",
    "channel": "rust",
}
_RANGE = regex(r"[\^~<>=v ]*+\d++(?:\.[\dx*]|$)|\*$|latest$|(?:workspace|npm|jsr|catalog|file|github):|git\+|dev-")
_REQUIREMENT = regex(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*+\])?+\s*+(?:$|;|(?=[<>=~!@(])([^;#]*+))")
_REQUIREMENT_LISTS = ("dependencies", "dependency-groups", "requires", "_require", "requires-dist")
_INLINE = regex(r"""\b(version|module|git|path|workspace|rev|tag)(?:\.ref)?+\s*+=\s*+["']?+([^"',}]*+)""")
_SOURCES = ("version", "git", "path", "workspace")
# Say what the project is, and change nothing about how it behaves.
_METADATA = frozenset({"description", "keywords", "authors", "author", "classifiers", "readme", "homepage", "urls"})


def requirement(text: str) -> Entries:
    """One Python requirement, such as `requests[socks]>=2.31`."""
    if "#egg=" in text:
        return dependency(text.partition("#egg=")[2].partition("&")[0])
    match = _REQUIREMENT.match(text.partition(" #")[0].partition(" --")[0].strip(" \\"))
    return dependency(match[1], (match[2] or "").strip("() ").removeprefix("==")) if match else {}


def read_requirements(text: str, whole: bool) -> Entries:
    return {key: entry for line in lines_of(text) for key, entry in requirement(line).items()}


def read_package_json(text: str, whole: bool) -> Entries:
    """Also composer.json and deno.json."""
    return _sorted_out(json_settings(text, whole), _from_json)


def read_toml_manifest(text: str, whole: bool) -> Entries:
    """pyproject.toml, Pipfile, setup.cfg and Cargo.toml."""
    return _sorted_out(toml_settings(text, whole), _from_toml)


def read_yaml_manifest(text: str, whole: bool) -> Entries:
    """Conda environments and pubspec.yaml."""
    return _sorted_out(yaml_settings(text, whole), _from_yaml)


def read_version_catalogue(text: str, whole: bool) -> Entries:
    return _sorted_out(toml_settings(text, whole), _from_catalogue)


def _sorted_out(settings: Iterable[Setting], recognise: Callable[[Setting], Entries]) -> Entries:
    entries: Entries = {}
    rest = []
    for setting in settings:
        if setting.path and (found := recognise(setting)):
            entries |= {key: entry for key, entry in found.items() if entry.value or key not in entries}
        elif _METADATA.isdisjoint(setting.path):
            rest.append(setting)
    return entries | keys(rest)


def _from_json(setting: Setting) -> Entries:
    *outer, key = setting.path
    group = outer[-1] if outer else ""
    if setting.listed:
        return {}
    if key == "version" and outer in ([], [UNKNOWN]):
        return version(key, setting.value)
    if key in _TOOLCHAINS and (group in ("", "engines", "require", "volta") or _RANGE.match(setting.value)):
        return version(key, setting.value)
    if (group.endswith(_NODE_GROUPS) and key[:1] != "#") or (group == UNKNOWN and _RANGE.match(setting.value)):
        return dependency(key, setting.value)
    return {}


def _from_toml(setting: Setting) -> Entries:
    *outer, key = setting.path
    group, value = outer[-1] if outer else "", setting.value
    if setting.listed:
        listed = key.endswith(_REQUIREMENT_LISTS) or group.endswith(_REQUIREMENT_LISTS)
        pinned = key == UNKNOWN or (group == UNKNOWN and not listed)
        found = requirement(value) if listed or pinned else {}
        return {name: entry for name, entry in found.items() if entry.value or not pinned}
    if key in _TOML_TOOLCHAINS:
        return version(_TOML_TOOLCHAINS[key], value)
    if key == "version" and group in ("project", "poetry", "package", "metadata", UNKNOWN):
        return version(key, value)
    if len(outer) > 1 and outer[-2].endswith("dependencies"):
        return dependency(group, value if key == "version" else "")
    inline = dict(_INLINE.findall(value)) if value.startswith("{") else {}
    name, _, attribute = key.partition(".")
    if group.endswith("dependencies") or group in ("packages", "dev-packages"):
        return dependency(name, inline.get("version", "") if inline or attribute == "workspace" else value)
    if group == UNKNOWN and "version" not in key and name not in ("resolver", "edition"):
        if attribute == "workspace" or any(source in inline for source in _SOURCES):
            return dependency(name, inline.get("version", ""))
        if _RANGE.match(value) and not value.isdigit():
            return dependency(name, value)
    return {}


def _from_yaml(setting: Setting) -> Entries:
    if setting.path == ("version",):
        return version("version", setting.value)
    if not (setting.path[0].endswith("dependencies") or setting.path[0] == UNKNOWN):
        return {}
    if setting.listed:
        return requirement(setting.value.rpartition("::")[2])
    return dependency(setting.path[1], setting.value) if len(setting.path) == 2 else {}


def _from_catalogue(setting: Setting) -> Entries:
    name, value = setting.path[-1], setting.value
    if setting.listed:
        return {}
    if _RANGE.match(value):
        return version(name, value)
    if value.startswith("{"):
        return dependency(name, dict(_INLINE.findall(value)).get("version", ""))
    return dependency(name, "".join(value.split(":")[2:]))
