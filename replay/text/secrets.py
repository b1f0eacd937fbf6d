"""Finds credentials in text."""

import re
from collections.abc import Iterator
from typing import NamedTuple


class Secret(NamedTuple):
    # "GitHub token", "password in a URL", or the name that it was assigned to.
    kind: str
    value: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.value)


_SHAPES = [
    ("GitHub token", ("ghp_", "gho_", "ghs_", "ghu_", "github_pat_"), r"\b((?:gh[pousr]|github_pat)_\w{20,255})"),
    ("API key", ("sk-",), r"\b(sk-[\w-]{20,255})"),
    ("Stripe key", ("_live_",), r"\b([sr]k_live_\w{10,255})"),
    ("AWS access key", ("akia", "asia"), r"\b(A[KS]IA[A-Z0-9]{16})\b"),
    ("password in a URL", ("://",), r"://[^\s:/@]{0,64}:([^\s/@$<{]{3,200})@"),
    ("bearer token", ("bearer ",), r"Bearer ([\w.~+/=-]{16,2000})"),
    ("private key", ("private key",), r"PRIVATE KEY-----\s{1,4}([A-Za-z0-9+/=\s]{40,8000})"),
    (
        "secret",
        ("token", "secret", "passw", "key"),
        r"(?i:token|secret|password|api_?key)[\"']? ?[=:] ?[\"']?((?=[\w+/-]{0,40}\d)[\w+/=-]{8,255})",
    ),
]


def find_secrets(text: str) -> list[Secret]:
    """In order, and never overlapping."""
    found: list[Secret] = []
    for secret in sorted(_candidates(text), key=lambda secret: (secret.start, -secret.end)):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found


def _candidates(text: str) -> Iterator[Secret]:
    lowered = text.lower()
    for kind, anchors, pattern in _SHAPES:
        if any(anchor in lowered for anchor in anchors):
            yield from (Secret(kind, match[1], match.start(1)) for match in re.finditer(pattern, text))
