import subprocess
import sys

import pytest
from textual.color import Color

from replay.themes.catalogue import HIGH_CONTRAST, THEMES
from replay.themes.ink import Ink
from tests.tui.driving import reviewing

TEXT_ROLES = ["", "muted", "link", "note", "run", "good", "bad", "medium"]
PRINT_THEME = """
from textual.screen import Screen
from replay.tui.app import ReplayApp

async def leave(pilot):
    pilot.app.exit(pilot.app.theme)

print(ReplayApp(Screen()).run(headless=True, auto_pilot=leave))
"""


def luminance(colour):
    channels = [value / 255 for value in Color.from_rich_color(colour).rgb]
    linear = [value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4 for value in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
@pytest.mark.parametrize("ground", ["", "card", "band", "cursor", "added", "removed"])
def test_text_meets_the_wcag_contrast_ratio(theme, ground):
    for role in TEXT_ROLES:
        style = Ink(theme).style(f"{ground} {role}")
        darker, lighter = sorted(map(luminance, (style.color, style.bgcolor)))
        assert (lighter + 0.05) / (darker + 0.05) >= (7 if theme is HIGH_CONTRAST else 4.5), role


def test_the_chosen_theme_is_remembered(shop):
    with reviewing(shop()) as screen:
        assert screen.press("T").app.theme == "light"
    with reviewing(shop()) as screen:
        assert screen.app.theme == "light"


@pytest.mark.parametrize(("named", "used"), [("light", "light"), ("nord", "dark"), ("no-such-theme", "dark")])
def test_a_theme_can_be_named_in_the_environment(named, used, monkeypatch):
    """In a process of its own, as Textual reads the variable when it is imported."""
    monkeypatch.setenv("TEXTUAL_THEME", named)
    done = subprocess.run([sys.executable, "-c", PRINT_THEME], capture_output=True, text=True, timeout=60)
    assert (done.stdout.strip(), done.stderr) == (used, "")


def test_no_color_leaves_only_the_terminals_own_colours(shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with reviewing(shop(), present=True) as screen:
        for key in ("T", "1", "?", "escape", "a"):
            styles = [segment.style for strip in screen.press(key).strips for segment in strip if segment.style]
            assert all(colour.is_default for style in styles for colour in (style.color, style.bgcolor) if colour)
            assert any(style.bold for style in styles)
