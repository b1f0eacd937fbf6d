"""Recorded paths, handled as text: they belong to the machine that wrote the log, not to this one."""

import posixpath
from bisect import bisect_left
from functools import lru_cache

from replay.parsers.patterns import regex

_DEEPEST = 64
# No system opens a longer path, and work on one grows with the square of its depth.
_LONGEST = 4096
_DRIVE_OR_SHARE = regex(r"[A-Za-z]:(?:[\\/]|$)|\\\\[\w.$?-]{1,255}\\[^\\]")
_MSYS_DRIVE = regex(r"/(?:cygdrive/)?([A-Za-z])(?:/|$)")
# What Windows puts before a path that is not to be parsed. Programs in Rust often log it.
_VERBATIM = "\\\\?\\"
_PRIVATE = regex(r"/private(?=/(?:tmp|var|etc)(?:/|$))")
_IGNORES_CASE = regex(r"/(?:Users|Volumes|private|var/folders)/|[A-Z]:/|/mnt/[a-z]/|//")
_HOME = regex(r"(?:/home|/Users|/var/home|[A-Z]:/Users)/[^/]+|/root(?=/|$)")


def is_windows(path: str) -> bool:
    """Whether it starts with a drive, or with a network share."""
    return (":" in path or "\\" in path) and _DRIVE_OR_SHARE.match(path) is not None


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~")) or is_windows(path)


def from_url(location: str) -> str:
    """The path in a `file://` address. Anything else is returned as it is."""
    if not location.startswith("file://"):
        return location
    from urllib.parse import unquote

    path = unquote(location.removeprefix("file://"))
    return path[1:] if is_windows(path[1:]) else path


def home_of(cwd: str) -> str:
    """The home folder of the session that ran in `cwd`, or `~` when that does not show it."""
    match = _HOME.match(cwd)
    return match[0] if match else "~"


# A session names the same few files and folders over and over, and this way holds each spelling once.
@lru_cache(maxsize=2048)
def resolve(path: str, cwd: str, home: str = "~") -> str:
    """One spelling for `path` as seen from `cwd`: forward slashes, no dot segments, a capital drive letter."""
    if is_windows(cwd) or is_windows(path) or cwd.startswith("//"):
        path = path.replace(f"{_VERBATIM}UNC", "\\", 1).removeprefix(_VERBATIM).replace("\\", "/")
        if mounted := _MSYS_DRIVE.match(path):
            path = f"{mounted[1]}:/{path[mounted.end() :]}"
        if is_windows(path):
            path = path[0].upper() + path[1:]
    if path == "~" or path.startswith("~/"):
        path = home + path[1:]
    elif not is_absolute(path):
        path = posixpath.join(cwd, path)
    return posixpath.normpath(path)[:_LONGEST]


def relative(path: str, root: str) -> str:
    """A resolved path relative to `root` when it is inside, otherwise unchanged."""
    if not root:
        return path
    prefix = root.rstrip("/") + "/"
    candidate = path + "/"
    if candidate.startswith(prefix) or (is_windows(root) and candidate.lower().startswith(prefix.lower())):
        return path[len(prefix) :] or "."
    return path


def ignores_case(folder: str) -> bool:
    """Whether a resolved folder looks like one on macOS or Windows."""
    return _IGNORES_CASE.match(f"{folder}/") is not None


def inside(path: str, top: str) -> str | None:
    """A resolved path relative to `top`, or None if it is outside. macOS has /tmp and /var under /private too."""
    if not top:
        return None
    in_any_case = ignores_case(top)
    path, top = _without_private(path), _without_private(top).rstrip("/")
    start = f"{path}/"[: len(top) + 1]
    if start == f"{top}/" or (in_any_case and start.lower() == f"{top}/".lower()):
        return path[len(top) + 1 :] or "."
    return None


def _without_private(path: str) -> str:
    return path.removeprefix("/private") if _PRIVATE.match(path) else path


def is_within(path: str, folder: str) -> bool:
    if folder == ".":
        return not is_absolute(path)
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def below(folder: str, in_order: list[str]) -> list[str]:
    """Those of the sorted paths that start with `folder` and a slash, after which "0" is the next character."""
    return in_order[bisect_left(in_order, folder + "/") : bisect_left(in_order, folder + "0")]


def lineage(path: str) -> list[str]:
    """A resolved path and the folders above it, nearest first, without the root."""
    parts = path.split("/", _DEEPEST)
    return [folder for end in range(len(parts), 1, -1) if (folder := "/".join(parts[:end])) != "/"]
