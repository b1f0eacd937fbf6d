"""A past session, put together from its log and any records of it."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from replay.audit.profile.profile import Profile
from replay.review.remarks import Verdict


class Instance(NamedTuple):
    """An agent as it was set up for a session. Each part is text, so that any change shows."""

    agent: str
    version: str
    model: str
    # "name=value" and "file@digest", joined by semicolons.
    settings: str
    instructions: str
    repository: str


class SignOff(NamedTuple):
    record: str
    verdict: str
    time: str
    reviewers: list[str]
    message: str
    # Findings of this session that the reviewer accepted as real or wanted fixed, and those they dismissed.
    confirmed: int
    dismissed: int
    predecessors: list[str]
    # Those of its predecessors that it left in force.
    follows: Sequence[str] = ()
    # The session acted again afterwards.
    outdated: bool = False

    @property
    def label(self) -> str:
        return Verdict(self.verdict).label + " in part" * (self.outdated and self.verdict == Verdict.APPROVE)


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

    @property
    def key(self) -> tuple[str, str]:
        return self.instance.agent, self.id

    @property
    def sign_off(self) -> SignOff | None:
        """The last, unless a rejection or a request for changes still stands."""
        replaced = {name for each in self.sign_offs for name in each.predecessors if name not in each.follows}
        against = (each for each in self.sign_offs if each.verdict != Verdict.APPROVE and each.record not in replaced)
        return [None, *self.sign_offs[-1:], *against][-1]


def session_from(session_id: str, facts: dict[str, Any], repository: str, source: str) -> PastSession:
    """As one source has it."""
    sign_off = facts["sign_off"]
    return PastSession(
        session_id,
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
        (SignOff(*sign_off),) if sign_off else (),
    )


def merged(accounts: Sequence[PastSession]) -> PastSession:
    """A record was set against the diff, so its figures are better, unless the session went on afterwards."""
    if len(accounts) == 1:
        return accounts[0]
    by_record = {each.sign_offs[0].record: each for each in accounts if each.from_record}
    sign_offs = in_succession(each.sign_offs[0] for each in by_record.values())
    records = [by_record[sign_off.record] for sign_off in reversed(sign_offs)]
    logs = [each for each in accounts if not each.from_record]
    fullest = max([*records, *logs], key=lambda each: each.profile.actions or 0)
    corrected = next((each for each in (*logs, *records) if each.type_corrected), fullest)
    main = max(logs, key=lambda each: each.profile.actions or 0) if logs else records[0]
    done = {name: each.profile.actions or 0 for name, each in by_record.items()}
    taken = fullest.profile.actions or 0
    return main._replace(
        instance=fullest.instance._replace(repository=main.instance.repository),
        profile=fullest.profile,
        figures=fullest.figures,
        task_type=corrected.task_type,
        type_corrected=corrected.type_corrected,
        sign_offs=tuple(each._replace(outdated=done[each.record] < taken) for each in sign_offs),
    )


def in_succession(sign_offs: Iterable[SignOff]) -> list[SignOff]:
    """Each after those that it names. Time only orders records that know nothing of each other."""
    waiting, ordered = {each.record: each for each in sign_offs}, []
    while ready := [each for each in waiting.values() if waiting.keys().isdisjoint(each.predecessors)]:
        ordered += [waiting.pop(each.record) for each in sorted(ready, key=lambda each: (each.time, each.record))]
    return ordered
