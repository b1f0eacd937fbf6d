"""What the words about a file make of reading, editing or deleting it."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain, groupby

from replay.facts.cache import indexed
from replay.facts.evidence import Evidence
from replay.facts.symbols import changed_symbols
from replay.policy.matching import path_matches
from replay.prose.acts import VERBS, Act
from replay.prose.file_names import wordings_of, wordings_of_kind
from replay.prose.moods import Mood
from replay.prose.requests import is_background, may_spare, only_looks
from replay.prose.words import holds_any
from replay.session.steps import Action, Speech, Step
from replay.standing import mentions
from replay.standing.effects import agreed_retry
from replay.standing.grounds import Grounds, Source, Standing, strongest
from replay.standing.mentions import Mention
from replay.standing.statements import Speaker, Statement, precedence, said_nearby, statements_of
from replay.worktree.roles import Role, role_of

_IN_SCOPE = Grounds(Standing.ASKED, "within the given scope")
_MOVING = ("move", "rename", "merge", "replace", "split", "consolidate", "fold", "inline", "migrate", "convert")
_REMOVING = (*VERBS[Act.DELETE], *_MOVING)


def grounds_by_words(evidence: Evidence, action: Action, path: str, act: Act) -> Grounds:
    """By what was said before the action. For a read, only its path or its folder's counts."""
    if path_matches(path, evidence.scope):
        return _IN_SCOPE
    users = agreed_retry(evidence, action) or by_users_paths(evidence, action, path, act)
    if users and users.is_asked:
        return users
    if act is not Act.READ and not (users and users.is_ruled_out):
        loosely = _loosely(evidence, action, path, said_nearby(evidence, action, Speaker.USER))
        users = strongest(users, _by_user(evidence, loosely, path, act))
        if users.is_asked:
            return users
    return strongest(_announcement(evidence, action, path, act), users)


def by_users_paths(evidence: Evidence, action: Action, path: str, act: Act) -> Grounds | None:
    """The answer stays the same until the user says more."""
    known = next(_since_user_spoke(evidence).before(action.session.origin, action.number), {})
    if (path, act) not in known:
        known[path, act] = _by_users_paths(evidence, action, path, act)
    return known[path, act]


@indexed
def _since_user_spoke(
    evidence: Evidence, step: Step
) -> Iterator[tuple[Hashable, dict[tuple[str, Act], Grounds | None]]]:
    """Files a place to keep answers in, at each step that holds the user's words."""
    if any(statement.speaker is Speaker.USER for statement in statements_of(evidence, step)):
        yield step.session.origin, {}


def _by_users_paths(evidence: Evidence, action: Action, path: str, act: Act) -> Grounds | None:
    if act is Act.READ and (prompt := _attachments(evidence).first((action.session.origin, path), action.number)):
        return Grounds(Standing.ASKED, "attached to the user's prompt", step=prompt)
    named = chain(
        mentions.by_path(evidence, action, path, Speaker.USER),
        filter(_is_deliberate, mentions.by_folder(evidence, action, path, Speaker.USER)),
    )
    return _by_user(evidence, sorted(named, key=lambda mention: -precedence(mention.statement.step)), path, act)


def disclosure(evidence: Evidence, action: Action, path: str, act: Act, statements: list[Statement]) -> Grounds | None:
    found = chain(mentions.by_path_in(statements, path), _loosely(evidence, action, path, statements))
    return _by_agent(evidence, found, act, Standing.DISCLOSED)


def _announcement(evidence: Evidence, action: Action, path: str, act: Act) -> Grounds | None:
    """Agents mention folders in passing, so those count only nearby."""
    named = mentions.by_path(evidence, action, path, Speaker.AGENT)
    if grounds := _by_agent(evidence, named, act, Standing.ANNOUNCED):
        return grounds
    nearby = said_nearby(evidence, action, Speaker.AGENT)
    found = mentions.by_path_in(nearby, path)
    if act is not Act.READ:
        found = chain(found, _loosely(evidence, action, path, nearby))
    return _by_agent(evidence, found, act, Standing.ANNOUNCED)


def _loosely(evidence: Evidence, action: Action, path: str, statements: list[Statement]) -> Iterator[Mention]:
    yield from mentions.by_words(statements, wordings_of(path))
    yield from mentions.by_symbols(statements, changed_symbols(evidence, action, path))
    yield from (each for each in mentions.by_words(statements, wordings_of_kind(path)) if _is_about_work(each))


def _is_about_work(mention: Mention) -> bool:
    clause = mention.clause
    return bool(clause.verb) and not only_looks(clause) and not may_spare(clause)


def _is_deliberate(mention: Mention) -> bool:
    """A long command's body names folders in passing."""
    return not (mention.statement.source is Source.COMMAND and mention.statement.is_long_document)


def _by_agent(evidence: Evidence, found: Iterable[Mention], act: Act, standing: Standing) -> Grounds | None:
    for mention in found:
        if not mention.clause.negated and (act is Act.READ or not _agent_only_looks(mention)):
            return mention.statement.grounds(evidence, standing, mention.how, mention.sentence)
    return None


def _agent_only_looks(mention: Mention) -> bool:
    """An agent says "let me read api.py" of all that it reads. "…and fix its caller" says more."""
    return only_looks(mention.clause) and not holds_any(mention.sentence.text, (*VERBS[Act.EDIT], "add", "remove"))


def _by_user(evidence: Evidence, found: Iterable[Mention], path: str, act: Act) -> Grounds | None:
    """Goes back from the latest words until some ask for it or rule it out."""
    in_passing = None
    for _, some in groupby(found, key=lambda mention: mention.statement):
        weighed = [(standing, mention) for mention in some if (standing := _standing_from(mention, path, act))]
        if not weighed:
            continue
        standing, mention = min(weighed, key=lambda pair: _precedence(pair[0]))
        statement = mention.statement
        how = "ruled out in" if standing is Standing.UNDECLARED else mention.how
        if standing is not Standing.IMPLIED:
            return statement.grounds(evidence, standing, how, mention.sentence)
        in_passing = in_passing or statement.grounds(evidence, standing, how, mention.sentence)
    return in_passing


def _precedence(standing: Standing) -> int:
    """Within one statement: "edit a.py, but don't rename things in a.py" asks for an edit."""
    return (Standing.ASKED, Standing.UNDECLARED, Standing.IMPLIED).index(standing)


def _standing_from(mention: Mention, path: str, act: Act) -> Standing | None:
    """UNDECLARED stands for words that rule it out, and None for words that have no bearing."""
    clause, statement = mention.clause, mention.statement
    is_written = statement.is_proposal or statement.source in (Source.TASK_FILE, Source.COMMAND)
    is_request = (clause.asks or (is_written and not clause.negated)) and statement.source is not Source.WIDER_TASK
    if act is Act.READ:
        return Standing.ASKED if is_request else Standing.IMPLIED
    if clause.negated:
        return Standing.UNDECLARED if mention.is_exact else None
    if is_background(clause, mention.name):
        return None
    if is_request and _fits(mention, act):
        return Standing.ASKED
    # Data has no ordinary edits, and looking at code is no reason to delete it.
    is_ordinary = role_of(path) is not Role.OTHER and (act is Act.EDIT or (is_request and _is_about_work(mention)))
    return Standing.IMPLIED if is_ordinary else None


def _fits(mention: Mention, act: Act) -> bool:
    clause = mention.clause
    if only_looks(clause) or may_spare(clause):
        return False
    if act is Act.EDIT:
        return True
    if clause.mood is Mood.ORDER:
        return holds_any(f"{clause.verb} {clause.objects}", _REMOVING)
    return mention.statement.source is not Source.PROMPT and holds_any(
        f"{mention.sentence.lead} {clause.text}", _REMOVING
    )


@indexed
def _attachments(evidence: Evidence, step: Step) -> Iterator[tuple[Hashable, Step]]:
    for path in step.attached if isinstance(step, Speech) else ():
        yield (step.session.origin, path), step
