"""Whether a session stands out from those that came before it."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf, log1p
from typing import NamedTuple

import orjson

from replay.audit.audit import Audit
from replay.audit.profile.figures import FIGURES, Figure, Unit
from replay.audit.profile.profile import Profile
from replay.history.index.database import existing_index
from replay.history.namesakes import SessionKey, Trace, keys_of
from replay.history.scope import home_of
from replay.history.sessions import PastSession, merged, session_from
from replay.session.steps import Session

FEWEST_PEERS = 20
_MOST_PEERS = 120
# A share of two edits, or a rate over five actions, is extreme by chance.
_FEWEST_EDITS = 5
# For each figure, the least that counts as far from the usual: a share, or the logarithm of a factor.
_MARGINS = {
    "reads_per_edit": 0.5,
    "file_read": 0.25,
    "verified": 0.25,
    "rollbacks": 1.0,
    "findings_per_100": 1.0,
    "tokens": 1.0,
}


class Oddity(NamedTuple):
    figure: Figure
    value: float
    usual: float
    peers: int

    @property
    def words(self) -> str:
        value, usual = map(self.figure.format, (self.value, self.usual))
        side = "lower" if self.value < self.usual else "higher"
        return f"{self.figure.label}: {value}, {side} than in any of {self.peers} earlier sessions (median {usual})"


def unusual_in(audit: Audit, session: Session, profile: Profile) -> list[Oddity]:
    """Against the index as it stands: an audit does not wait for it to be brought up to date."""
    if (profile.edits or 0) < _FEWEST_EDITS or not audit.report.ended:
        return []
    repository = home_of(audit.target.repository) if audit.target else session.cwd
    with existing_index() as database, suppress(sqlite3.Error):
        earlier = _earlier(database, session, repository) if database else []
        same_model = [each for each in earlier if each.instance.model == next(iter(session.models), "")]
        peers = same_model if len(same_model) >= FEWEST_PEERS else earlier
        return list(oddities(profile, [each.profile for each in peers[-_MOST_PEERS:]]))
    return []


def oddities(profile: Profile, peers: Sequence[Profile]) -> Iterator[Oddity]:
    """Beyond every peer, and well beyond the middle half of them."""
    for key, least in _MARGINS.items():
        figure, value = FIGURES[key], FIGURES[key].of(profile)
        values = sorted(each for each in map(figure.of, peers) if each is not None)
        if value is None or len(values) < FEWEST_PEERS or values[0] <= value <= values[-1]:
            continue
        scale = float if figure.unit is Unit.SHARE else log1p
        lower, upper = scale(values[len(values) // 4]), scale(values[-1 - len(values) // 4])
        margin = max(least, 1.5 * (upper - lower))
        if not lower - margin <= scale(value) <= upper + margin:
            yield Oddity(figure, value, (values[len(values) // 2] + values[(len(values) - 1) // 2]) / 2, len(values))


def _earlier(database: sqlite3.Connection, session: Session, repository: str) -> list[PastSession]:
    query = "SELECT id, trace, facts FROM sessions WHERE repository = ? AND agent = ? AND session != ?"
    rows = database.execute(query, (os.fsencode(repository), session.agent, session.id)).fetchall()
    keys = keys_of({row: Trace.from_json(trace) for row, trace, _ in rows})
    accounts: dict[SessionKey, list[PastSession]] = {}
    for row, _, facts in rows:
        accounts.setdefault(keys[row], []).append(session_from(keys[row], orjson.loads(facts), repository, ""))
    peers = (each for each in map(merged, accounts.values()) if (each.profile.edits or 0) >= _FEWEST_EDITS)
    return sorted((each for each in peers if each.started < (session.started or inf)), key=lambda each: each.started)
