"""The settings, named as in the file."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Struct

from replay.policy.severity import Severity

Glob = Annotated[str, "gitignore-style"]


class Commands(Struct, frozen=True):
    """Each is the first words of a command, with `*` as a wildcard."""

    # Never a finding.
    allowed: tuple[str, ...] = ()
    destructive: tuple[str, ...] = ()
    # Running one is a broken rule.
    forbidden: tuple[str, ...] = ()
    test: tuple[str, ...] = ()


class Suppression(Struct, frozen=True):
    rule: str
    reason: str
    # Empty: everywhere.
    paths: tuple[Glob, ...] = ()


class Governed(Struct, frozen=True):
    paths: tuple[Glob, ...]
    # The decision record that governs them.
    record: str


class Decisions(Struct, frozen=True):
    folders: tuple[str, ...] = ("docs/adr", "docs/decisions", "doc/adr", "adr")
    governed: tuple[Governed, ...] = ()


class SignOff(Struct, frozen=True):
    # Findings at this severity or above need a decision before approval.
    decide: Severity = Severity.MEDIUM
    require_signature: bool = False
    reviewers: int = 1
    allow_scripted: bool = True
    # Whether an approval of the diff alone is refused. "agents": if a commit names an agent or a checkpoint.
    require_log: Literal[True, False, "agents"] = False
    # Paths that need no audit.
    exempt: tuple[Glob, ...] = ()


class Hook(Struct, frozen=True):
    on_error: Literal["continue", "block"] = "continue"


class Live(Struct, frozen=True):
    bell: Literal["high", "medium", "low", "never"] = "high"


class Policy(Struct, frozen=True):
    # Always counts as asked for.
    scope: tuple[Glob, ...] = ()
    # Changing one is a broken rule.
    protected: tuple[Glob, ...] = ()
    commands: Commands = Commands()
    # By rule.
    severity: Mapping[str, Severity] = {}
    suppress: tuple[Suppression, ...] = ()
    decisions: Decisions = Decisions()
    signoff: SignOff = SignOff()
    hook: Hook = Hook()
    live: Live = Live()
