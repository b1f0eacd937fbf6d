"""Which reader suits a file, judged from its path."""

import re
from collections.abc import Callable
from functools import cache, lru_cache, partial

from replay.facts.facets import build_files, ci, config, manifests
from replay.facts.facets.facet import Entries, version
from replay.parsers.patterns import regex
from replay.worktree.roles import Role, is_scratch, role_of

# Takes text, and whether that is the whole file.
Reader = Callable[[str, bool], Entries]

_DATA = regex(
    r"""(?:^|/)(?:data|datasets?|\w*fixtures?\w*|seeds?|samples?|snapshots?|cassettes|mocks?|golden|testdata|test_data
        |locales?|_locales|i18n|l10n|lang|translations?|messages|assets|content|results|vendor|third_party|generated
        |docs?)/
    | (?:^|/|[._-])(?:data|fixtures?|snapshot|sample|messages(?:_\w+)?|strings|results?|report|schema|meta
        |scores?|baselines?|metrics|log|state|history|roadmap)\.\w+$
    | (?:^|/)(?:[a-z]{2}(?:[-_][A-Z]{2})?\.(?:json|yml)|openapi[^/]*|swagger[^/]*)$""",
    re.VERBOSE,
)
# JSON is as often data as settings, so below the top folder its path has to say which.
_SETTINGS = regex(r"^[^/]+$|(?:^|/)\.|conf|cfg|setting|rc\.|manifest|polic|flag|option|env|launch|deploy|infra")


def _pinned(tool: str, text: str, whole: bool) -> Entries:
    return version(tool, text.strip()[:80]) if text.strip() else {}


_BY_NAME: dict[str, Reader] = {
    r"(?:package|composer|deno)\.jsonc?": manifests.read_package_json,
    r"(?:pyproject|Cargo|rust-toolchain|pixi)\.toml|Pipfile|setup\.cfg": manifests.read_toml_manifest,
    r"(?:[\w-]*[-_])?(?:requirements|constraints)[\w.-]*\.(?:txt|in)": manifests.read_requirements,
    r"(?:environment|pubspec)\.ya?ml": manifests.read_yaml_manifest,
    r".*\.versions\.toml": manifests.read_version_catalogue,
    r"setup\.py": build_files.read_setup_py,
    r"go\.mod": build_files.read_go_mod,
    r"Gemfile|gems\.rb|.*\.gemspec": build_files.read_gemfile,
    r"build\.(?:gradle(?:\.kts)?|sbt)": build_files.read_gradle,
    r"pom\.xml": build_files.read_pom,
    r".*\.(?:cs|fs|vb)proj|Directory\.\w+\.props|packages\.config": build_files.read_dotnet_project,
    r"cpanfile|(?:Makefile|Build)\.PL": build_files.read_perl,
    r"(?:Docker|Container)file(?!.*ignore$)(?:\..*)?|.*\.[Dd]ockerfile": build_files.read_dockerfile,
    r".*\.(?:tf|tfvars|hcl)": build_files.read_terraform,
    r"Jenkinsfile": ci.read_jenkinsfile,
    r"\.tool-versions": config.read_tool_versions,
    r"\.nvmrc|\.node-version": partial(_pinned, "node"),
    **{rf"\.{tool}-version": partial(_pinned, tool) for tool in ("python", "ruby", "java", "go", "terraform")},
    r"VERSION": partial(_pinned, "version"),
}
_BY_SYNTAX: dict[str, Reader] = {
    r"(?:docker-)?compose[\w.-]*\.ya?ml|(?:deployment|statefulset|daemonset|cronjob)\.ya?ml": config.read_deployment,
    r".*\.ya?ml": config.read_yaml,
    r".*\.(?:jsonc?|json5)|\.(?:eslint|babel|prettier|swc)rc": config.read_json,
    r"\.env(?:\..*)?|.*\.(?:env|properties)|\.npmrc": config.read_variables,
    r".*\.(?:toml|ini|cfg|conf)|\.(?:flake8|pylintrc|coveragerc|editorconfig)": config.read_toml,
    r".*\.config": config.read_xml,
}
_MAX_PATH = 1024


@lru_cache(maxsize=4096)
def reader_for(path: str) -> Reader | None:
    role = role_of(path)
    folder, _, name = path.rpartition("/")
    if len(path) > _MAX_PATH or role in (Role.LOCKFILE, Role.DOCS) or is_scratch(path):
        return None
    if role is Role.CI and name.endswith((".yml", ".yaml")):
        return ci.read_pipeline
    reader: Reader | None
    reader = manifests.read_requirements if folder.endswith("requirements") and role is Role.MANIFEST else None
    if reader := reader or _lookup(_BY_NAME, name):
        return None if role is Role.TEST or re.search(r"fixture|testdata|vendor/", folder) else reader
    if role is Role.TEST or _DATA.search(path):
        return None
    reader = _lookup(_BY_SYNTAX, name)
    return None if reader is config.read_json and not _SETTINGS.search(path.lower()) else reader


def _lookup(table: dict[str, Reader], name: str) -> Reader | None:
    found = _any_of(tuple(table)).fullmatch(name)
    return list(table.values())[found.lastindex - 1] if found and found.lastindex else None


@cache
def _any_of(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in patterns))
