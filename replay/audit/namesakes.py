"""Tells apart runs that have one session id, as two with the same first prompt do when their logs hold none."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from replay.audit.feed import Feed
from replay.parsers.agents.base import is_uuid
from replay.parsers.events import Call, Message, Prompt
from replay.parsers.logs import open_log
from replay.session.spool import encode

SUFFIX_LENGTH = 6


def tell_apart(feeds: Sequence[Feed]) -> None:
    """Gives each an id of its own, whichever is named first. A copy or an earlier state of a log is no other run."""
    by_id: dict[tuple[str, str], list[Feed]] = defaultdict(list)
    for feed in feeds:
        if not is_uuid(feed.session.id):
            by_id[feed.session.agent, feed.session.id].append(feed)
    for namesakes in (each for each in by_id.values() if len(each) > 1):
        courses = [list(_course_of(feed)) for feed in namesakes]
        for feed, course in zip(namesakes, courses, strict=True):
            if partings := [at for other in courses if (at := _parting(course, other)) is not None]:
                digest = hashlib.sha256(encode("\0".join(course[: max(partings) + 1]))).hexdigest()
                feed.session.id += f"-{digest[:SUFFIX_LENGTH]}"
                feed.session.has_namesake = True


def _course_of(feed: Feed) -> Iterator[str]:
    for event in open_log(feed.log.path, feed.session.id).poll():
        if isinstance(event, Call):
            yield f"{event.id} {event.tool} {event.arguments}"
        elif isinstance(event, Prompt | Message):
            yield f"{event.id} {event.text}"


def _parting(one: list[str], other: list[str]) -> int | None:
    return next((at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs), None)
