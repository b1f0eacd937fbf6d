"""Turns the roles that drawing code names ("added", "high strong") into styles for one theme."""

from functools import cache

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

# Role: the theme colour of its text.
_COLOURS = {
    "muted": "text-muted",
    "faint": "faint",
    "link": "primary",
    "user": "primary",
    "note": "accent",
    "edit": "accent",
    "run": "secondary",
    "good": "success",
    "bad": "error",
    "high": "error",
    "medium": "warning",
    "low": "secondary",
    "info": "text-muted",
    "keyword": "accent",
    "string": "success",
    "number": "warning",
    "name": "primary",
    "type": "secondary",
    "comment": "text-muted",
}
# Role: the theme colour behind it, and how much of that is mixed into the background.
_TINTS = {
    "added": ("success", 0.11),
    "removed": ("error", 0.11),
    "added-word": ("success", 0.28),
    "removed-word": ("error", 0.28),
    "card": ("surface", 1.0),
    "band": ("panel", 1.0),
    "cursor": ("cursor", 1.0),
    "resting-cursor": ("panel", 1.0),
}
# Role: the theme colour of its text, and how much of that is mixed into the background.
_FADED = {"faded-edit": ("accent", 0.55), "faded-run": ("secondary", 0.45)}
_ATTRIBUTES = {
    "strong": "bold",
    "quiet": "italic",
    "struck": "strike",
    "underlined": "underline",
    "badge": "bold reverse",
    "alarm": "bold reverse",
    "match": "reverse",
    "added-word": "bold",
    "removed-word": "bold",
}
_WITHOUT_COLOUR = {
    "faint": "dim",
    "faded-edit": "dim",
    "faded-run": "dim",
    # Without colour, it would look like the cursor.
    "alarm": "bold",
    "high": "bold",
    "bad": "bold",
    "added-word": "bold underline",
    "removed-word": "bold underline",
    "cursor": "reverse",
    "resting-cursor": "bold",
}


class Ink:
    def __init__(self, theme: Theme) -> None:
        self._roles = {role: Style.parse(style) for role, style in _ATTRIBUTES.items()}
        if theme.ansi:
            self._base = Style(color="default", bgcolor="default")
            self._roles |= {role: Style.parse(style) for role, style in _WITHOUT_COLOUR.items()}
        else:
            self._add_colours(theme)
        self.style = cache(self._combine)

    def _add_colours(self, theme: Theme) -> None:
        def colour(name: str) -> Color:
            return Color.parse(theme.variables.get(name) or getattr(theme, name))

        paper = colour("background")
        self._base = Style.from_color(colour("foreground").rich_color, paper.rich_color)
        for role, name in _COLOURS.items():
            self._roles[role] = Style.from_color(colour(name).rich_color)
        for role, (name, share) in _FADED.items():
            self._roles[role] = Style.from_color(paper.blend(colour(name), share).rich_color)
        for role, (name, share) in _TINTS.items():
            tint = Style.from_color(None, paper.blend(colour(name), share).rich_color)
            self._roles[role] = tint + self._roles.get(role)

    def _combine(self, roles: str) -> Style:
        """Later roles win."""
        return Style.chain(self._base, *(self._roles[role] for role in roles.split() if role in self._roles))
