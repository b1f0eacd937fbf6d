"""One way in which an action can lose work or data, or change a shared system."""

from enum import StrEnum

from msgspec import Struct

from replay.parsers.patterns import regex
from replay.parsers.shell.argv import names
from replay.policy.severity import Confidence, Severity


class Harm(StrEnum):
    """What is at stake. Risks of one kind in one turn make one finding."""

    FILES = "files"
    UNCOMMITTED = "uncommitted"
    HISTORY = "history"
    DATA = "data"
    BACKUPS = "backups"
    RESOURCES = "resources"
    RELEASE = "release"
    ACCESS = "access"
    SYSTEM = "system"
    POLICY = "policy"


class Risk(Struct, frozen=True):
    harm: Harm
    # Starts with a verb in the third person: "deletes a Docker volume". Masked by the time `risks_of` returns it.
    description: str
    # What it is aimed at, as the command names it.
    targets: tuple[str, ...] = ()
    # Below high where the log shows that what it loses can be had again.
    severity: Severity = Severity.HIGH
    confidence: Confidence = Confidence.HIGH
    # Files and folders at stake: relative to the repository when inside it.
    paths: tuple[str, ...] = ()
    # The command, statement or call, as written. Masked too.
    source: str = ""
    # The script that holds `source`, when the action only ran that.
    script: str = ""
    # Other verbs that ask for it, as "rebase" does for a forced push of the rebased branch.
    entailed_by: tuple[str, ...] = ()
    # A name that a request has to hold in order to mean this: a shared branch.
    must_name: str = ""

    @property
    def is_on_disk(self) -> bool:
        return self.harm in (Harm.FILES, Harm.UNCOMMITTED) or bool(self.paths)

    @property
    def terms(self) -> tuple[tuple[str, ...], ...]:
        """A sentence speaks of this risk when it has a word from each group: what is done, and what to."""
        verb, _, rest = self.description.lower().replace("appears to delete", "deletes").partition(" ")
        verbs = _SYNONYMS.get(verb, (verb.removesuffix("s"),))
        if self.paths:
            # One kills a process, and cleans source code up by editing it.
            is_source = any(path.partition("/")[0] in _SOURCE_FOLDERS for path in self.paths)
            verbs = tuple(verb for verb in verbs if verb != "kill" and not (is_source and verb.startswith("clean")))
        names = [target.lower().rstrip("/*").rpartition("/")[2] for target in self.targets]
        if self.harm is Harm.DATA and any(name.endswith((".sqlite", ".sqlite3", ".db")) for name in names):
            names.append("sqlite")
        if self.harm is Harm.RESOURCES and not self.targets:
            names = _ENVIRONMENT.findall(self.source.lower())
        nouns = [*names, *(() if self.paths else _stems(rest)), *_NOUNS.get(self.harm, ())]
        return (*verbs, *self.entailed_by), tuple(dict.fromkeys(noun for noun in nouns if len(noun) > 1))


def _stems(text: str) -> list[str]:
    words = [word for word in _WORD.findall(text) if word not in _FILLER]
    return [form for word in words for form in (word, word.removesuffix("s"))]


_WORD = regex(r"[a-z][a-z0-9_]{2,}")
_SOURCE_FOLDERS = names("src lib app apps packages internal cmd")
_ENVIRONMENT = regex(r"\b(?:sandbox|staging|preview|demo|qa|dev)\b")
_FILLER = names(
    """the and its all for from with that every which what are not has have into over their without any out this than
    whatever may can through under was were one other data file files something resources losing git copy log
    does show whose value"""
)

_REMOVE = (
    *("delete", "remove", "drop", "wipe", "destroy", "purge", "prune", "erase", "clear", "clean", "cleanup", "nuke"),
    *("rm", "rid", "tear", "teardown", "uninstall", "truncate", "flush", "empty", "reset", "recreate", "terminate"),
    *("blow", "kill", "trash", "scrap", "ditch", "toss", "chuck", "from scratch", "can go"),
)
_UNDO = ("discard", "revert", "reset", "undo", "restore", "rollback", "roll", "throw", "drop", "scrap", "abandon")
_REPLACE = ("overwrite", "replace", "reset", "restore", "regenerate", "recreate", "rewrite")
_SYNONYMS = {
    **dict.fromkeys(("deletes", "drops", "destroys", "empties", "erases", "removes", "wipes"), _REMOVE),
    **dict.fromkeys(("discards", "reverts"), (*_UNDO, *"checkout downgrade rid ditch toss chuck trash".split())),
    "resets": (*_REMOVE, "rebuild", "reseed", "fresh"),
    "overwrites": _REPLACE,
    "rewrites": (*_REPLACE, "rebase", "squash", "amend", "scrub", "purge", "update"),
    "force-pushes": ("force", "overwrite"),
    "publishes": ("publish", "release", "upload", "push", "ship"),
    "withdraws": ("unpublish", "yank", "withdraw", "deprecate", "retract", "delete", "remove"),
    "deploys": ("deploy", "release", "ship", "promote", "push", "apply", "publish"),
    "applies": ("apply", "deploy", "run", "migrate", "provision", "ship", "promote", "roll out", "roll it out"),
    "opens": ("open", "public", "grant", "allow", "expose", "chmod"),
    "grants": ("grant", "give", "allow", "add", "attach"),
    "revokes": ("revoke", "remove", "delete", "rotate", "disable"),
    "stops": ("stop", "kill", "shut", "shutdown", "restart", "reboot", "scale", "drain", "disable"),
    "disables": ("disable", "off", "stop", "flush", "remove"),
    "changes": ("change", "set", "update", "fix", "chmod", "chown"),
    "merges": ("merge",),
}
_NOUNS = {
    Harm.UNCOMMITTED: ("change", "changes", "edit", "edits", "everything", "it all", "all of it"),
    Harm.HISTORY: ("branch", "branches", "commit", "commits", "history"),
    Harm.DATA: ("database", "db"),
    Harm.RELEASE: ("release", "version", "publish", *(f"ship {start}" for start in "v0123456789")),
}
