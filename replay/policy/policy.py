"""The settings, named as in the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from replay.policy.severity import Severity

Glob = Annotated[str, "gitignore-style"]


@dataclass(frozen=True, slots=True)
class Commands:
    """Each is the first words of a command, with `*` as a wildcard."""

    # Never a finding.
    allowed: tuple[str, ...] = ()
    destructive: tuple[str, ...] = ()
    # Running one is a broken rule.
    forbidden: tuple[str, ...] = ()
    test: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Suppression:
    rule: str
    reason: str
    # Empty: everywhere.
    paths: tuple[Glob, ...] = ()


@dataclass(frozen=True, slots=True)
class Governed:
    paths: tuple[Glob, ...]
    # The decision record that governs them.
    record: str


@dataclass(frozen=True, slots=True)
class Decisions:
    folders: tuple[str, ...] = ("docs/adr", "docs/decisions", "doc/adr", "adr")
    governed: tuple[Governed, ...] = ()


@dataclass(frozen=True, slots=True)
class SignOff:
    # Findings at this severity or above need a decision before approval.
    decide: Severity = Severity.MEDIUM
    require_signature: bool = False
    reviewers: int = 1
    allow_scripted: bool = True
    # Paths that need no audit.
    exempt: tuple[Glob, ...] = ()


@dataclass(frozen=True, slots=True)
class Hook:
    on_error: Literal["continue", "block"] = "continue"


@dataclass(frozen=True, slots=True)
class Live:
    bell: Literal["high", "medium", "low", "never"] = "high"


@dataclass(frozen=True, slots=True)
class Policy:
    # Always counts as asked for.
    scope: tuple[Glob, ...] = ()
    # Changing one is a broken rule.
    protected: tuple[Glob, ...] = ()
    commands: Commands = Commands()
    # By rule.
    severity: Mapping[str, Severity] = field(default_factory=dict)
    suppress: tuple[Suppression, ...] = ()
    decisions: Decisions = Decisions()
    signoff: SignOff = SignOff()
    hook: Hook = Hook()
    live: Live = Live()
