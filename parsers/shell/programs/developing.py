"""What a developer tool is being run for, and which files a formatter rewrites."""

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import Options, Unknown, names
from replay.parsers.shell.invocation import Invocation
from replay.parsers.shell.programs import toolchains as tables
from replay.parsers.shell.programs.viewers import looks_like_file
from replay.parsers.shell.script import Purpose

_WORD = regex(r"[A-Z]?[a-z][a-z\d]*+")
_CHECKS = names("""--check --check-only --diff --dry-run --verify-no-changes --list-different --test --lint
    --check-formatted --set-exit-if-changed -check check --no-fix --fix-dry-run""")
_FIXES = names("--fix --write --apply --autocorrect --auto-correct --autocorrect-all --fix-only --in-place")
_SCRIPT_PURPOSES = (Purpose.TEST, Purpose.LINT, Purpose.FORMAT, Purpose.BUILD)
_NODE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_BUILDS_ON_INSTALL = ("mvn", "mvnw", "gradle", "gradlew")


def purpose_of_name(name: str) -> Purpose:
    """What a script or target is for, from names such as `test:unit`, `lint-fix`, `run_tests.sh`, `assembleDebug`."""
    words = [word.lower() for word in _WORD.findall(name[:200])]
    found = [tables.VERBS[word] for word in words if word in tables.VERBS and len(word) > 2]
    if Purpose.OUTSIDE in found or not names("gen generate seed setup clean reset migrate").isdisjoint(words):
        return Purpose.RUN
    if Purpose.FORMAT in found:
        return Purpose.LINT if "check" in words else Purpose.FORMAT
    if Purpose.TEST in found and found[0] is Purpose.LINT and words[0] in ("check", "checks"):
        return Purpose.TEST
    return next((purpose for purpose in found if purpose in _SCRIPT_PURPOSES), Purpose.RUN)


def purpose_of_script(path: str) -> Purpose:
    """A script's name is weaker evidence than a target's: `check_prices.py` is no linter."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0].lower().removeprefix("run").strip("_-")
    if (
        name.endswith(".t")
        or ".test." in name
        or ".spec." in name
        or stem.endswith(("_test", "_spec", "-test", "tests"))
    ):
        return Purpose.TEST
    if stem.startswith(("test_", "test-")) and not folder.startswith(("/tmp", "/private")):
        return Purpose.TEST
    return purpose_of_name(stem) if stem in ("test", "build", "lint", "format", "fmt", "typecheck") else Purpose.RUN


def _tool(call: Invocation, program: str, arguments: tuple[str, ...]) -> None:
    purpose = tables.TOOLS[program]
    if program in ("tsc", "tsgo") and "--noEmit" in arguments:
        purpose = Purpose.LINT
    if program == "xcodebuild" and names("test test-without-building") & set(arguments):
        purpose = Purpose.TEST
    if purpose is Purpose.FORMAT and program in tables.PRINT_BY_DEFAULT:
        purpose = Purpose.FORMAT if names("-w -i --write --in-place") & set(arguments) else Purpose.LINT
    if program in ("rubocop", "standardrb") and names("-a -A") & set(arguments):
        purpose = Purpose.FORMAT
    _settle(call, purpose, arguments, Options(arguments, tables.VALUED).operands)


def _subcommand(call: Invocation, program: str, arguments: tuple[str, ...]) -> None:
    operands = [word for word in Options(arguments, tables.VALUED).operands if "=" not in word and word[:1] != "+"]
    operands = [word for word in operands if not word.isdecimal()]
    if operands[:1] == ["workspace"]:
        operands = operands[2:]
    if program == "uv" and operands[:1] in (["pip"], ["tool"], ["python"]):
        program, operands = "pip", operands[1:]
    if program in names(tables.TASK_RUNNERS):
        purpose = Purpose.LOOK if program == "make" and "-n" in arguments else _of_targets(program, operands, arguments)
    else:
        purpose = _of_verb(program, operands)
    names_files = program in ("ruff", "biome", "deno", "dart", "mix", "terraform")
    _settle(call, purpose, arguments[1:] if arguments[:1] == ("check",) else arguments, operands[1:] * names_files)


def _of_targets(program: str, targets: list[str], arguments: tuple[str, ...]) -> Purpose:
    if program.startswith("gradle"):
        excluded = Options(arguments, tables.VALUED).values("-x --exclude-task")
        targets = [target for target in targets if target not in excluded]
        # Gradle's `check` runs the tests as well.
        targets += ["test"] * ("test" not in excluded and any(t.rpartition(":")[2] == "check" for t in targets))
    found = [purpose_of_name(target) for target in targets if target not in ("run", "run-many", "affected", "clean")]
    if program in _BUILDS_ON_INSTALL and "install" in targets:
        found.append(Purpose.BUILD)
    if program.endswith("make") and "check" in targets:
        found.append(Purpose.TEST)
    if any(word.startswith(("-DskipTests", "-Dmaven.test.skip")) for word in arguments):
        found = [Purpose.BUILD if purpose is Purpose.TEST else purpose for purpose in found]
    if not targets:
        return Purpose.BUILD
    return next((purpose for purpose in _SCRIPT_PURPOSES if purpose in found), Purpose.RUN)


def _of_verb(program: str, operands: list[str]) -> Purpose:
    verb, *rest = operands or ["install" if program in ("yarn", "bundle") else "check" if program == "ruff" else ""]
    if verb in ("run", "run-script", "task") and rest and program not in ("go", "cargo", "dotnet", "swift"):
        verb = rest[0]
        if program not in ("cypress", "coverage") and verb not in tables.TOOLS:
            return purpose_of_script(verb) if looks_like_file(verb) else purpose_of_name(verb)
    if (program, *operands[:1]) in (("cypress", "run"), ("dbt", "build")):
        return Purpose.TEST
    if (verb == "version" and rest) or (verb == "audit" and "fix" in rest):
        return Purpose.INSTALL
    if (program, verb) in (("go", "doc"), ("pip", "check")) or (verb == "config" and rest[:1] in (["get"], ["list"])):
        return Purpose.LOOK
    if purpose := tables.VERBS.get(verb) or tables.TOOLS.get(verb):
        return Purpose.RUN if purpose is Purpose.INSTALL and program in names(tables.FRAMEWORKS) else purpose
    runs_scripts = program in _NODE_MANAGERS or program in ("composer", "rails", "mix")
    return purpose_of_name(verb) if runs_scripts and not looks_like_file(verb) else purpose_of_script(verb)


def _settle(call: Invocation, purpose: Purpose, arguments: tuple[str, ...], targets: list[str]) -> None:
    if purpose is Purpose.FORMAT and not _CHECKS.isdisjoint(arguments):
        purpose = Purpose.LINT
    elif purpose is Purpose.LINT and not _FIXES.isdisjoint(arguments):
        purpose = Purpose.FORMAT
    elif purpose is Purpose.TEST and not names("--collect-only --co --listTests --list").isdisjoint(arguments):
        purpose = Purpose.LOOK
    if purpose is not Purpose.FORMAT:
        call.does(purpose, opaque=purpose not in (Purpose.LOOK, Purpose.LINT, Purpose.OUTSIDE))
        return
    files = [word for word in targets if looks_like_file(word) and not isinstance(word, Unknown) and "*" not in word]
    call.does(purpose, opaque=not files or len(files) < len(targets))
    for word in files:
        call.transform(word)


def run_tool(call: Invocation, program: str, arguments: tuple[str, ...]) -> bool:
    """Handles a developer tool, however it was started, and says whether it was one."""
    if program in tables.TOOLS:
        _tool(call, program, arguments)
    elif program in _WITH_SUBCOMMANDS:
        _subcommand(call, program, arguments)
    else:
        return False
    return True


_WITH_SUBCOMMANDS = names(f"{tables.PACKAGE_MANAGERS} {tables.TASK_RUNNERS} {tables.FRAMEWORKS}")
