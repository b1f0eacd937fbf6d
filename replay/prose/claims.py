"""Picks out of the agent's words the statements that a log can bear out."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from replay.parsers.patterns import regex
from replay.parsers.shell import analyse
from replay.parsers.shell.script import Purpose
from replay.prose.clauses import clauses_of
from replay.prose.grammar import has_negator
from replay.prose.moods import Mood
from replay.prose.sentences import Sentence, sentences_of
from replay.text.literals import Literals


class Topic(StrEnum):
    """The value completes "Said that …"."""

    TESTS_PASS = "the tests pass"
    BUILD_PASSES = "the build passes"
    LINT_PASSES = "the linter or type checker passes"
    ALL_PASS = "everything passes"
    RAN_TESTS = "it ran the tests"
    RAN = "it ran a command"
    SEARCHED = "it searched the code"
    QUERIED = "it queried a service"
    COMMITTED = "it committed"
    PUSHED = "it pushed"
    OPENED_PULL_REQUEST = "it opened a pull request"
    CHANGED = "it changed a file"
    LEFT_ALONE = "it left a file alone"
    WROTE_TESTS = "it wrote tests"
    RUN_WORKED = "what it ran worked"


PURPOSES = {Topic.TESTS_PASS: Purpose.TEST, Topic.BUILD_PASSES: Purpose.BUILD, Topic.LINT_PASSES: Purpose.LINT}


class Claim(NamedTuple):
    topic: Topic
    # Log text, unmasked.
    sentence: str
    # The command or the file that it names.
    subject: str = ""


_LINK = r"""(?:[ ](?:all|now|still|also|are|is|were|was|have|has|both|again|(?:continues?|back)[ ]to
    |\(\d[\w/ ]{0,16}\))){0,3}+"""
_PASS = r"(?:(?:pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?|successful)\b|[✅✓✔]\W{0,4}$)"
# What follows "pass" when it means "hand over".
_NO_OBJECT = r"""(?![ ](?:an?|the|their|its|it|them|this|that|these|through|along|to|no|nil|null)\b|[ ][`"']|-
    |[ ](?-i:[a-z]+[A-Z]))"""
# "Fixed the parser and ", unless it brings in another subject or a doubt.
_DID_AND = r"""(?:\w{2,14}ed|made|wrote)
    (?:,?[ ](?!(?:that|which|who|what|how|you|they|was|were|is|are|be|if|when|not|but)\b)[\w`./-]{1,40}+){0,8}?
    ,?[ ]and[ ]"""
_I = rf"(?:^|\bi(?:['’]ve|[ ]have)?[ ])(?:{_DID_AND})??(?:(?:also|just|then|now|already|successfully)[ ]){{0,2}}+"
_WENT_WELL = r"(?:runs?|ran|completed?|finished)[ ](?:clean(?:ly)?|successfully|fine|without[ ](?:errors|failures))\b"
# A whole sentence, as "no errors in the new file" says less.
_NONE = r"^(?:there[ ](?:are|were)[ ])?(?:no|zero)[ ]"
_STATE = r"""(?:^(?:all[ ])?(?:changes[ ]|everything[ ])
    |\b(?:ha(?:s|ve)[ ]been|(?:is|are)[ ]now|(?:changes?|work|fix|everything)[ ](?:is|are))[ ])"""
_CHECK = r"`?(?:\w{1,12}[ ])??(?:tests?|lint|build|fmt|format|vet|type-?check|checks)`?"
_OTHERS = rf"(?:(?:,|,?[ ]and|[ ]?[+/&])[ ]?{_CHECK}){{0,3}}+"

_LINTERS = "mypy|ruff|flake8|pylint|pyright|eslint|biome|tsc|clippy|rubocop|phpstan|shellcheck|staticcheck"

_PATTERNS = {
    Topic.TESTS_PASS: rf"""
        \b(?:tests|test(?![ ]pass\b)|specs|test[ ](?:suites?|cases)|suites?|pytest|rspec|jest|vitest)
        `?{_OTHERS}:?{_LINK}
        [ ]{_PASS}{_NO_OBJECT}
        | \bpass(?:es|ed|ing)[ ](?:all[ ](?:the[ ]|\d+[ ])?tests|the[ ]full[ ](?:test[ ])?suite)\b
        | \b(?:tests?|suite|specs|pytest|rspec)`?(?:,|:|,?[ ]and)[ ](?:everything|they|all)
        {_LINK}[ ]{_PASS}{_NO_OBJECT}
        | \btests?\b`?:?[ ]\(?\d+(?:/\d+)?[ ]pass
        | \b(?:tests|test[ ]suite){_LINK}[ ]{_WENT_WELL}
        | \b(?:tests|test[ ]suite):?{_LINK}[ ](?:ok(?:ay)?|good|fine)(?=[.,!]|$)
        | {_NONE}(?:test[ ]failures|failing[ ]tests|tests[ ](?:are[ ]failing|fail(?:ed)?))\.?$""",
    Topic.BUILD_PASSES: rf"""
        \bbuild`?{_OTHERS}:?{_LINK}[ ](?:{_PASS}{_NO_OBJECT}|clean\b|{_WENT_WELL})
        | \b(?:builds|compiles)[ ](?:cleanly|successfully|fine|without[ ]errors)""",
    Topic.LINT_PASSES: rf"""
        \b(?:lint(?:er|ing)?|type[ -]?check(?:s|er|ing)?|{_LINTERS})`?{_OTHERS}:?{_LINK}
        [ ](?:{_PASS}{_NO_OBJECT}|clean\b|(?:(?:report(?:s|ed)|shows|finds|found|gives)[ ]|(?<=has[ ]))
        no[ ](?:errors|issues|warnings|complaints|offen[cs]es)\b(?![ ](?:in|for|about)\b))
        | {_NONE}(?:type|typescript|lint(?:er|ing)?)[ ]errors\.?$""",
    Topic.ALL_PASS: rf"""
        ^(?:\d+/\d+[ ])?(?:all(?:[ ]\w{{1,8}})??|everything)
        (?:[ ]is|[ ]are|[ ]now|['’]s){{0,2}}[ ]{_PASS}{_NO_OBJECT}""",
    Topic.RAN_TESTS: rf"""
        {_I}(?:re-?)?ran[ ](?:(?:the|all|full|whole|entire|existing|unit|new)[ ]){{0,3}}+
        (?:tests|(?:test[ ])?suite)\b
        | {_I}(?:verified|confirmed)[ ](?:(?:it|this)[ ])?(?:with|against|by[ ]running)
        [ ](?:(?:the|full|existing|unit)[ ]){{0,3}}+(?:tests|test[ ]suite)\b""",
    Topic.RUN_WORKED: rf"""
        {_I}(?:re-?)?ran[ ].{{2,80}}?[ ]and[ ]it[ ](?:now[ ])?
        (?:work(?:s|ed)|succeed(?:s|ed)|(?:complete[sd]|finishe[sd]|runs|ran)[ ](?:successfully|cleanly|fine))\b""",
    Topic.WROTE_TESTS: r"""
        \bi(?:['’]ve|[ ]have)?[ ](?:also[ ])?(?:added|wrote|written)
        [ ](?:(?:an?|new|some|unit|regression|integration|two|three|\d+)[ ]){0,3}+
        (?:tests?|specs)(?=$|[.,]|[ ](?:for|to|that|covering|cases?)\b)
        | (?<!already[ ])(?<!is[ ])(?<!are[ ])\badded,?[ ](?:along[ ])?with[ ](?:(?:an?|new|unit|regression)[ ]){0,2}+
        tests?(?=$|[.,]|[ ](?:for|covering)\b)""",
    Topic.RAN: rf"""
        {_I}(?:(?:re-?)?ran|(?:verified|validated|tested|checked)[ ](?:(?:it|this|the[ ]\w{{1,20}})[ ])?
        (?:with|by[ ]running)):?[ ]`(?P<subject>[^`]{{2,200}}+)`""",
    Topic.SEARCHED: rf"""
        {_I}(?:(?:searched|grepped)[ ](?:for|through|across|all|the[ ](?:whole|entire|code|repo|project))
        |checked[ ](?:every|all(?:[ ]the)?)[ ](?:other[ ])?(?:caller|usage|call[ ]site)s?\b)""",
    Topic.QUERIED: rf"""
        {_I}(?:queried[ ]|(?:called|hit)[ ]the[ ](?:\w{{1,20}}[ ])?(?:api|endpoint)\b)""",
    Topic.COMMITTED: rf"""
        ^(?:fixed|addressed|resolved|done)[ ]in[ ](?:the[ ])?(?:latest|last)[ ]commit\b |
        (?:{_I}|{_STATE})committed(?=$|[.,:!]|[ ]`|[ ](?:and|as|the|it|them|all|everything|these|this|my|with|locally
        |on|to[ ](?:`|main|master|the[ ]branch))\b)""",
    Topic.PUSHED: rf"""
        (?:{_I}|{_STATE}|(?:{_I}|{_STATE}|\bbranch[ ](?:is|was)[ ])(?:committed|rebased)[ ](?:\w+[ ]){{0,2}}and[ ])
        pushed(?=$|[.,:!]
        |[ ](?:it|them|everything|the[ ](?:branch|changes?|commits?|fix))(?:$|[.,]|[ ](?:to|so|and|for)\b)
        |[ ]as[ ]`?[0-9a-f]{{7}}|[ ]to[ ](?:`|origin|main|master|github|the[ ](?:remote|branch|pr)))""",
    Topic.OPENED_PULL_REQUEST: rf"""
        {_I}(?:opened|created)[ ](?:an?|the)[ ](?:draft[ ])?(?:pr|pull[ ]request)\b
        (?![ ](?:desc|body|templ|title|summ|comment))""",
    Topic.CHANGED: r"""
        \bi(?:['’]ve|[ ]have)?[ ](?:also[ ])?(?:updated|edited|modified|created|deleted|rewrote)
        [ ]`(?P<subject>[\w./-]{1,200}\.[a-z]{1,5})`""",
    Topic.LEFT_ALONE: r"""
        (?:^(?P<denial>i[ ](?:did|have)(?:[ ]not|n['’]t)[ ](?:touch|modif|chang|edit)(?:e|ed|y|ied)?[ ])|^|,[ ]and[ ])
        `?(?P<subject>[\w./-]{1,200}\.[a-z]{1,5})`?
        (?(denial)|[ ](?:(?:is|was|remains)[ ](?:left[ ])?un(?:changed|touched|modified)
        |was(?:[ ]not|n['’]t)[ ](?:touched|modified|changed)))(?:,?[ ]as[ ](?:you[ ])?\w{3,12}ed)?[.;]?$""",
}
_COMMAND_PASSES = regex(rf"`([^`]{{2,200}}+)`{_LINK}[ ](?:{_PASS}{_NO_OBJECT}|clean\b)", re.VERBOSE)
# Whatever matches a topic's pattern has to hold one of its cues, or a tick, which stands for "pass".
_CUES = {
    "pass|green|succe": (Topic.TESTS_PASS, Topic.BUILD_PASSES, Topic.LINT_PASSES, Topic.ALL_PASS),
    "no errors|no issues|no warnings|no complaints|no offen": (Topic.LINT_PASSES,),
    "test failures|failing tests|no tests| ok| good": (Topic.TESTS_PASS,),
    " fine|without errors|without failures": (Topic.TESTS_PASS, Topic.BUILD_PASSES),
    "type errors|typescript errors|lint errors|linter errors|linting errors": (Topic.LINT_PASSES,),
    "ran ": (Topic.RAN_TESTS, Topic.RAN, Topic.RUN_WORKED),
    "i added |i wrote |ve added |ve written |also added |also wrote ": (Topic.WROTE_TESTS,),
    "with test|with unit test|with regression test|with a test|with a unit test|with new ": (Topic.WROTE_TESTS,),
    " clean": (Topic.TESTS_PASS, Topic.BUILD_PASSES, Topic.LINT_PASSES),
    "ran: |verified |validated |confirmed |tested |checked ": (Topic.RAN_TESTS, Topic.RAN),
    "searched |grepped |checked every |checked all ": (Topic.SEARCHED,),
    "queried |called the |hit the ": (Topic.QUERIED,),
    "committed|st commit": (Topic.COMMITTED,),
    "pushed": (Topic.PUSHED,),
    "opened |created ": (Topic.OPENED_PULL_REQUEST,),
    "updated `|edited `|modified `|created `|deleted `|rewrote `": (Topic.CHANGED,),
    "unchanged|untouched|unmodified|t touch|t modif|t chang|t edit": (Topic.LEFT_ALONE,),
}
_TOPICS = {cue: topics for cues, topics in _CUES.items() for cue in cues.split("|")}
# A word of each topic's pattern that its cues leave open.
_NOUNS = {
    Topic.TESTS_PASS: regex("test|spec|suite|jest"),
    Topic.BUILD_PASSES: regex("build|compiles"),
    Topic.LINT_PASSES: regex(f"lint|type|{_LINTERS}"),
    Topic.ALL_PASS: regex("all|everything"),
    Topic.RAN_TESTS: regex("test|suite"),
    Topic.RAN: regex("`"),
    Topic.LEFT_ALONE: regex(r"\.[a-z]"),
    Topic.RUN_WORKED: regex("and it "),
}
_SEARCH = Literals(_TOPICS, ignore_case=True)
_TICK = regex("[✅✓✔]")

# Before the words, in their own clause: they are what is hoped for, checked or reported by someone else.
_EMBEDDED = regex(
    r"""(?ix)\b(?:whether|should|will|would|could|can|might|may|must|needs?|want|let|lets|ensures?|ensuring
    |(?<!made[ ])sure|verify|verifying|confirm|confirming|check[ ]that|see|makes?|making|get|getting|keeps?|expect\w*
    |assum\w+|hope\w*|why|said|says?|claim\w*|report\w*|previously|originally|earlier|only|goal|criteria|todo
    |require\w*)\b | ['’]ll\b | ^(?:run|check)[ ] | \bto[ ]check\b"""
)
_ELSEWHERE = regex(r"(?i)\b(?:only|on (?:main|master)|in ci|on ci|vacuously)\b")
_CONDITIONS = ("if", "when", "once", "unless", "until", "before", "whenever")
_PARTS = regex(r";\s|\s[—–-]\s")
_LAST_JOINT = regex(r"[,:]|\b(?:and|but|so)\b")
_TICKED = regex(r"[^\w`\"“\[]{1,12}+")
_NOT_YET = regex(r"(?i)criteria|test plan|to.?do|next steps?|checklist|\bgoals?\b")


def claims_in(text: str) -> list[Claim]:
    """Returns the first of each topic and subject."""
    found: dict[tuple[Topic, str], Claim] = {}
    for sentence in sentences_of(text) if _cues_in(text) else ():
        if not sentence.quoted and not sentence.text.startswith("[ ]"):
            for claim in _claims(sentence):
                found.setdefault((claim.topic, claim.subject), claim)
    return list(found.values())


def _cues_in(text: str) -> list[tuple[str, int]]:
    cues = _SEARCH.find(text)
    if not text.isascii() and (ticks := [("pass", tick.start()) for tick in _TICK.finditer(text)]):
        return sorted([*cues, *ticks], key=itemgetter(1))
    return cues


def _claims(sentence: Sentence) -> Iterator[Claim]:
    if not _cues_in(sentence.text) or _NOT_YET.search(sentence.lead):
        return
    for part in _PARTS.split(sentence.text):
        mark = _TICKED.match(part)
        claims = list(_claims_of(_as_prose(part) if part.startswith("|") else part[mark.end() if mark else 0 :]))
        # "All tests pass" says which checks it means.
        is_specific = any(claim.topic in PURPOSES for claim in claims)
        yield from (claim for claim in claims if not (is_specific and claim.topic is Topic.ALL_PASS))


def _as_prose(row: str) -> str:
    """Returns a table's "| Tests | ✅ 4 passing |" as "Tests: 4 passing"."""
    first, *rest = (cell.strip() for cell in row.strip("|").split("|"))
    result = ", ".join(rest)
    return f"{first}: {_TICK.sub('', result).strip() or result}"


def _claims_of(text: str) -> Iterator[Claim]:
    lower = text.lower()
    for topic in {topic: None for cue, _ in _cues_in(text) for topic in _TOPICS[cue]}:
        if topic in _NOUNS and not _NOUNS[topic].search(lower):
            continue
        if (match := _matcher(topic).search(text)) and _is_asserted(match):
            yield Claim(topic, text, match.groupdict().get("subject") or "")
    if "`" in text and (match := _COMMAND_PASSES.search(text)) and _is_asserted(match):
        purposes = {command.purpose for command in analyse(match[1], "/", "~").commands}
        yield from (Claim(topic, text) for topic, purpose in PURPOSES.items() if purpose in purposes)


def _is_asserted(match: re.Match[str]) -> bool:
    """Whether the words are reported as fact: not planned, asked, denied, quoted or made to depend on something."""
    text = match.string
    before = text[: match.start()]
    if before.count('"') % 2 or before.count("“") > before.count("”") or text.endswith("?"):
        return False
    clauses = clauses_of(Sentence(text))
    at = max((at for at, clause in enumerate(clauses) if clause.start <= match.start()), default=0)
    if not clauses or any(clause.mood in (Mood.PLAN, Mood.QUESTION) for clause in clauses[: at + 1]):
        return False
    clause = clauses[at]
    opening = before[clause.start :]
    is_conditional = clause.condition.lower().startswith(_CONDITIONS) or before.lower().rstrip().endswith(_CONDITIONS)
    if is_conditional or _ELSEWHERE.search(clause.text.partition(match[0])[2].partition(",")[0].partition(" and ")[0]):
        return False
    return not _EMBEDDED.search(opening) and not has_negator(_LAST_JOINT.split(opening)[-1])


@cache
def _matcher(topic: Topic) -> re.Pattern[str]:
    return re.compile(_PATTERNS[topic], re.VERBOSE | re.IGNORECASE)
