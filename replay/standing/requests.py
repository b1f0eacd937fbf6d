"""Whether the user's words ask for a destructive act, or only share its words."""

import re

from replay.facts.risks import Harm, Risk
from replay.facts.risks.words import names_production, tokens
from replay.parsers.events import Status
from replay.prose.replies import has_reservation, is_negated_abroad, is_taken_back
from replay.prose.words import affirmed, stem, stem_set, stems_in
from replay.session.steps import Action
from replay.standing.orders import clauses_of, is_other_work, ordering_clauses
from replay.standing.pronouns import antecedent, has_pronoun_for_object
from replay.standing.statements import Source, Statement

# How much of a long prompt, after an order, can still qualify it.
_QUALIFYING_LENGTH = 80
_LIVE = stem_set("prod production prd live mainnet")
_NOT_LIVE = stem_set("local locally localhost dev development staging test preview sandbox")
# These say which ones without naming any.
_VAGUE = stem_set(
    "the a an that this my our your its their all any every each whole entire old older stale unused obsolete leftover "
    "broken corrupt corrupted failed stuck local remote current existing previous last same other new temporary temp "
    "merged dead duplicate extra bad wrong empty orphaned dangling of out up down "
    "postgres postgresql mysql mariadb sqlite mongo redis docker git"
)
_KINDS = stem_set(
    "table database schema collection namespace branch volume bucket cluster deployment pod container instance stack "
    "queue topic index user role release tag"
)
_PARTS_OF_CODE = stem_set(
    "import function method class line comment reference mention call print log logging variable constant field "
    "parameter argument flag option key setting dependency use usage duplication whitespace warning error todo code"
)
_PARTS_OF_DATABASE = _PARTS_OF_CODE | stem_set("connection layer config configuration query lock pool url password")
_WHOLES = stem_set(
    "folder directory dir tree package module file code stuff app service project repo script test content "
    "component feature integration site suite frontend backend plugin library crate example asset from in on with "
    "and or too also entirely completely please now first then it as since because so when if once after before for "
    "at that which is are was were can should must may need has have"
)


def asks_for(risk: Risk, statement: Statement, sentence: str, answered: str) -> bool:
    """`sentence` is the user's or was agreed to by them. `answered` is the agent's message before a prompt."""
    said = affirmed(sentence).lower()
    verbs = risk.terms[0]
    # A plan or a proposal is in the agent's voice, and the yes to it was the order.
    is_prompt = _is_typed(statement)
    orders = ordering_clauses(said, verbs) if is_prompt else [said]
    earlier, _, later = statement.body.text.partition(sentence)
    if not orders or is_negated_abroad(sentence) or not _means_its_place(risk, said, statement):
        return False
    if statement.is_long_document and not all(path.rpartition("/")[2].lower() in said for path in risk.paths[:1]):
        return False
    if is_prompt and (is_taken_back(sentence) or is_taken_back(later)):
        return False
    # Words that take up the agent's offer do so only as a yes would: with no reservation.
    takes_up_offer = not set(map(stem, verbs)).isdisjoint(stems_in(answered))
    if is_prompt and takes_up_offer and has_reservation(f"{sentence} {later[:_QUALIFYING_LENGTH]}"):
        return False
    if all(has_pronoun_for_object(order, verbs) and not _names_it(risk, order) for order in orders):
        if risk.harm is Harm.UNCOMMITTED and not _names_it(risk, said):
            return False
        aim = antecedent(f"{answered if is_prompt else ''}\n{earlier}{said.partition(orders[0])[0]}")
    else:
        aim = ", ".join(clause for clause in clauses_of(said) if not _is_aside(clause, orders))
    return _names_it(risk, aim) and not _means_another(risk, aim) and not _means_a_part(risk, aim)


def _is_typed(statement: Statement) -> bool:
    """A reason for a refusal, or an answer with a reservation, may name an act without ordering it."""
    if statement.source is not Source.ANSWER:
        return statement.source in (Source.PROMPT, Source.COMMAND, Source.TASK_FILE)
    is_refusal = isinstance(statement.step, Action) and statement.step.status is Status.DENIED
    return is_refusal or has_reservation(statement.body.text)


def _is_aside(clause: str, orders: list[str]) -> bool:
    """As the second half of "get rid of the warnings and commit the changes" is."""
    return is_other_work(clause) and not any(clause in order for order in orders)


def _names_it(risk: Risk, text: str) -> bool:
    said = f" {' '.join(stems_in(text))} "
    return any(f" {' '.join(stems_in(noun))} " in said for noun in risk.terms[1])


def _means_its_place(risk: Risk, sentence: str, statement: Statement) -> bool:
    """Production and a shared branch are only meant by someone who says so, if not in that very sentence."""
    said = set(stems_in(sentence))
    if risk.must_name:
        return re.search(rf"\b{re.escape(risk.must_name)}\b", sentence, re.IGNORECASE) is not None
    if risk.is_on_disk or not names_production({*tokens(risk.description), *tokens(risk.source)}):
        return True
    if not _LIVE.isdisjoint(said):
        return True
    is_release = risk.harm is Harm.RELEASE
    return _NOT_LIVE.isdisjoint(said) and (is_release or not _LIVE.isdisjoint(stems_in(statement.body.text)))


def _means_another(risk: Risk, sentence: str) -> bool:
    """As "drop the orders table" does when it is invoices that is dropped."""
    words, own = stems_in(sentence), set(stems_in(f"{risk.description} {risk.source}"))
    named = {word for target in risk.targets for word in stems_in(target)} - _KINDS
    if not named or not named.isdisjoint(words):
        return any(_is_namesake(target, sentence) for target in risk.targets)
    verbs = set(map(stem, risk.terms[0]))
    names = (words[at - 1] for at, word in enumerate(words) if at and word in _KINDS and word in own)
    return any(name not in _VAGUE and name not in own and name not in verbs for name in names)


def _is_namesake(target: str, sentence: str) -> bool:
    """As order_items is of "the orders table"."""
    first, *rest = stems_in(target.rpartition(".")[2]) or ("",)
    tables = {stem(name) for name in re.findall(r"\b(\w{1,80})[`'\"]? (?:table|collection)\b", sentence)} - _VAGUE
    return first in tables and bool(rest) and set(rest).isdisjoint(stems_in(sentence))


def _means_a_part(risk: Risk, sentence: str) -> bool:
    """As "remove the import of data" and "remove the legacy flag" do when a whole folder goes."""
    if risk.harm is Harm.DATA and (after := re.findall(r"\b(?:database|db) (\w+)", sentence)):
        return _PARTS_OF_DATABASE.issuperset(map(stem, after)) and set(after).isdisjoint(risk.targets)
    if len(risk.paths) != 1 or not risk.description.startswith(("deletes", "discards")):
        return False
    name = re.escape(risk.paths[0].lower().rstrip("/").rpartition("/")[2])
    uses = [*re.finditer(rf"(?<!\S)(\S{{0,200}}?)\b{name}\b(\S{{0,200}})(?: (\w+))?", sentence)]
    # In "revert app.py back to how it was", the word after the name is no part of the file.
    reverts = risk.harm is Harm.UNCOMMITTED
    parts = (_is_part(sentence[: use.start()], use[1], use[2], "" if reverts else use[3] or "") for use in uses)
    return bool(uses) and all(parts)


def _is_part(before: str, opening: str, closing: str, following: str) -> bool:
    *_, extent, thing, link = "", "", "", *(word for word in stems_in(before) if word not in ("the", "our", "my"))
    if thing in _PARTS_OF_CODE and link in ("of", "in", "from", "to", "for", "under"):
        return (extent, thing) != stems_in("all code")
    is_bare = not (opening or closing)
    return is_bare and bool(following) and stem(following) not in _WHOLES
