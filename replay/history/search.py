"""Ranked search over what past sessions asked, decided, explained, ran and had noted on them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from replay.history.history import History, as_json, path_of
from replay.history.index.entries import Topic
from replay.history.namesakes import SessionKey
from replay.history.sessions import PastSession
from replay.parsers.patterns import regex

# What people decided and wrote down answers "how did we solve this?" better than a command that mentions it.
_WEIGHTS = {Topic.TASK: 1.5, Topic.DECISION: 1.5, Topic.NOTE: 1.5, Topic.REASON: 1.1, Topic.COMMAND: 0.6}
_FILLER = frozenset(
    "a about an and are as at be before by can could did do does for from had has have how i in is it me my of on or"
    " our please should so that the then there this to us was we were what when where which who why will with".split()
)
_TERM = regex(r'"([^"]+)"|(\S+)')
_MOST_TERMS = 24
_HITS_PER_SESSION = 3
# The passages that are looked at for each session asked for.
_POOL = 40
_EXCERPT_WORDS, _EXCERPT_LENGTH = 28, 160
# Indexed text has no control characters, so these can mark what matched.
_OPEN, _CLOSE = "\x02", "\x03"
_RANKED = f"""
    SELECT passages.id, passages.session,
        -bm25(words) * CASE kind {" ".join(f"WHEN '{t}' THEN {w}" for t, w in _WEIGHTS.items())} ELSE 1 END AS score
    FROM words JOIN passages ON passages.id = words.rowid
    WHERE words MATCH :match AND +passages.session IN (SELECT value FROM json_each(:rows))
        AND +kind IN (SELECT value FROM json_each(:topics))
    ORDER BY score DESC, passages.id LIMIT :pool"""
# For part of a word, and for scripts that put no spaces between words.
_CONTAINING = """
    SELECT id, session, 1.0 FROM passages
    WHERE instr(lower(text), :match) AND +session IN (SELECT value FROM json_each(:rows))
        AND +kind IN (SELECT value FROM json_each(:topics))
    LIMIT :pool"""


class Hit(NamedTuple):
    topic: Topic
    step: int | None
    step_id: str | None
    excerpt: str
    # Where in the excerpt the words are.
    marks: list[tuple[int, int]]
    # The log or record that `step` counts in.
    source: str


class Match(NamedTuple):
    session: PastSession
    score: float
    hits: list[Hit]


class Results(NamedTuple):
    matches: list[Match]
    # Nothing has all the words, so these have some.
    partial: bool = False


def search(
    history: History,
    words: str,
    *,
    limit: int = 10,
    topics: Collection[Topic] = tuple(Topic),
    without: Collection[SessionKey] = (),
) -> Results:
    """Sessions, best first. `words` is never query syntax, except that double quotes keep a phrase together."""
    terms = terms_of(words)
    rows = [row for row in history.rows if history.key_at(row) not in without]
    limits = {"rows": as_json(rows), "topics": as_json(map(str, topics)), "pool": limit * _POOL}
    attempts = [(_RANKED, " AND ".join(terms)), (_CONTAINING, words.strip().strip('"').lower())]
    for query, match in [*attempts, (_RANKED, " OR ".join(terms) if len(terms) > 1 else "")]:
        if match and (found := history.database.execute(query, limits | {"match": match}).fetchall()):
            return Results(_matches(history, found, limit, match, query is _RANKED), (query, match) not in attempts)
    return Results([])


def terms_of(words: str) -> list[str]:
    phrases = [(quoted or word).replace('"', " ") for quoted, word in _TERM.findall(words)]
    phrases = [phrase for phrase in phrases if any(map(str.isalnum, phrase))]
    telling = [phrase for phrase in phrases if phrase.lower().strip("?.,!") not in _FILLER] or phrases
    return [f'"{phrase}"' for phrase in dict.fromkeys(telling)][:_MOST_TERMS]


def _matches(
    history: History, found: Iterable[tuple[int, int, float]], limit: int, match: str, ranked: bool
) -> list[Match]:
    by_session: dict[SessionKey, list[tuple[int, int, float]]] = {}
    for each in found:
        by_session.setdefault(history.key_at(each[1]), []).append(each)
    chosen = sorted(by_session.values(), key=_score, reverse=True)[:limit]
    sessions = history.sessions_at([passages[0][1] for passages in chosen])
    matches = []
    for passages in chosen:
        # A log and its record say much the same, and the log opens with more to see.
        hits: dict[object, Hit] = {}
        for passage, row, _ in passages[: 2 * _HITS_PER_SESSION]:
            hit = _hit(history, passage, row, match, ranked)
            key = (hit.topic, hit.excerpt if hit.topic is Topic.NOTE else hit.step_id)
            if key not in hits or not history.rows[row].is_record:
                hits[key] = hit
        matches.append(Match(sessions[passages[0][1]], _score(passages), [*hits.values()][:_HITS_PER_SESSION]))
    return matches


def _score(passages: Sequence[tuple[int, int, float]]) -> float:
    """Further hits count for less and less, so that a long session does not win by length."""
    return sum(score / 4**place for place, (_, _, score) in enumerate(passages[:_HITS_PER_SESSION]))


def _hit(history: History, passage: int, row: int, match: str, ranked: bool) -> Hit:
    query = "SELECT kind, step, step_id, text FROM passages WHERE id = ?"
    topic, step, step_id, text = history.database.execute(query, (passage,)).fetchone()
    if ranked:
        query = "SELECT snippet(words, 0, ?, ?, '…', ?) FROM words WHERE words MATCH ? AND rowid = ?"
        marked = history.database.execute(query, (_OPEN, _CLOSE, _EXCERPT_WORDS, match, passage)).fetchone()[0]
    else:
        start = max(0, text.lower().find(match))
        end, lead = start + len(match), max(0, start - _EXCERPT_LENGTH // 3)
        marked = f"{'…' * bool(lead)}{text[lead:start]}{_OPEN}{text[start:end]}{_CLOSE}{text[end:][:_EXCERPT_LENGTH]}"
    excerpt, *pieces = marked.split(_OPEN)
    marks = []
    for word, _, rest in (piece.partition(_CLOSE) for piece in pieces):
        marks.append((len(excerpt), len(excerpt) + len(word)))
        excerpt += word + rest
    return Hit(Topic(topic), step, step_id, excerpt, marks, path_of(history.rows[row]))
