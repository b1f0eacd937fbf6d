"""Which of a branch's records are in force. Order comes from the names that they hold, never from a clock."""

from collections.abc import Sequence

from msgspec import Struct

from replay.audit.target import Target
from replay.policy.locations import ALLOWED_SIGNERS_PATH
from replay.policy.policy import SignOff
from replay.review.record import Record
from replay.review.remarks import Verdict
from replay.review.signatures import AllowedSigners, Signer
from replay.text.wording import listing


class Attestation(Struct, frozen=True, eq=False):
    """A record, with who signed it."""

    record: Record
    signer: Signer | None

    @property
    def approves(self) -> bool:
        return self.record.verdict is Verdict.APPROVE

    @property
    def listed(self) -> bool:
        return bool(self.signer and self.signer.principals)

    def objection(self, policy: SignOff) -> str | None:
        """Why policy does not count it. A rejection always counts."""
        if not self.approves:
            return None
        if self.record.scripted and not policy.allow_scripted:
            return "it was made by a script, and policy wants approvals made on the screen"
        if policy.require_log and not self.record.has_log_of_the_change:
            return "no log of this change was seen, and policy wants one"
        if wants_signatures(policy) and not self.listed:
            state = f"{ALLOWED_SIGNERS_PATH} does not allow its key" if self.signer else "it is unsigned"
            return f"{state}, and policy wants signatures"
        return None

    def is_replaceable_by(self, signer: Signer | None) -> bool:
        return self.approves or self.signer is None or self.signer.is_same_person(signer)


def wants_signatures(policy: SignOff) -> bool:
    """Only signatures tell one reviewer from another."""
    return policy.require_signature or policy.reviewers > 1


def allowed_signers(target: Target) -> AllowedSigners:
    """From the target branch, so that a branch cannot list its own key."""
    return AllowedSigners(target.repository.require_file(target.tip, ALLOWED_SIGNERS_PATH) if target.tip else None)


def replacements(attestations: Sequence[Attestation], policy: SignOff) -> dict[str, str]:
    """For each record that is no longer in force, the one that replaced it."""
    by_name = {each.record.name: each for each in attestations}
    return {
        name: later.record.name
        for later in attestations
        if not later.objection(policy)
        for name in later.record.replaces
        if name in by_name and by_name[name].is_replaceable_by(later.signer)
    }


def lifted_objections(attestations: Sequence[Attestation], policy: SignOff) -> list[str]:
    """A sentence for each rejection, or request for changes, that somebody else's record has replaced."""
    by_name = {each.record.name: each for each in attestations}
    sentences = []
    for name, later_name in replacements(attestations, policy).items():
        objection, later = by_name[name].record, by_name[later_name].record
        if objection.verdict is not Verdict.APPROVE and not set(objection.reviewers) <= set(later.reviewers):
            what = "rejection" if objection.verdict is Verdict.REJECT else "request for changes"
            said = f" (“{objection.message}”)" if objection.message else ""
            lifter, objector = listing(later.reviewers), listing(objection.reviewers)
            sentences.append(f"The sign-off by {lifter} lifts the {what} by {objector}{said}.")
    return sentences


def in_order(records: Sequence[Record]) -> list[Record]:
    """Each after those that it names. Time only orders records that know nothing of each other."""
    from graphlib import TopologicalSorter

    by_name = {record.name: record for record in records}
    # A name holds the digest of its record, so records cannot name each other in a circle.
    graph = TopologicalSorter({name: record.predecessors & by_name.keys() for name, record in by_name.items()})
    graph.prepare()
    ordered: list[Record] = []
    while ready := graph.get_ready():
        ordered += sorted((by_name[name] for name in ready), key=lambda record: (record.time, record.name))
        graph.done(*ready)
    return ordered
