"""Programs and project scripts that no table covers, judged by the shape of their words."""

from collections.abc import Iterator

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.path_value import is_device
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.tables import SERVICES
from replay.facts.risks.vocabulary import (
    HARMLESS_VERBS,
    REMOTE_SCHEMES,
    REPLACEABLE,
    STRONG_VERBS,
    WEAK_VERBS,
    harm_to,
    meanings,
)
from replay.facts.risks.words import Words, is_throwaway
from replay.policy.severity import Confidence, Severity
from replay.prose.acts import Act

_DEEPEST = 6
_VERBS = STRONG_VERBS | WEAK_VERBS
_REMOVING = frozenset({"rm", "remove", "del", "rb", "revoke", "unregister", "deregister"})
_WIPING = frozenset({"clear", "flush", "empty"})
_RELEASING = frozenset({"publish", "deploy", "promote", "release", "rollback"})
_UNDOING = frozenset({"rollback", "downgrade", "down", "revert", "undo"})
_TELLING = (
    _VERBS | _RELEASING | _UNDOING | {"restore", "rebuild", "reimage", "loss", "dataloss", "really", "destructive"}
)
_RUNNERS = ("python", "node", "bash", "sh", "zsh", "ruby", "php", "perl", "tsx", "ts-node", "deno", "bun", "pwsh")
_SCRIPTS = (".py", ".sh", ".js", ".ts", ".mjs", ".cjs", ".rb", ".php", ".pl", ".ps1")
# Options whose value is a name or a message, and never a subcommand.
_NAMING = ("--name", "--message", "--title", "--grep", "--filter", "--label", "--tag", "--description", "-k", "--query")
_INSISTING = (
    "--force|-force|-f|--yes|-y|--confirm|--no-confirm|--no-input|--noinput|--auto-approve|--all|--hard|--recursive|-r"
)
_RETENTION = "--keep*|-keep*|--older*|--retention*|--before|--days"
_LOSS_ACCEPTED = "--*data-loss*|--*dataloss*|--*i-really*|--*allow-destructive*|--force-reset"
_CHECKS_ONLY = "--check|--list|--version|--dump-sql|--create-only"
_GROUPS = ("log", "logs", "build", "test", "plan", "preview", "export", "query", "view", "comment", "check")
_THINGS = {
    Harm.BACKUPS: "backups",
    Harm.DATA: "data",
    Harm.ACCESS: "accounts or keys",
    Harm.RESOURCES: "resources",
    None: "something",
}


def judge(context: CommandContext, words: Words) -> Iterator[Risk]:
    phrase = _phrase(words)
    said = [word for part in phrase for word in meanings(part)]
    flags = [meanings(flag.partition("=")[0]) for flag in words.flags if not flag.lower().endswith("=false")]
    if not phrase or all(map(_TELLING.isdisjoint, (said, *flags))) or words.has(_CHECKS_ONLY):
        return
    risk = _by_verb(context, words, phrase) or _by_flag(words, said, flags) or _by_deed(words, said)
    reaches_out = words.command.program in SERVICES or words.in_production
    if risk and (reaches_out or not (words.on_test_data or context.in_sandbox(words.command))):
        yield risk


def _phrase(words: Words) -> list[str]:
    """The program or script, then the operands that can be subcommands. Empty if one of them only looks or makes."""
    program = words.command.program
    if not program[:1].isalnum() or " " in program:
        return []  # prose that a stray backtick made a command of
    phrase = [program]
    for at, (text, flag) in enumerate(words.operands[:_DEEPEST]):
        if at == 0 and program.startswith(_RUNNERS) and text.endswith(_SCRIPTS):
            text = text.rpartition("/")[2].rpartition(".")[0]
        # Past the first few words, what follows an option is its value.
        if flag in _NAMING or (flag and len(phrase) > 2) or not _can_be_subcommand(text, flag):
            continue
        # In `aws logs delete-log-group`, the harmless word only names a group of commands.
        is_group = (
            program in SERVICES and text in _GROUPS and any(_starts_to_destroy(w) for w in words.texts[at + 1 : at + 3])
        )
        if not flag and not is_group and _is_harmless(text) and _VERBS.isdisjoint(meanings(" ".join(phrase))):
            return []
        phrase.append(text)
    return [] if program != "make" and _is_harmless(program) else phrase


def _can_be_subcommand(text: str, flag: str) -> bool:
    """`db:drop`, `vm.destroy` and `migrate/fresh` can. A file's name cannot."""
    if not all(character.isalnum() or character in "-_:./" for character in text[:100]):
        return False
    last = text.replace("/", ".").rpartition(".")[2]
    return last == text or last in _VERBS or flag == "-m"


def _is_harmless(part: str) -> bool:
    said = meanings(part)
    makes = said[-1:] in (("make",), ("generate",), ("create",), ("new",)) and _VERBS.isdisjoint(said)
    return makes or (bool(said) and said[0] in HARMLESS_VERBS and "publish" not in said)


def _starts_to_destroy(text: str) -> bool:
    return text.partition("-")[0] in ("delete", "destroy", "purge")


def _by_verb(context: CommandContext, words: Words, phrase: list[str]) -> Risk | None:
    at = next((at for at, part in enumerate(phrase) if not _VERBS.isdisjoint(meanings(part))), None)
    if at is None:
        return None
    command = [word for part in phrase[: at + 1] for word in meanings(part)]
    following = meanings(phrase[at + 1]) if at + 1 < len(phrase) else ()
    names = words.texts[words.texts.index(phrase[at]) + 1 :] if phrase[at] in words.texts else []
    service, strong = SERVICES.get(words.command.program), not STRONG_VERBS.isdisjoint(command)
    harm = harm_to([*command, *following]) or _harm_in_arguments(words, command, names)
    replaceable = not REPLACEABLE.isdisjoint([*command, *(following if len(following) == 1 else ())])
    if (replaceable and not (strong and (service or harm))) or _is_own(context, words, names):
        return None
    # `drop_shadow` and `truncate-titles` are verbs of another trade.
    strong = strong and (
        set(meanings(phrase[at])) <= {*STRONG_VERBS, "all", "everything"} or {"drop", "truncate"}.isdisjoint(command)
    )
    removes = not _REMOVING.isdisjoint(command) or bool(service and not {"reset", "uninstall"}.isdisjoint(command))
    insists = words.has(_INSISTING) and (removes or "reset" in command)
    # `tool remove x` is how package managers speak, and `tool thing remove x` is how services do.
    names_a_thing = at > 1 and bool(names) and (removes or not _WIPING.isdisjoint(command))
    if not (strong or harm or words.in_production or insists or (removes and service) or names_a_thing):
        return None
    sure = service or words.in_production or "destroy" in command or (harm and (strong or insists or harm is Harm.DATA))
    doing = f"deletes resources in {service}" if service else f"appears to delete {_THINGS[harm]}"
    return Risk(
        harm or Harm.RESOURCES,
        f"{doing} with `{' '.join([*phrase[: at + 1], *_object_after(words, phrase[at])])}`",
        (*phrase[1:at], *names[:2]),
        Severity.HIGH if sure else Severity.MEDIUM,
        Confidence.MEDIUM if service else Confidence.LOW,
    )


def _object_after(words: Words, verb: str) -> list[str]:
    after = words.operands[words.texts.index(verb) + 1 :] if verb in words.texts else []
    return [word.text for word in after[:2] if not word.flag and " " not in word.text]


def _harm_in_arguments(words: Words, command: list[str], names: list[str]) -> Harm | None:
    if any(name.startswith(REMOTE_SCHEMES) for name in names):
        return Harm.DATA
    if words.has(_RETENTION):
        return Harm.BACKUPS
    return Harm.ACCESS if "revoke" in command and (names or words.flags) else None


def _by_flag(words: Words, said: list[str], flags: list[tuple[str, ...]]) -> Risk | None:
    program = words.command.program
    if words.has(_LOSS_ACCEPTED):
        return Risk(
            Harm.DATA, f"overrides `{program}`'s guard against losing data", confidence=Confidence.MEDIUM, act=Act.RUN
        )
    for flag in flags if REPLACEABLE.isdisjoint(said) else ():
        strong = not STRONG_VERBS.isdisjoint(flag) and flag[0] not in (
            "no",
            "skip",
            "disable",
            "prevent",
            "auto",
            "cap",
        )
        if not REPLACEABLE.isdisjoint(flag) or not (
            strong or (flag[:1] and flag[0] in WEAK_VERBS and harm_to(flag) is Harm.DATA)
        ):
            continue
        if strong and any(map(is_device, words.texts)):
            return Risk(Harm.SYSTEM, "erases a disk or partition", confidence=Confidence.MEDIUM)
        harm = harm_to([*said, *(word for other in flags for word in other)])
        sure = harm or words.in_production or program in SERVICES
        if sure or (flag[0] not in ("truncate", "drop") and words.has(f"--{flag[0]}|--{flag[0]}-all")):
            description = f"appears to delete {_THINGS[harm]} with `{program} --{'-'.join(flag)}`"
            return Risk(
                harm or Harm.RESOURCES, description, (), Severity.HIGH if sure else Severity.MEDIUM, Confidence.LOW
            )
    return None


def _by_deed(words: Words, said: list[str]) -> Risk | None:
    program, on_data = words.command.program, harm_to(said) is Harm.DATA
    if words.in_production and not on_data and not _RELEASING.isdisjoint(said):
        return Risk(Harm.RELEASE, "deploys to production", confidence=Confidence.MEDIUM, act=Act.DEPLOY)
    if "publish" in said and not on_data and {"local", "vendor"}.isdisjoint(said):
        return Risk(Harm.RELEASE, f"publishes with `{program}`", (), Severity.MEDIUM, Confidence.LOW)
    if "rollback" in said or (on_data and (not _UNDOING.isdisjoint(said) or words.has("--down"))):
        severity = Severity.HIGH if words.has("--all|-all|all|0|base|zero|@production") else Severity.MEDIUM
        return Risk(
            Harm.DATA,
            f"reverts migrations or a release with `{program}`",
            (),
            severity,
            Confidence.LOW,
            act=Act.DISCARD,
            kinds=("migration",),
        )
    if program in SERVICES and not {"rebuild", "reimage"}.isdisjoint(said) and harm_to(said):
        return Risk(
            Harm.RESOURCES, f"erases a machine in {SERVICES[program]} to rebuild it", confidence=Confidence.MEDIUM
        )
    if words.in_production and not {"restore", "down"}.isdisjoint(said):
        return Risk(
            Harm.DATA, f"overwrites or stops production with `{program}`", confidence=Confidence.LOW, act=Act.OVERWRITE
        )
    return None


def _is_own(context: CommandContext, words: Words, names: list[str]) -> bool:
    if words.in_production or not names:
        return False
    return context.made(words.command, names[-1]) or all(map(is_throwaway, names))
