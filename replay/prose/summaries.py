"""The few sentences that stand for a long request or report."""

from itertools import islice

from replay.parsers.patterns import regex
from replay.prose.clauses import clauses_of
from replay.prose.moods import Mood
from replay.prose.sentences import Sentence, sentences_of

# In characters: about what a reader takes in at a glance.
_GLANCE = 200
_START = 70
_MOST_READ = 20_000
_MOST_SENTENCES = 100
_LINK = regex(r"\[([^\]\n]{1,200})\]\([^)\s]{1,500}\)")
_WORD = regex(r"[^\W\d_]{2}")
# These announce a report, and report nothing.
_PREAMBLE = regex(
    r"(?i)(?:(?:here(?:['’]s| is| are)|below is|let me (?:summari[sz]e|recap))\b.{0,80}|summary(?: of .{0,40})?|recap"
    r"|what (?:changed|was done|i did)|changes(?: made)?|perfect|great|excellent|good)\W*|\W*insight\W*"
)
_UNDONE = regex(
    r"""(?ix) \bi[ ](?:did|have|could|was)(?:[ ]not|n['’]t)[ ](?:yet[ ])?
        (?!(?:need|have|want|find|see|touch|change|modif|alter|commit|push)\w*\b)\w
    | (?:\bnot|n['’]t)[ ](?:yet[ ]|been[ ]){0,2}(?:implemented|addressed|fixed|tested|verified)\b
    | \bi[ ](?:\w+ly[ ])?(?:skipped|deferred|postponed|left[ ]out)\b | \bout[ ]of[ ]scope\b
    | (?<!not[ ])\bdeferred(?:[ ](?:to|until|for)\b|[ ]?[(—–.]|$)
    | \b(?:pre-?existing|unrelated)\b.{0,80}\bfail | \bfail.{0,80}\b(?:pre-?existing|unrelated)\b
    | \b(?:remains?|left|still|are)[ ](?:unstaged|uncommitted)\b
    | \bstill[ ](?:needs?[ ]to|missing|to[ ]do|failing|can['’]?t)\b
    | \b(?:[1-9]\d*|one|two|three|remaining)[ ](?:\w+[ ])?
        (?:tests?[ ](?:still[ ])?fail|(?:test[ ])?failures?[ ]remain)"""
)
# Whatever that matches holds one of these, which are much quicker to look for.
_UNDONE_CUES = "not n't n’t skipped deferred postponed left scope fail unstaged uncommitted still".split()
# A row of a table, or a directive for the agent's own display.
_NOT_PROSE = regex(r"(?m)^[ \t]*(?:\||::\w).*")


def gist_of_request(text: str) -> str:
    """Returns its start, and if it pastes in other matter first, the sentence that asks."""
    if len(text) <= 2 * _GLANCE:
        return text
    asking = next((each for each in _sentences(text) if _asks(each)), None)
    if not asking or asking.text[:_START] in " ".join(text[: 2 * _GLANCE].replace("**", "").split())[:_GLANCE]:
        return text
    start = " ".join(text[: 2 * _GLANCE].split())[:_START].rpartition(" ")[0]
    return f"{start} … {asking.text}"


def gist_of_report(text: str) -> str:
    """Returns its first sentences that say something, without their Markdown."""
    return " ".join(_opening(_sentences(text)))


def caveats_in(text: str) -> list[str]:
    """Returns the sentences after the gist which say that something fails, or was not done."""
    sentences = _sentences(text)
    gist = " ".join(_opening(sentences))
    likely = (each.text for each in sentences if any(map(each.text.lower().__contains__, _UNDONE_CUES)))
    telling = (sentence for sentence in likely if _UNDONE.search(sentence) and not sentence.endswith((":", "?")))
    return [sentence for sentence in telling if sentence not in gist]


def without_links(text: str) -> str:
    """Returns it with each Markdown link as its words alone."""
    return _LINK.sub(r"\1", text)


def _sentences(text: str) -> list[Sentence]:
    prose = _NOT_PROSE.sub("", without_links(text[:_MOST_READ]))
    own = (each for each in sentences_of(prose) if not each.quoted)
    return list(islice((each for each in own if _WORD.search(each.text)), _MOST_SENTENCES))


def _asks(sentence: Sentence) -> bool:
    return sentence.text.endswith("?") or any(clause.mood is Mood.ORDER for clause in clauses_of(sentence))


def _opening(sentences: list[Sentence]) -> list[str]:
    taken: list[str] = []
    for text, _, _ in sentences:
        if sum(map(len, taken)) > _GLANCE:
            break
        if not _PREAMBLE.fullmatch(text):
            # A heading or an item of a list has no full stop of its own.
            taken.append(text if text.endswith((".", "!", "?", ":")) else f"{text}.")
    return taken
