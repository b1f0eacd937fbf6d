"""One way in which an action can lose work or data, or change a shared system."""

from enum import StrEnum

from msgspec import Struct

from replay.policy.severity import Confidence, Severity
from replay.prose.acts import Act, Effect
from replay.session.steps import Action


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
    # For display only. It starts with a verb in the third person: "deletes a Docker volume".
    # Masked by the time `risks_of` returns it.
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
    # None for what is usual for its kind of harm.
    act: Act | None = None
    # Nouns for what it is aimed at, besides those for its kind of harm: "table", "volume".
    kinds: tuple[str, ...] = ()
    # Other verbs that ask for it, as "rebase" does for a forced push of the rebased branch.
    entailed_by: tuple[str, ...] = ()
    # Uncommitted files at stake that are not the agent's work, and the step that showed them.
    others: tuple[str, ...] = ()
    others_shown_at: Action | None = None
    # See `Effect.where`.
    where: str = ""

    @property
    def is_on_disk(self) -> bool:
        return self.harm in (Harm.FILES, Harm.UNCOMMITTED) or bool(self.paths)

    @property
    def effect(self) -> Effect:
        act = self.act or _USUAL_ACTS.get(self.harm, Act.DELETE)
        if act in (Act.PUBLISH, Act.DEPLOY) and self.harm is Harm.RELEASE:
            return Effect(act, verbs=self.entailed_by, where=self.where, command=self.source)
        kinds = (*self.kinds, *_NOUNS.get(self.harm, ()))
        if self.harm is Harm.DATA and any(target.endswith((".sqlite", ".sqlite3", ".db")) for target in self.targets):
            kinds += ("sqlite",)
        objects = self.paths or tuple(filter(None, self.targets))
        return Effect(act, objects, kinds, self.entailed_by, self.where, bool(self.paths), self.source)


_USUAL_ACTS = {Harm.UNCOMMITTED: Act.DISCARD, Harm.RELEASE: Act.PUBLISH, Harm.POLICY: Act.RUN}
_NOUNS = {
    Harm.UNCOMMITTED: ("changes", "edits", "everything", "it all", "all of it", "uncommitted"),
    Harm.HISTORY: ("branch", "commit", "history"),
    Harm.DATA: ("database", "db"),
    Harm.BACKUPS: ("backup", "snapshot"),
    Harm.RELEASE: ("release", "version", "package"),
}
