"""Copilot CLI keeps its plan in a SQL table. The statements are read, never run."""

from replay.parsers.events import PlanItem
from replay.parsers.patterns import regex
from replay.parsers.tools import plan_item

_TOKEN = regex(r"'(?:[^']++|'')*+'?|\w+|[();]")


class Todos:
    def __init__(self) -> None:
        self._items: dict[str, PlanItem] = {}

    def after(self, query: str) -> tuple[PlanItem, ...] | None:
        """The whole list, if the query changes it."""
        earlier = dict(self._items)
        statement: list[str] = []
        for token in [*_TOKEN.findall(query), ";"]:
            if token != ";":
                statement.append(token if token.startswith("'") else token.lower())
                continue
            if statement[:1] == ["insert"] and "todos" in statement[:5]:
                self._insert(statement)
            elif statement[:2] == ["update", "todos"] and "status" in statement[:-1]:
                self._update(statement)
            statement = []
        return None if self._items == earlier else tuple(self._items.values())

    def _insert(self, statement: list[str]) -> None:
        groups: list[list[str]] = []
        for token in statement:
            if token == "(":
                groups.append([])
            elif groups and token != ")":
                groups[-1].append(_unquoted(token))
        for values in groups[1:]:
            row = dict(zip(groups[0], values, strict=False))
            if title := row.get("title"):
                words = f"{title}\n{row.get('description', '')}".strip()
                self._items[row.get("id", title)] = plan_item(words, row.get("status"))

    def _update(self, statement: list[str]) -> None:
        state = _unquoted(statement[statement.index("status") + 1])
        named = map(_unquoted, statement[statement.index("where") :]) if "where" in statement else self._items
        for key in self._items.keys() & set(named):
            self._items[key] = plan_item(self._items[key].text, state)


def _unquoted(token: str) -> str:
    return token[1:-1].replace("''", "'") if token.startswith("'") else token
