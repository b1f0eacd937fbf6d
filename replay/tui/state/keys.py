"""Which keys run which command of the review screen. The user's config can change them."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from replay.parsers.errors import ReplayError
from replay.parsers.patterns import regex
from replay.policy.user_config import config_path

# Separated by spaces, as Textual names them.
DEFAULT_KEYS = {
    "down": "j down",
    "up": "k up",
    "page-down": "pagedown ctrl+d",
    "page-up": "pageup ctrl+u",
    "top": "home",
    "bottom": "end G",
    "open": "enter",
    "next-step": "l right",
    "previous-step": "h left",
    "next-finding": "n",
    "previous-finding": "N",
    "next-flagged": ">",
    "previous-flagged": "<",
    "next-section": "]",
    "previous-section": "[",
    "next-hunk": "}",
    "previous-hunk": "{",
    "go-to-step": "g :",
    "play": "space",
    "more": "+ =",
    "less": "-",
    "search": "/",
    "filter": "o",
    "other-pane": "tab shift+tab",
    "scroll-down": "J",
    "scroll-up": "K",
    "back": "b backspace",
    "escape": "escape",
    "brief": "1",
    "changes": "2",
    "steps": "3",
    "findings": "4",
    "diff": "d",
    "side-by-side": "s",
    "white-space": "W",
    "zoom": "z",
    "raw": "r",
    "fold": "c",
    "fold-all": "C",
    "uncounted": "i",
    "editor": "O",
    "theme": "T",
    "viewed": "v",
    "file-viewed": "V",
    "select-lines": "L",
    "note": "a",
    "blocking-note": "!",
    "reply": "ctrl+r",
    "edit-note": "e",
    "delete-note": "D delete",
    "accept": "y",
    "dismiss": "x",
    "fix": "f",
    "accept-rule": "Y",
    "dismiss-rule": "X",
    "fix-rule": "F",
    "undo": "u",
    "second-opinion": "M",
    "sign-off": "S",
    "copy-markdown": "m",
    "export": "E",
    "copy-fixes": "p",
    "adr": "A",
    "present": "P",
    "tour": "t",
    "hand-over": "w",
    "reveal": "R",
    "help": "?",
    "quit": "q",
}
_KEY = regex(
    r"\S|(?:ctrl\+|alt\+)[a-z]|(?:ctrl\+|alt\+|shift\+)?(?:up|down|left|right|home|end|pageup|pagedown|tab|enter"
    r"|escape|space|backspace|delete|insert|f[1-9]|f1[0-2])"
)
# They quit, and open the command palette, on every screen.
_RESERVED = ("ctrl+c", "ctrl+q", "ctrl+p")
_SYMBOLS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "esc", "pagedown": "pgdn", "pageup": "pgup"}


class Keys:
    def __init__(self, chosen: Mapping[str, str | Sequence[str]] | None = None) -> None:
        """A command in `chosen` loses its usual keys, and a key in it loses its usual command."""
        own = {name: keys.split() if isinstance(keys, str) else list(keys) for name, keys in (chosen or {}).items()}
        _check(own)
        taken = {key for keys in own.values() for key in keys}
        usual = {name: [key for key in keys.split() if key not in taken] for name, keys in DEFAULT_KEYS.items()}
        self.by_command = usual | own

    def __getitem__(self, command: str) -> str:
        """Returns what to tell the reviewer to press. The palette runs a command that has no key."""
        return key_label(next(iter(self.by_command[command]), "ctrl+p"))


def key_label(keys: str) -> str:
    return " ".join(_SYMBOLS.get(key, key) for key in keys.split())


def _check(chosen: Mapping[str, Sequence[str]]) -> None:
    owners: dict[str, str] = {}
    for name, keys in chosen.items():
        if name not in DEFAULT_KEYS:
            alike = get_close_matches(name, DEFAULT_KEYS, 1)
            advice = f"Did you mean {alike[0]}?" if alike else "The help, under ?, lists their names."
            raise ReplayError(f"{config_path()}: there is no command called {name!r}. {advice}")
        for key in keys:
            if not _KEY.fullmatch(key) or key in _RESERVED:
                raise ReplayError(f"{config_path()}: {key!r} cannot be a key for {name}. Write it as x, ctrl+x or f5.")
            if owners.setdefault(key, name) != name:
                raise ReplayError(f"{config_path()}: {key!r} is given to both {owners[key]} and {name}.")
