"""Notices as a reader sees them. Records and JSON keep each one apart."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from replay.review.review import Review
from replay.session.timeline import Notice
from replay.text.wording import listing

_FEWEST_ALIKE = 3


def notices_by_acknowledger(
    review: Review, notices: Iterable[Notice], clean: Callable[[str], str]
) -> list[tuple[str, str | None]]:
    """Each notice, and who has acknowledged all that it stands for."""
    messages: dict[str | None, list[str]] = defaultdict(list)
    for notice in notices:
        messages[review.acknowledged_by(notice) if notice.needs_acknowledging else None].append(clean(notice.message))
    return [(message, by) for by, own in messages.items() for message in gathered(own)]


def gathered(messages: Sequence[str]) -> list[str]:
    """Those that differ only in one word, such as the ids of missing subagents, become one that lists the words."""
    alike: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for message in messages:
        words = message.split(" ")
        for at, word in enumerate(words):
            alike[" ".join(words[:at]), " ".join(words[at + 1 :])][message] = word
    shown = dict(zip(messages, messages, strict=True))
    for group in alike.values():
        members = [message for message in group if shown.get(message) == message]
        if len(members) >= _FEWEST_ALIKE:
            first, *others = members
            names = [group[other].rstrip(".,") for other in others]
            shown[first] = f"{first} The same goes for {listing(names, len(names))}."
            for other in others:
                del shown[other]
    return list(shown.values())
