"""Config keys, and the images and toolchain versions that config files name."""

from collections.abc import Iterable

from replay.facts.facets.facet import IMAGE, Entries, Entry, FacetKind, dependency, version
from replay.facts.facets.outlines import ITEM, UNKNOWN, Setting, json_settings, lines_of, toml_settings, yaml_settings
from replay.parsers.patterns import regex

_XML_SETTING = regex(r'<add\s++(?:key|name)="([^"<]++)"([^<>]*+)>')
_MAX_VALUE = 4000


def keys(settings: Iterable[Setting], kind: FacetKind = FacetKind.CONFIG_KEY, noun: str = "key") -> Entries:
    """A list counts as one key, whose value has a line for each element."""
    entries: Entries = {}
    for setting in settings:
        path = tuple(part for part in setting.path if not part.startswith(ITEM))
        if not path or path[-1] == UNKNOWN:
            continue
        earlier = f"{entries[path].value[-_MAX_VALUE:]}\n" if path in entries else ""
        entries[path] = Entry(kind, noun, path[-1], earlier + setting.value)
    return entries


def image(reference: str, noun: str = IMAGE) -> Entries:
    name, _, digest = reference.partition("@")
    repository, colon, tag = name.rpartition(":")
    if not colon or "/" in tag:
        repository, tag = name, ""
    return dependency(repository, tag or digest[:19], noun) if "$" not in repository and "{" not in repository else {}


def read_json(text: str, whole: bool) -> Entries:
    return keys(json_settings(text, whole))


def read_toml(text: str, whole: bool) -> Entries:
    return keys(toml_settings(text, whole))


def read_yaml(text: str, whole: bool) -> Entries:
    return keys(yaml_settings(text, whole))


def read_variables(text: str, whole: bool) -> Entries:
    """A file with no sections, where a fragment needs no context."""
    return keys(setting for setting in toml_settings(text, whole=True) if not setting.listed)


def read_xml(text: str, whole: bool) -> Entries:
    return keys(Setting((name,), rest.strip(" /")) for name, rest in _XML_SETTING.findall(text))


def read_deployment(text: str, whole: bool) -> Entries:
    """Compose and Kubernetes."""
    entries: Entries = {}
    rest = []
    for setting in yaml_settings(text, whole):
        name, equals, value = setting.value.partition("=")
        if setting.path[-1:] == ("image",):
            entries |= image(setting.value)
        elif setting.listed and equals and name.isidentifier():
            rest.append(Setting((*setting.path, name), value))
        else:
            rest.append(setting)
    return entries | keys(rest)


def read_tool_versions(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    for line in lines_of(text):
        if len(words := line.split()) > 1 and not line.startswith("#"):
            entries |= version(words[0], words[1])
    return entries
