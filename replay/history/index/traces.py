"""Works out what tells a session's run from others that have its id."""

import zlib
from collections.abc import Iterator

from replay.history.namesakes import HIDDEN_STEP, Trace
from replay.parsers.agents.base import is_uuid
from replay.parsers.titles import title_of
from replay.review.records.account import Account
from replay.session.spool import encode
from replay.session.steps import Action, Session
from replay.text.masking import MASK
from replay.text.sanitising import one_line
from replay.text.striking import STRUCK

# Well within what a record keeps of a prompt or a command.
_LENGTH_COMPARED = 100


def trace_of(session: Session, account: Account, *, is_record: bool) -> Trace:
    started, ended = (None if time is None else int(time) for time in (session.started, session.ended))
    course = [] if is_uuid(session.id) else list(map(_digest, _step_texts(session, account)))
    return Trace(one_line(session.agent), one_line(session.id), is_record, started, ended, course)


def _step_texts(session: Session, account: Account) -> Iterator[str]:
    for turn in session.turns:
        for step in turn.steps:
            if isinstance(step, Action):
                yield account.target_of(step)
            elif turn.prompt and step is turn.prompt:
                # A record keeps only the heading of a request that is a document.
                yield account.quote(title_of(turn.prompt.text))


def _digest(text: str) -> int:
    if MASK in text or STRUCK in text:
        return HIDDEN_STEP
    return zlib.crc32(encode(text[:_LENGTH_COMPARED])) + 1
