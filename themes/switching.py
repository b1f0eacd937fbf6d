"""Which theme is in use. The reviewer's choice is remembered, and NO_COLOR outranks it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_state_path
from textual.app import App

from replay.themes.catalogue import DARK, HIGH_CONTRAST, PLAIN, THEMES

_NAMES = [theme.name for theme in THEMES]


def wants_no_colour() -> bool:
    return bool(os.environ.get("NO_COLOR"))


def install_themes(app: App[Any]) -> None:
    for theme in (*THEMES, PLAIN):
        app.register_theme(theme)
    remembered = ""
    with suppress(OSError, UnicodeError):
        remembered = _choice_file().read_text().strip()
    wanted = (name for name in (os.environ.get("TEXTUAL_THEME"), remembered) if name in _NAMES)
    app.set_reactive(App.theme, PLAIN.name if wants_no_colour() else next(wanted, DARK.name))
    # Textual reads TEXTUAL_THEME too, before these themes exist, so an assignment might look like no change.
    app.mutate_reactive(App.theme)


class Themes:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        # While presenting, the theme to go back to.
        self._usual: str | None = None

    def next(self) -> str:
        app = self._app
        if app.theme not in _NAMES:
            return "none, as NO_COLOR is set"
        app.theme = _NAMES[(_NAMES.index(app.theme) + 1) % len(_NAMES)]
        # Not remembering a theme is no reason to stop a review.
        with suppress(OSError):
            _choice_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _choice_file().write_text(app.theme + "\n")
        return app.theme

    def present(self, presenting: bool) -> None:
        app = self._app
        if presenting and not self._usual and app.theme in _NAMES:
            self._usual, app.theme = app.theme, HIGH_CONTRAST.name
        elif self._usual and not presenting:
            app.theme, self._usual = self._usual, None


def _choice_file() -> Path:
    return user_state_path("replay", appauthor=False) / "theme"
