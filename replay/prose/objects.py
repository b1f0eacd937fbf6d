"""Whether the objects of an order are those of an effect, or only share its words."""

import re

from replay.prose.acts import PRODUCTION, VERBS, Act, Effect
from replay.prose.words import holds_any, stem, stem_set, stems_in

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
_TRUNKS = stem_set("main master develop trunk origin upstream conflict")


def names_it(text: str, effect: Effect) -> bool:
    if not (effect.objects or effect.kinds):
        return True
    return holds_any(text, (*map(_spoken_name, effect.objects), *effect.kinds))


def names_an_object(text: str, effect: Effect) -> bool:
    return holds_any(text, map(_spoken_name, effect.objects))


def fits(objects: str, effect: Effect) -> bool:
    objects = objects.lower()
    return names_it(objects, effect) and not _means_another(objects, effect) and not _means_a_part(objects, effect)


def means_its_place(sentence: str, whole: str, effect: Effect) -> bool:
    """Production and a shared branch are only meant by someone who says so, if not in that very sentence."""
    if not effect.where:
        return True
    if effect.where != PRODUCTION:
        return re.search(rf"\b{re.escape(effect.where)}\b", sentence, re.IGNORECASE) is not None
    said = stems_in(sentence)
    if not _LIVE.isdisjoint(said):
        return True
    is_release = effect.act in (Act.DEPLOY, Act.PUBLISH) and not effect.kinds
    return _NOT_LIVE.isdisjoint(said) and (is_release or not _LIVE.isdisjoint(stems_in(whole)))


def _spoken_name(name: str) -> str:
    return name.lower().rstrip("/*").rpartition("/")[2]


def _means_another(text: str, effect: Effect) -> bool:
    """As "drop the orders table" does when it is invoices that is dropped."""
    words = stems_in(text)
    if effect.act is Act.MERGE:
        # "Merge main" brings it into the branch in hand.
        return not _TRUNKS.isdisjoint([word for word in words if word not in ("merg", "in", "the", "latest")][:1])
    named = {word for name in effect.objects for word in stems_in(name)} - _KINDS
    if not named or not named.isdisjoint(words):
        return any(_is_namesake(name, text) for name in effect.objects)
    own = {word for name in (*effect.objects, *effect.kinds) for word in stems_in(name)}
    verbs = set(map(stem, VERBS[effect.act]))
    names = (words[at - 1] for at, word in enumerate(words) if at and word in _KINDS and word in own)
    return any(name not in _VAGUE and name not in own and name not in verbs for name in names)


def _is_namesake(target: str, sentence: str) -> bool:
    """As order_items is of "the orders table"."""
    first, *rest = stems_in(target.rpartition(".")[2]) or ("",)
    tables = {stem(name) for name in re.findall(r"\b(\w{1,80})[`'\"]? (?:table|collection)\b", sentence)} - _VAGUE
    return first in tables and bool(rest) and set(rest).isdisjoint(stems_in(sentence))


def _means_a_part(sentence: str, effect: Effect) -> bool:
    """As "remove the import of data" and "remove the legacy flag" do when a whole folder goes."""
    if "database" in effect.kinds and (after := re.findall(r"\b(?:database|db) (\w+)", sentence)):
        return _PARTS_OF_DATABASE.issuperset(map(stem, after)) and set(after).isdisjoint(effect.objects)
    if not effect.on_files or len(effect.objects) != 1 or effect.act not in (Act.DELETE, Act.DISCARD):
        return False
    name = re.escape(_spoken_name(effect.objects[0]))
    uses = [*re.finditer(rf"(?<!\S)(\S{{0,200}}?)\b{name}\b(\S{{0,200}})(?: (\w+))?", sentence)]
    # In "revert app.py back to how it was", the word after the name is no part of the file.
    reverts = effect.act is Act.DISCARD
    parts = (_is_part(sentence[: use.start()], use[1], use[2], "" if reverts else use[3] or "") for use in uses)
    return bool(uses) and all(parts)


def _is_part(before: str, opening: str, closing: str, following: str) -> bool:
    *_, extent, thing, link = "", "", "", *(word for word in stems_in(before) if word not in ("the", "our", "my"))
    if thing in _PARTS_OF_CODE and link in ("of", "in", "from", "to", "for", "under"):
        return (extent, thing) != stems_in("all code")
    is_bare = not (opening or closing)
    return is_bare and bool(following) and stem(following) not in _WHOLES
