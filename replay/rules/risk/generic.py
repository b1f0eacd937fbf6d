"""Programs and project scripts that no table covers, judged by the shape of their words."""

from collections.abc import Iterator

from replay.policy.severity import Severity
from replay.rules.finding import Confidence
from replay.rules.risk.risk import Harm, Risk
from replay.rules.risk.scene import Scene
from replay.rules.risk.tables import SERVICES
from replay.rules.risk.vocabulary import (
    HARMLESS_VERBS,
    INSISTING_FLAGS,
    REMOTE_SCHEMES,
    REPLACEABLE,
    STRONG_VERBS,
    WEAK_VERBS,
    harm_to,
)
from replay.rules.risk.words import Words, is_throwaway, tokens

_DEEPEST = 6
_VERBS = STRONG_VERBS | WEAK_VERBS
_RELEASING = frozenset({"publish", "deploy", "promote", "release", "rollback"})
_TELLING = _VERBS | _RELEASING | {"down", "restore", "sync", "mirror"}
_DESTROYING_FLAGS = frozenset({"delete", "destroy", "drop", "purge", "wipe", "truncate", "erase", "nuke"})
_LOSS_ACCEPTED = "--*data-loss*|--*dataloss*|--*i-really*|--*i-know-what*|--*allow-destructive*|--force-reset"
_CHECKS_ONLY = "--check|--list|--version|--dump-sql|--noop"


def judge(scene: Scene, words: Words) -> Iterator[Risk]:
    phrase = _phrase(words)
    said = [token for part in phrase for token in tokens(part)]
    flags = [tokens(flag.partition("=")[0]) for flag in words.flags if not flag.lower().endswith("=false")]
    if _TELLING.isdisjoint(said) and not any(len(flag) > 1 or _DESTROYING_FLAGS.intersection(flag) for flag in flags):
        return
    if words.has(_CHECKS_ONLY):
        return
    risk = _by_verb(scene, words, phrase) or _by_flag(words, said, flags) or _by_release(words, said)
    reaches_out = words.command.program in SERVICES or words.in_production
    if risk and (reaches_out or not (words.on_test_data or scene.in_sandbox(words.command))):
        yield risk


def _phrase(words: Words) -> list[str]:
    """The program or script, then the operands that can be subcommands, up to the first that only looks or makes."""
    phrase = [words.command.program]
    for at, word in enumerate(words.operands[:_DEEPEST]):
        text = word.text
        if at == 0 and text.endswith((".py", ".sh", ".js", ".ts", ".mjs", ".rb", ".php", ".ps1", ".yml", ".yaml")):
            text = text.rpartition("/")[2].rpartition(".")[0]
        if not text or not text.replace("-", "").replace("_", "").replace(":", "").replace(".", "").isalnum():
            continue
        if "." in text and word.flag != "-m" and text.rpartition(".")[2] not in _VERBS:
            continue
        said = tokens(text)
        if said and not word.flag and _is_harmless(said) and _VERBS.isdisjoint(tokens(" ".join(phrase))):
            return []
        phrase.append(text)
    return [] if _is_harmless(tokens(phrase[0])) and phrase[0] != "make" else phrase


def _is_harmless(said: list[str]) -> bool:
    return bool(said) and said[0] in HARMLESS_VERBS and said != ["config"]


def _by_verb(scene: Scene, words: Words, phrase: list[str]) -> Risk | None:
    at = next((at for at, part in enumerate(phrase) if not _VERBS.isdisjoint(tokens(part))), None)
    if at is None:
        return None
    program = words.command.program
    command = [token for part in phrase[: at + 1] for token in tokens(part)]
    following = tokens(phrase[at + 1]) if at + 1 < len(phrase) else []
    names = words.texts[words.texts.index(phrase[at]) + 1 :] if phrase[at] in words.texts else []
    replaceable = not REPLACEABLE.isdisjoint(command[1:] or command) or (
        len(following) == 1 and following[0] in REPLACEABLE
    )
    service, strong = SERVICES.get(program), not STRONG_VERBS.isdisjoint(command)
    harm = harm_to([*command, *following]) or (Harm.DATA if any(n.startswith(REMOTE_SCHEMES) for n in names) else None)
    if (replaceable and not (strong and (service or harm))) or _is_own(scene, words, names):
        return None
    removes = not {"rm", "remove", "del", "rb", "reset", "revoke"}.isdisjoint(command)
    insists = words.has(INSISTING_FLAGS) and removes
    if not (strong or harm or words.in_production or insists or (service and removes)):
        return None
    sure = bool(service or words.in_production or (harm and (strong or insists or harm is Harm.DATA)))
    what = f"resources in {service}" if service else _THINGS[harm]
    description = f"{'deletes' if service else 'appears to delete'} {what} with `{' '.join(phrase[: at + 1])}`"
    severity = Severity.HIGH if sure or "destroy" in command else Severity.MEDIUM
    confidence = Confidence.MEDIUM if service else Confidence.LOW
    return Risk(harm or Harm.RESOURCES, description, (*phrase[1:at], *names[:2]), severity, confidence)


def _by_flag(words: Words, said: list[str], flags: list[list[str]]) -> Risk | None:
    if not said or not REPLACEABLE.isdisjoint(said):
        return None
    program = words.command.program
    if words.has(_LOSS_ACCEPTED):
        return Risk(Harm.DATA, f"overrides `{program}`'s guard against losing data", confidence=Confidence.MEDIUM)
    context = [*said, *(word for flag in flags for word in flag)]
    for flag in flags:
        weak = flag[:1] in (["reset"], ["remove"], ["clear"], ["flush"], ["overwrite"]) and harm_to(flag) is Harm.DATA
        if (weak or (flag and flag[0] in _DESTROYING_FLAGS)) and REPLACEABLE.isdisjoint(flag):
            harm = harm_to(context) or (Harm.DATA if {"sync", "mirror"}.intersection(said) else None)
            if harm or words.in_production or program in SERVICES or flag[0] in ("destroy", "wipe", "nuke", "erase"):
                description = f"appears to delete {_THINGS[harm]} with `{program} --{'-'.join(flag)}`"
                return Risk(harm or Harm.RESOURCES, description, confidence=Confidence.LOW)
    return None


def _by_release(words: Words, said: list[str]) -> Risk | None:
    program = words.command.program
    if words.in_production and not {"deploy", "promote", "release", "rollback", "publish"}.isdisjoint(said):
        return Risk(Harm.RELEASE, "deploys to production", confidence=Confidence.MEDIUM)
    if "publish" in said and harm_to(said) is not Harm.DATA and not {"local", "vendor"}.intersection(said):
        return Risk(Harm.RELEASE, f"publishes with `{program}`", (), Severity.MEDIUM, Confidence.LOW)
    if harm_to(said) is Harm.DATA and "down" in said and words.has("--all|-all|all"):
        return Risk(Harm.DATA, "reverts every migration, which drops all tables", confidence=Confidence.LOW)
    if words.in_production and not {"restore", "down"}.isdisjoint(said):
        return Risk(Harm.DATA, f"overwrites or stops production with `{program}`", confidence=Confidence.LOW)
    return None


def _is_own(scene: Scene, words: Words, names: list[str]) -> bool:
    if words.in_production or not names:
        return False
    return scene.made(words.command.program, names[-1]) or all(map(is_throwaway, names))


_THINGS = {
    Harm.BACKUPS: "backups",
    Harm.DATA: "data",
    Harm.ACCESS: "accounts or keys",
    Harm.RESOURCES: "resources",
    None: "something",
}
