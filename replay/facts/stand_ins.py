"""Code that stands in for the real thing: a stub, a swallowed error, a fixed result, a test that gives up."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from replay.facts.cache import per_step
from replay.facts.checks.relatives import defined_by
from replay.facts.evidence import Evidence
from replay.facts.lines import Lines
from replay.parsers.patterns import regex
from replay.session.steps import Action
from replay.text.literals import Literals
from replay.worktree.changes import Change
from replay.worktree.roles import Role, is_source, role_of


class Form(Enum):
    """The value completes "Leaves …"."""

    STUB = "a stub"
    STOPGAP = "a stopgap"
    SWALLOWED_ERROR = "an error swallowed"
    FIXED_RESULT = "a hard-coded result"
    LEFTOVER = "code kept only for compatibility"
    IDLE_TEST = "a test that can pass without checking anything"


class StandIn(NamedTuple):
    form: Form
    path: str
    # Log text, unmasked.
    line: str
    # The function that holds it, where the file's text is known.
    within: str = ""


_COMMENT = r"(?:^|\s)(?://|[#]|/\*+|\*|--)\s"
_IN_CODE = {
    Form.STUB: regex(
        rf"""(?ix) {_COMMENT}(?:.{{0,80}}[\s(])?(?:todo:?[ ](?:implement|actually|wire|replace[ ]with)
            | not[ ](?:yet[ ])?implemented(?![ ](?:on|for|by)\b)
            | stub(?:bed)?(?:[ ](?:for|until|implementation)\b|[ ]?[:—)]|\.?$)
            | placeholder[ ](?:implementation|until) | in[ ]a[ ]real[ ](?:implementation|app))
        | \b(?:todo|unimplemented)!\(
        | \b(?:panic|error|errorf|errors\.new|exception)\(["'`](?:todo|not[ ](?:yet[ ])?implemented)"""
    ),
    Form.FIXED_RESULT: regex(
        rf"""(?ix) {_COMMENT}(?:hard-?coded?[ ](?:for|until|so|to[ ](?:pass|make))\b
            | (?:returns?|use|using)[ ](?:some[ ])?(?:hard-?coded|mock|fake|dummy)
            [ ](?:data|values?|results?|response))"""
    ),
    Form.STOPGAP: regex(rf"(?i){_COMMENT}.{{0,160}}\b(?:for now|temporary (?:hack|fix|workaround)|quick hack)\b"),
    Form.SWALLOWED_ERROR: regex(
        r"\.catch\(\(\w{0,12}\) => (?:\{ ?\}|undefined)\)|\bcatch ?(?:\([^)]{0,60}\) ?)?\{ ?\}|\brescue nil\b"
    ),
    Form.LEFTOVER: regex(
        rf"""(?ix) {_COMMENT}.{{0,120}}(?:\b(?:kept|keep|retained|accepted|unused|ignored)\b.{{0,30}}[ ]for[ ]
            (?:backwards?|api)[ -]compat | \blegacy\b.{{0,60}}\bbackwards?[ -]compat)"""
    ),
}
_GIVES_UP = regex(r"^if ?\(? ?(?:!|not ).{0,40}\b(?:env|environ|getenv)\b.{0,80}[):] ?(?:\{ ?)?return\b", re.IGNORECASE)
_ALWAYS_TRUE = regex(
    r"^(?:assert True|expect\(true\)\.toBe\(true\);?|assert\.?(?:True|ok)?\((?:t, )?true\);?)(?:$| *(?:#|//))"
)
_CATCHES_ALL = regex(r"^except(?: (?:Base)?Exception)?(?: as \w+)?:")
# Failing to tidy up is rarely worth an error.
_TIDYING = regex(r"(?i)close|kill|abort|cancel|clean|unlink|remove|\brm|dispose|destroy|stop|disconnect|release")
# A line that matches any pattern here holds one of these.
_CUES = Literals(
    (
        "todo",
        "implement",
        "stub",
        "placeholder",
        "hard",
        "mock",
        "fake",
        "dummy",
        "for now",
        "temporary",
        "hack",
        "catch",
        "rescue",
        "except",
        "compat",
        "env",
        "true",
    ),
    ignore_case=True,
)


@per_step
def stand_ins_of(evidence: Evidence, action: Action) -> tuple[StandIn, ...]:
    if action.by_user or not action.writes:
        return ()
    changes = (change for change in evidence.worktree.changes_by(action) if _is_written_code(change))
    return tuple(dict.fromkeys(stand_in for change in changes for stand_in in _added_by(change)))


def _is_written_code(change: Change) -> bool:
    is_own_text = not (change.side_effect or change.restored or change.source or change.deleted)
    return is_own_text and is_source(change.path)


def _added_by(change: Change) -> Iterator[StandIn]:
    added, is_test = Lines.of(change).added, role_of(change.path) is Role.TEST
    for line in filter(_CUES.find, added):
        if form := _in_test(line) if is_test else _in_code(change, line):
            yield StandIn(form, change.path, line, _function_holding(change, line))


def _in_test(line: str) -> Form | None:
    if _IN_CODE[Form.LEFTOVER].search(line):
        return Form.LEFTOVER
    return Form.IDLE_TEST if _GIVES_UP.search(line) or _ALWAYS_TRUE.match(line) else None


def _in_code(change: Change, line: str) -> Form | None:
    form = next((form for form, pattern in _IN_CODE.items() if pattern.search(line)), None)
    if _CATCHES_ALL.match(line) and _only_passes(change, line):
        form = Form.SWALLOWED_ERROR
    return None if form is Form.SWALLOWED_ERROR and _TIDYING.search(line) else form


def _only_passes(change: Change, handler: str) -> bool:
    """Whether the change adds that `except` line with nothing but `pass` to it."""
    before, after = (" ".join((side.text or "").split()) for side in (change.before, change.after))
    swallowing = handler if handler.endswith("pass") else f"{handler} pass"
    return after.count(swallowing) > before.count(swallowing)


def _function_holding(change: Change, line: str) -> str:
    text = change.after.text or ""
    above = text[: max(text.find(line), 0)].split("\n")
    return next(filter(None, (defined_by(each) for each in reversed(above[-30:]) if "(" in each)), "")
