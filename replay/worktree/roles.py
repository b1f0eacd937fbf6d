"""What a file is for, judged from its path alone."""

import re
from enum import StrEnum
from functools import lru_cache

from replay.parsers.paths import is_absolute
from replay.parsers.patterns import regex


class Role(StrEnum):
    # The agent's own plans, memory, task output and skills.
    AGENT = "agent"
    TEMPORARY = "temporary"
    # Dependencies, build output and caches.
    REGENERABLE = "regenerable"
    LOCKFILE = "lockfile"
    MANIFEST = "manifest"
    CI = "ci"
    TEST = "test"
    DOCS = "docs"
    CONFIG = "config"
    CODE = "code"
    OTHER = "other"


_PATTERNS = {
    Role.AGENT: r"""
        (?:^|/)\.(?:claude|codex|cursor|gemini|qwen|copilot|cline|openhands|pi|opencode|agents)/
            (?:plans|projects|todos|tasks|memory|memories|sessions|session-state|tmp|plugins|shell-snapshots)/
        | ^(?:/|~|[A-Z]:).*/\.(?:claude|codex|agents)/skills/
        | ^(?:/private)?/tmp/claude[^/]*/""",
    Role.TEMPORARY: r"""
        ^(?:/private)?/(?:tmp|var/tmp|var/folders|dev/shm)(?:/|$) | ^[A-Z]:/(?:.*/)?Temp/ | ^/dev/ """,
    Role.REGENERABLE: r"""
        (?:^|/)(?:node_modules|bower_components|site-packages|__pycache__|\.?venv|\.tox|\.nox|dist|\.next|\.nuxt
            |\.turbo|\.gradle|\.terraform|\.cache|\.\w+_cache|htmlcov|[^/]+\.egg-info|pkg/mod|\.cargo/registry)(?:/|$)
        | ^(?:build|target|out|coverage|obj)(?:/|$)
        | (?:\.py[co]|\.o|\.class|\.tsbuildinfo|(?:^|/)(?:\.DS_Store|\.coverage|cover(?:age)?\.out))$""",
    Role.LOCKFILE: r"""
        (?:\.lockb?|\.lockfile|[.-]lock\.(?:json|ya?ml|hcl)|(?:^|/)(?:go\.(?:work\.)?sum|npm-shrinkwrap\.json
            |cpanfile\.snapshot|Package\.resolved))$""",
    Role.MANIFEST: r"""
        (?:(?:^|/)(?:package\.json|deno\.jsonc?|pyproject\.toml|setup\.(?:py|cfg)|Pipfile|environment\.ya?ml|go\.mod
            |(?:requirements|constraints)[\w.-]*\.(?:txt|in)|requirements/[^/]+\.(?:txt|in)|Cargo\.toml|Gemfile|pom\.xml
            |build\.(?:gradle(?:\.kts)?|sbt)|libs\.versions\.toml|packages\.config|Directory\.Packages\.props
            |composer\.json|cpanfile|Makefile\.PL|Build\.PL|mix\.exs|pubspec\.yaml|Package\.swift)
        |\.(?:gemspec|[cf]sproj|vbproj))$""",
    Role.CI: r"""
        (?:^|/)(?:\.github/(?:workflows|actions)/|\.circleci/|\.buildkite/|\.ci/|\.woodpecker)
        | (?:^|/)(?:\.gitlab-ci|\.travis|\.drone|azure-pipelines|bitbucket-pipelines|cloudbuild)\.ya?ml$
        | (?:^|/)Jenkinsfile$""",
    Role.TEST: r"""
        (?:^|/)(?:tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|test_data|testutils?|e2e|\w+_tests?)/
        | ^t/ | (?:^|/)(?:test_[^/]+|conftest\.py)$ | (?:[._-](?:test|spec)s?|[a-z](?:Tests?|Spec))\.\w+$""",
    Role.DOCS: r"""
        \.(?:mdx?|rst|adoc)$ | (?:^|/)(?:README|CHANGELOG|LICEN[CS]E|NOTICE|CONTRIBUTING|AUTHORS)(?:\.txt)?$
        | ^docs?/.*\.txt$""",
    Role.CONFIG: r"""
        \.(?:jsonc?|json5|ya?ml|toml|ini|cfg|conf|config|properties|env|tf|tfvars|hcl|plist)$
        | (?:^|/)(?:\.env[^/]*|\.[\w-]+(?:rc|ignore|config|attributes)
            |Dockerfile[^/]*|Makefile|Procfile|[Jj]ustfile)$""",
    Role.CODE: r"""
        \.(?:py|pyi|[cm]?[jt]sx?|go|rs|rb|java|kts?|scala|cs|fs|vb|php|p[lm]|c|cc|cpp|h|hpp|m|mm|swift|dart|exs?|erl
            |hs|ml|clj|lua|r|jl|zig|sh|bash|zsh|ps1|sql|vue|svelte|astro|html|s?css|proto|graphql|prisma|ipynb)$""",
}
_MATCHERS = [(role, regex(pattern, re.VERBOSE)) for role, pattern in _PATTERNS.items()]
_SCRATCH = frozenset({Role.AGENT, Role.TEMPORARY, Role.REGENERABLE})
# No real path is longer, and the patterns need not be quick on ones that are.
_MAX_PATH = 1024


@lru_cache(maxsize=8192)
def role_of(path: str) -> Role:
    """`path` is relative to the repository, or absolute."""
    if len(path) > _MAX_PATH:
        return Role.OTHER
    return next((role for role, pattern in _MATCHERS if pattern.search(path)), Role.OTHER)


def is_scratch(path: str) -> bool:
    """Nobody would expect it in a diff, or miss it if it went."""
    return role_of(path) in _SCRATCH


def is_source(path: str) -> bool:
    """Whether it is the project's code, or one of its tests."""
    return in_repository(path) and role_of(path) in (Role.CODE, Role.TEST)


@lru_cache(maxsize=8192)
def in_repository(path: str) -> bool:
    return not is_absolute(path) and not path.startswith("../") and path != ".."
