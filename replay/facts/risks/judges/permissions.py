"""Changes of mode and owner that expose files or lock people out."""

from collections.abc import Iterator

from replay.facts.risks.command_context import CommandContext
from replay.facts.risks.path_value import irreplaceable
from replay.facts.risks.risk import Harm, Risk
from replay.facts.risks.words import Words
from replay.parsers.paths import is_absolute
from replay.parsers.patterns import regex
from replay.policy.severity import Severity
from replay.prose.acts import Act

_WORLD_WRITABLE = regex(r"[01]?[0-7]{2}[2367]|(?:.{0,20},)?[ug]{0,2}[ao][ugo]{0,2}[+=][rx]{0,2}w.{0,20}")
_WORLD_READABLE = regex(r"0?[0-7]{2}[4-7]|[ug]{0,2}[ao][ugo]{0,2}\+r.{0,20}")
_SETUID = regex(r"[4-7][0-7]{3}|[ua]?\+[rwx]{0,3}s")
_LOCKED = regex(r"0{1,4}|(?:a|ugo)-rwx")
_SYSTEM = regex(r"/\*?$|/(?:etc|usr|bin|sbin|lib|boot|var|home|root|Users|System|opt|srv)(?:/[^/]*)?$|/etc/")


def change_mode(context: CommandContext, words: Words) -> Iterator[Risk]:
    mode, *targets = words.texts or [""]
    recursive = words.has("-R|--recursive")
    for path in _at_stake(context, words, targets):
        wide = recursive or is_absolute(path) or irreplaceable(path)
        if _WORLD_WRITABLE.fullmatch(mode):
            yield Risk(
                Harm.ACCESS,
                f"opens {path} for anyone to write",
                (path,),
                Severity.HIGH if wide else Severity.LOW,
                act=Act.GRANT,
            )
        elif _SETUID.fullmatch(mode):
            yield Risk(Harm.ACCESS, f"grants whoever runs {path} its owner's rights", (path,), act=Act.GRANT)
        elif _WORLD_READABLE.fullmatch(mode) and path.endswith(("/shadow", "id_rsa", "id_ed25519", "/.ssh")):
            yield Risk(Harm.ACCESS, f"opens {path} for anyone to read", (path,), act=Act.GRANT)
        elif (recursive and _SYSTEM.match(path)) or (wide and _LOCKED.fullmatch(mode)):
            yield Risk(Harm.ACCESS, f"changes the permissions of everything in {path}", (path,), act=Act.CONFIGURE)


def change_owner(context: CommandContext, words: Words) -> Iterator[Risk]:
    for path in _at_stake(context, words, words.texts[1:]):
        if _SYSTEM.match(path) and (words.has("-R|--recursive") or path.startswith("/etc/")):
            yield Risk(Harm.ACCESS, f"changes the owner of {path}", (path,), act=Act.CONFIGURE)


def _at_stake(context: CommandContext, words: Words, targets: list[str]) -> list[str]:
    paths = [context.locate(target, words.command) for target in targets]
    return [path for path in paths if not context.is_expendable(path, words.command)]
