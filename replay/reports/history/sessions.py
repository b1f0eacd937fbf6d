"""How every report names a past session."""

from replay.history.sessions import PastSession
from replay.reports.plain import iso_time, local_day
from replay.text.sanitising import visible
from replay.text.wording import listing

# Ids that start with a clock, as Codex's do, need more than the usual eight to differ.
_SHORT_ID = 13


def short_id(session: PastSession) -> str:
    return session.id[:_SHORT_ID]


def about(session: PastSession) -> str:
    instance, sign_off = session.instance, session.sign_off
    parts = [short_id(session), local_day(session.started), instance.agent, instance.model, instance.repository]
    return " · ".join(filter(None, [*parts, sign_off and sign_off.label]))


def sign_off_words(session: PastSession) -> str:
    if not (last := session.sign_off):
        return "not signed off"
    return f"{last.label} by {listing(last.reviewers)} on {last.time[:10]}{last.message and ': ' + last.message}"


def session_json(session: PastSession) -> dict[str, object]:
    last = session.sign_off
    return {
        "id": session.id,
        **{name: value or None for name, value in session.instance._asdict().items()},
        "started": iso_time(session.started),
        "task": session.task,
        "task_type": session.task_type,
        "source": visible(session.source),
        "sign_off": last
        and {name: getattr(last, name) for name in ("record", "verdict", "reviewers", "time", "message")},
    }
