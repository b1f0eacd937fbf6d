"""The themes. Every other colour on the screen is derived from these few."""

from pathlib import Path

from textual.theme import BUILTIN_THEMES, Theme

STYLESHEET = Path(__file__).with_name("replay.tcss")
_BASE_COLOURS = "primary secondary warning error success accent foreground background surface panel boost".split()


def _theme(name: str, *, dark: bool, muted: str, faint: str, cursor: str, **colours: str) -> Theme:
    variables = {
        "text-muted": muted,
        "faint": faint,
        "cursor": cursor,
        "border": colours["primary"],
        "block-cursor-background": cursor,
        "block-cursor-foreground": colours["foreground"],
    }
    return Theme(name, dark=dark, variables=variables, text_alpha=1, **colours)  # type: ignore[arg-type]


DARK = _theme(
    "dark",
    dark=True,
    background="#14161c",
    surface="#1c1f27",
    panel="#272b36",
    cursor="#283756",
    foreground="#dadee7",
    muted="#9ba3b4",
    faint="#495163",
    primary="#82adff",
    secondary="#66d1d8",
    accent="#c9a7ff",
    success="#82d69d",
    warning="#f2bd63",
    error="#ff8590",
)
LIGHT = _theme(
    "light",
    dark=False,
    background="#fdfdfc",
    surface="#f2f3f5",
    panel="#e4e7ec",
    cursor="#d3e2fc",
    foreground="#1f242d",
    muted="#565f6e",
    faint="#b3bac6",
    primary="#1a54c0",
    secondary="#06666e",
    accent="#7138c4",
    success="#14682f",
    warning="#855000",
    error="#b5192c",
)
HIGH_CONTRAST = _theme(
    "high-contrast",
    dark=True,
    background="#000000",
    surface="#000000",
    panel="#303030",
    cursor="#00308f",
    foreground="#ffffff",
    muted="#dcdcdc",
    faint="#9a9a9a",
    primary="#a6dcff",
    secondary="#70ffff",
    accent="#f5c8ff",
    success="#80ff9a",
    warning="#ffe94d",
    error="#ffb8b8",
)
# For NO_COLOR: the terminal's own two colours, with bold, dim, underline and reverse.
PLAIN = Theme(
    "plain",
    **dict.fromkeys(_BASE_COLOURS, "ansi_default"),  # type: ignore[arg-type]
    ansi=True,
    variables=BUILTIN_THEMES["ansi-dark"].variables
    | dict.fromkeys(("text-muted", "faint", "cursor"), "ansi_default")
    | dict.fromkeys(("block-cursor-text-style", "input-cursor-text-style"), "reverse"),
)

THEMES = (DARK, LIGHT, HIGH_CONTRAST)
