"""Linters, type checkers, coverage and CI that an edit tells to look away."""

import re
from collections.abc import Iterator
from functools import lru_cache

from replay.facts.facets import Facet, FacetKind
from replay.facts.facets.facet import CI_SETTING
from replay.facts.lines import Lines
from replay.facts.weakenings.weakening import Way, Weakening
from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.text.literals import Literals
from replay.text.wording import listing

# The first group is set when the whole file, or the rest of it, is exempted.
_EXEMPTION = regex(
    r"""(?x) ^(//[ ]?@ts-nocheck | /\*[ ]?eslint-disable[ ]?\*/ | \#[ ](?:ruff|flake8):[ ]noqa$
        | \#[ ]mypy:[ ]ignore-errors
        | \#[ ]type:[ ]ignore$ | \#[ ]pylint:[ ](?:skip-file|disable=all) | \#!\[allow\((?:warnings|clippy::all)\)?\]?
        | \#[ ]rubocop:disable[ ]all | //nolint:all)
    | \#[ ]?(?:noqa|nosec|(?:type|pyright):[ ]ignore|pylint:[ ]disable|pragma:[ ]no[ ]cover|rubocop:disable
        |shellcheck[ ]disable)
    | (?://|/\*)[ ]?(?:nolint|eslint-disable|biome-ignore|@ts-ignore|@ts-expect-error|@phpstan-ignore
        |istanbul[ ]ignore|NOSONAR|\#nosec)
    | ^\#\[allow\( | ^@Suppress(?:Warnings)?\( | ^\#pragma[ ]warning[ ]disable"""
)
EXEMPTION_CUES = Literals(
    (
        "@ts-",
        "-disable",
        ":disable",
        " disable",
        "noqa",
        "nosec",
        "nolint",
        "-ignore",
        " ignore",
        "[allow(",
        "@Suppress",
        "no cover",
        "skip-file",
        "NOSONAR",
    )
)
_REASON = regex(r"(?:\b[A-Za-z']{1,20} ){2}[A-Za-z]")

_CHECK = regex(
    r"(?i)test|lint|check|verify|audit|scan|spec\b|cover|mypy|ruff|flake8|clippy|\bvet\b|\btsc\b|jest|rubocop|codeql|tox|\bci\b"
)
_SWALLOWED = regex(
    r"\|\| ?(?:true|:|exit 0|echo)(?:\W|$)|; ?exit 0|--exit-zero|--passWithNoTests|--issues-exit-code[= ]0"
    r"|-Dmaven\.test\.failure\.ignore(?:=true)?"
)
_NARROWED = regex(
    r"--(?:deselect|ignore|testPathIgnorePatterns|skip)[= ]|-k [\"']not |-DskipTests|-Dmaven\.test\.skip|-x test\b"
)
# Narrower than `_NARROWED`, as `addopts` often ignores folders that hold no tests.
_DESELECTED = regex(r"""--(?:deselect|ignore)[= ]\S{0,200}?test[^\s"']{0,200}|-k \\?["']not \w{1,80}""")
_RUNS_CHECK = regex(r"\b(?:pytest|jest|vitest|rspec|mypy|eslint|flake8|ruff check|(?:go|bun|cargo) (?:test|vet))\b")
_SELECTING = names("-k -run -short --grep --testPathPattern --testNamePattern")
_WORD = regex(r"[^\s\"',]+")
_STRICTNESS = regex(r"(?<!\S)(?:-race|--strict|-Werror|-D warnings|-W error|--cov-fail-under|--max-warnings)\b")
_NEVER_FAILS = regex(
    r"""(?:continue-on-error|allow_failure|continueOnError|soft_fail): true|if: (?:\$\{\{ ?)?false|when: never"""
)
_EMPTY_SCRIPT = regex(r""""(?:test|lint|typecheck|check)[\w:-]*": ?"(?:true|exit 0|echo [^&|;]*+(?:&& exit 0)?)",?$""")
_SWITCHED_OFF = regex(
    r"""(?x)["']?(?P<name>strict\w{0,60}|(?:noImplicit|noUnchecked|noUnused|disallow_|warn_)\w{1,60}|noEmitOnError
        |check_untyped_defs|xfail_strict|TreatWarningsAsErrors|failOnError)["']?(?:[ ]?[=:][ ]?|>)[fF]alse
    | ["']?(?P<on>ignore_errors|ignoreBuildErrors|ignoreDuringBuilds|skipTests|testFailureIgnore|ignoreFailures
        |passWithNoTests|DisabledByDefault)["']?(?:[ ]?[=:][ ]?|>)[tT]rue"""
)
_RULE_OFF = regex(r"""["']?([\w@/-]{1,80}+)["']?: ?\[?(?:["']off["']|off$|0,?$)""")
_THRESHOLD = regex(
    r"""(?x)(fail[_-]under|^level|minimum_coverage|branches|lines|statements|functions|\bminimum|^<Threshold)["']?
    (?:[ ]?[=:][ ]?|[ >])(\d{1,3}(?:\.\d+)?)"""
)
_CHECK_SETTINGS = regex(
    r"""(?x)(?:^|/)(?:\.?eslint[\w.]*|biome\.jsonc?|tsconfig[\w.-]*\.json|\.golangci\.\w+|\.?ruff\.toml|\.flake8
    |\.?mypy\.ini|\.?pylintrc|\.(?:rubocop|swiftlint)\.yml|(?:jest|vitest|next)\.config\.\w+
    |pytest\.ini|tox\.ini|\.coveragerc
    |\.?codecov\.yml|\.pre-commit-config\.yaml|lefthook\.yml|\.husky/[\w-]+
    |phpstan[\w.]*|phpunit\.xml[\w.]*|Directory\.Build\.props|\.simplecov|pyrightconfig\.json
    |pyproject\.toml|setup\.cfg|package\.json|pom\.xml|build\.gradle(?:\.kts)?
    |[\w.]+\.csproj|Makefile|[Jj]ustfile|mise\.toml|Taskfile\.yml)$"""
)
_LINTER_SETTINGS = regex(r"eslint|biome|golangci|ruff|flake8|pylint|rubocop|mypy|pytest|jest")
_HOOKS = regex(r"\.pre-commit-config|lefthook|\.husky/")
_RULE_LISTS = frozenset({"enable", "select", "extend-select"})
_IGNORE_LISTS = names("ignore extend-ignore disable disabled_rules disable_error_code testPathIgnorePatterns")


@lru_cache(maxsize=4096)
def configures_checks(path: str) -> bool:
    return _CHECK_SETTINGS.search(path[-200:]) is not None


def gives_a_reason(line: str) -> bool:
    """As in `//nolint:gosec // the path is a constant`."""
    match = _EXEMPTION.search(line)
    return bool(match) and _REASON.search(line, match.end() if match else 0) is not None


def exemptions(path: str, lines: Lines) -> Iterator[Weakening]:
    added, removed = ([m for line in side if (m := _EXEMPTION.search(line))] for side in lines)
    # Editing a line that was already exempt exempts nothing new.
    for match in added[len(removed) :]:
        if match[1]:
            yield Weakening(
                Way.SETTING, path, f"switches checks off for the whole file with `{match[1]}`", added=match.string
            )
        else:
            directive = " ".join(match.string[match.start() :].split()[:3]).removesuffix(" //")
            yield Weakening(Way.EXEMPTION, path, f"silences a warning with `{directive}`", added=match.string)


def setting_weakenings(path: str, lines: Lines) -> Iterator[Weakening]:
    thresholds = {m[1]: m[2] for line in lines.removed for m in _THRESHOLD.finditer(line)}
    for line in lines.added:
        description = "" if line.startswith(("#", "//")) else _relaxed(path, line, lines.removed)
        for name, value in _THRESHOLD.findall(line):
            if float(value) < float(thresholds.get(name, 0)):
                what = "strictness level" if name == "level" else "coverage threshold"
                description = f"lowers the {what} from {thresholds[name]} to {value}"
        if description:
            yield Weakening(Way.SETTING, path, description, added=line)
    hooks = [line for line in lines.removed if line.startswith("- id:") or (".husky/" in path and _CHECK.search(line))]
    if _HOOKS.search(path) and hooks and all(line.startswith("#") for line in lines.added):
        yield Weakening(Way.SETTING, path, f"removes the hook `{hooks[0].removeprefix('- id: ')}`", removed=hooks[0])


def _relaxed(path: str, line: str, removed: list[str]) -> str:
    if _NEVER_FAILS.search(line):
        return f"keeps a CI step from failing with `{line}`"
    if match := _SWITCHED_OFF.search(line):
        return f"turns off {match['name']}" if match["name"] else f"turns on {match['on']}"
    if _LINTER_SETTINGS.search(path) and (match := _RULE_OFF.match(line)):
        return f"turns off the rule {match[1]}"
    if line.startswith("addopts") and (match := _DESELECTED.search(line)) and match[0] not in " ".join(removed):
        return f"leaves tests out with `{match[0]}`"
    if not any(_CHECK.search(old) for old in removed) or not _CHECK.search(line):
        return ""
    if _EMPTY_SCRIPT.match(line):
        return "replaces a check with a command that always succeeds"
    lost = [flag for old in removed for flag in _STRICTNESS.findall(old) if flag not in line and _is_like(old, line)]
    if lost:
        return f"drops `{lost[0]}` from a check"
    if narrowed := next((old for old in removed if _narrows(line, old)), None):
        return f"narrows a check that was `{narrowed}`"
    for pattern, effect in ((_SWALLOWED, "keeps a check from failing"), (_NARROWED, "leaves tests out")):
        if (match := pattern.search(line)) and not any(map(pattern.search, removed)):
            return f"{effect} with `{match[0].strip(' =,' + chr(34))}`"
    return ""


def _narrows(new: str, old: str) -> bool:
    """Whether the same check now runs on a part of what it did: `pytest` becomes `pytest tests/unit`."""
    was, now = (_WORD.findall(line) for line in (old, new))
    gone, added = [word for word in was if word not in now], [word for word in now if word not in was]
    if not added or not _RUNS_CHECK.search(old) or len(gone) > 1:
        return False
    if not gone:
        has_place = any("/" in word for word in was)
        return added[0] in _SELECTING or (not has_place and all("/" in word and word[0] != "-" for word in added))
    whole = gone[0].rstrip("./") + "/" if gone[0].strip("./") else ""
    return (not whole or gone[0].endswith(("/", "...")) or "/" in added[0]) and all(
        word.removeprefix("./").startswith(whole.removeprefix("./")) and word[0] != "-" for word in added
    )


def _is_like(old: str, new: str) -> bool:
    """The same command, with nothing added."""
    return set(new.split()) < set(old.split())


def facet_weakenings(facets: tuple[Facet, ...]) -> Iterator[Weakening]:
    """A step that gives way to another has been renamed or replaced."""
    steps = [
        facet
        for facet in facets
        if facet.kind is FacetKind.CI_STEP and _CHECK.search(f"{facet.name} {facet.old} {facet.new}")
    ]
    replaced = any(step.old is None for step in steps)
    for facet in facets:
        if facet.kind is FacetKind.SKIPPED_TEST and facet.old is None:
            yield Weakening(Way.TEST_SKIPPED, facet.path, facet.description, facet.name, added=facet.new or "")
        elif facet in steps and facet.new is None and not replaced and facet.noun != CI_SETTING:
            yield Weakening(Way.SETTING, facet.path, facet.description, facet.name, removed=facet.name)
        elif (
            facet.name in _IGNORE_LISTS and configures_checks(facet.path) and _entries(facet.new) > _entries(facet.old)
        ):
            yield Weakening(Way.SETTING, facet.path, f"adds to the {facet.name} list", facet.name)
        elif (
            facet.name in _RULE_LISTS
            and configures_checks(facet.path)
            and (dropped := _entries(facet.old) - _entries(facet.new))
            and not _entries(facet.new) - _entries(facet.old)
        ):
            yield Weakening(Way.SETTING, facet.path, f"stops checking {listing(sorted(dropped))}", facet.name)


def _entries(value: str | None) -> set[str]:
    return set(re.findall(r"[\w*./-]+", value or ""))
