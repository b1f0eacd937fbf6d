"""From rows of spans to what Textual draws."""

from collections.abc import Iterable, Sequence

from rich.segment import Segment
from textual.containers import Vertical
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from replay.themes.ink import Ink
from replay.tui.drawing.spans import Span

_INKS: dict[str, Ink] = {}


class FlatStrip(Strip):
    """A Strip that is divided at its own end caches itself, and those cycles make for long pauses in the collector."""

    __slots__ = ()

    def divide(self, cuts: Iterable[int]) -> Sequence[Strip]:
        cuts = list(cuts)
        return [self] if cuts == [self.cell_length] else super().divide(cuts)


class Painted(Widget):
    """Draws every cell itself, and so skips Textual's pass for borders and padding, which costs as much again."""

    ALLOW_SELECT = False

    def strips(self, ink: Ink, width: int, height: int) -> list[Strip]:
        raise NotImplementedError

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No stylesheet has to be applied again."""
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        theme = self.app.current_theme
        if theme.name not in _INKS:
            _INKS[theme.name] = Ink(theme)
        strips = self.strips(_INKS[theme.name], *self.size)
        return [strip.crop(crop.x, crop.right) for strip in strips[crop.y : crop.bottom]]


class Divider(Painted):
    """In place of a border, which Textual would draw again across the whole of its box."""

    def strips(self, ink: Ink, width: int, height: int) -> list[Strip]:
        return [FlatStrip([Segment("│", ink.style("faint"))], 1)] * height


class Box(Vertical):
    """Only lays out what it holds."""

    BLANK = True


def segments(ink: Ink, row: Iterable[Span], *, below: str = "", above: str = "") -> list[Segment]:
    """`below` and `above` are roles for the whole row, which its spans' own override or give way to."""
    return [Segment(text, ink.style(f"{below} {role} {above}")) for text, role, _ in row if text]
