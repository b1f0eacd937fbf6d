"""A past session, put together from its log and any records of it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from replay.audit.profile.profile import Profile
from replay.history.namesakes import SessionKey
from replay.review.remarks import Choice, Verdict


class Instance(NamedTuple):
    """An agent as it was set up for a session. Each part is text, so that any change shows."""

    agent: str
    version: str
    model: str
    # "name=value" and "file@digest", joined by semicolons.
    settings: str
    instructions: str
    repository: str


class PastFinding(NamedTuple):
    # This and the severity are empty for one that a record counts but does not hold.
    id: str
    rule: str
    severity: str
    message: str
    step: int | None = None
    step_id: str | None = None
    # A reviewer's `Choice`, if it is from a record that has one.
    choice: str = ""


class SignOff(NamedTuple):
    record: str
    verdict: str
    time: str
    reviewers: list[str]
    message: str
    branch: str
    # The findings of this session that the reviewer decided.
    decided: list[PastFinding]
    predecessors: list[str]
    # Those of its predecessors that it left in force.
    follows: Sequence[str] = ()
    # The session acted again afterwards.
    outdated: bool = False
    # The record's path.
    source: str = ""

    @property
    def confirmed(self) -> list[PastFinding]:
        """Those that were accepted as real, or marked as needing a fix."""
        return [finding for finding in self.decided if finding.choice != Choice.DISMISS]

    @property
    def dismissed(self) -> list[PastFinding]:
        return [finding for finding in self.decided if finding.choice == Choice.DISMISS]

    @property
    def label(self) -> str:
        return Verdict(self.verdict).label + " in part" * (self.outdated and self.verdict == Verdict.APPROVE)


class Details(NamedTuple):
    """What lies behind a profile's numbers."""

    # The log or record that the profile is from. Step numbers are as it has them.
    source: str = ""
    # The fields of each `PastFinding`. Most commands never look at them.
    stored_findings: Sequence[list[Any]] = ()
    # By a figure's key: the number and id of the first step that it counts.
    first_steps: Mapping[str, tuple[int, str]] = {}

    @property
    def findings(self) -> list[PastFinding]:
        return list(map(PastFinding._make, self.stored_findings))


class PastSession(NamedTuple):
    """Its text is masked, and safe to show."""

    id: str
    instance: Instance
    # The top of its repository's main checkout, or else the folder that it ran in.
    repository: str
    # Seconds since the epoch.
    started: float
    task: str
    task_type: str
    type_corrected: bool
    profile: Profile
    # `figures_of(profile)`, worked out when it was indexed.
    figures: dict[str, float | None]
    # The log, or once that is gone, the record.
    source: str
    from_record: bool
    # Oldest first.
    sign_offs: tuple[SignOff, ...] = ()
    details: Details = Details()
    # Seconds since the epoch.
    ended: float = 0.0
    # As in `SessionKey`.
    run: int = 0

    @property
    def key(self) -> SessionKey:
        return SessionKey(self.instance.agent, self.id, self.run)

    @property
    def sign_off(self) -> SignOff | None:
        """The last, unless a rejection or a request for changes still stands."""
        replaced = {name for each in self.sign_offs for name in each.predecessors if name not in each.follows}
        against = (each for each in self.sign_offs if each.verdict != Verdict.APPROVE and each.record not in replaced)
        return [None, *self.sign_offs[-1:], *against][-1]


def session_from(key: SessionKey, facts: dict[str, Any], repository: str, source: str) -> PastSession:
    """As one source has it."""
    sign_off = facts["sign_off"]
    return PastSession(
        key.id,
        Instance(*facts["instance"]),
        repository,
        facts["started"],
        facts["task"],
        facts["task_type"],
        facts["type_corrected"],
        Profile.from_json(facts["profile"]),
        facts["figures"],
        source,
        bool(sign_off),
        (_sign_off_from(sign_off, source),) if sign_off else (),
        Details(source, facts["findings"], facts["first_steps"]),
        facts["ended"],
        key.run,
    )


def _sign_off_from(stored: list[Any], source: str) -> SignOff:
    sign_off = SignOff._make(stored)
    return sign_off._replace(decided=list(map(PastFinding._make, sign_off.decided)), source=source)


def merged(accounts: Sequence[PastSession]) -> PastSession:
    """A record was set against the diff, so its figures are better, unless the session went on afterwards."""
    if len(accounts) == 1:
        return accounts[0]
    by_record = {each.sign_offs[0].record: each for each in accounts if each.from_record}
    sign_offs = in_succession(each.sign_offs[0] for each in by_record.values())
    records = [by_record[sign_off.record] for sign_off in reversed(sign_offs)]
    logs = [each for each in accounts if not each.from_record]
    fullest = max([*records, *logs], key=lambda each: each.profile.actions or 0)
    # A type that a reviewer set or signed holds, whatever the log would now suggest.
    corrected = [each for each in (*logs, *records) if each.type_corrected]
    typed = [*corrected, *records, fullest][0]
    main = max(logs, key=lambda each: each.profile.actions or 0) if logs else records[0]
    done = {name: each.profile.actions or 0 for name, each in by_record.items()}
    taken = fullest.profile.actions or 0
    return main._replace(
        instance=fullest.instance._replace(repository=main.instance.repository),
        profile=fullest.profile,
        figures=fullest.figures,
        details=fullest.details,
        task_type=typed.task_type,
        type_corrected=typed.type_corrected,
        sign_offs=tuple(each._replace(outdated=done[each.record] < taken) for each in sign_offs),
    )


def in_succession(sign_offs: Iterable[SignOff]) -> list[SignOff]:
    """Each after those that it names. Time only orders records that know nothing of each other."""
    waiting, ordered = {each.record: each for each in sign_offs}, []
    while ready := [each for each in waiting.values() if waiting.keys().isdisjoint(each.predecessors)]:
        ordered += [waiting.pop(each.record) for each in sorted(ready, key=lambda each: (each.time, each.record))]
    return ordered
