"""Manifests that are programs or XML: Go, Ruby, JVM, .NET, Perl, setup.py, Docker and Terraform."""

from replay.facts.facets.config import image, keys
from replay.facts.facets.facet import BASE_IMAGE, Entries, dependency, version
from replay.facts.facets.manifests import requirement
from replay.facts.facets.outlines import UNKNOWN, Setting, lines_of, quoted_in, unquoted
from replay.parsers.patterns import regex

_GO_MODULE = regex(r"(?:require\s++)?+([\w~/-]++\.[\w.~/-]++)\s++(v\d\S*+)$")
_GO_REPLACEMENT = regex(r"(?:replace\s++)?+(\S++)[^=]*+=>\s*+(.*)")
_GEM = regex(r"(?:gem|\w++\.add_\w++)[ (]")
_OWN_VERSION = regex(r"""(?:\w++\.)?+(?:version|versionName|VERSION)\s*+(?::?=>?+\s*+)?+["']([^"']++)""")
_GRADLE_PLUGIN = regex(r"(?:id|kotlin)[ (]")
_GRADLE_ALIAS = regex(r"\w*?(?:mplementation|api|Only|kapt|ksp)[ (]++libs\.([\w.]++)")
_GRADLE_JAVA = regex(r"(?:(?:source|target)Compatibility|jvmToolchain|languageVersion)\D*+([\d._]++)")
_COORDINATES = regex(r"[\w.-]++:([\w.-]++)(?::([^:\s]++))?+(?::\w++)?+$")
_XML_TAG = regex(r"<!--|-->|<(/?+)([\w.:-]++)([^<>]*+)>([^<-]*+(?:-(?!->)[^<-]*+)*+)")
_XML_ATTRIBUTE = regex(r'\b(\w++)="([^"]*+)"')
_PERL_REQUIRES = regex(r"(?:\w+_)?(?:requires|recommends|suggests)[ (]")
_PERL_PAIR = regex(r"""["']?+([A-Z]\w*+(?:::\w++)*+)["']?+\s*+=>\s*+["']?+(v?+\d[\d._]*+)""")
_HCL_BLOCK = regex(r'([\w-]++)((?:\s++"[^"]*+")*+)\s*+=?+\s*+\{$')
_HCL_VALUE = regex(r"([\w-]++)\s*+=\s*+(.*)")
_HCL_INLINE_VERSION = regex(r'\bversion\s*+=\s*+"([^"]*+)')
_DOTNET_TOOLCHAIN = ("TargetFramework", "TargetFrameworks", "LangVersion")


def read_go_mod(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    for line in _code(text):
        words = line.split()
        if words[0] in ("go", "toolchain") and len(words) > 1:
            entries |= version(words[0], words[1])
        elif module := _GO_MODULE.match(line):  # "// indirect" does not match: those are a lockfile's business
            entries |= dependency(module[1], module[2])
        elif replaced := _GO_REPLACEMENT.match(line):
            entries |= dependency(replaced[1], replaced[2])
    return entries


def read_gemfile(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    for line in _code(text):
        strings = quoted_in(line)
        if strings and _GEM.match(line):
            entries |= dependency(strings[0], ", ".join(s for s in strings[1:] if s.lstrip("~<>=! ")[:1].isdigit()))
        elif strings and line.startswith("ruby "):
            entries |= version("ruby", strings[0])
        else:
            entries |= _own_version(line)
    return entries


def read_gradle(text: str, whole: bool) -> Entries:
    """Also build.sbt."""
    entries: Entries = {}
    for line in _code(text):
        strings = quoted_in(line)
        if strings and _GRADLE_PLUGIN.match(line):
            entries |= dependency(strings[0], "".join(strings[1:2]), "plugin")
        elif len(strings) > 2 and (" %" in line or "group" in line):
            entries |= dependency(strings[1], strings[2])
        elif strings and "." in strings[0] and (found := _COORDINATES.match(strings[0])):
            entries |= dependency(found[1], found[2] or "")
        elif alias := _GRADLE_ALIAS.match(line):
            entries |= dependency(alias[1])
        elif java := _GRADLE_JAVA.match(line):
            entries |= version("java", java[1])
        else:
            entries |= _own_version(line)
    return entries


def read_pom(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    stack: list[str] = []
    artifact = ""
    for closing, tag, attributes, value in _xml_tags(text):
        parent = stack[-1] if stack else ""
        if closing:
            del stack[-1:]
            artifact = "" if tag in ("dependency", "plugin", "parent") else artifact
        elif not attributes.endswith("/"):
            stack.append(tag)
            if tag == "artifactId" and parent not in ("project", "exclusion"):
                artifact = value
                entries = dependency(artifact, noun="plugin" if parent == "plugin" else "dependency") | entries
            elif tag == "version":
                own = "version" if whole or parent == "project" else "an artifact"
                entries |= dependency(artifact, value) if artifact else version(own, value)
            elif tag.endswith(".version") or tag.startswith("maven.compiler."):
                entries |= version(tag.removesuffix(".version"), value)
    return entries


def read_dotnet_project(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    package = ""
    for closing, tag, attributes, value in _xml_tags(text):
        if tag in ("PackageReference", "PackageVersion", "package") and not value:
            named = {key.lower(): found for key, found in _XML_ATTRIBUTE.findall(attributes)}
            package = named.get("include") or named.get("update") or named.get("id", "")
            entries |= dependency(package, named.get("version", "")) if package else {}
            package = "" if attributes.endswith("/") else package
        elif closing or not value:
            continue
        elif tag in ("Version", "VersionPrefix", "PackageVersion"):
            entries |= dependency(package, value) if package else version("version", value)
        else:
            entries |= version(tag, value) if tag in _DOTNET_TOOLCHAIN else keys([Setting((tag,), value)])
    return entries


def read_perl(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    for line in _code(text):
        if _PERL_REQUIRES.match(line) and (strings := quoted_in(line)):
            wanted = "".join(strings[1:2]) or line.replace("=>", ",").partition(",")[2].strip(" ;)")
            entries |= version("perl", wanted) if strings[0] == "perl" else dependency(strings[0], wanted)
        elif pair := _PERL_PAIR.match(line):
            own = {"VERSION": "version", "MIN_PERL_VERSION": "perl"}.get(pair[1])
            entries |= version(own, pair[2]) if own else dependency(pair[1], pair[2])
    return entries


def read_setup_py(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    in_list = False
    for line in _code(text):
        if line.startswith("python_requires"):
            entries |= version("python", "".join(quoted_in(line)[:1]))
            continue
        in_list = in_list or "_require" in line
        entries |= _own_version(line)
        for string in quoted_in(line.rpartition('":')[2].rpartition("':")[2]):
            entries |= {key: entry for key, entry in requirement(string).items() if in_list or entry.value}
        in_list = in_list and not line.rstrip(",)").endswith(("]", "}"))
    return entries


def read_dockerfile(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    stages = {"scratch"}
    for line in _code(text):
        instruction, *words = (word for word in line.split() if not word.startswith("--") or line.startswith("--"))
        if instruction == "FROM" and words:
            entries |= {} if words[0] in stages else image(words[0], BASE_IMAGE)
            stages.update(words[2:3])
        elif instruction in ("ENV", "ARG") and words:
            name, _, value = " ".join(words).replace("=", " ", 1).partition(" ")
            tool = name.removesuffix("_VERSION")
            entries |= version(tool.lower(), value) if tool != name else keys([Setting((name,), value)])
        elif instruction in ("USER", "EXPOSE"):
            entries |= keys([Setting((instruction,), " ".join(words))])
    return entries


def read_terraform(text: str, whole: bool) -> Entries:
    entries: Entries = {}
    blocks: list[str] = [] if whole else [UNKNOWN]
    rest = []
    for line in _code(text):
        if block := _HCL_BLOCK.match(line):
            blocks = [*blocks[:16], ".".join(quoted_in(block[2])) or block[1]]
            rest += [Setting((block[1], blocks[-1]), "")] if block[1] == "resource" else []
            blocks = blocks[-1:] if block[2] and blocks[0] == UNKNOWN else blocks
        elif line.startswith("}"):
            blocks = blocks[:-1] or ([] if whole else [UNKNOWN])
        elif assigned := _HCL_VALUE.match(line):
            found = _terraform_entry(blocks, assigned[1], unquoted(assigned[2]))
            entries = entries | found if assigned[1] != "source" else found | entries
            rest += [] if found else [Setting((*blocks, assigned[1]), unquoted(assigned[2]))]
    resources = keys((s for s in rest if s.path[0] == "resource"), noun="resource")
    return entries | keys(rest) | resources


def _terraform_entry(blocks: list[str], key: str, value: str) -> Entries:
    if key == "required_version":
        return version("terraform", value)
    if blocks[-1:] == ["required_providers"]:
        pinned = _HCL_INLINE_VERSION.search(value)
        return dependency(key, pinned[1] if pinned else value)
    # A resource's block is named "type.name", and its `source` or `version` is no dependency.
    if key in ("source", "version") and blocks and "." not in blocks[0] and not value.startswith("."):
        name = "a provider or module" if blocks[-1] == UNKNOWN else blocks[-1]
        return dependency(name, value if key == "version" else "")
    return {}


def _own_version(line: str) -> Entries:
    found = _OWN_VERSION.match(line)
    return version("version", found[1]) if found else {}


def _code(text: str) -> list[str]:
    return [content for line in lines_of(text) if (content := line.lstrip()) and not content.startswith(("#", "//"))]


def _xml_tags(text: str) -> list[tuple[str, str, str, str]]:
    """Whether each tag closes, its name, its attributes and the text after it."""
    tags = []
    commented = False
    for match in _XML_TAG.finditer(text):
        if not match[2]:
            commented = match[0] == "<!--"
        elif not commented:
            tags.append((match[1], match[2], match[3], match[4].strip()))
    return tags
