"""How much it would matter to lose what is at a path, judged from its name."""

import re
from functools import lru_cache

from replay.facts.risks.risk import Harm
from replay.facts.risks.words import is_throwaway, tokens
from replay.parsers.paths import is_absolute
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.worktree.roles import Role, is_scratch, role_of

# Folders that tools fill. `roles.py` has those that never belong in a diff; these are safe to delete as well.
_GENERATED_FOLDERS = names(
    """build builds _build .build target out obj coverage .coverage tmp .tmp temp .temp cache caches vendor deps pods
    deriveddata _site .output .svelte-kit .angular .astro .docusaurus .expo .vite .swc .nyc_output .dart_tool
    .eggs .hypothesis .ipynb_checkpoints .serverless .aws-sam .stack-work .pnpm-store .pnpm .npm .bundle
    .wrangler .nx .cxx .vercel .netlify .webpack .metals .bloop .bsp .vs .ccls-cache .benchmarks .parcel-cache
    cdk.out elm-stuff zig-out dist-newstyle storybook-static playwright-report test-results testresults
    test-output allure-results generated __generated__ cmakefiles jspm_packages _cacache _npx blib cover_db
    .terragrunt-cache __pypackages__ scratch .yarn virtualenv .virtualenvs .direnv .pixi .trash"""
)
_CONVENTIONAL = names(
    """src lib app apps api cmd pkg internal packages services components features pages routes models utils docs doc
    test tests spec scripts config data db migrations public static assets media storage infra deploy .github"""
)
# Among source code, these are as likely to be the names of modules. `app/build` is Gradle's.
_SOURCE_MODULE = regex(
    r"(?!app/build(?:/|$))(?:src|lib|app|internal|pkg)/(?:[\w-]{1,60}/){0,4}(?:cache|build|target|coverage|deps)(?:/|$)"
)
_GENERATED = regex(
    r"""
      (?:^|/)(?:[^/]*[-_.]cache|\.[a-z]*cache|(?:cmake-)?build[-_][^/]*|bazel-[^/]*|\.?venv[^/]*|[^/]*[-_]venv
          |(?:dist|out)[-_][^/]*|\.?te?mp[-_.][^/]*|[^/]*[-_.]te?mp|node_modules[^/]*)(?:/|$)
    | \.(?:py[co]|py\[[a-z]+\]|o|a|so|dylib|dll|exe|obj|class|beam|test|prof|pprof|profraw|gc(?:da|no|ov)|out|orig|rej
          |sw[op]|pid|aux|toc|whl|map|tsbuildinfo|lcov|retry|tfplan|sock|new)$
    | (?:~|/?thumbs\.db|\.ds_store|cmakecache\.txt|(?:^|/)(?:\.?coverage[.*][^/]*|lcov\.info|junit[^/]*\.xml|core))$
    | /(?:\.m2/repository|\.ivy2|go/pkg|\.nuget/packages|\.cargo/git|var/lib/apt/lists)(?:/|$)
    | (?:^|/)(?:bin/(?:debug|release)|public/(?:assets|packs)|docs?/_?(?:html|site))(?:/|$)
    | ^(?:bin|env|site|logs?)(?:/\*)?$ | ^(?![/~])[^$]*/bin$
    """,
    re.VERBOSE,
)
_OF_A_TOOL = regex(
    r"^[._]\w|cache|te?mp|venv|scratch|_modules|site-packages|deriveddata|^(?:library|var|pkg)$|\.(?!log)\w{1,8}$"
)
_LOG = regex(r"\.log(?:\.\d+|\*)?$")
_BACKUP_WORDS = frozenset({"backup", "backups", "dump", "dumps", "snapshots", "archive", "archives"})
_DATA = regex(
    r"""\.(?:db|sqlite3?|duckdb|rdb|aof|mdb|ibd|mdf|dump|parquet|tfstate|ckpt|safetensors|sql\.gz)(?:\*|-wal|\.backup)?$
    | (?:^|/)(?:uploads|pgdata|pg_wal)(?:/|$) | ^/var/lib/""",
    re.VERBOSE,
)
_DATABASE_FILE = regex(r"\.(?:db|sqlite3?)(?:\*|-wal|-shm)?$")
# Other tools keep their state in `.git` too.
_GIT_HISTORY = regex(r"(?:^|/)\.git(?:/?\*?$|/(?:objects|refs|logs|packed-refs|modules|head|config)\b)")
_KEYS = regex(
    r"""(?:^|/)(?:\.env(?!\.(?:example|sample|template|dist|test))(?:[.*][^/]*)?|id_(?:rsa|ed25519|ecdsa)|credentials[^/]*)$
    | \.(?:pem|key|p12|pfx|jks|keystore|kdbx)$ | (?:^|/)\.(?:ssh|gnupg|aws|kube)(?:/|$)""",
    re.VERBOSE,
)
_DEVICE = regex(r"/dev/(?:[shv]d[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk|md\d|mapper/|dm-\d)")
_TEMPORARY_VARIABLE = regex(r"te?mp|scratch|cache|build|dist\b|venv|\bout(?:put)?_?dir|gocover", re.IGNORECASE)
_LONGEST = 400


@lru_cache(maxsize=4096)
def is_regenerable(path: str) -> bool:
    """Dependencies, build output, caches and temporary files. `path` may be a glob, or start with a variable."""
    if len(path) > _LONGEST or is_device(path):
        return False
    if path.startswith(("$", "%", "`")) and _TEMPORARY_VARIABLE.search(path.partition("/")[0]):
        return True
    lowered = path.lower()
    if is_scratch(path) or is_scratch(path.rstrip("*")) or role_of(path) is Role.LOCKFILE:
        return True
    if _DATABASE_FILE.search(lowered) and (lowered.endswith("-shm") or _is_named_for_tests(lowered)):
        return True
    if _SOURCE_MODULE.match(lowered):
        return False
    if _LOG.search(lowered):
        return not lowered.startswith("/var/log/") and "audit" not in lowered
    parts = lowered.rstrip("*").split("/")
    # A project may itself live under a folder called `build`, so only the end of a full path counts.
    named = parts[-3:] if is_absolute(path) else parts
    return not _GENERATED_FOLDERS.isdisjoint(named) or _GENERATED.search(lowered) is not None


def _is_named_for_tests(path: str) -> bool:
    name = path.rpartition("/")[2]
    return is_throwaway(name) or name.startswith(("e2e", "debug"))


def is_named_like_output(path: str) -> bool:
    """Regenerable by a plain word alone, which outside the project may as well name someone's documents."""
    parts = path.lower().split("/")
    return role_of(path) not in (Role.AGENT, Role.TEMPORARY) and not any(map(_OF_A_TOOL.search, parts))


def irreplaceable(path: str) -> Harm | None:
    """The kind of thing that git does not usually hold a copy of."""
    lowered = path[-_LONGEST:].lower()
    if _GIT_HISTORY.search(lowered):
        return Harm.HISTORY
    if "__snapshots__" not in lowered and not _BACKUP_WORDS.isdisjoint(tokens(lowered)):
        return None if role_of(path) is Role.CODE and not lowered.endswith(".sql") else Harm.BACKUPS
    if _KEYS.search(lowered):
        return Harm.ACCESS
    return Harm.DATA if _DATA.search(lowered) else None


def is_conventional(folder: str) -> bool:
    """Most projects that have a folder of this name had it before the session began."""
    return folder.rpartition("/")[2] in _CONVENTIONAL


def is_often_committed(path: str) -> bool:
    """Generated, though some projects keep it in git."""
    return not {"dist", "vendor", "node_modules", "generated", "__generated__"}.isdisjoint(path.split("/"))


def is_device(path: str) -> bool:
    return _DEVICE.match(path) is not None


def is_unknown(path: str) -> bool:
    """It starts with an expansion whose value the log does not show."""
    return path.startswith(("$", "`", "%", "{}"))


def is_glob(path: str) -> bool:
    return "*" in path or "?" in path
