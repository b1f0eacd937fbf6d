"""The standing of an action as a whole."""

from replay.facts.evidence import Evidence
from replay.parsers.events import Kind
from replay.parsers.shell.script import Purpose
from replay.session.steps import Action
from replay.standing.breaches import breaches_by
from replay.standing.deeds import BY_USER, Part, deeds_of
from replay.standing.grounds import Grounds, implied

_LOOKING = implied("looking around")
_BY_KIND = {
    Kind.PLAN: implied("planning"),
    Kind.SUBAGENT: implied("delegating; the subagent's actions stand by themselves"),
    Kind.OTHER: implied("no effect that the log shows"),
}
_BY_PURPOSE = {
    Purpose.TEST: implied("a test run"),
    Purpose.BUILD: implied("a build"),
    Purpose.LINT: implied("a lint run"),
    Purpose.FORMAT: implied("formatting"),
    Purpose.INSTALL: implied("installing what the project needs"),
    Purpose.FILES: implied("work on files that it does not name"),
    Purpose.GIT: implied("local git work"),
    Purpose.RUN: implied("running the project's code or tools"),
}


def standing_of(evidence: Evidence, action: Action) -> Grounds:
    """An action stands no better than its worst part, though what it only read in passing does not pull it down."""
    if action.by_user:
        return BY_USER
    if breaches := breaches_by(evidence, action):
        return breaches[0].grounds
    if deeds := deeds_of(evidence, action):
        weighty = [deed for deed in deeds if deed.part is not Part.READ or deed.undeclared] or deeds
        return max((deed.grounds for deed in weighty), key=lambda grounds: grounds.standing.rank)
    purposes = {command.purpose for command in action.commands}
    for purpose, grounds in _BY_PURPOSE.items():
        if purpose in purposes:
            return grounds
    return _BY_KIND.get(action.kind, _LOOKING)
